/* docs/http.md describes the records. */
#include "codec/codec.h"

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

_Static_assert(sizeof(ray_record) == 64, "the record has no padding");

bool raw_decode(decoded *result, const char *name, const char *bytes, size_t length,
                const gs_allocator *allocator, problem *p) {
    const size_t size = 2 * sizeof(input_value);
    input_value *values = gs_allocate(allocator, size);
    *result = (decoded){values, values, size, allocator};
    if (!values)
        return problem_out_of_memory(p);
    values[0] = (input_value){VALUE_OBJECT, .count = 1, .first = &values[1]};
    values[1] = (input_value){VALUE_BYTES, .count = (uint32_t)length, .name = name, .bytes = bytes};
    return true;
}

static void write_hit_records(buffer *out, const gs_map *map, const uint8_t *verdicts,
                              const gs_hit *hits, size_t count) {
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

static void write_raw_bytes(buffer *out, const void *bytes, size_t length, gs_meter *meter) {
    if (gs_meter_add(meter, length))
        buffer_append(out, bytes, length);
}

static void write_raw_column(buffer *out, const gs_map *map, column_type type, const void *entries,
                             size_t count) {
    (void)map;
    if (type == COLUMN_VERDICTS)
        buffer_append(out, entries, count);
}

static void drop_mark(buffer *out) {
    (void)out;
}

static void drop_key(buffer *out, const char *name, size_t length) {
    (void)out, (void)name, (void)length;
}

static void drop_integer(buffer *out, int64_t integer) {
    (void)out, (void)integer;
}

/* A query that can reply in this form writes nothing else in it. */
const writer_methods raw_writer = {.begin_object = drop_mark,
                                   .end_object = drop_mark,
                                   .begin_list = drop_mark,
                                   .end_list = drop_mark,
                                   .key = drop_key,
                                   .integer = drop_integer,
                                   .bytes = write_raw_bytes,
                                   .column = write_raw_column,
                                   .hit_records = write_hit_records};
