// A run of random shapes. All are first compiled and checked on several threads, then each is timed
// alone. A case that fails is reported, and the others go on.
#include "tools/bench/output.h"
#include "tools/bench/probe.h"
#include "tools/bench/threads.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_WIDTH = 52, SHOWN_COUNT = 25 };

// A share below this is a cliff.
static const double least_good_share = 0.6;

typedef struct entry {
    shape_case chosen;
    char name[DESCRIPTION_SIZE];
    const stock *from;
    bool is_checked;
    bool is_right;
    measurement measured;
    measurement copy; // Timed just before, since the speed of a shared machine drifts.
} entry;

typedef struct sweep {
    const request *asked;
    stock stocks[ELEMENT_TYPE_COUNT];
    int count;
    entry *entries;
    measurement copy;
} sweep;

static exit_code choose_cases(sweep *run) {
    const request *asked = run->asked;
    uint64_t state = asked->seed;

    for (int i = 0; i < run->count; i++) {
        entry *each = &run->entries[i];
        if (asked->name_count == 0) {
            each->chosen = draw_case(&state, (int64_t)1 << (asked->log2_size - 2));
        } else if (!parse_case(asked->names[i], &each->chosen)) {
            return report_usage(&bench_command,
                                "\"%s\" is no case of a sweep, as scan:int16:9x5:axis0:flipped is",
                                asked->names[i]);
        }
        describe_case(&each->chosen, each->name);

        stock *from = &run->stocks[each->chosen.type];
        if (from->length < elements_needed(&each->chosen))
            from->length = elements_needed(&each->chosen);
        each->from = from;
    }
    return EXIT_OK;
}

// Measuring. What fails on a thread, where memory may have been short, is tried again alone.

static void try_to_fill(void *part) {
    (void)stock_fill(part);
}

static void try_to_check(void *part) {
    entry *self = part;
    self->is_checked = check_case(&self->chosen, self->from, &self->is_right) == LW_OK;
}

static lw_status prepare(sweep *run) {
    in_parallel(try_to_fill, run->stocks, ELEMENT_TYPE_COUNT, sizeof(stock));
    for (int i = 0; i < ELEMENT_TYPE_COUNT; i++) TRY(stock_fill(&run->stocks[i]));

    in_parallel(try_to_check, run->entries, run->count, sizeof(entry));
    return measure_copy(run->asked->device, sizeof(float) << run->asked->log2_size, TIME_CAREFULLY,
                        &run->copy);
}

static lw_status measure(const request *asked, entry *self) {
    if (!self->is_checked) TRY(check_case(&self->chosen, self->from, &self->is_right));

    TRY(measure_copy(asked->device, sizeof(float) << asked->log2_size, TIME_BRIEFLY, &self->copy));
    return time_case(&self->chosen, self->from, &self->measured);
}

// Leaves only the cases that ran.
static exit_code measure_all(sweep *run) {
    exit_code code = EXIT_OK;
    int kept = 0;

    for (entry *each = run->entries; each < run->entries + run->count; each++) {
        if (measure(run->asked, each) != LW_OK) {
            code = report_failure("%s: %s", each->name, library_failure());
            continue;
        }

        if (!each->is_right) code = report_failure("%s is wrong", each->name);
        run->entries[kept++] = *each;
    }

    run->count = kept;
    return code;
}

// Output, from the slowest case on

static double share_of_entry(const entry *self) {
    return share_of(&self->measured, &self->copy);
}

static int compare_shares(const void *a, const void *b) {
    double difference = share_of_entry(a) - share_of_entry(b);
    return (difference > 0) - (difference < 0);
}

static void print_summary(const sweep *run, operation which) {
    int count = 0;
    for (int i = 0; i < run->count; i++) count += run->entries[i].chosen.operation == which;
    if (count == 0) return;

    int rank = 0;
    int cliffs = 0;
    double worst = 0;
    double median = 0;
    for (const entry *each = run->entries; each < run->entries + run->count; each++) {
        if (each->chosen.operation != which) continue;

        double share = share_of_entry(each);
        if (rank == 0) worst = share;
        if (rank++ == count / 2) median = share;
        cliffs += share < least_good_share;
    }
    printf("%-7s worst %.2f, median %.2f, %d of %d below %.1f\n", operation_names[which], worst,
           median, cliffs, count, least_good_share);
}

static void print_table(const sweep *run) {
    print_heading(run->asked, NAME_WIDTH);
    puts("");
    print_speed("copy", NAME_WIDTH, &run->copy, &run->copy);
    puts("");

    for (int i = 0; i < run->count && i < SHOWN_COUNT; i++) {
        const entry *each = &run->entries[i];
        print_speed(each->name, NAME_WIDTH, &each->measured, &each->copy);
        puts(each->is_right ? "" : "  WRONG");
    }

    puts("");
    for (operation which = 0; which < OPERATION_COUNT; which++) print_summary(run, which);
}

static void print_json(const sweep *run) {
    open_json_run(run->asked, &run->copy);
    for (int i = 0; i < run->count; i++) {
        open_json_case(run->entries[i].name, &run->entries[i].measured, &run->entries[i].copy);
        close_json_case(run->entries[i].is_right, i + 1 == run->count);
    }
    close_json_run();
}

static exit_code measure_and_print(sweep *run) {
    if (prepare(run) != LW_OK) return report_failure("inputs: %s", library_failure());

    exit_code code = measure_all(run);
    qsort(run->entries, run->count, sizeof(entry), compare_shares);
    (run->asked->as_json ? print_json : print_table)(run);
    return code;
}

exit_code run_sweep(const request *asked) {
    sweep run = {asked, .count = asked->name_count ? asked->name_count : (int)asked->sweep_count};
    for (int i = 0; i < ELEMENT_TYPE_COUNT; i++)
        run.stocks[i] = (stock){&element_types[i], asked->device};

    run.entries = calloc(run.count, sizeof(entry));
    if (!run.entries) return report_failure("out of memory");

    exit_code code = choose_cases(&run);
    if (code == EXIT_OK) code = measure_and_print(&run);

    for (int i = 0; i < ELEMENT_TYPE_COUNT; i++) stock_free(&run.stocks[i]);
    free(run.entries);
    return code;
}
