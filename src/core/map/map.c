/* A map's lifetime, and what can be read from it. */
#include "core/map/map.h"

#include <gridsweep/costs.h>

#include <string.h>

#include "core/map/hash.h"

gs_map *gs_map_fork_in(const gs_map *map, const gs_allocator *allocator) {
    gs_map *fork = gs_allocate(allocator, map->size);
    if (!fork)
        return NULL;
    memcpy(fork, map, offsetof(gs_map, references));
    memcpy(fork->names, map->names, map->size - sizeof *map);
    atomic_init(&fork->references, 1);
    fork->allocator = allocator ? *allocator : (gs_allocator){0};
    fork->source = NULL;
    fork->own_page_bytes = 0;
    for (int i = 0; i < map->def.layer_count; i++) {
        fork->def.layer_names[i] = fork->names + (map->def.layer_names[i] - map->names);
        fork->layers[i].pages = gs_plane_share(&map->layers[i].pages);
    }
    fork->heights = gs_plane_share(&map->heights);
    fork->costs = gs_plane_share(&map->costs);
    fork->obstacles_by_place = gs_plane_share(&map->obstacles_by_place);
    fork->obstacles_by_id = gs_plane_share(&map->obstacles_by_id);
    return fork;
}

gs_map *gs_map_fork(const gs_map *map) {
    return gs_map_fork_in(map, &map->allocator);
}

static inline bool totals_are_sound(const gs_map *map) {
    int64_t tiles = (int64_t)map->def.width * map->def.height;
    bool sound = (map->obstacles.count == 0) == (map->obstacles_by_id.rows == NULL) &&
                 (map->obstacles.count == 0) == (map->obstacles_by_place.rows == NULL) &&
                 (map->obstacles.count > 0 || map->obstacles.hash == 0) &&
                 (gs_map_costly_layers(map) == 0) == (map->costs.rows == NULL) &&
                 (map->costs.rows || map->cost_hash == 0) && map->raised_count >= 0 &&
                 map->raised_count <= tiles && (map->raised_count > 0 || map->height_hash == 0);
    for (int i = 0; i < map->def.layer_count; i++) {
        const gs_layer *layer = &map->layers[i];
        sound = sound && layer->blocked_count >= 0 && layer->blocked_count <= tiles &&
                layer->terrain_hash == map->layers[gs_first_layer_alike(map, i)].terrain_hash &&
                layer->blocked_count == map->layers[gs_first_layer_alike(map, i)].blocked_count &&
                map->cost_ranges[i].lowest >= 1 &&
                map->cost_ranges[i].lowest <= map->cost_ranges[i].highest;
    }
    return sound;
}

gs_status gs_map_hand_out(gs_map *map, gs_status status, const gs_map **finished) {
    GS_ASSERT(status != GS_OK || totals_are_sound(map));
    if (status == GS_OK)
        *finished = map;
    else
        gs_map_release(map);
    return status;
}

int gs_first_layer_alike(const gs_map *map, int layer) {
    int first = 0;
    while (map->layers[first].pages.rows != map->layers[layer].pages.rows)
        first++;
    return first;
}

gs_rect gs_page_difference(const gs_layer_page *a, const gs_layer_page *b, int32_t column,
                           int32_t row) {
    if (a == b)
        return (gs_rect){0};
    uint64_t columns = 0, rows = 0;
    for (int i = 0; i < GS_PAGE_SIDE; i++)
        columns |= a->rows[i] ^ b->rows[i];
    if (!columns)
        return (gs_rect){0};
    for (uint64_t left = columns; left; left &= left - 1)
        rows |= a->columns[__builtin_ctzll(left)] ^ b->columns[__builtin_ctzll(left)];
    int32_t x = __builtin_ctzll(columns), y = __builtin_ctzll(rows);
    return (gs_rect){column * GS_PAGE_SIDE + x, row * GS_PAGE_SIDE + y,
                     GS_PAGE_SIDE - __builtin_clzll(columns) - x,
                     GS_PAGE_SIDE - __builtin_clzll(rows) - y};
}

const gs_map *gs_map_retain(const gs_map *map) {
    if (map)
        atomic_fetch_add_explicit(&((gs_map *)map)->references, 1, memory_order_relaxed);
    return map;
}

/* Returns the source that the map held, if it was the last reference to a team's view. */
static const gs_map *release_one(gs_map *map) {
    if (atomic_fetch_sub_explicit(&map->references, 1, memory_order_acq_rel) != 1)
        return NULL;
    gs_allocator allocator = map->allocator;
    const gs_map *source = map->source;
    for (int i = 0; i < map->def.layer_count; i++)
        gs_plane_release(&map->layers[i].pages, &allocator);
    gs_plane_release(&map->heights, &allocator);
    gs_plane_release(&map->costs, &allocator);
    gs_plane_release(&map->obstacles_by_place, &allocator);
    gs_plane_release(&map->obstacles_by_id, &allocator);
    gs_release(&allocator, map, map->size);
    return source;
}

void gs_map_release(const gs_map *map) {
    while (map)
        map = release_one((gs_map *)map);
}

const gs_map_def *gs_map_describe(const gs_map *map) {
    return map ? &map->def : NULL;
}

