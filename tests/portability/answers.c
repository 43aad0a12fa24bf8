/* Prints one hash of the answers to many seeded queries, every bit of every double included. It
 * must be the same from every compiler and on every processor. */
#include <gridsweep/gridsweep.h>

#include <stdio.h>
#include <string.h>

#include "portability/flows.h"
#include "support/grid.h"

enum {
    QUERIES = 400
};

static uint64_t hash;

static void add(double value) {
    rng mixer = {hash};
    memcpy(&hash, &value, sizeof hash);
    mixer.state ^= hash;
    hash = rng_next(&mixer);
}

static void add_point(gs_point point) {
    add(point.x);
    add(point.y);
}

static void add_hit(gs_verdict verdict, const gs_hit *hit) {
    add(verdict);
    if (verdict != GS_BLOCKED)
        return;
    const double parts[] = {hit->t,      hit->distance, hit->normal.x, hit->normal.y,
                            hit->tile.x, hit->tile.y,   hit->side};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        add(parts[i]);
    add_point(hit->point);
}

static void add_path(const gs_map *map, gs_search *search, const gs_path_query *query) {
    gs_path path = {0};
    add(gs_path_find(search, map, NULL, query, &path));
    add(path.length);
    add(path.expanded);
    add(path.goal);
    for (size_t i = 0; i < path.count; i++)
        add_point(path.points[i]);
}

static void add_movement(const gs_map *map, gs_search *search, gs_path_query query,
                         gs_response response) {
    gs_hit hit;
    add_hit(gs_body_sweep(map, &query.body, query.from, query.to, &query.filter, &hit), &hit);
    gs_moved moved = {0};
    add(gs_move(map, &query.body, &(gs_motion){query.from, query.to, response, .skin = 0.3},
                &query.filter, &moved));
    add_point(moved.position);
    for (size_t i = 0; i < moved.contact_count; i++)
        add_hit(GS_BLOCKED, &moved.contacts[i]);
    add_path(map, search, &query);
    query.mode = GS_PATH_SHORTEST;
    query.goal_range = query.from.x % 2 ? 20 : 0;
    add_path(map, search, &query);
}

/* Circles of every kind of lattice, and each kind of goal. */
static void add_orders(rng *r, const grid *g, const gs_map *map, gs_search *search) {
    gs_meter meter = {.ask_at = UINT64_MAX};
    for (int i = 0; i < QUERIES / 4; i++) {
        gs_goal list[2] = {{.point = awkward_point(r, g, 0)}, {GS_GOAL_RECT, .rect = {0, 0, 3, 2}}};
        list[1].rect.x = rng_between(r, 0, 77);
        list[1].rect.y = rng_between(r, 0, 78);
        gs_goals goals = {list, 1 + (size_t)i % 2, 90.1 * (i % 3), .in_sight = i % 5 == 0};
        gs_path_query query = {awkward_point(r, g, 0), .filter.meter = &meter,
                               .mode = i % 7 ? GS_PATH_ANY_ANGLE : GS_PATH_GRID, .nearest = true,
                               .goals = &goals};
        add(gs_body_circle(map, 20 + 1.3 * i, &query.body));
        add_path(map, search, &query);
    }
    add((double)meter.work);
}

static void add_sight(const gs_map *map, const gs_path_query *query) {
    gs_viewer viewer = {query->from, 500, true, .heights = {.from = GS_ONE, .to = GS_ONE / 2}};
    gs_hit hit;
    add_hit(gs_los(map, query->from, query->to, &query->filter, &viewer.heights, &hit), &hit);
    uint8_t bits[80 * 10] = {0};
    add(gs_fov(map, &viewer, 1, &query->filter, NULL, &(gs_bitmap){bits, {0, 0, 80, 80}, {0}}));
    for (size_t i = 0; i < sizeof bits; i++)
        add(bits[i]);
}

