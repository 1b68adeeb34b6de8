// The host's share of a benchmark, from making inputs to checking results, is spread over threads.
#ifndef LANEWISE_TOOLS_BENCH_THREADS_H
#define LANEWISE_TOOLS_BENCH_THREADS_H

// Into how many parts a reference is cut. The same on every host, so that the references are too.
enum { MAX_PARTS = 16 };

// Calls `work` on each of `count` parts of `part_size` bytes, on all cores, and waits for all.
void in_parallel(void (*work)(void *part), void *parts, int count, int part_size);

#endif
