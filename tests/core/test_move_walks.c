/* Seeded walks: wherever a body is sent, it never ends in a wall, crosses one or trembles. */
#include <gridsweep/move.h>

#include <math.h>
#include <stdlib.h>

#include "oracle/body_oracle.h"
#include "support/number.h"
#include "support/testing.h"

enum {
    SIDE = 14
};

typedef struct walker {
    grid g;
    const gs_map *map;
    int rooms[SIDE * SIDE]; /* open tiles that share an edge share a number; walls have 0 */
    gs_filter filter;
    gs_body body;
    gs_motion motion;
} walker;

#define CHECK_MOVE(condition)                                                                      \
    REQUIRE(condition, "%s: shape %d of %d x %d, response %d, skin %g, (%d, %d) to (%d, %d)",      \
            #condition, w->body.shape, w->body.half_width, w->body.half_height,                    \
            w->motion.response, w->motion.skin, w->motion.from.x, w->motion.from.y,                \
            w->motion.to.x, w->motion.to.y)

static void flood(walker *w, int x, int y, int room) {
    if (grid_blocks(&w->g, 0, x, y) || w->rooms[y * SIDE + x])
        return;
    w->rooms[y * SIDE + x] = room;
    flood(w, x - 1, y, room);
    flood(w, x + 1, y, room);
    flood(w, x, y - 1, room);
    flood(w, x, y + 1, room);
}

static int room_of(const walker *w, gs_point at) {
    for (int i = 0; i < 4; i++) {
        int x = (at.x - i % 2) >> GS_FRACTION_BITS, y = (at.y - i / 2) >> GS_FRACTION_BITS;
        if (!grid_blocks(&w->g, 0, x, y))
            return w->rooms[y * SIDE + x];
    }
    return 0;
}

/* Stands where it fits, on a map with many rooms and diagonal joins. */
static void walker_init(walker *w, rng *r, gs_shape shape) {
    static const gs_vec2 tile_sizes[] = {{1, 1}, {48, 48}, {0.05, 0.05}, {64, 32}};
    for (;; grid_free(&w->g)) {
        *w = (walker){.g = grid_random(r, SIDE, SIDE, 0.05 + 0.4 * rng_unit(r), 0)};
        w->g.def.tile_size = tile_sizes[rng_between(r, 0, 3)];
        w->g.def.origin = (gs_vec2){rng_between(r, -1, 1) * 100.1, rng_between(r, -1, 1) * 7.3};
        w->filter.corners = (gs_corners)(rng_chance(r, 0.6) ? 0 : rng_between(r, 1, 2));
        w->body = awkward_body(r, &w->g, shape, rng_chance(r, 0.7) ? 1 : 2.5);
        w->motion.from = awkward_point(r, &w->g, 0);
        if (oracle_body_fits(&w->g, &w->body, w->filter.corners, w->motion.from))
            break;
    }
    w->map = grid_to_map(&w->g);
    for (int i = 0; i < SIDE * SIDE; i++)
        flood(w, i % SIDE, i / SIDE, i + 1);
}

static void walker_free(walker *w) {
    gs_map_release(w->map);
    grid_free(&w->g);
}

/* From a few steps to thousands of tiles, and often straight at a vertex. */
static gs_point pick_target(rng *r, const walker *w) {
    static const int32_t lengths[] = {3, GS_ONE / 4, GS_ONE, 4 * GS_ONE, 30000 * GS_ONE};
    gs_point from = w->motion.from;
    int32_t length = lengths[rng_between(r, 0, 4)], kind = rng_between(r, 0, 9);
    int32_t x = rng_between(r, -length, length), y = rng_between(r, -length, length);
    if (kind < 3) {
        x = 2 * (((from.x >> GS_FRACTION_BITS) + rng_between(r, -1, 2)) * GS_ONE - from.x);
        y = 2 * (((from.y >> GS_FRACTION_BITS) + rng_between(r, -1, 2)) * GS_ONE - from.y) + !kind;
    }
    return (gs_point){from.x + (kind == 3 ? 0 : x), from.y + (kind == 4 ? 0 : kind == 5 ? x : y)};
}

static double through_text(int32_t snapped, double origin, double tile_size) {
    char text[NUMBER_MAX_TEXT + 1];
    *number_write_snapped(text, snapped, origin, tile_size) = '\0';
    return strtod(text, NULL);
}

