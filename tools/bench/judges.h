// Checks of the results that cannot be compared row by row. Each takes linear time.
#ifndef LANEWISE_TOOLS_BENCH_JUDGES_H
#define LANEWISE_TOOLS_BENCH_JUDGES_H

#include "tools/bench/cases.h"

judgement judge_argmax, judge_variance, judge_histogram, judge_nearest;
judgement judge_select, judge_filter;
judgement judge_sort; // With or without values.
judgement judge_top_k;

#endif
