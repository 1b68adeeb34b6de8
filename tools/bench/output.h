// What the kinds of run print alike.
#ifndef LANEWISE_TOOLS_BENCH_OUTPUT_H
#define LANEWISE_TOOLS_BENCH_OUTPUT_H

#include "tools/bench/request.h"
#include "tools/bench/timing.h"

// The table has columns for a name, ms, GB/s and share. These two leave their last line open.
void print_heading(const request *asked, int name_width);
void print_speed(const char *name, int name_width, const measurement *measured,
                 const measurement *copy);

// A run is one object with a list of cases. A case may have more members before it is closed.
void open_json_device(const lw_device *device); // The start of open_json_run.
void open_json_run(const request *asked, const measurement *copy);
void open_json_case(const char *name, const measurement *measured, const measurement *copy);
void print_json_member(const char *name, double number);
void close_json_case(bool passed, bool is_last);
void close_json_run(void);

#endif
