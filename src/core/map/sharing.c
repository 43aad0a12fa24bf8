/* An open-addressed set of pages, by content. */
#include <gridsweep/sharing.h>

#include <string.h>

#include "core/map/hash.h"
#include "core/map/write.h"

typedef struct known_page {
    const void *page;
    uint64_t hash;
} known_page;

struct gs_sharing {
    gs_allocator allocator;
    known_page *slots;
    size_t count, capacity; /* a power of two, at least twice the count */
};

gs_status gs_sharing_create(const gs_allocator *allocator, gs_sharing **sharing) {
    if (!sharing)
        return GS_ERROR_ARGUMENT;
    *sharing = gs_allocate(allocator, sizeof **sharing);
    if (!*sharing)
        return GS_ERROR_MEMORY;
    **sharing = (gs_sharing){.allocator = allocator ? *allocator : (gs_allocator){0}};
    return GS_OK;
}

void gs_sharing_destroy(gs_sharing *sharing) {
    if (!sharing)
        return;
    gs_allocator allocator = sharing->allocator;
    for (size_t i = 0; i < sharing->capacity; i++)
        gs_page_release(sharing->slots[i].page, &allocator);
    gs_release(&allocator, sharing->slots, sharing->capacity * sizeof(known_page));
    gs_release(&allocator, sharing, sizeof *sharing);
}

static uint64_t hash_page(const void *page) {
    uint64_t sum = 0, word;
    for (size_t at = 0; at + sizeof word <= gs_page_size(page); at += sizeof word) {
        memcpy(&word, (const char *)page + at, sizeof word);
        sum += gs_hash_mix(at * at, word);
    }
    return sum;
}

/* The slot of an equal page, or the empty one where it belongs. */
static known_page *slot_for(const gs_sharing *s, known_page wanted) {
    size_t size = gs_page_size(wanted.page);
    for (size_t i = (size_t)wanted.hash;; i++) {
        known_page *slot = &s->slots[i & (s->capacity - 1)];
        if (!slot->page || (slot->hash == wanted.hash && gs_page_size(slot->page) == size &&
                            memcmp(slot->page, wanted.page, size) == 0))
            return slot;
    }
}

static bool make_room(gs_sharing *s) {
    if (2 * s->count < s->capacity)
        return true;
    gs_sharing old = *s;
    size_t capacity = old.capacity ? 2 * old.capacity : 64;
    known_page *slots = gs_allocate(&s->allocator, capacity * sizeof *slots);
    if (!slots)
        return false;
    s->slots = memset(slots, 0, capacity * sizeof *slots);
    s->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].page)
            *slot_for(s, old.slots[i]) = old.slots[i];
    gs_release(&s->allocator, old.slots, old.capacity * sizeof *slots);
    return true;
}

static bool share_plane(gs_sharing *s, gs_plane *plane) {
    for (int32_t i = 0; plane->rows && i < plane->width * plane->height; i++) {
        int32_t column = i % plane->width, row = i / plane->width;
        const void *page = gs_plane_page(plane, column, row);
        if (!page)
            continue;
        if (!make_room(s))
            return false;
        known_page wanted = {page, hash_page(page)}, *slot = slot_for(s, wanted);
        if (!slot->page) {
            *slot = (known_page){gs_page_retain(page), wanted.hash};
            s->count++;
        } else if (slot->page != page &&
                   !gs_plane_set(plane, &s->allocator, column, row, slot->page)) {
            return false;
        }
    }
    return true;
}

static bool share_map(gs_sharing *s, gs_map *fork, const gs_map *map) {
    for (int layer = 0; layer < map->def.layer_count; layer++) {
        int alike = gs_first_layer_alike(map, layer);
        if (alike < layer)
            gs_layer_share(fork, layer, alike);
        else if (!share_plane(s, &fork->layers[layer].pages))
            return false;
    }
    return share_plane(s, &fork->heights) && share_plane(s, &fork->costs) &&
           share_plane(s, &fork->obstacles_by_place) && share_plane(s, &fork->obstacles_by_id);
}

gs_status gs_sharing_add(gs_sharing *sharing, const gs_map *map, const gs_map **shared) {
    if (!sharing || !map || !shared || map->allocator.release != sharing->allocator.release ||
        map->allocator.context != sharing->allocator.context)
        return GS_ERROR_ARGUMENT;
    gs_map *fork = gs_map_fork(map);
    if (!fork || !share_map(sharing, fork, map)) {
        gs_map_release(fork);
        return GS_ERROR_MEMORY;
    }
    *shared = fork;
    return GS_OK;
}
