// Plays the items of a tape one by one: each puts its operation into the log, or calls its routine.
#ifndef LANEWISE_ARRAY_OPS_REPLAY_ITEMS_H
#define LANEWISE_ARRAY_OPS_REPLAY_ITEMS_H

#include "array/recording.h"

// A variable in one replay. It is unbound while `storage` is NULL.
typedef struct binding {
    storage *storage;
    int64_t shift;        // From the recorded offsets.
    uint64_t argument_of; // As in the argument.
    lw_array *owner;      // Of a storage that the replay has made, unless that is `temporary`.
    _Alignas(storage) char temporary[sizeof(storage)];
} binding;

typedef struct replay {
    lw_recording *recording;
    binding *bindings;
    lw_array *arrays; // The handles that a routine gets. They hold nothing.
    lw_array **pointers;
} replay;

// Binds the outer arrays, and nothing else.
lw_status replay_init(lw_recording *r, replay *out);
void replay_free(replay *over);

// Binds a variable to a new storage, and takes over its node.
lw_status bind_node(const replay *now, int32_t number, node *made);
void unbind(binding *over);

// A handle in `out` that holds nothing, or NULL for no array.
lw_array *bind_array(const replay *now, const taped_view *recorded, lw_array *out);

// Also unbinds the variables that no later item uses.
lw_status play_item(const replay *now, int32_t number);

#endif
