#include "backends/opencl/waits.h"

#include "backends/opencl/ample_stack.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct request {
    cl_command_queue queue;
    cl_mem buffer;
    size_t offset, size;
    const void *source;
    void *destination;
    cl_event event;
} request;

static atomic_bool may_run_kernels;

void waits_may_run_kernels(void) {
    may_run_kernels = true;
}

static int32_t block_in(stack_work *call, request wanted) {
    return may_run_kernels ? run_on_ample_stack(call, &wanted) : call(&wanted);
}

static int32_t await_event(void *context) {
    const request *r = context;
    return opencl.clWaitForEvents(1, &r->event);
}

cl_int wait_for_event(cl_event event) {
    return block_in(await_event, (request){.event = event});
}

// Some drivers' clFinish does not wait for commands that have been flushed.
static int32_t await_queue(void *context) {
    request *r = context;
    cl_int marked = opencl.clEnqueueMarkerWithWaitList(r->queue, 0, NULL, &r->event);
    cl_int finished = opencl.clFinish(r->queue);

    if (marked == CL_SUCCESS) {
        marked = await_event(r);
        opencl.clReleaseEvent(r->event);
    }
    return finished == CL_SUCCESS ? marked : finished;
}

cl_int wait_for_queue(cl_command_queue queue) {
    return block_in(await_queue, (request){queue});
}

static int32_t write_buffer(void *context) {
    const request *r = context;
    return opencl.clEnqueueWriteBuffer(r->queue, r->buffer, CL_TRUE, r->offset, r->size, r->source,
                                       0, NULL, NULL);
}

cl_int wait_for_write(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                      const void *source) {
    return block_in(write_buffer, (request){queue, buffer, offset, size, .source = source});
}

static int32_t read_buffer(void *context) {
    const request *r = context;
    return opencl.clEnqueueReadBuffer(r->queue, r->buffer, CL_TRUE, r->offset, r->size,
                                      r->destination, 0, NULL, NULL);
}

cl_int wait_for_read(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                     void *destination) {
    return block_in(read_buffer,
                    (request){queue, buffer, offset, size, .destination = destination});
}
