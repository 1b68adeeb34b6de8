// Which arguments a recording can be replayed on.
#ifndef LANEWISE_ARRAY_OPS_REPLAY_ARGUMENTS_H
#define LANEWISE_ARRAY_OPS_REPLAY_ARGUMENTS_H

#include "array/recording.h"

// The first checks the handles, and the second how the arguments fit.
lw_status check_replayable(const lw_recording *r, int32_t count, lw_array *const *arguments);
lw_status check_arguments(const lw_recording *r, int32_t count, lw_array *const *arguments);

#endif
