#include "core/map/obstacles.h"

#include <gridsweep/teams.h>

#include <stdlib.h>
#include <string.h>

#include "core/map/hash.h"
#include "core/map/nearby.h"

enum {
    BUCKETS = GS_ID_BUCKET_SIDE * GS_ID_BUCKET_SIDE,
    LOOKUP_WORK = 30,
    SLOT_WORK = 8, /* of comparing an id, or copying an obstacle */
    VISIT_WORK = 10
};

/* Only the choice of a bucket depends on this hash (Fowler, Noll and Vo's), and nothing stored. */
static uint32_t bucket_for(const char *id) {
    uint32_t hash = 2166136261U;
    for (; *id; id++)
        hash = (hash ^ (unsigned char)*id) * 16777619U;
    return (hash ^ hash >> 15) % BUCKETS;
}

static gs_tile place_of(uint32_t bucket) {
    return (gs_tile){(int32_t)(bucket % GS_ID_BUCKET_SIDE), (int32_t)(bucket / GS_ID_BUCKET_SIDE)};
}

static gs_bucket bucket_numbered(const gs_map *map, uint32_t bucket) {
    gs_tile place = place_of(bucket);
    return gs_bucket_at(map, place.x, place.y);
}

const gs_obstacle *gs_obstacle_of(const gs_map *map, gs_obstacle_key key) {
    GS_ASSERT(key < BUCKETS * GS_BUCKET_SLOTS);
    gs_bucket bucket = bucket_numbered(map, key / GS_BUCKET_SLOTS);
    size_t slot = key % GS_BUCKET_SLOTS;
    return slot < bucket.count && !gs_slot_is_empty(&bucket.slots[slot]) ? &bucket.slots[slot]
                                                                         : NULL;
}

gs_obstacle_key gs_obstacle_key_of(const gs_map *map, const gs_obstacle *obstacle) {
    uint32_t number = bucket_for(obstacle->id);
    gs_obstacle_key key =
        number * GS_BUCKET_SLOTS + (uint32_t)(obstacle - bucket_numbered(map, number).slots);
    GS_ASSERT(gs_obstacle_of(map, key) == obstacle);
    return key;
}

gs_obstacle_key gs_obstacles_find(const gs_map *map, const char *id, gs_meter *meter) {
    uint32_t number = bucket_for(id);
    gs_bucket bucket = bucket_numbered(map, number);
    gs_meter_add(meter, LOOKUP_WORK + bucket.count * SLOT_WORK);
    for (uint32_t slot = 0; *id && slot < bucket.count; slot++)
        if (strcmp(bucket.slots[slot].id, id) == 0)
            return number * GS_BUCKET_SLOTS + slot;
    return GS_NO_OBSTACLE;
}

static uint64_t hash_obstacle(const gs_obstacle *obstacle) {
    uint64_t hash = gs_hash_text(obstacle->blocks, obstacle->id);
    hash = gs_hash_pair(hash, obstacle->rect.x, obstacle->rect.y);
    hash = gs_hash_pair(hash, obstacle->rect.width, obstacle->rect.height);
    return obstacle->open_to ? gs_hash_mix(hash, obstacle->open_to) : hash;
}

void gs_obstacles_tally(gs_obstacle_totals *totals, const gs_obstacle *obstacle, int sign) {
    GS_ASSERT(sign == 1 || (sign == -1 && totals->count > 0));
    totals->count += sign;
    totals->hash += (uint64_t)sign * hash_obstacle(obstacle);
    for (uint32_t teams = obstacle->open_to; teams; teams &= teams - 1) {
        int team = __builtin_ctz(teams);
        totals->gates[team] += sign;
        if (totals->gates[team])
            totals->gate_teams |= 1U << team;
        else
            totals->gate_teams &= ~(1U << team);
    }
}

/* The bucket's slots for writing, `count` of them; NULL if out of memory. */
static gs_obstacle *write_bucket(gs_map *map, uint32_t bucket, size_t count) {
    gs_tile place = place_of(bucket);
    return gs_plane_write(&map->obstacles_by_id, &map->allocator, place.x, place.y,
                          count * sizeof(gs_obstacle));
}

gs_status gs_obstacles_add(gs_map *map, const gs_obstacle *obstacle, gs_meter *meter,
                           gs_obstacle_key *key) {
    uint32_t number = bucket_for(obstacle->id), slot = 0;
    gs_bucket bucket = bucket_numbered(map, number);
    gs_meter_add(meter, bucket.count * SLOT_WORK);
    while (slot < bucket.count && !gs_slot_is_empty(&bucket.slots[slot]))
        slot++;
    if (slot == GS_BUCKET_SLOTS || map->obstacles.count == GS_MAX_OBSTACLES)
        return GS_ERROR_OBSTACLE_LIMIT;
    gs_obstacle *slots = write_bucket(map, number, slot < bucket.count ? bucket.count : slot + 1);
    if (!slots)
        return GS_ERROR_MEMORY;
    slots[slot] = *obstacle;
    gs_obstacles_tally(&map->obstacles, obstacle, 1);
    *key = number * GS_BUCKET_SLOTS + slot;
    return GS_OK;
}

