#include <math.h>

#include "api/body_fields.h"
#include "api/body_work.h"
#include "api/filter_fields.h"
#include "api/tile_list.h"

/* In tiles. A search that looks further, or ignores obstacles, needs a worker. */
enum {
    DEFAULT_RANGE = 8
};

typedef struct overlap_input {
    gs_point at;
    body_input body;
    double range;
    bool has_range;
    filter_input walls;
} overlap_input;

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(overlap_input, at), "The body's centre, in world units.",
     .required = true},
    BODY_FIELDS(overlap_input, body),
    {"range", FIELD_NUMBER, offsetof(overlap_input, range),
     "How far to look for a free place, in world units; 8 tiles by default.",
     .given = GIVEN(overlap_input, has_range)},
    FILTER_FIELDS(overlap_input, walls, NULL),
    {0},
};

static bool write_nearest(call *c, const overlap_input *in, const passage *p) {
    gs_vec2 tile = gs_map_describe(c->map)->tile_size;
    double usual = DEFAULT_RANGE * fmin(tile.x, tile.y), range = in->has_range ? in->range : usual;
    if ((range > usual || p->filter->ignore_count) && !exchange_on_lane(c->exchange, LANE_WORK))
        return false;
    if (!body_afford_search(c, p))
        return false;
    gs_spot spot;
    gs_status status = gs_nearest_free(c->map, p->body, in->at, range, p->filter, &spot);
    if (status != GS_OK)
        return call_refuse(c, "range", status);
    JSON_KEY(c->out, "nearest_free");
    if (spot.found)
        json_point(c->out, c->map, spot.point);
    else
        json_null(c->out);
    return body_spend_on_search(c, p, spot.work);
}

static bool run(call *c, const void *input) {
    const overlap_input *in = input;
    gs_filter filter = filter_of(&in->walls);
    gs_body body;
    const passage place = {&body, &filter, in->at, in->at};
    if (!body_of(c, &in->body, &body) || !body_check_reach(c, "range", in->range) ||
        !body_spend_on_overlap(c, &place))
        return false;
    bool clear = gs_overlap(c->map, &body, in->at, &filter, NULL, NULL) == GS_CLEAR;
    JSON_KEY(c->out, "clear");
    json_bool(c->out, clear);
    JSON_LITERAL(c->out, "\"tiles\":[");
    if (!clear)
        gs_overlap(c->map, &body, in->at, &filter, tile_list_add, c->out);
    json_end_array(c->out);
    return clear || write_nearest(c, in, &place);
}

static const reply_member reply[] = {
    {"clear", SCHEMA_BOOLEAN, "Whether the body fits.", false},
    {"tiles", SCHEMA_ARRAY(SCHEMA_TILE), "The blocking tiles of the map that it overlaps.", false},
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
