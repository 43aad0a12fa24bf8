#include "api/ray_records.h"

#include "support/little_endian.h"

enum {
    FLAG_OUTSIDE = 1,
    FLAG_OBSTACLE = 2
};

typedef struct ray_record {
    uint8_t verdict, side, flags, zero[5];
    gs_tile tile;
    double t;
    gs_vec2 point;
    double distance;
    gs_vec2 normal;
} ray_record;

_Static_assert(sizeof(ray_record) == RAY_RECORD_SIZE, "the record has no padding");

void ray_records_write(buffer *out, const gs_map *map, const uint8_t *verdicts, const gs_hit *hits,
                       size_t count) {
    char *at = buffer_extend(out, count * sizeof(ray_record));
    for (size_t i = 0; at && i < count; i++, at += sizeof(ray_record)) {
        const gs_hit *hit = &hits[i];
        ray_record record = {.verdict = verdicts[i]};
        if (verdicts[i] == GS_BLOCKED)
            record = (ray_record){.verdict = GS_BLOCKED,
                                  .side = (uint8_t)hit->side,
                                  .flags = (hit->outside ? FLAG_OUTSIDE : 0) |
                                           (hit->obstacle ? FLAG_OBSTACLE : 0),
                                  .tile = hit->tile,
                                  .t = hit->t,
                                  .point = gs_map_world(map, hit->point),
                                  .distance = hit->distance,
                                  .normal = hit->normal};
        memcpy(at, &record, sizeof record);
    }
}
