// The kinds of operation that all array work comes down to.
#ifndef LANEWISE_ARRAY_PLAN_KINDS_H
#define LANEWISE_ARRAY_PLAN_KINDS_H

typedef enum node_kind {
    NODE_BUFFER,
    NODE_INDEX, // Each element is its own number.
    NODE_MAP,
    NODE_ZIP,    // Of the fields. With folded axes: of one array, whose rows become structs.
    NODE_CHECK,  // Of the elements, and whether each is right.
    NODE_GATHER, // Of the places, and the rows.
    NODE_JOIN,   // Of pieces, which follow each other along an axis. Each is given as rows.
    NODE_REDUCE,
    NODE_SCAN,  // Of the elements, and maybe a carry.
    NODE_WRITE, // An older value, with other elements in one view: see write_input.
} node_kind;

// Without places, a write has two inputs. The destination has no source if all of it is written and
// the older value has never been computed.
typedef enum write_input { WRITE_DESTINATION, WRITE_VALUES, WRITE_PLACES } write_input;

#endif
