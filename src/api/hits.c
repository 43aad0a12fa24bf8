#include "api/hits.h"

#include <stdlib.h>

const reply_member hit_members[] = {
    {"t", SCHEMA_NUMBER, "From 0 at the start to 1 at the end.", false},
    {"point", SCHEMA_POINT, "The mover's centre at t.", false},
    {"distance", SCHEMA_NUMBER, "From the start, in world units.", false},
    {"tile", SCHEMA_TILE, "A blocking tile at the contact.", false},
    {"side", "{\"enum\":[\"left\",\"right\",\"top\",\"bottom\",\"corner\",\"inside\",\"none\"]}",
     "The part of the wall that is met; none where a line of sight comes down on a tile's top.",
     false},
    {"normal", SCHEMA_POINT, "A unit vector away from the wall; 0,0 for inside and none.", false},
    {"outside", SCHEMA_BOOLEAN, "Present when the tile is beyond the map.", true},
    {"obstacle", SCHEMA_STRING, "The id of the obstacle on the tile.", true},
    {0},
};

const reply_member sweep_members[] = {
    {"clear", SCHEMA_BOOLEAN, "Whether the way is clear.", false},
    {"hit", SCHEMA_HIT, "The earliest contact, when blocked.", true},
    {"hits", SCHEMA_ARRAY(SCHEMA_HIT), "With all: every blocking tile on the way, in order.", true},
    {0},
};

void hit_write(buffer *out, const gs_map *map, const gs_hit *hit) {
    static const char *const sides[] = {"\"none\"",   "\"left\"",   "\"right\"", "\"top\"",
                                        "\"bottom\"", "\"corner\"", "\"inside\""};
    json_begin_object(out);
    JSON_KEY(out, "t");
    json_rounded(out, hit->t);
    JSON_KEY(out, "point");
    json_point(out, map, hit->point);
    JSON_KEY(out, "distance");
    json_rounded(out, hit->distance);
    JSON_KEY(out, "tile");
    json_tile(out, hit->tile);
    JSON_KEY(out, "side");
    buffer_append_text(out, sides[hit->side]);
    JSON_KEY(out, "normal");
    json_begin_array(out);
    json_rounded(out, hit->normal.x);
    json_rounded(out, hit->normal.y);
    json_end_array(out);
    if (hit->outside)
        JSON_LITERAL(out, "\"outside\":true");
    if (hit->obstacle) {
        JSON_KEY(out, "obstacle");
        json_string(out, hit->obstacle);
    }
    json_end_object(out);
}

void hit_write_verdict(call *c, gs_verdict verdict, const gs_hit *hit) {
    JSON_KEY(c->out, "clear");
    json_bool(c->out, verdict == GS_CLEAR);
    if (verdict == GS_BLOCKED) {
        JSON_KEY(c->out, "hit");
        hit_write(c->out, c->map, hit);
    }
}

bool hit_write_next(void *context, const gs_hit *hit) {
    call *c = context;
    hit_write(c->out, c->map, hit);
    return !c->out->failure;
}

static uint64_t tiles_along(int32_t from, int32_t to, int32_t size) {
    int64_t tiles = llabs((int64_t)to - from) / GS_ONE + 1;
    return (uint64_t)(tiles < size ? tiles : size);
}

uint64_t segment_tiles(const gs_map *map, gs_point from, gs_point to) {
    const gs_map_def *def = gs_map_describe(map);
    return tiles_along(from.x, to.x, def->width) + tiles_along(from.y, to.y, def->height);
}

bool hit_answer_point_sweep(call *c, gs_point from, gs_point to, const gs_filter *filter,
                            bool all) {
    uint64_t tiles = segment_tiles(c->map, from, to);
    if (all ? !exchange_spend(c->exchange, tiles * work_of_a_hit(c->map))
            : !exchange_spend_skipping(c->exchange, tiles))
        return false;
    gs_hit hit;
    hit_write_verdict(c, gs_sweep(c->map, from, to, filter, &hit), &hit);
    if (all) {
        JSON_KEY(c->out, "hits");
        json_begin_array(c->out);
        gs_sweep_all(c->map, from, to, filter, hit_write_next, c);
        json_end_array(c->out);
    }
    return true;
}
