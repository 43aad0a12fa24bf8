#include "core/crowd/shelf.h"

#include <gridsweep/teams.h>

enum {
    MAX_ITEMS = 2048
};

typedef enum item_kind {
    KIND_VIEW,
    KIND_FLOW,
    KIND_REGIONS
} item_kind;

/* An item is never trusted for its key alone, but is asked whether it serves. */
struct gs_shelved {
    uint64_t key, last_use;
    item_kind kind;
    int team;
    const void *item; /* NULL until it is built */
    size_t bytes;
};

static void replace(gs_shelf *shelf, gs_shelved *slot, const void *item, size_t bytes) {
    if (slot->kind == KIND_VIEW)
        gs_map_release(slot->item);
    else if (slot->kind == KIND_FLOW)
        gs_flow_release(slot->item);
    else
        gs_regions_release(slot->item);
    shelf->bytes = shelf->bytes - slot->bytes + bytes;
    slot->item = item;
    slot->bytes = bytes;
}

static void drop_idlest(gs_shelf *shelf) {
    gs_shelved *idlest = shelf->items;
    for (size_t i = 1; i < shelf->count; i++)
        idlest = shelf->items[i].last_use < idlest->last_use ? &shelf->items[i] : idlest;
    replace(shelf, idlest, NULL, 0);
    *idlest = shelf->items[--shelf->count];
}

void gs_shelf_trim(gs_shelf *shelf, size_t bytes) {
    while (shelf->count && (shelf->bytes > bytes || !bytes))
        drop_idlest(shelf);
    if (!shelf->count) {
        gs_release(shelf->allocator, shelf->items, MAX_ITEMS * sizeof *shelf->items);
        shelf->items = NULL;
    }
}

/* NULL if out of memory. */
static gs_shelved *find_slot(gs_shelf *shelf, item_kind kind, int team, uint64_t key) {
    for (size_t i = 0; i < shelf->count; i++) {
        gs_shelved *slot = &shelf->items[i];
        if (slot->key == key && slot->kind == kind && slot->team == team) {
            slot->last_use = ++shelf->uses;
            return slot;
        }
    }
    while (shelf->count == MAX_ITEMS || (shelf->count && shelf->bytes > GS_CROWD_KEPT_BYTES))
        drop_idlest(shelf);
    if (!shelf->items)
        shelf->items = gs_allocate(shelf->allocator, MAX_ITEMS * sizeof *shelf->items);
    if (!shelf->items)
        return NULL;
    shelf->items[shelf->count] = (gs_shelved){key, ++shelf->uses, kind, team, NULL, 0};
    return &shelf->items[shelf->count++];
}

static gs_status give_view(void *context, const gs_map *map, int team, const gs_map **view) {
    gs_shelf *shelf = context;
    gs_shelved *slot = find_slot(shelf, KIND_VIEW, team, 0);
    if (!slot)
        return GS_ERROR_MEMORY;
    if (!gs_map_is_for_team(slot->item, map, team)) {
        const gs_map *built;
        gs_status status = gs_map_for_team(map, team, slot->item, shelf->meter, &built);
        if (status != GS_OK)
            return status;
        replace(shelf, slot, built, gs_map_team_bytes(built));
    }
    *view = gs_map_retain(slot->item);
    return GS_OK;
}

static gs_status give_flow(void *context, const gs_map *map, int team, const gs_flow_query *query,
                           const gs_flow **flow) {
    gs_shelf *shelf = context;
    gs_shelved *slot = find_slot(shelf, KIND_FLOW, team, gs_flow_key(query));
    if (!slot)
        return GS_ERROR_MEMORY;
    if (!gs_flow_serves(slot->item, map, query)) {
        const gs_flow *built;
        gs_status status = gs_flow_build(map, query, slot->item, shelf->allocator, &built);
        if (status != GS_OK)
            return status;
        replace(shelf, slot, built, gs_flow_bytes(built));
    }
    *flow = gs_flow_retain(slot->item);
    return GS_OK;
}

static gs_status give_regions(void *context, const gs_map *map, int team,
                              const gs_path_query *query, const gs_regions **regions) {
    gs_shelf *shelf = context;
    gs_shelved *slot = find_slot(shelf, KIND_REGIONS, team, gs_regions_key(query));
    if (!slot)
        return GS_ERROR_MEMORY;
    if (!slot->item || !gs_regions_are_current(slot->item, map, query)) {
        const gs_regions *built;
        gs_status status = gs_regions_build(map, query, slot->item, &built);
        if (status != GS_OK)
            return status;
        replace(shelf, slot, built, gs_regions_bytes(built));
    }
    *regions = gs_regions_retain(slot->item);
    return GS_OK;
}

gs_crowd_source gs_shelf_source(gs_shelf *shelf, gs_meter *meter) {
    shelf->meter = meter;
    return (gs_crowd_source){give_view, give_flow, give_regions, shelf, NULL};
}