/* What a client gets by printing the position and sending it back. */
static gs_point fed_back(const walker *w, gs_point position) {
    const gs_map_def *def = &w->g.def;
    gs_vec2 world = {through_text(position.x, def->origin.x, def->tile_size.x),
                     through_text(position.y, def->origin.y, def->tile_size.y)};
    CHECK_MOVE(gs_map_snap(w->map, world, &position) == GS_OK);
    return position;
}

/* The way from contact to contact is clear, but for their rounding. */
static void check_legs(const walker *w, const gs_moved *moved) {
    gs_body core = w->body;
    core.half_width -= 4;
    core.half_height -= 4;
    if (core.half_width <= 0 || core.half_height <= 0 || w->motion.skin > 0)
        return;
    gs_point from = w->motion.from;
    for (size_t i = 0; i <= moved->contact_count; i++) {
        gs_point to = i < moved->contact_count ? moved->contacts[i].point : moved->position;
        CHECK_MOVE(oracle_body_first(&w->g, &core, from, to) > 1);
        from = to;
    }
}

static gs_moved checked_move(const walker *w) {
    gs_moved moved;
    CHECK_MOVE(gs_move(w->map, &w->body, &w->motion, &w->filter, &moved) == GS_OK);
    CHECK_MOVE(!moved.pushed_out && !moved.stuck);
    CHECK_MOVE(oracle_body_fits(&w->g, &w->body, w->filter.corners, moved.position));
    bool may_squeeze = w->body.shape == GS_SHAPE_POINT && w->filter.corners == GS_CORNERS_SQUEEZE;
    CHECK_MOVE(may_squeeze || room_of(w, moved.position) == room_of(w, w->motion.from));
    bool arrived = moved.position.x == w->motion.to.x && moved.position.y == w->motion.to.y;
    CHECK_MOVE(moved.contact_count > 0 || arrived);
    for (size_t i = 0; i < moved.contact_count; i++)
        CHECK_MOVE(moved.contacts[i].t >= (i ? moved.contacts[i - 1].t : 0) &&
                   moved.contacts[i].t <= 1);
    return moved;
}

START_TEST(a_million_moves) {
    rng r = {51 + (uint64_t)_i};
    int walks = is_sampling() ? 200 : 2000, blocked = 0;
    for (int walk = 0; walk < walks; walk++) {
        walker w;
        walker_init(&w, &r, (gs_shape)_i);
        for (int i = 0; i < 500; i++) {
            w.motion.to = pick_target(&r, &w);
            w.motion.response = (gs_response)(rng_chance(&r, 0.5) ? 0 : rng_between(&r, 1, 2));
            w.motion.skin = walk % 4 ? 0 : w.g.def.tile_size.x * pow(10, -6 * rng_unit(&r));
            gs_moved moved = checked_move(&w);
            if (i % 50 == 0)
                check_legs(&w, &moved);
            blocked += moved.contact_count > 0;
            w.motion.from = fed_back(&w, moved.position);
        }
        walker_free(&w);
    }
    ck_assert_int_gt(blocked, walks * 200);
}
END_TEST

/* Holds one direction until the body stops; each move before that must gain on it. */
static void press(walker *w, gs_point push) {
    gs_vec2 size = w->g.def.tile_size;
    for (int moves = 0;; moves++) {
        gs_point from = w->motion.from;
        w->motion.to = (gs_point){from.x + push.x, from.y + push.y};
        gs_point to = checked_move(w).position;
        if (to.x == from.x && to.y == from.y)
            return;
        double across = ((double)to.x - from.x) * push.x, down = ((double)to.y - from.y) * push.y;
        CHECK_MOVE(across * size.x * size.x + down * size.y * size.y > 0);
        CHECK_MOVE(moves < 5000);
        w->motion.from = to;
    }
}

START_TEST(pressing_into_a_corner_settles) {
    rng r = {54 + (uint64_t)_i};
    for (int walk = 0; walk < (is_sampling() ? 200 : 1500); walk++) {
        walker w;
        walker_init(&w, &r, (gs_shape)_i);
        w.motion.skin = walk % 3 ? 0 : w.g.def.tile_size.x * 0.1 * rng_unit(&r);
        int32_t x = rng_between(&r, GS_ONE / 16, GS_ONE), y = rng_between(&r, GS_ONE / 16, GS_ONE);
        press(&w, (gs_point){walk & 1 ? x : -x, walk & 2 ? y : -y});
        walker_free(&w);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_million_moves, GS_SHAPE_POINT, GS_SHAPE_CIRCLE + 1);
    tcase_add_loop_test(tests, pressing_into_a_corner_settles, GS_SHAPE_POINT, GS_SHAPE_CIRCLE + 1);
}
