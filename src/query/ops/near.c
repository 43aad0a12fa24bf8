#include <gridsweep/near.h>

#include <math.h>

#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/walls.h"

typedef struct near_input {
    gs_point at;
    double range;
    walls_input walls;
} near_input;

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(near_input, at), "The middle, in world units.", .required = true},
    {"range", FIELD_NUMBER, offsetof(near_input, range),
     "How far a tile's centre may be on each axis, in world units.", .required = true},
    WALL_FIELDS(near_input, walls, NULL),
    {0},
};

static size_t most_tiles(const gs_map *map, double range) {
    const gs_map_def *def = gs_map_describe(map);
    return (size_t)fmin(2 * range / def->tile_size.x + 2, def->width) *
           (size_t)fmin(2 * range / def->tile_size.y + 2, def->height);
}

static query_outcome run(call *c, const void *input) {
    const near_input *in = input;
    walls w;
    if (!body_check_reach(c, "range", in->range) || !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    size_t capacity = most_tiles(c->map, in->range), count = 0;
    gs_near_tile *tiles = call_allocate(c, capacity, sizeof *tiles);
    if (!tiles)
        return QUERY_REFUSED;
    gs_status status = gs_near(w.map, in->at, in->range, &w.filter, tiles, capacity, &count);
    if (status != GS_OK)
        return call_outcome(c, "range", status);
    WRITE_KEY(c->out, "tiles");
    write_begin_list(c->out);
    for (size_t i = 0; i < count; i++)
        if (!tile_write_next(c, tiles[i].tile))
            break;
    write_end_list(c->out);
    return QUERY_ANSWERED;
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
