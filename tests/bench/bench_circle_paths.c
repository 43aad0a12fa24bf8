/* Paths for a circle of each kind of lattice, beside those for the box round it. */
#include <gridsweep/path.h>

#include <math.h>
#include <stdio.h>

#include "bench/bench.h"

enum {
    ORDER_COUNT = 150,
    MAP_COUNT = 3,
    ROUNDS = 3
};

typedef struct mover {
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    gs_path_query query;
    const gs_point *ends; /* two for each order */
    double length;        /* of all, in the last run */
} mover;

static void run_orders(void *context) {
    mover *m = context;
    m->length = 0;
    for (size_t i = 0; i < ORDER_COUNT; i++) {
        gs_path path;
        m->query.from = m->ends[2 * i];
        m->query.to = m->ends[2 * i + 1];
        require(gs_path_find(m->search, m->map, m->regions, &m->query, &path));
        if (path.status != GS_PATH_FOUND && path.status != GS_PATH_DIRECT)
            give_up("a circle has lost a way of its box");
        m->length += path.length;
    }
}

static void choose_orders(const grid *g, mover *box, gs_point *ends) {
    rng r = {1};
    for (size_t i = 0; i < ORDER_COUNT;) {
        gs_vec2 from = bench_open_position(&r, g), to = bench_open_position(&r, g);
        box->query.from = ends[2 * i] = point_at(from.x, from.y);
        box->query.to = ends[2 * i + 1] = point_at(to.x, to.y);
        bool reachable;
        require(gs_reachable(box->map, box->regions, &box->query, NULL, &reachable, NULL));
        i += reachable &&
             gs_overlap(box->map, &box->query.body, ends[2 * i], NULL, NULL, NULL) == GS_CLEAR;
    }
}

/* Returns the circle's time over the box's. */
static double compare(const grid *g, const gs_map *map, gs_search *search, double radius) {
    gs_point ends[2 * ORDER_COUNT];
    mover box = {map, .search = search, .ends = ends}, circle = box;
    require(gs_body_box(map, (gs_vec2){2 * radius, 2 * radius}, &box.query.body));
    require(gs_body_circle(map, radius, &circle.query.body));
    require(gs_regions_build(map, &box.query, NULL, &box.regions));
    double start = bench_cpu_seconds();
    require(gs_regions_build(map, &circle.query, NULL, &circle.regions));
    double building = bench_cpu_seconds() - start;
    choose_orders(g, &box, ends);
    double seconds = bench_best_seconds(run_orders, &circle, ROUNDS);
    double ratio = seconds / bench_best_seconds(run_orders, &box, ROUNDS);
    printf(" | %5.0f %5.2f %6.3f %5.1f", seconds * 1e6 / ORDER_COUNT, ratio,
           circle.length / box.length, building * 1e3);
    gs_regions_release(box.regions);
    gs_regions_release(circle.regions);
    return ratio;
}

int main(void) {
    static const char *const names[MAP_COUNT] = {"BigGameHunters", "AcrosstheCape", "TheFrozenSea"};
    static const double radii[] = {0.5, 0.6, 1, 1.25, 1.6, 2.5};
    grid grids[MAP_COUNT];
    const gs_map *maps[MAP_COUNT];
    gs_search *search;
    require(gs_search_create(NULL, &search));
    printf(
        "Circles: us a path, its time and its length over the box's, and ms for regions\nRadius");
    for (int i = 0; i < MAP_COUNT; i++) {
        grids[i] = bench_grid(names[i]);
        maps[i] = grid_to_map(&grids[i]);
        printf(" | %-24s", names[i]);
    }
    double worst = 0;
    for (size_t size = 0; size < sizeof radii / sizeof *radii; size++) {
        double product = 1;
        printf("\n%6.2f", radii[size]);
        for (int i = 0; i < MAP_COUNT; i++)
            product *= compare(&grids[i], maps[i], search, radii[size]);
        worst = fmax(worst, cbrt(product));
    }
    printf("\n");
    bench_at_most("slowest circle, times its box (geometric mean)", worst, 2.5);
    gs_search_destroy(search);
    for (int i = 0; i < MAP_COUNT; i++) {
        gs_map_release(maps[i]);
        grid_free(&grids[i]);
    }
    return 0;
}
