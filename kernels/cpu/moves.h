// What one level of one stage of a pass does for each element of a box, as a list of moves. The
// interpreter and the writer of source both follow it.
#ifndef LANEWISE_KERNELS_CPU_MOVES_H
#define LANEWISE_KERNELS_CPU_MOVES_H

#include "kernels/cpu/variant.h"

typedef enum move_kind { READ, COMPUTE, WRITE } move_kind;

// Where a value is read or written.
typedef enum site {
    IN_OPERAND,
    IN_SCALARS,
    IN_IDENTITY, // Of a scan's operator.
    IN_SPAN,     // At its home, with a slot for each element.
    IN_ROWS,     // At its home, with a slot for each row. That is also the edge of a fold.
    IN_REDUCED,  // Among the elements of a reduce,
    IN_SCANNED,  // or of a scan.
} site;

typedef struct move {
    uint8_t kind, site;
    value owner; // The instruction whose result, operand or home it is.
    value moved; // The same, but for a write.
} move;

// A value may be read, or computed and written to its home. A fold adds a read and a write.
enum { MAX_MOVES = 3 * MAX_INSTRUCTIONS };

// Gives their count. All writes come last, and those to operands last of all.
int32_t list_moves(const nest_program *in, int32_t stage, level at, move *moves);

// The same for the elements of both stages around a pass's one scan, in one loop. The scan is a
// move that computes IN_SCANNED. Stage 0 leaves out the writes.
int32_t list_moves_through_scan(const nest_program *in, int32_t stage, move *moves);

#endif
