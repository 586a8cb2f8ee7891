#include "gate/driver/chunks.h"

#include <string.h>

/* Each thread gets several chunks, so that all finish at about the same time. */
enum { USUAL_LENGTH = 64, USUAL_PER_THREAD = 16, FEWEST_PER_THREAD = 4 };

static bool computes_as_previous(const Workload *workload, size_t index)
{
    const MatrixOperation *operation = g_array_index(workload->cases, Case, index).operation;
    const MatrixOperation *previous = g_array_index(workload->cases, Case, index - 1).operation;
    return operation && !strcmp(operation_name(operation), operation_name(previous)) &&
           !strcmp(operation->type, previous->type);
}

GArray *chunk_borders(const Workload *workload, size_t begin, size_t end, unsigned jobs)
{
    size_t share = (end - begin) / jobs;
    /* A matrix says which rows share their proofs, and a few such rows may take seconds. */
    size_t shortest =
        workload->operations ? 1 : MIN(share / USUAL_PER_THREAD, (size_t)USUAL_LENGTH);
    size_t longest = share / FEWEST_PER_THREAD;
    GArray *borders = g_array_new(false, false, sizeof(size_t));
    g_array_append_val(borders, begin);
    for (size_t start = begin, next = begin + 1; next <= end; next++) {
        size_t length = next - start;
        if (next == end || length >= longest ||
            (length >= shortest && !computes_as_previous(workload, next))) {
            g_array_append_val(borders, next);
            start = next;
        }
    }
    return borders;
}
