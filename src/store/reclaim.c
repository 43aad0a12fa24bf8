#include "store/reclaim.h"

#include <gridsweep/costs.h>

#define MOST_BYTES_TRIED_BLINDLY ((size_t)256 * 1024)

/* Generous figures, as memory that is shared cannot be told from a map's own. */
enum {
    BLOCK_SIDE = 64,
    MOST_BYTES_A_LAYER_BLOCK = 10 * 1024,
    MOST_BYTES_A_HEIGHT_BLOCK = 17 * 1024,
    MOST_BYTES_A_COST_BLOCK = 5 * 1024,
    MOST_BYTES_AN_OBSTACLE = 1024,
    MOST_OTHER_BYTES = 64 * 1024
};

static size_t most_bytes_of(const gs_map *map) {
    const gs_map_def *def = gs_map_describe(map);
    size_t blocks = (size_t)(def->width / BLOCK_SIDE + 1) * (size_t)(def->height / BLOCK_SIDE + 1);
    size_t a_layer =
        MOST_BYTES_A_LAYER_BLOCK + (gs_map_costly_layers(map) ? MOST_BYTES_A_COST_BLOCK : 0);
    size_t a_block = (size_t)def->layer_count * a_layer +
                     (gs_map_has_heights(map) ? MOST_BYTES_A_HEIGHT_BLOCK : 0);
    return blocks * a_block + gs_map_obstacle_count(map) * MOST_BYTES_AN_OBSTACLE +
           MOST_OTHER_BYTES;
}

/* With the mutex held. While the database is down, an evicted map could not come back. */
static bool is_evictable(const store *s, const slot *entry) {
    return store_is_shared(s) && s->reachable && !s->database->silent && !entry->users &&
           entry->state.current.map && entry->state.current.durable;
}

static bool might_free(store *s, size_t missing) {
    if (missing > s->memory->used_by_maps)
        return false;
    /* A derived item may also be all that keeps a part of an earlier version alive. */
    size_t most = 2 * cache_read_stats(s->derived).bytes;
    pthread_mutex_lock(&s->mutex);
    for (size_t at = 0; most < missing && store_is_shared(s) && at < s->count; at++)
        if (is_evictable(s, s->slots[at]))
            most += most_bytes_of(s->slots[at]->state.current.map);
    pthread_mutex_unlock(&s->mutex);
    return most >= missing;
}

static bool evict_idlest(store *s) {
    slot *idlest = NULL;
    map_version evicted = {0};
    pthread_mutex_lock(&s->mutex);
    for (size_t at = 0; store_is_shared(s) && at < s->count; at++) {
        slot *entry = s->slots[at];
        if (is_evictable(s, entry) && (!idlest || entry->last_used < idlest->last_used))
            idlest = entry;
    }
    if (idlest) {
        evicted = idlest->state.current;
        idlest->state.current.map = NULL;
        idlest->state.current.derived = NULL;
        s->evictions++;
    }
    pthread_mutex_unlock(&s->mutex);
    map_version_release(&evicted);
    return idlest != NULL;
}

bool reclaim_memory(void *context, size_t missing) {
    store *s = context;
    if (history_drop_oldest(s))
        return true;
    if (missing > MOST_BYTES_TRIED_BLINDLY && !might_free(s, missing))
        return false;
    return evict_idlest(s) || cache_shed(s->derived);
}
