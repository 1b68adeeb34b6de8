// What the interpreter and a generated kernel each define for the files that they share.
// Besides these functions, that is:
//
//     RELAYED              a scan may be relayed
//     EACH_STAGE(action)   does it for each `stage` that has elements
//     EACH_FOLD(action)    does it for each fold `f`

// What a stage does once for each row, and for each element.
LW_FUNCTION void run_rows(const nest *n, int stage, box b);
LW_FUNCTION void run_elements(const nest *n, int stage, box b);

// The same for a stage that is direct, with its folds: see direct.h.
LW_FUNCTION void run_directly(const nest *n, int stage, box b);

// Has the cursors fetch what starts at `corner`: see traffic.h.
LW_FUNCTION void aim_cursors(const nest *n, const int64_t *corner);

// These move the block at hand for the loads and the stores of a stage: see staging.h.
LW_FUNCTION void stage_loads(const nest *n, int stage);
LW_FUNCTION void stage_stores(const nest *n, int stage, bool is_per_row);

LW_FUNCTION void begin_group(const nest *n);
LW_FUNCTION void end_group(const nest *n);

// These work on the slots of a fold's home. A `length` counts positions, and a `count` slots.
LW_FUNCTION void copy_each(const nest *n, fold f, int64_t to, int64_t from, int64_t count);

// Combines each of `earlier` with its fellow in `later`. The results may replace the earlier ones.
LW_FUNCTION void combine_into(const nest *n, fold f, int64_t to, int64_t earlier, int64_t later,
                              int64_t count);

LW_FUNCTION void combine_each(const nest *n, fold f, int64_t earlier, int64_t later,
                              int64_t count) {
    combine_into(n, f, earlier, earlier, later, count);
}

// Combines the first `lap` of `count` elements with each further lap in turn.
LW_FUNCTION void combine_laps(const nest *n, fold f, int64_t elements, int64_t lap, int64_t count);

// Puts the one position `before` ahead of each of `elements`.
LW_FUNCTION void prefix_each(const nest *n, fold f, int64_t before, int64_t elements,
                             int64_t length);

// Replaces each of `runs` of `elements`, which follow each other, by its running totals.
LW_FUNCTION void scan_in_turn(const nest *n, fold f, int64_t elements, int64_t length,
                              int64_t runs);

// May do that for some of the first pieces of one row, and list their running `totals`. Gives
// their length.
LW_FUNCTION int64_t scan_pieces_in_vectors(const nest *n, fold f, int64_t elements, int64_t length,
                                           int64_t totals);

LW_FUNCTION void read_slot(const nest *n, fold f, int64_t slot, void *element);
LW_FUNCTION void write_slot(const nest *n, fold f, int64_t slot, const void *element);
