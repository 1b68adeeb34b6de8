// The sizes of one launch of a loop nest. The host and the device both compile this file, after
// run_state.h.
#ifndef LANEWISE_KERNELS_CPU_DEVICE_NEST_SIZES_H
#define LANEWISE_KERNELS_CPU_DEVICE_NEST_SIZES_H

enum {
    PIECE_LENGTH = 16, // These two shape a fold's tree: see segments.h.
    LEVEL_BITS = 4,

    MOST_SCRATCH_BYTES = 320 << 10,
    LINE_BYTES = 64,
    PAGE_BYTES = 4 << 10,
    STRIP = 256, // The most elements that wait in an array: see boxes.h.

    BLOCK_BYTES = 128 << 10, // The most of an operand that is staged at once: see staging.h.
    MOST_STAGED = 3,

    MOST_CURSORS = 3, // See traffic.h.
    MOST_OUTBOXES = 8,
    MOST_STREAMED_AT_ONCE = 32 << 10,
    SERIAL_BAND = 16,       // The rows for which a serial loop takes room in an outbox,
    SHORT_SERIAL_BAND = 64, // and the same if they have a fixed length.
};

// The cache lines of an operand that a cursor fetches: layers of runs, each `run_gap` bytes after
// the end of the last, and a further `layer_gap` between layers.
typedef struct {
    int64_t lowest; // In bytes from the corner.
    int64_t lines, runs, layers;
    int64_t run_gap, layer_gap;
} footprint;

// Lists of int64_t follow, in the order of the pointers of a `nest`, and then the scalars.
typedef struct {
    run_state run;
    int64_t tiles, tiles_per_group;
    int64_t scratch_bytes;
    int64_t bins; // The elements of a scatter's destination, if each group has a copy of that.

    // These count the positions along a row.
    int64_t along;
    int64_t chunk;   // Those of one tile.
    int64_t span;    // Those that go through all stages together.
    int64_t stretch; // Those whose elements are computed before a fold takes their segments.
    int64_t block;   // Those that are fetched and staged together. A map has them too.
    int64_t lap;
    int64_t segment_bits;

    int64_t levels_at, prefixes_at, elements_at; // The slots at which a fold's lists start.
    int64_t reduce_slots, scan_slots;            // All that its home has,
    int64_t direct_slots;                        // and what a direct scan uses of those.
    int64_t levels;
    int64_t relay_distance, relay_signals; // From a tile to the next of its rows, and for each.

    footprint footprints[MOST_CURSORS];
} nest_sizes;

#endif
