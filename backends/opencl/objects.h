// The objects that all of the slots work on.
#ifndef LANEWISE_BACKENDS_OPENCL_OBJECTS_H
#define LANEWISE_BACKENDS_OPENCL_OBJECTS_H

#include "backends/opencl/compile.h"

struct lw_driver_device {
    listed_device listed;
    cl_context context;
    cl_command_queue allocations; // Apart from the streams, so that allocating waits for no work.
    compiler tool;
};

struct lw_driver_stream {
    cl_command_queue queue;
    cl_mem event_target; // See event_record.
};

#endif
