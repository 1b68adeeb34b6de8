// The calling thread's stack. This stands alone, so that backends may include it too.
#ifndef LANEWISE_CORE_BASE_STACK_H
#define LANEWISE_CORE_BASE_STACK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// False on a coroutine, whose stack is of unknown size.
static inline bool stack_has_room(size_t bytes) {
    static _Thread_local void *bottom;
    static _Thread_local size_t size;

    pthread_attr_t attributes;
    if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }

    uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return room >= bytes && room <= size;
}

#endif
