#include <math.h>

#include "query/parts/body_fields.h"
#include "query/parts/hits.h"
#include "query/parts/walls.h"

enum {
    DEFAULT_RANGE = 8, /* in tiles */
    FEW_OBSTACLES = 32
};

typedef struct overlap_input {
    gs_point at;
    body_input body;
    double range;
    bool has_range;
    walls_input walls;
} overlap_input;

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(overlap_input, at), "The body's centre, in world units.",
     .required = true},
    BODY_FIELDS(overlap_input, body),
    {"range", FIELD_NUMBER, offsetof(overlap_input, range),
     "How far to look for a free place, in world units; 8 tiles by default.",
     .given = GIVEN(overlap_input, has_range)},
    WALL_FIELDS(overlap_input, walls, NULL),
    {0},
};

static query_outcome write_nearest(call *c, const overlap_input *in, const gs_body *body,
                                   const walls *w) {
    gs_vec2 tile = gs_map_describe(c->map)->tile_size;
    double range = in->has_range ? in->range : DEFAULT_RANGE * fmin(tile.x, tile.y);
    gs_spot spot;
    gs_status status = gs_nearest_free(w->map, body, in->at, range, &w->filter, &spot);
    if (status != GS_OK)
        return call_outcome(c, "range", status);
    WRITE_KEY(c->out, "nearest_free");
    if (spot.found)
        write_point(c->out, c->map, spot.point);
    else
        write_null(c->out);
    return QUERY_ANSWERED;
}

static bool write_obstacles(call *c, gs_point at, const gs_body *body, const walls *w) {
    const gs_obstacle *few[FEW_OBSTACLES], **obstacles = few;
    size_t count = 0;
    gs_status status =
        gs_overlap_obstacles(w->map, body, at, &w->filter, few, FEW_OBSTACLES, &count);
    if (status == GS_OK && count > FEW_OBSTACLES) {
        obstacles = (const gs_obstacle **)call_allocate(c, count, sizeof(const gs_obstacle *));
        if (!obstacles)
            return false;
        status = gs_overlap_obstacles(w->map, body, at, &w->filter, obstacles, count, &count);
    }
    WRITE_KEY(c->out, "obstacles");
    write_begin_list(c->out);
    for (size_t i = 0;
         status == GS_OK && i < count && gs_meter_add(&c->meter, WORK_OF_A_WRITTEN_POINT); i++)
        write_text(c->out, obstacles[i]->id);
    write_end_list(c->out);
    return true;
}

static query_outcome run(call *c, const void *input) {
    const overlap_input *in = input;
    gs_body body;
    walls w;
    if (!body_of(c, &in->body, &body) || !body_check_reach(c, "range", in->range) ||
        !walls_of(c, &in->walls, &w))
        return QUERY_REFUSED;
    bool clear = gs_overlap(w.map, &body, in->at, &w.filter, NULL, NULL) == GS_CLEAR;
    WRITE_KEY(c->out, "clear");
    write_flag(c->out, clear);
    WRITE_KEY(c->out, "tiles");
    write_begin_list(c->out);
    if (!clear)
        gs_overlap(w.map, &body, in->at, &w.filter, tile_write_next, c);
    write_end_list(c->out);
    if (!write_obstacles(c, in->at, &body, &w))
        return QUERY_REFUSED;
    return clear ? QUERY_ANSWERED : write_nearest(c, in, &body, &w);
}

static const reply_member reply[] = {
    {"clear", SCHEMA_BOOLEAN, "Whether the body fits.", false},
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "The blocking tiles of the map that it overlaps.", false},
    {"obstacles", SCHEMA_ARRAY(SCHEMA_STRING),
     "The ids of the obstacles that it overlaps, in order.", false},
    {"nearest_free", SCHEMA_OR_NULL(SCHEMA_POINT),
     "When blocked: the nearest centre within range at which it fits, or null.", true},
    {0},
};

const query query_overlap = {
    .name = "overlap",
    .summary = "Does this unit or building fit here, and if not, where?",
    .fields = fields,
    .input_size = sizeof(overlap_input),
    .reply = reply,
    .run = run,
};