/* The ends of the rays are the units. */
static void add_battle(const gs_map *map, const gs_vec2 *ends) {
    static gs_point at[2 * QUERIES];
    static uint8_t teams[2 * QUERIES], verdicts[QUERIES];
    static double ranges[2 * QUERIES];
    static int32_t heights[2 * QUERIES], targets[2 * QUERIES];
    static uint32_t seen_by[2 * QUERIES];
    for (int i = 0; i < 2 * QUERIES; i++) {
        gs_map_snap(map, ends[i], &at[i]);
        teams[i] = (uint8_t)(i % 3);
        ranges[i] = 31.7 * (i % 11);
        heights[i] = i % 4 * GS_ONE / 2;
    }
    gs_meter meter = {.ask_at = UINT64_MAX};
    const gs_filter filter = {.meter = &meter};
    const gs_combatants units = {2 * QUERIES, at, teams, ranges, .heights = heights};
    add(gs_targets(map, &units, &filter, NULL, targets, seen_by));
    add(gs_los_rays(map, &(gs_rays){ends, QUERIES, .encoding = GS_ENCODING_F64}, &filter,
                    &(gs_heights){.from = 2 * GS_ONE}, verdicts, NULL));
    add((double)meter.work);
    for (int i = 0; i < 2 * QUERIES; i++) {
        add(targets[i]);
        add(seen_by[i]);
    }
    for (int i = 0; i < QUERIES; i++)
        add(verdicts[i]);
}

enum {
    UNITS = 120
};

/* Three sizes on three orders, packed so that they jostle. */
static void add_crowd(const gs_map *map, const grid *g, rng *r) {
    static gs_point at[UNITS];
    static double radius[UNITS], speed[UNITS], mass[UNITS];
    static int32_t order[UNITS];
    static uint32_t state[UNITS];
    static uint8_t status[UNITS];
    const gs_goal goals[] = {{.point = awkward_point(r, g, 0)},
                             {.point = {38 * GS_ONE, 38 * GS_ONE}},
                             {GS_GOAL_RECT, .rect = {30, 44, 3, 2}}};
    const gs_goals orders[] = {
        {goals, .count = 1}, {goals + 1, .count = 1}, {goals + 2, 1, .range = 10}};
    for (int i = 0; i < UNITS; i++) {
        at[i].x = rng_between(r, 30 * GS_ONE, 45 * GS_ONE);
        at[i].y = rng_between(r, 30 * GS_ONE, 45 * GS_ONE);
        radius[i] = 9 + 6 * (i % 3);
        speed[i] = 7.3;
        mass[i] = i % 11;
        order[i] = i % 4 - 1;
    }
    gs_army army = {UNITS,           at,           radius,         speed,
                    order,           .mass = mass, .state = state, .orders = orders,
                    .order_count = 3};
    gs_crowd *crowd = NULL;
    add(gs_crowd_create(NULL, &crowd));
    for (int step = 0; step < 100; step++) {
        add(gs_crowd_step(crowd, map, &army, &(gs_stepped){at, state, .status = status}));
        for (int i = 0; i < UNITS; i++) {
            add_point(at[i]);
            add(state[i]);
            add(status[i]);
        }
    }
    gs_crowd_destroy(crowd);
}

int main(void) {
    rng r = {1};
    grid g = grid_random(&r, 80, 80, 0.02, 12);
    g.def.tile_size = (gs_vec2){48, 31.7};
    g.def.origin = (gs_vec2){-0.1, 7};
    for (int i = 0; i < 80 * 80; i++)
        g.heights[i] = rng_chance(&r, 0.03) ? rng_between(&r, 0, 3 * GS_ONE) : 0;
    const gs_map *map = grid_to_map(&g);
    hash = gs_map_checksum(map);
    gs_search *search;
    gs_body bodies[3] = {0};
    if (gs_search_create(NULL, &search) || gs_body_box(map, (gs_vec2){40, 50}, &bodies[1]) ||
        gs_body_circle(map, 21, &bodies[2]))
        return 1;

    static gs_vec2 ends[2 * QUERIES];
    for (int i = 0; i < QUERIES; i++) {
        gs_path_query query = {.body = bodies[i % 3], .filter.corners = i / 3 % 3, .nearest = true};
        query.from = awkward_point(&r, &g, 0);
        query.to = awkward_point(&r, &g, 1);
        add_movement(map, search, query, i / 9 % 3);
        add_sight(map, &query);
        ends[2 * i] = gs_map_world(map, query.from);
        ends[2 * i + 1] = gs_map_world(map, query.to);
    }
    static uint8_t verdicts[QUERIES];
    static gs_hit hits[QUERIES];
    add(gs_sweep_rays(map, &(gs_rays){ends, QUERIES, .encoding = GS_ENCODING_F64}, NULL, verdicts,
                      hits));
    for (int i = 0; i < QUERIES; i++)
        add_hit(verdicts[i], &hits[i]);

    add_battle(map, ends);
    add_flows(&g, map, add);
    add_orders(&(rng){2}, &g, map, search);

    add_crowd(map, &g, &r);

    printf("%016jx\n", (uintmax_t)hash);
    gs_search_destroy(search);
    gs_map_release(map);
    grid_free(&g);
    return 0;
}
