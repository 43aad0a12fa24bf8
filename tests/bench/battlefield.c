#include "bench/battlefield.h"

#include <math.h>

#define GROUP_RADIUS 14.0

static bool is_open(const grid *g, gs_vec2 at) {
    return !grid_blocks(g, 0, (int64_t)floor(at.x), (int64_t)floor(at.y));
}

static gs_vec2 open_place_at(rng *r, const grid *g, gs_vec2 from, double distance) {
    for (int tries = 0; tries < 100; tries++) {
        double angle = 2 * M_PI * rng_unit(r);
        gs_vec2 at = {from.x + distance * cos(angle), from.y + distance * sin(angle)};
        if (is_open(g, at))
            return at;
    }
    return from;
}

void battlefield_deploy(const grid *g, battle_stage stage, gs_vec2 at[BATTLE_UNITS]) {
    rng r = {9};
    gs_vec2 centre = {0, 0};
    for (int group = 0; group < BATTLE_GROUPS; group++) {
        if (group % 2 == 0 || stage == BATTLE_APART)
            centre = bench_open_position(&r, g);
        else if (stage == BATTLE_JOINED)
            centre = open_place_at(&r, g, centre, 20);
        for (const gs_vec2 *end = at + BATTLE_GROUP_SIZE; at < end;) {
            double x = GROUP_RADIUS * (2 * rng_unit(&r) - 1);
            double y = GROUP_RADIUS * (2 * rng_unit(&r) - 1);
            *at = (gs_vec2){centre.x + x, centre.y + y};
            at += hypot(x, y) <= GROUP_RADIUS && is_open(g, *at);
        }
    }
}
