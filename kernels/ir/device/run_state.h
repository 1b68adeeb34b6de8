// What a pass's kernel is told anew for each launch, ahead of its other arguments. The host and the
// device both compile this file.
#ifndef LANEWISE_KERNELS_IR_DEVICE_RUN_STATE_H
#define LANEWISE_KERNELS_IR_DEVICE_RUN_STATE_H

typedef struct {
    uint64_t stamp, flag_start;   // Of the flag for faults.
    uint32_t epoch, first_signal; // For groups that signal each other: see stream_signals.
} run_state;

#endif
