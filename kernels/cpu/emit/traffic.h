// The generated functions that move the cursors and outboxes of device/traffic.h.
#ifndef LANEWISE_KERNELS_CPU_EMIT_TRAFFIC_H
#define LANEWISE_KERNELS_CPU_EMIT_TRAFFIC_H

#include "core/base/text.h"
#include "kernels/cpu/variant.h"

// The loops that call keep_moving are those of one stage, or else those that scan pieces.
enum { BUSY_SCANNING = -1 };
int32_t busiest_stage(const nest_program *in);

// Whether a store leaves its outbox to be sent by the busiest loops.
bool is_sent_later(const nest_program *in, value store);

// That of a load or a store, and an empty one for any other instruction.
const nest_access *access_at(const nest_program *in, int32_t i);

// The bytes in which a store sends a part of a cache line.
int unit_at(const nest_program *in, int32_t i);

// Adds a call of `function` for the outbox of a store, with `arguments` after its number.
void add_outbox_call(const nest_program *in, value store, const char *function,
                     const char *arguments, text *out);

// aim_cursors, keep_moving(n, elements) with keep_scan_moving, and end_traffic(n).
void generate_traffic(const nest_program *in, text *out);

#endif