int gs_map_find_layer(const gs_map *map, const char *name) {
    for (int i = 0; map && name && i < map->def.layer_count; i++)
        if (strcmp(map->def.layer_names[i], name) == 0)
            return i;
    return -1;
}

int64_t gs_map_blocked_count(const gs_map *map, int layer) {
    return map && layer >= 0 && layer < map->def.layer_count ? map->layers[layer].blocked_count : 0;
}

uint64_t gs_map_checksum(const gs_map *map) {
    if (!map)
        return 0;
    uint64_t hash = map->shape_hash;
    for (int i = 0; i < map->def.layer_count; i++)
        hash = gs_hash_mix(hash, map->layers[i].terrain_hash);
    hash = gs_hash_mix(gs_hash_mix(hash, map->height_hash), map->obstacles.hash);
    return map->costs.rows ? gs_hash_mix(hash, map->cost_hash) : hash;
}

bool gs_map_has_heights(const gs_map *map) {
    return map && map->raised_count > 0;
}

gs_status gs_map_check_rect(const gs_map *map, gs_rect rect) {
    if (gs_rect_is_empty(rect))
        return GS_ERROR_SIZE;
    if (rect.x < 0 || rect.y < 0 || rect.width > map->def.width - rect.x ||
        rect.height > map->def.height - rect.y)
        return GS_ERROR_OFF_MAP;
    return GS_OK;
}

static gs_status read_layers(const gs_map *map, gs_rect rect, bool terrain_only, gs_layers *tiles) {
    gs_status status = map && tiles ? gs_map_check_rect(map, rect) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    memset(tiles, 0, (size_t)rect.width * (size_t)rect.height * sizeof *tiles);
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        uint64_t span = gs_span_bits(p.part.x, p.part.width);
        for (int layer = 0; layer < map->def.layer_count; layer++) {
            const gs_layer_page *page = gs_layer_page_at(&map->layers[layer], p.part.x, p.part.y);
            const uint64_t *words = terrain_only ? page->terrain : page->rows;
            for (int32_t y = p.part.y; y < p.part.y + p.part.height; y++) {
                int32_t first = (y - rect.y) * rect.width + p.column * GS_PAGE_SIDE - rect.x;
                for (uint64_t bits = words[y & GS_PAGE_MASK] & span; bits; bits &= bits - 1)
                    tiles[first + __builtin_ctzll(bits)] |= (gs_layers)(1U << layer);
            }
        }
    }
    return GS_OK;
}

gs_status gs_map_read_terrain(const gs_map *map, gs_rect rect, gs_layers *tiles) {
    return read_layers(map, rect, true, tiles);
}

gs_status gs_map_read_blocking(const gs_map *map, gs_rect rect, gs_layers *tiles) {
    return read_layers(map, rect, false, tiles);
}

gs_status gs_map_read_heights(const gs_map *map, gs_rect rect, int32_t *heights) {
    gs_status status = map && heights ? gs_map_check_rect(map, rect) : GS_ERROR_ARGUMENT;
    if (status != GS_OK)
        return status;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++)
            *heights++ = gs_map_height(map, x, y);
    return GS_OK;
}

gs_status gs_map_snap(const gs_map *map, gs_vec2 world, gs_point *point) {
    if (!map || !point)
        return GS_ERROR_ARGUMENT;
    gs_point snapped;
    if (!gs_snap_steps(world.x, map->def.origin.x, map->step.x, &snapped.x) ||
        !gs_snap_steps(world.y, map->def.origin.y, map->step.y, &snapped.y))
        return GS_ERROR_COORDINATE;
    *point = snapped;
    return GS_OK;
}

/* Negative unless they are in range. Unlike a comparison, this suits every vector unit. */
static uint64_t margins_of(int64_t steps) {
    return (GS_MAX_STEPS + (uint64_t)steps) | (GS_MAX_STEPS - (uint64_t)steps);
}

gs_status gs_map_snap_all(const gs_map *map, const gs_vec2 *world, size_t count, gs_point *points) {
    if (!map || (count && (!world || !points)))
        return GS_ERROR_ARGUMENT;
    const gs_vec2 origin = map->def.origin, step = map->step;
    uint64_t margins = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t x = gs_nearest_steps(world[i].x, origin.x, step.x);
        int64_t y = gs_nearest_steps(world[i].y, origin.y, step.y);
        margins |= margins_of(x) | margins_of(y);
        points[i] = (gs_point){(int32_t)x, (int32_t)y};
    }
    return (int64_t)margins < 0 ? GS_ERROR_COORDINATE : GS_OK;
}

gs_vec2 gs_map_world(const gs_map *map, gs_point point) {
    if (!map)
        return (gs_vec2){NAN, NAN};
    return (gs_vec2){map->def.origin.x + point.x * map->step.x,
                     map->def.origin.y + point.y * map->step.y};
}

gs_status gs_tile_centre(gs_tile tile, gs_point *point) {
    if (!point)
        return GS_ERROR_ARGUMENT;
    int64_t x = (int64_t)tile.x * GS_ONE + GS_ONE / 2, y = (int64_t)tile.y * GS_ONE + GS_ONE / 2;
    if (!gs_steps_in_range(x) || !gs_steps_in_range(y))
        return GS_ERROR_COORDINATE;
    *point = (gs_point){(int32_t)x, (int32_t)y};
    return GS_OK;
}
