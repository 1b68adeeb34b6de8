// How a group of one thread takes a tile that has no edge: one loop loads, computes and stores, so
// values stay in vector registers. Follows tile.h.
//
// The loop that vectorises goes over the elements of a pack. Unrolled within it is a run of `depth`
// packs that follow one another along a row, which a reduce folds before anything goes to memory.

enum {
    TILES_AHEAD = 2,
    LINE_BYTES = 64,
    CACHED_BYTES = 16 << 20,
};

#define UNROLLED(i, count) _Pragma("GCC unroll 16") EACH (i, count)

// Each compiler has loops that it would unroll first, and then vectorise badly.
#ifdef __clang__
#define IN_VECTORS(i, count) _Pragma("nounroll") EACH (i, count)
#define IN_ONE_VECTOR EACH
#else
#define IN_VECTORS EACH
#define IN_ONE_VECTOR(i, count) _Pragma("GCC unroll 1") EACH (i, count)
#endif

#ifdef __has_builtin
#define HAS_SHUFFLES __has_builtin(__builtin_shufflevector)
#else
#define HAS_SHUFFLES 0
#endif

LW_FUNCTION bool is_large(const tile *t, int64_t element_bytes) {
    const pass_grid *grid = &t->arguments->grid;
    return grid->outer * grid->along * grid->inner >= CACHED_BYTES / element_bytes;
}

LW_FUNCTION int pack_in_run(int run, int step, const int depth) {
    return (run / PACKS_INNER * depth + step) * PACKS_INNER + run % PACKS_INNER;
}
