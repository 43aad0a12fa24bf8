/* The three modes of a path: their times with and without buildings, and their lengths. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "support/scenarios.h"

enum {
    MAP_COUNT = 3,
    MODE_COUNT = 3,
    ORDER_COUNT = 500, /* without MAPS */
    BUILDING_COUNT = 200,
    BUILDING_SIDE = 4,
    ROUNDS = 2
};

typedef struct course {
    const gs_map *map;
    const gs_regions *regions;
    gs_search *search;
    scenario_list rows;
    double offset; /* of the ends within their tiles */
    gs_path_mode mode;
    double *lengths; /* of the last run; 0 where there is no way */
} course;

static scenario_list rows_for(const grid *g, const char *file) {
    const char *path = bench_real_path(file);
    if (path)
        return scenarios_read(path);
    scenario_list rows = {calloc(ORDER_COUNT, sizeof(scenario)), ORDER_COUNT};
    rng r = {1};
    for (size_t i = 0; i < rows.count; i++) {
        gs_vec2 from = bench_open_position(&r, g), to = bench_open_position(&r, g);
        rows.items[i].from = (gs_tile){(int32_t)from.x, (int32_t)from.y};
        rows.items[i].to = (gs_tile){(int32_t)to.x, (int32_t)to.y};
    }
    return rows;
}

static course course_open(const grid *g, const char *file, double offset) {
    course c = {.map = grid_to_map(g), .rows = rows_for(g, file), .offset = offset};
    if (!c.rows.count)
        give_up("cannot read %s", file);
    c.lengths = calloc(c.rows.count, sizeof *c.lengths);
    require(gs_regions_build(c.map, &(gs_path_query){0}, NULL, &c.regions));
    require(gs_search_create(NULL, &c.search));
    return c;
}

static void course_close(course *c) {
    gs_search_destroy(c->search);
    gs_regions_release(c->regions);
    gs_map_release(c->map);
    free(c->rows.items);
    free(c->lengths);
}

static void run_rows(void *context) {
    course *c = context;
    for (size_t i = 0; i < c->rows.count; i++) {
        const scenario *row = &c->rows.items[i];
        gs_path_query query = {.from = point_at(row->from.x + c->offset, row->from.y + c->offset),
                               .to = point_at(row->to.x + c->offset, row->to.y + c->offset),
                               .mode = c->mode};
        gs_path path;
        require(gs_path_find(c->search, c->map, c->regions, &query, &path));
        c->lengths[i] = path.length;
    }
}

static double micros_each(course *c, gs_path_mode mode) {
    c->mode = mode;
    return bench_best_seconds(run_rows, c, ROUNDS) * 1e6 / (double)c->rows.count;
}

static void place_buildings(grid *g) {
    rng r = {1};
    for (int placed = 0; placed < BUILDING_COUNT;) {
        gs_rect site = {0, 0, BUILDING_SIDE, BUILDING_SIDE};
        site.x = rng_between(&r, 0, g->def.width - BUILDING_SIDE);
        site.y = rng_between(&r, 0, g->def.height - BUILDING_SIDE);
        bool is_free = true;
        for (int i = 0; i < BUILDING_SIDE * BUILDING_SIDE; i++)
            is_free &= !grid_blocks(g, 0, site.x + i % BUILDING_SIDE, site.y + i / BUILDING_SIDE);
        if (is_free)
            grid_fill(g, site, 1);
        placed += is_free;
    }
}

static void report_times(const char *name) {
    static const gs_path_mode modes[MODE_COUNT] = {GS_PATH_GRID, GS_PATH_ANY_ANGLE,
                                                   GS_PATH_SHORTEST};
    char file[128];
    snprintf(file, sizeof file, "movingai/%s.map.scen", name);
    grid g = bench_grid(name);
    printf("  %-16s", name);
    for (int has_buildings = 0; has_buildings <= 1; has_buildings++) {
        if (has_buildings)
            place_buildings(&g);
        course c = course_open(&g, file, 0.5);
        for (int i = 0; i < MODE_COUNT; i++)
            printf(" %9.1f", micros_each(&c, modes[i]));
        course_close(&c);
    }
    printf("\n");
    grid_free(&g);
}

static void compare_with_shortest(void) {
    grid g = bench_grid("AcrosstheCape");
    course c = course_open(&g, "anyangle/AcrosstheCape-all.map.scen", 0);
    double shortest = micros_each(&c, GS_PATH_SHORTEST), *optima = c.lengths;
    c.lengths = calloc(c.rows.count, sizeof *c.lengths);
    double any_angle = micros_each(&c, GS_PATH_ANY_ANGLE), sum = 0, worst = 0;
    size_t too_long = 0;
    for (size_t i = 0; i < c.rows.count; i++) {
        double excess = optima[i] > 0 ? c.lengths[i] / optima[i] - 1 : 0;
        sum += excess;
        worst = fmax(worst, excess);
        too_long += excess > 1e-9;
    }
    double mean = sum / (double)c.rows.count;
    printf(
        "AcrosstheCape, corner to corner: shortest %.0f us, any angle %.0f us, which is longer on "
        "%zu of %zu rows: mean %.3f%%, worst %.2f%%\n",
        shortest, any_angle, too_long, c.rows.count, 100 * mean, 100 * worst);
    bench_at_most("any angle, mean % over the optimum", 100 * mean, 1);
    if (bench_real_path(""))
        bench_at_most("shortest, times any angle", shortest / any_angle, 2.5);
    free(optima);
    course_close(&c);
    grid_free(&g);
}

int main(void) {
    static const char *const names[MAP_COUNT] = {"BigGameHunters", "AcrosstheCape", "TheFrozenSea"};
    printf("Paths by mode, mean us; the last three with %d buildings\n  %-16s", BUILDING_COUNT, "");
    for (int i = 0; i < 2; i++)
        printf(" %9s %9s %9s", "grid", "any angle", "shortest");
    printf("\n");
    for (int i = 0; i < MAP_COUNT; i++)
        report_times(names[i]);
    compare_with_shortest();
    return 0;
}
