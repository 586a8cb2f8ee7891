#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Runs each function in a thread of its own, with its place as the argument, and joins them. */
#define RUN(...)                                                                                   \
    do {                                                                                           \
        void *(*functions[])(void *) = {__VA_ARGS__};                                              \
        enum { COUNT = sizeof functions / sizeof *functions };                                     \
        pthread_t threads[COUNT];                                                                  \
        for (intptr_t i = 0; i < COUNT; i++)                                                       \
            pthread_create(&threads[i], NULL, functions[i], (void *)i);                            \
        for (int i = 0; i < COUNT; i++)                                                            \
            pthread_join(threads[i], NULL);                                                        \
    } while (0)
