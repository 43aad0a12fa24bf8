#include "api/body_work.h"

#include "api/hits.h"
#include "support/limits.h"

enum {
    WORK_OF_A_TEST = 16, /* of the body against one tile */
    TILES_A_WORD = 64,
    AREA_THAT_DOUBLES_A_LIST = 4096 /* each pass of a list tests the tiles under the body again */
};

static uint64_t tiles_across(int32_t half_size) {
    return (uint64_t)half_size / (GS_ONE / 2) + 2;
}

static uint64_t girth(const gs_body *body) {
    return tiles_across(body->half_width) + tiles_across(body->half_height);
}

static uint64_t area(const gs_body *body) {
    return tiles_across(body->half_width) * tiles_across(body->half_height);
}

bool body_spend_on_sweeps(call *c, const gs_body *body, gs_point from, gs_point to,
                          unsigned count) {
    uint64_t words = segment_tiles(c->map, from, to) * (1 + girth(body) / TILES_A_WORD);
    return exchange_spend(c->exchange, count * (words + area(body)) * WORK_OF_A_TEST);
}

bool body_spend_on_tiles(call *c, const gs_body *body, gs_point from, gs_point to) {
    const gs_map_def *def = gs_map_describe(c->map);
    uint64_t swept = segment_tiles(c->map, from, to) * girth(body) + area(body);
    uint64_t whole = (uint64_t)def->width * (uint64_t)def->height;
    uint64_t passes = 1 + area(body) / AREA_THAT_DOUBLES_A_LIST;
    return exchange_spend(c->exchange, (swept < whole ? swept : whole) * passes * WORK_OF_A_HIT);
}

bool body_spend_on_overlap(call *c, const gs_body *body) {
    return exchange_spend(c->exchange, area(body) * WORK_OF_A_LISTED_TILE);
}

bool body_spend_on_search(call *c, uint64_t work) {
    uint64_t left = LIMIT_WORK - c->exchange->work, tiles = work * WORK_OF_A_TEST;
    return exchange_spend(c->exchange, tiles < left ? tiles : left);
}
