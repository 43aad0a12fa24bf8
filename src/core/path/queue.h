/* What a search has yet to take up, in nearly the order of its estimates.
 *
 * Estimates fall into buckets of equal width, each a stack, so adding and taking are a few stores.
 * Only what lies beyond the last bucket waits in a heap. As a bucket is not sorted, a search must
 * allow for a better way to a node that it has expanded, and go on until no bucket can better its
 * answer. The order depends only on what this search has added. */
#ifndef GS_CORE_QUEUE_H
#define GS_CORE_QUEUE_H

#include "core/path/search.h"

#define GS_NO_ENTRY UINT32_MAX

typedef struct gs_queued {
    uint64_t estimate; /* of the whole way; below 2^63 */
    uint32_t item;
    uint32_t below; /* the next entry in its bucket */
} gs_queued;

/* Empties the queue, for estimates from about `least` on, in buckets 2^`shift` wide. */
void gs_queue_restart(gs_search *search, uint64_t least, int shift);

void gs_queue_put_off(gs_search *search, uint64_t estimate, uint32_t item);
/* Moves the empty buckets on to what was put off; false if there is nothing. */
bool gs_queue_refill(gs_search *search);

static inline void gs_queue_add(gs_search *search, uint64_t estimate, uint32_t item) {
    gs_queue *queue = &search->queue;
    int64_t offset = (int64_t)(estimate >> queue->shift) - queue->first_bucket;
    if (offset >= GS_BUCKETS) {
        gs_queue_put_off(search, estimate, item);
        return;
    }
    uint32_t bucket = offset > queue->current ? (uint32_t)offset : queue->current;
    uint32_t index = (uint32_t)queue->entries.count;
    gs_queued *entry = gs_list_add(search, &queue->entries, sizeof *entry);
    if (!entry)
        return;
    uint64_t filled = queue->filled[bucket / 64];
    uint32_t all_if_empty = (uint32_t)(filled >> bucket % 64 & 1) - 1;
    *entry = (gs_queued){estimate, item, queue->tops[bucket] | all_if_empty};
    queue->tops[bucket] = index;
    queue->filled[bucket / 64] = filled | (uint64_t)1 << bucket % 64;
}

/* Takes an entry from the lowest bucket; false if no bucket could hold an estimate up to `limit`.
 */
static inline bool gs_queue_take(gs_search *search, uint64_t limit, gs_queued *taken) {
    gs_queue *queue = &search->queue;
    uint32_t word = queue->current / 64;
    while (!queue->filled[word]) {
        word = (word + 1) % (GS_BUCKETS / 64);
        if (word == 0 && !gs_queue_refill(search))
            return false;
    }
    uint32_t bucket = word * 64 + (uint32_t)__builtin_ctzll(queue->filled[word]);
    *taken = ((const gs_queued *)queue->entries.items)[queue->tops[bucket]];
    queue->current = bucket;
    queue->tops[bucket] = taken->below;
    queue->filled[word] ^= (uint64_t)(taken->below == GS_NO_ENTRY) << bucket % 64;
    return (uint64_t)queue->first_bucket + bucket <= limit >> queue->shift;
}

#endif
