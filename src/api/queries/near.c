#include <gridsweep/near.h>

#include <math.h>

#include "api/body_fields.h"
#include "api/filter_fields.h"
#include "api/ignore_work.h"

enum {
    WORK_OF_A_SORTED_TILE = 256
};

typedef struct near_input {
    gs_point at;
    double range;
    filter_input walls;
} near_input;

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(near_input, at), "The middle, in world units.", .required = true},
    {"range", FIELD_NUMBER, offsetof(near_input, range),
     "How far a tile's centre may be on each axis, in world units.", .required = true},
    FILTER_FIELDS(near_input, walls, NULL),
    {0},
};

static size_t most_tiles(const gs_map *map, double range) {
    const gs_map_def *def = gs_map_describe(map);
    return (size_t)fmin(2 * range / def->tile_size.x + 2, def->width) *
           (size_t)fmin(2 * range / def->tile_size.y + 2, def->height);
}

static bool run(call *c, const void *input) {
    const near_input *in = input;
    if (!body_check_reach(c, "range", in->range))
        return false;
    size_t capacity = most_tiles(c->map, in->range), count = 0;
    gs_filter filter = filter_of(&in->walls);
    if (!exchange_spend(c->exchange, capacity * WORK_OF_A_SORTED_TILE) ||
        !ignore_spend(c, &filter, tiles_between(in->at, in->at, GS_MAX_REACH), capacity))
        return false;
    gs_near_tile *tiles = gs_allocate(c->scratch, capacity * sizeof *tiles);
    if (!tiles)
        return problem_out_of_memory(c->problem);

    gs_status status = gs_near(c->map, in->at, in->range, &filter, tiles, capacity, &count);
    JSON_LITERAL(c->out, "\"tiles\":[");
    for (size_t i = 0; i < count; i++)
        json_tile(c->out, tiles[i].tile);
    json_end_array(c->out);
    gs_release(c->scratch, tiles, capacity * sizeof *tiles);
    return status == GS_OK || call_refuse(c, "range", status);
}

static const reply_member reply[] = {
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "The blocking tiles in range, nearest first.", false},
    {0},
};

const query query_near = {
    .name = "near",
    .summary = "The blocking tiles round a point.",
    .fields = fields,
    .input_size = sizeof(near_input),
    .reply = reply,
    .run = run,
};
