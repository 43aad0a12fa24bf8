/* Hits in JSON, and the reply that the sweeping queries share. */
#ifndef API_HITS_H
#define API_HITS_H

#include "api/query.h"

extern const reply_member hit_members[];
extern const reply_member sweep_members[];

void hit_write(buffer *out, const gs_map *map, const gs_hit *hit);

/* Writes `clear`, and `hit` if the verdict is GS_BLOCKED. */
void hit_write_verdict(call *c, gs_verdict verdict, const gs_hit *hit);

/* A gs_hit_visitor whose context is a call: adds the hit to the open array. */
bool hit_write_next(void *context, const gs_hit *hit);

/* The tiles of the map that a segment can touch, at most. */
uint64_t segment_tiles(const gs_map *map, gs_point from, gs_point to);

/* What one hit costs, in tiles of work: writing it, and finding the obstacle that it is on. */
static inline uint64_t work_of_a_hit(const gs_map *map) {
    return 64 + gs_map_obstacle_crowding(map);
}

/* Sweeps a point and writes the members of sweep_members. */
bool hit_answer_point_sweep(call *c, gs_point from, gs_point to, const gs_filter *filter, bool all);

#endif
