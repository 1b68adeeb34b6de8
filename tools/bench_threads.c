#include "bench_threads.h"

#include <pthread.h>

void in_parallel(void *(*work)(void *part), void *parts, int count, int part_size) {
    pthread_t threads[MAX_PARTS];
    int started = 0;

    for (int i = 0; i < count; i++) {
        void *part = (char *)parts + i * part_size;
        if (pthread_create(&threads[started], NULL, work, part) == 0) {
            started++;
        } else {
            work(part);
        }
    }
    while (started > 0) pthread_join(threads[--started], NULL);
}
