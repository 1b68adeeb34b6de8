// A mutex that a forked child finds free, with what it guards in order: a fork waits until it holds
// every lock. So nothing waits for a device, or calls the application, while it holds one.
#ifndef LANEWISE_CORE_BASE_LOCK_H
#define LANEWISE_CORE_BASE_LOCK_H

#include <pthread.h>
#include <sys/queue.h>

typedef struct mutex {
    pthread_mutex_t native;
    LIST_ENTRY(mutex) link;
} mutex;

// No lock is held.
void mutex_init(mutex *out);
void mutex_destroy(mutex *unused);

// Defines one at file scope.
#define STATIC_MUTEX(name)                                                                         \
    static mutex name;                                                                             \
    __attribute__((constructor(101))) static void name##_init(void) {                              \
        mutex_init(&(name));                                                                       \
    }                                                                                              \
    static mutex name

// Holds it to the end of the scope.
#define LOCK(wanted) __attribute__((cleanup(lock_leave), unused)) mutex *held = mutex_lock(wanted)

static inline mutex *mutex_lock(mutex *wanted) {
    pthread_mutex_lock(&wanted->native);
    return wanted;
}

static inline void mutex_unlock(mutex *held) {
    pthread_mutex_unlock(&held->native);
}

static inline void lock_leave(mutex *const *held) {
    mutex_unlock(*held);
}

#endif
