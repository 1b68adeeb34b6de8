// A mutex held to the end of a scope.
#ifndef LANEWISE_CORE_LOCK_H
#define LANEWISE_CORE_LOCK_H

#include <pthread.h>

#define LOCK(mutex)                                                                                \
    __attribute__((cleanup(lock_leave), unused)) pthread_mutex_t *held = lock_enter(mutex)

static inline pthread_mutex_t *lock_enter(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_leave(pthread_mutex_t *const *held) {
    pthread_mutex_unlock(*held);
}

#endif