gs_status gs_obstacles_replace(gs_map *map, gs_obstacle_key key, const gs_obstacle *obstacle) {
    uint32_t number = key / GS_BUCKET_SLOTS, slot = key % GS_BUCKET_SLOTS;
    gs_obstacle *slots = write_bucket(map, number, bucket_numbered(map, number).count);
    if (!slots)
        return GS_ERROR_MEMORY;
    GS_ASSERT(strcmp(slots[slot].id, obstacle->id) == 0);
    gs_obstacles_tally(&map->obstacles, &slots[slot], -1);
    gs_obstacles_tally(&map->obstacles, obstacle, 1);
    slots[slot] = *obstacle;
    return GS_OK;
}

gs_status gs_obstacles_remove(gs_map *map, gs_obstacle_key key) {
    const gs_obstacle *obstacle = gs_obstacle_of(map, key);
    if (!obstacle)
        return GS_OK;
    uint32_t number = key / GS_BUCKET_SLOTS, slot = key % GS_BUCKET_SLOTS;
    gs_bucket bucket = bucket_numbered(map, number);
    gs_obstacles_tally(&map->obstacles, obstacle, -1);
    size_t count = bucket.count;
    while (count && (count - 1 == slot || gs_slot_is_empty(&bucket.slots[count - 1])))
        count--;
    if (!count) {
        gs_tile place = place_of(number);
        bool emptied = gs_plane_set(&map->obstacles_by_id, &map->allocator, place.x, place.y, NULL);
        return emptied ? GS_OK : GS_ERROR_MEMORY;
    }
    gs_obstacle *slots = write_bucket(map, number, count);
    if (slots && slot < count)
        memset(&slots[slot], 0, sizeof *slots);
    return slots ? GS_OK : GS_ERROR_MEMORY;
}

bool gs_obstacles_visit(const gs_map *map, int layer, gs_rect rect, gs_meter *meter,
                        gs_obstacle_visitor *visit, void *context) {
    rect = gs_rect_intersection(rect, gs_map_bounds(map));
    if (gs_rect_is_empty(rect) || !map->obstacles.count)
        return true;
    for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) {
        gs_nearby list = gs_nearby_at(map, p.column, p.row);
        gs_probe probe = gs_probe_for(p.part, layer);
        if (!gs_meter_add(meter, VISIT_WORK + gs_nearby_scan_work(list.count)))
            return false;
        for (size_t i = 0; (i = gs_nearby_next(&list, i, probe)) < list.count; i++) {
            const gs_obstacle *obstacle = gs_obstacle_of(map, list.keys[i]);
            gs_rect shared = gs_rect_intersection(obstacle->rect, rect);
            if (!gs_meter_add(meter, VISIT_WORK))
                return false;
            /* Of the pages that list it, the one with its first tile in `rect` visits it. */
            if (gs_rect_contains(p.part, shared.x, shared.y) && !visit(context, obstacle))
                return false;
        }
    }
    return true;
}

size_t gs_map_obstacle_count(const gs_map *map) {
    return map ? (size_t)map->obstacles.count : 0;
}

size_t gs_map_obstacle_crowding(const gs_map *map) {
    size_t most = 0;
    for (int n = 0; map && most < GS_MAX_OBSTACLES_NEARBY && map->obstacles.crowded_pages[n]; n++)
        most = (size_t)1 << n;
    return most;
}

uint32_t gs_map_gate_teams(const gs_map *map) {
    return map ? map->obstacles.gate_teams : 0;
}

const gs_obstacle *gs_map_find_obstacle(const gs_map *map, const char *id) {
    gs_obstacle_key key = map && id ? gs_obstacles_find(map, id, NULL) : GS_NO_OBSTACLE;
    return key == GS_NO_OBSTACLE ? NULL : gs_obstacle_of(map, key);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const gs_obstacle *const *)a)->id, (*(const gs_obstacle *const *)b)->id);
}

void gs_map_list_obstacles(const gs_map *map, const gs_obstacle **obstacles) {
    if (!map || !obstacles)
        return;
    size_t count = 0;
    for (uint32_t number = 0; number < BUCKETS; number++) {
        gs_bucket bucket = bucket_numbered(map, number);
        for (size_t slot = 0; slot < bucket.count; slot++)
            if (!gs_slot_is_empty(&bucket.slots[slot]))
                obstacles[count++] = &bucket.slots[slot];
    }
    GS_ASSERT(count == gs_map_obstacle_count(map));
    qsort(obstacles, count, sizeof(const gs_obstacle *), compare_ids);
}
