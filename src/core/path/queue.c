#include "core/path/queue.h"

#include <string.h>

void gs_queue_restart(gs_search *search, uint64_t least, int shift) {
    gs_queue *queue = &search->queue;
    queue->entries.count = queue->heap.count = queue->current = 0;
    queue->first_bucket = (int64_t)(least >> shift);
    queue->shift = shift;
    memset(queue->filled, 0, sizeof queue->filled);
}

/* The heap starts at index 1. */
static void sift_up(gs_queued *heap, size_t hole, gs_queued entry) {
    for (; hole > 1 && entry.estimate < heap[hole / 2].estimate; hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

/* The hole sinks to the bottom without a branch on the keys; the last entry rarely rises. */
static void drop_least(gs_list *list) {
    gs_queued *heap = list->items;
    size_t last = list->count--, hole = 1;
    for (size_t child = 2; child < last; child = 2 * hole) {
        child += heap[child + 1].estimate < heap[child].estimate;
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[last]);
}

void gs_queue_put_off(gs_search *search, uint64_t estimate, uint32_t item) {
    gs_list *heap = &search->queue.heap;
    if (gs_list_reserve(search, heap, heap->count + 2, sizeof(gs_queued)))
        sift_up(heap->items, ++heap->count, (gs_queued){estimate, item, GS_NO_ENTRY});
}

bool gs_queue_refill(gs_search *search) {
    gs_queue *queue = &search->queue;
    if (!queue->heap.count)
        return false;
    const gs_queued *least = (const gs_queued *)queue->heap.items + 1;
    queue->entries.count = queue->current = 0;
    queue->first_bucket = (int64_t)(least->estimate >> queue->shift);
    while (queue->heap.count &&
           (int64_t)(least->estimate >> queue->shift) - queue->first_bucket < GS_BUCKETS) {
        gs_queue_add(search, least->estimate, least->item);
        drop_least(&queue->heap);
    }
    return !search->out_of_memory;
}
