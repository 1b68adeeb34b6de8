#include "backends/opencl/ample_stack.h"

#include "core/base/stack.h"

enum { AMPLE_BYTES = 3 << 19, NEW_STACK_BYTES = 16 << 20 };

typedef struct call {
    stack_work *work;
    void *context;
    int32_t result;
} call;

static void *make_call(void *argument) {
    call *made = argument;
    made->result = made->work(made->context);
    return NULL;
}

static bool start_thread(call *wanted, pthread_t *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, NEW_STACK_BYTES);

    bool is_started = pthread_create(thread, &attributes, make_call, wanted) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

// A process that may start no thread still does the work.
int32_t run_on_ample_stack(stack_work *work, void *context) {
    call wanted = {work, context};
    pthread_t thread;
    if (stack_has_room(AMPLE_BYTES) || !start_thread(&wanted, &thread)) return work(context);

    pthread_join(thread, NULL);
    return wanted.result;
}
