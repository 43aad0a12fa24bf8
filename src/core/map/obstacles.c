#include "core/map/obstacles.h"

#include <stdlib.h>
#include <string.h>

#include "core/map/hash.h"

static gs_tile bucket_of(const char *id) {
    uint64_t hash = gs_hash_text(0, id);
    return (gs_tile){(int32_t)(hash % GS_ID_BUCKET_SIDE),
                     (int32_t)(hash / GS_ID_BUCKET_SIDE % GS_ID_BUCKET_SIDE)};
}

static uint64_t hash_obstacle(const gs_obstacle *obstacle) {
    uint64_t hash = gs_hash_text(obstacle->blocks, obstacle->id);
    hash = gs_hash_pair(hash, obstacle->rect.x, obstacle->rect.y);
    return gs_hash_pair(hash, obstacle->rect.width, obstacle->rect.height);
}

/* The position of `id`, or the list's length. */
static size_t position_in(gs_obstacle_list list, const char *id) {
    size_t i = 0;
    while (i < list.count && strcmp(list.items[i].id, id) != 0)
        i++;
    return i;
}

static gs_status list_add(gs_map *map, gs_plane *index, gs_tile slot, const gs_obstacle *obstacle) {
    size_t count = gs_obstacles_in(index, slot.x, slot.y).count;
    if (count == GS_MAX_OBSTACLES_NEARBY)
        return GS_ERROR_OBSTACLE_LIMIT;
    gs_obstacle *items =
        gs_plane_write(index, &map->allocator, slot.x, slot.y, (count + 1) * sizeof *items);
    if (!items)
        return GS_ERROR_MEMORY;
    items[count] = *obstacle;
    return GS_OK;
}

static gs_status list_remove(gs_map *map, gs_plane *index, gs_tile slot,
                             const gs_obstacle *obstacle) {
    gs_obstacle_list list = gs_obstacles_in(index, slot.x, slot.y);
    if (list.count <= 1)
        return gs_plane_set(index, &map->allocator, slot.x, slot.y, NULL) ? GS_OK : GS_ERROR_MEMORY;
    size_t gap = position_in(list, obstacle->id), count = list.count - 1;
    gs_obstacle last = list.items[count];
    gs_obstacle *items =
        gs_plane_write(index, &map->allocator, slot.x, slot.y, count * sizeof *items);
    if (!items)
        return GS_ERROR_MEMORY;
    if (gap < count)
        items[gap] = last;
    return GS_OK;
}

typedef gs_status list_change(gs_map *, gs_plane *, gs_tile, const gs_obstacle *);

static gs_status change_indexes(gs_map *map, const gs_obstacle *obstacle, list_change *change) {
    gs_status status = change(map, &map->obstacles_by_id, bucket_of(obstacle->id), obstacle);
    for (gs_parts p = gs_parts_of(obstacle->rect); status == GS_OK && gs_parts_next(&p);) {
        size_t before = gs_obstacles_in(&map->obstacles_by_place, p.column, p.row).count;
        status = change(map, &map->obstacles_by_place, (gs_tile){p.column, p.row}, obstacle);
        size_t after = gs_obstacles_in(&map->obstacles_by_place, p.column, p.row).count;
        if (after > before && !(after & before))
            map->crowded_blocks[__builtin_ctzll(after)]++;
        else if (after < before && !(after & before))
            map->crowded_blocks[__builtin_ctzll(before)]--;
    }
    return status;
}

gs_status gs_obstacles_add(gs_map *map, const gs_obstacle *obstacle) {
    if (map->obstacle_count == GS_MAX_OBSTACLES)
        return GS_ERROR_OBSTACLE_LIMIT;
    map->obstacle_count++;
    map->obstacle_hash += hash_obstacle(obstacle);
    return change_indexes(map, obstacle, list_add);
}

gs_status gs_obstacles_remove(gs_map *map, const gs_obstacle *obstacle) {
    map->obstacle_count--;
    map->obstacle_hash -= hash_obstacle(obstacle);
    return change_indexes(map, obstacle, list_remove);
}

size_t gs_map_obstacle_count(const gs_map *map) {
    return map ? map->obstacle_count : 0;
}

size_t gs_map_obstacle_crowding(const gs_map *map) {
    size_t most = 0;
    for (int n = 0; map && most < GS_MAX_OBSTACLES_NEARBY && map->crowded_blocks[n]; n++)
        most = (size_t)1 << n;
    return most;
}

const gs_obstacle *gs_map_find_obstacle(const gs_map *map, const char *id) {
    if (!map || !id)
        return NULL;
    gs_tile bucket = bucket_of(id);
    gs_obstacle_list list = gs_obstacles_in(&map->obstacles_by_id, bucket.x, bucket.y);
    size_t position = position_in(list, id);
    return position < list.count ? &list.items[position] : NULL;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const gs_obstacle *const *)a)->id, (*(const gs_obstacle *const *)b)->id);
}

void gs_map_list_obstacles(const gs_map *map, const gs_obstacle **obstacles) {
    if (!map || !obstacles)
        return;
    size_t count = 0;
    for (int32_t row = 0; row < GS_ID_BUCKET_SIDE; row++) {
        for (int32_t column = 0; column < GS_ID_BUCKET_SIDE; column++) {
            gs_obstacle_list list = gs_obstacles_in(&map->obstacles_by_id, column, row);
            for (size_t i = 0; i < list.count; i++)
                obstacles[count++] = &list.items[i];
        }
    }
    qsort(obstacles, count, sizeof(const gs_obstacle *), compare_ids);
}
