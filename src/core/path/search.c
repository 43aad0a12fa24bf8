#include "core/path/search.h"

#include <string.h>

enum {
    FIRST_SLOT_COUNT = 4096
};

gs_status gs_search_create(const gs_allocator *allocator, gs_search **search) {
    if (!search)
        return GS_ERROR_ARGUMENT;
    gs_search *made = gs_allocate(allocator, sizeof *made);
    if (!made)
        return GS_ERROR_MEMORY;
    *made = (gs_search){.first_serial = 1, .allocator = allocator ? *allocator : (gs_allocator){0}};
    *search = made;
    return GS_OK;
}

void gs_search_trim(gs_search *search, size_t bytes) {
    if (!search)
        return;
    gs_list *lists[] = {&search->nodes,  &search->queue.heap, &search->queue.entries,
                        &search->slots,  &search->points,     &search->ahead,
                        &search->behind, &search->corners,    &search->sighted,
                        &search->cones,  &search->waiting,    &search->landings,
                        &search->blocks};
    size_t count = sizeof lists / sizeof(gs_list *), held = 0;
    for (size_t i = 0; i < count; i++)
        held += lists[i]->bytes;
    for (size_t i = 0; held > bytes && i < count; i++) {
        gs_release(&search->allocator, lists[i]->items, lists[i]->bytes);
        *lists[i] = (gs_list){0};
    }
}

void gs_search_destroy(gs_search *search) {
    if (!search)
        return;
    gs_search_trim(search, 0);
    gs_allocator allocator = search->allocator;
    gs_release(&allocator, search, sizeof *search);
}

bool gs_list_reserve(gs_search *search, gs_list *list, size_t count, size_t item_size) {
    if (count * item_size <= list->bytes)
        return true;
    size_t bytes = count * item_size > 2 * list->bytes ? count * item_size : 2 * list->bytes;
    char *items = gs_allocate(&search->allocator, bytes);
    if (!items) {
        search->out_of_memory = true;
        return false;
    }
    if (list->items)
        memcpy(items, list->items, list->bytes);
    gs_release(&search->allocator, list->items, list->bytes);
    list->items = items;
    list->bytes = bytes;
    return true;
}

void gs_reverse_points(gs_search *search, size_t first) {
    gs_point *points = search->points.items;
    for (size_t end = search->points.count; first + 1 < end; first++, end--) {
        gs_point swapped = points[first];
        points[first] = points[end - 1];
        points[end - 1] = swapped;
    }
}

/* Leaves an empty table of `count` slots, and room for all the nodes that it may index. */
static bool empty_table(gs_search *search, size_t count) {
    size_t nodes = count / GS_SLOTS_PER_NODE, old_bytes = search->slots.bytes;
    if (!gs_list_reserve(search, &search->nodes, nodes, sizeof(gs_node)) ||
        !gs_list_reserve(search, &search->slots, count, sizeof(gs_slot)))
        return false;
    uint64_t serial = search->first_serial + (uint64_t)search->nodes.count;
    if (search->slots.bytes != old_bytes || serial + nodes > UINT32_MAX) {
        memset(search->slots.items, 0, search->slots.bytes);
        serial = 1;
    }
    search->first_serial = (uint32_t)serial;
    search->slots.count = count;
    return true;
}

bool gs_search_restart(gs_search *search) {
    if (!empty_table(search, FIRST_SLOT_COUNT))
        return false;
    search->nodes.count = 0;
    return true;
}

bool gs_search_grow(gs_search *search) {
    if (search->out_of_memory || !empty_table(search, 2 * search->slots.count))
        return false;
    /* A node that supersedes another comes later, and so ends up in the slot. */
    for (uint32_t i = 0; i < search->nodes.count; i++) {
        const gs_node *node = gs_search_node(search, i);
        gs_search_slot(search, node->x, node->y)->serial = search->first_serial + i;
    }
    return true;
}
