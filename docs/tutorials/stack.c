#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct Node {
    int value;
    struct Node *next;
} Node;

_Atomic(Node *) top;

void push(int value)
{
    Node *node = malloc(sizeof *node);
    node->value = value;
    Node *old = atomic_load_explicit(&top, memory_order_relaxed);
    do {
        node->next = old;
    } while (!atomic_compare_exchange_strong_explicit(&top, &old, node, memory_order_relaxed,
                                                      memory_order_relaxed));
}

int pop(void)
{
    Node *old = atomic_load(&top);
    while (old && !atomic_compare_exchange_strong(&top, &old, old->next))
        continue;
    int value = old ? old->value : 0;
    free(old);
    return value;
}

void *work(void *unused)
{
    push(42);
    assert(pop() == 42);
    return NULL;
}

int main(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
