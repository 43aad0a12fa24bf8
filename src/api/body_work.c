#include "api/body_work.h"

#include "api/hits.h"
#include "api/ignore_work.h"
#include "support/limits.h"

enum {
    WORK_OF_A_TEST = 16, /* of the body against one tile */
    TILES_A_WORD = 64,
    READS_OF_A_TILE = 64,           /* by the search for a circle that all but fits everywhere */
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

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* What the body covers on the segment, and if it strays up to `margin` tiles from there. */
static gs_rect surroundings(const passage *p, uint64_t margin) {
    return tiles_between(p->from, p->to, (int32_t)(girth(p->body) + margin));
}

/* What a search for a free place can read. From a blocking outside, it starts at the map's edge. */
static gs_rect searched(const gs_map *map, const passage *p) {
    const gs_map_def *def = gs_map_describe(map);
    gs_point centre = {
        (int32_t)least(p->from.x < 0 ? 0 : (uint64_t)p->from.x, (uint64_t)def->width * GS_ONE),
        (int32_t)least(p->from.y < 0 ? 0 : (uint64_t)p->from.y, (uint64_t)def->height * GS_ONE)};
    return tiles_between(centre, centre, (int32_t)girth(p->body) + GS_MAX_REACH);
}

bool body_spend_on_sweeps(call *c, const passage *p, unsigned count) {
    uint64_t length = segment_tiles(c->map, p->from, p->to), under = area(p->body);
    uint64_t words = length * (1 + girth(p->body) / TILES_A_WORD);
    if (!exchange_spend(c->exchange, count * (words + under) * WORK_OF_A_TEST))
        return false;
    if (!p->filter->ignore_count)
        return true;
    uint64_t passed = least(length * girth(p->body), ignored_tiles(c->map, p->filter));
    return ignore_spend(c, p->filter, surroundings(p, count > 1 ? length : 0),
                        count * (passed + under));
}

bool body_spend_on_tiles(call *c, const passage *p) {
    const gs_map_def *def = gs_map_describe(c->map);
    uint64_t swept = segment_tiles(c->map, p->from, p->to) * girth(p->body) + area(p->body);
    uint64_t passes = 1 + area(p->body) / AREA_THAT_DOUBLES_A_LIST;
    uint64_t tiles = least(swept, (uint64_t)def->width * (uint64_t)def->height) * passes;
    return exchange_spend(c->exchange, tiles * work_of_a_hit(c->map)) &&
           ignore_spend(c, p->filter, surroundings(p, 0), tiles);
}

bool body_spend_on_overlap(call *c, const passage *p) {
    return exchange_spend(c->exchange, area(p->body) * WORK_OF_A_LISTED_TILE) &&
           ignore_spend(c, p->filter, surroundings(p, 0), area(p->body));
}

bool body_afford_search(call *c, const passage *p) {
    if (!p->filter->ignore_count ||
        gs_overlap(c->map, p->body, p->from, p->filter, NULL, NULL) == GS_CLEAR)
        return true;
    gs_rect reach = searched(c->map, p);
    uint64_t tiles =
        least((uint64_t)reach.width * (uint64_t)reach.height, ignored_tiles(c->map, p->filter));
    return ignore_spend(c, p->filter, reach, tiles * READS_OF_A_TILE);
}

bool body_spend_on_search(call *c, const passage *p, uint64_t work) {
    /* The search counts the body's rows, whose tiles `ignore` makes it read one by one. */
    uint64_t each = WORK_OF_A_TEST + tiles_across(p->body->half_width) *
                                         gs_ignore_cost(c->map, p->filter, searched(c->map, p));
    return exchange_spend(c->exchange, least(work * each, LIMIT_WORK - c->exchange->work));
}
