#include "tools/bench/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

typedef struct queue {
    void (*work)(void *part);
    char *parts;
    int count;
    int part_size;
    atomic_int next;
} queue;

static void *work_off(void *argument) {
    queue *self = argument;
    for (int i = self->next++; i < self->count; i = self->next++)
        self->work(self->parts + (ptrdiff_t)i * self->part_size);
    return NULL;
}

void in_parallel(void (*work)(void *part), void *parts, int count, int part_size) {
    queue shared = {work, parts, count, part_size};
    long cores = sysconf(_SC_NPROCESSORS_ONLN);

    // The caller works too, so all gets done even if no thread starts.
    pthread_t threads[MAX_PARTS];
    int started = 0;
    for (int i = 1; i < count && i < cores && i < MAX_PARTS; i++)
        if (pthread_create(&threads[started], NULL, work_off, &shared) == 0) started++;

    work_off(&shared);
    while (started > 0) pthread_join(threads[--started], NULL);
}
