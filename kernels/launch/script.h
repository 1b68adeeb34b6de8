// A script is the commands for a list of passes, over one list of slots.
//
// Kernels that are not loaded are only noted while it is written, and then built all at once.
#ifndef LANEWISE_KERNELS_LAUNCH_SCRIPT_H
#define LANEWISE_KERNELS_LAUNCH_SCRIPT_H

#include "core/base/hash_table.h"
#include "kernels/launch/command.h"
#include "kernels/launch/explain.h"
#include "kernels/launch/pass_plan.h"

typedef struct gap {
    int32_t command;
    struct wanted_kernel *wanted;
} gap;

typedef struct script {
    lw_device *device; // Outlives it.
    slot_list slots;
    VECTOR(command *) commands;

    const int64_t *offsets; // Those that the operands of its passes are made with.
    explanation *explained; // Unless NULL, commands are described there and get no kernels.

    VECTOR(gap) gaps;  // The commands that lack a kernel.
    hash_table wanted; // Their kernels, by key.
} script;

void script_init(lw_device *device, const int64_t *offsets, script *out);
void script_free(script *unused);

// Adds the commands of a pass that can run, and the slots of its scratch memory.
lw_status script_add_pass(script *s, const pass *p, const pass_plan *planned);

// Builds the missing kernels. On failure, `failed` is a command that needs the one that failed.
//
// A kernel that needs many registers may take smaller groups than its device does, which shows only
// now. Then `fits` is false, and the script is to be written again while this one still exists.
lw_status script_build(script *s, bool *fits, int32_t *failed);

// Plans a pass over the slots that `s` has, and runs it if it can. `given` has a buffer for each of
// those.
lw_status run_pass(const script *s, pass *p, const bindings *given, bool *can_run);

#endif
