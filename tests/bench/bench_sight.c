/* Fields of view beside libtcod's shadow casting, team fog, and lines over high ground. */
#include <gridsweep/sight.h>

#include <libtcod/fov.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/battlefield.h"
#include "bench/plain_walk.h"
#include "e2e/client.h"
#include "e2e/process.h"

enum {
    RANGE = 16,
    CROP_SIDE = 2 * RANGE + 1,
    VIEWER_COUNT = 1000,
    ROUNDS = 5
};

static const char *const map_names[] = {"BigGameHunters", "AcrosstheCape", "TheFrozenSea"};
static const gs_heights eyes = {.from = GS_ONE, .to = GS_ONE};

typedef struct run {
    const gs_map *map;
    gs_viewer viewers[BATTLE_UNITS];
    size_t count;
    gs_bitmap fog;
    TCOD_Map *crops[VIEWER_COUNT];
    gs_rays rays;
    plain_grid walls;
    uint8_t verdicts[RAY_COUNT];
} run;

static run bench;

/* As a caller has to: find the bounds, clear a bitmap, fill it. */
static void run_views(void *context) {
    run *r = context;
    static uint8_t bits[1 << 16];
    for (size_t i = 0; i < r->count; i++) {
        gs_bitmap seen = {.bits = bits};
        gs_fov_bounds(r->map, &r->viewers[i], &seen.rect);
        memset(bits, 0, gs_bitmap_size(seen.rect));
        if (gs_fov(r->map, &r->viewers[i], 1, NULL, NULL, &seen) != GS_OK)
            give_up("the field of view was refused");
    }
}

static void run_fog(void *context) {
    run *r = context;
    memset(r->fog.bits, 0, gs_bitmap_size(r->fog.rect));
    if (gs_fov(r->map, r->viewers, r->count, NULL, NULL, &r->fog) != GS_OK)
        give_up("the fog was refused");
}

static void run_tcod_cropped(void *context) {
    run *r = context;
    for (size_t i = 0; i < r->count; i++)
        TCOD_map_compute_fov(r->crops[i], RANGE, RANGE, RANGE, true, FOV_SHADOW);
}

static void run_rays(void *context) {
    run *r = context;
    if (gs_los_rays(r->map, &r->rays, NULL, &eyes, r->verdicts, NULL) != GS_OK)
        give_up("the rays were refused");
}

static void run_plain(void *context) {
    run *r = context;
    for (size_t i = 0; i < RAY_COUNT; i++)
        r->verdicts[i] = plain_walk(&r->walls, ((const float_ray *)r->rays.coordinates)[i]);
}

static TCOD_Map *tcod_copy(const grid *g, gs_rect rect) {
    TCOD_Map *map = TCOD_map_new(rect.width, rect.height);
    for (int y = 0; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            TCOD_map_set_properties(map, x, y, !grid_blocks(g, 0, rect.x + x, rect.y + y), true);
    return map;
}

/* The maps have no heights, so they get winding plateaus two and four units high. */
static void raise_plateaus(grid *g) {
    for (int32_t y = 0; y < g->def.height; y++) {
        for (int32_t x = 0; x < g->def.width; x++) {
            double swell = sin(x / 11.0 + sin(y / 17.0)) + sin(y / 13.0 + sin(x / 19.0));
            g->heights[y * g->def.width + x] = 2 * GS_ONE * ((swell > 0.2) + (swell > 1.3));
        }
    }
}

/* At tile centres, where libtcod's viewers are. The same ones for the same grid. */
static void place_viewers(const grid *g, size_t count, double range, bool uses_heights) {
    rng r = {5};
    bench.count = count;
    for (size_t i = 0; i < count; i++) {
        gs_vec2 at = bench_open_position(&r, g);
        bench.viewers[i] = (gs_viewer){.at = point_at(floor(at.x) + 0.5, floor(at.y) + 0.5),
                                       .range = range,
                                       .uses_heights = uses_heights,
                                       .heights = eyes};
    }
}

static double microseconds(void (*work)(void *), int rounds, size_t parts) {
    return bench_best_seconds(work, &bench, rounds) * 1e6 / (double)parts;
}

static double time_views(const grid *g, double range, bool uses_heights) {
    place_viewers(g, range > RANGE ? VIEWER_COUNT / 10 : VIEWER_COUNT, range, uses_heights);
    return microseconds(run_views, ROUNDS, bench.count);
}

/* Of the viewers that are placed. */
static double time_fog(const grid *g) {
    bench.fog.rect = (gs_rect){0, 0, g->def.width, g->def.height};
    bench.fog.bits = malloc(gs_bitmap_size(bench.fog.rect));
    double time = microseconds(run_fog, 4 * ROUNDS, 1);
    free(bench.fog.bits);
    return time;
}

static double time_scattered_fog(const grid *g, size_t count, bool uses_heights) {
    place_viewers(g, count, 12, uses_heights);
    return time_fog(g);
}

static double time_army_fog(const grid *g, bool uses_heights) {
    gs_vec2 at[BATTLE_UNITS];
    battlefield_deploy(g, BATTLE_APART, at);
    bench.count = BATTLE_UNITS;
    for (size_t i = 0; i < BATTLE_UNITS; i++)
        bench.viewers[i] =
            (gs_viewer){point_at(at[i].x, at[i].y), 12, uses_heights, .heights = eyes};
    return time_fog(g);
}

/* Making the cropped maps is not timed, which favours libtcod. */
static double time_tcod(const grid *g) {
    place_viewers(g, VIEWER_COUNT, RANGE, false);
    for (size_t i = 0; i < VIEWER_COUNT; i++) {
        gs_point at = bench.viewers[i].at;
        bench.crops[i] = tcod_copy(
            g, (gs_rect){at.x / GS_ONE - RANGE, at.y / GS_ONE - RANGE, CROP_SIDE, CROP_SIDE});
    }
    double time = microseconds(run_tcod_cropped, ROUNDS, VIEWER_COUNT);
    for (size_t i = 0; i < VIEWER_COUNT; i++)
        TCOD_map_delete(bench.crops[i]);
    return time;
}

static void print_row(const char *what, double figure) {
    printf("  %-62s %9.2f\n", what, figure);
}

static void time_rays(const grid *g) {
    float_ray *rays = ray_workload_make(g, bench.map, RAYS_SIGHT);
    bench.rays = (gs_rays){.coordinates = rays, .count = RAY_COUNT};
    bench.walls = plain_grid_of(g);
    double own = microseconds(run_rays, ROUNDS, RAY_COUNT);
    double plain = microseconds(run_plain, ROUNDS, RAY_COUNT);
    print_row("sight rays with heights, ns a ray", own * 1e3);
    print_row("the plain walk on the same rays without heights, ns a ray", plain * 1e3);
    print_row("times the plain walk", plain / own);
    free(bench.walls.memory);
    free(rays);
}

static void upload(client *http, const grid *g) {
    buffer rows = {0};
    for (int32_t y = 0; y < g->def.height; y++) {
        for (int32_t x = 0; x < g->def.width; x++)
            buffer_append_text(&rows, grid_blocks(g, 0, x, y) ? "#" : ".");
        buffer_append_text(&rows, "\n");
    }
    client_must(http, "PUT", "/v1/maps/m", buffer_text(&rows));
    buffer_free(&rows);
}

/* The median round trip on one connection, by the wall clock. */
static double time_fog_over_http(const grid *g, size_t count) {
    process served = daemon_start(NULL);
    client http = client_to(served.address);
    upload(&http, g);
    place_viewers(g, count, 12, false);
    buffer body = {0};
    for (size_t i = 0; i < count; i++) {
        gs_vec2 at = gs_map_world(bench.map, bench.viewers[i].at);
        buffer_printf(&body, "%s{\"at\":[%g,%g],\"range\":%g}", i ? "," : "{\"viewers\":[", at.x,
                      at.y, bench.viewers[i].range);
    }
    buffer_append_text(&body, "]}");

    double samples[200];
    const size_t sample_count = sizeof samples / sizeof *samples;
    for (size_t i = 0; i < sample_count; i++) {
        double start = bench_wall_seconds();
        client_must(&http, "POST", "/v1/maps/m/fov", buffer_text(&body));
        samples[i] = (bench_wall_seconds() - start) * 1e6;
    }
    buffer_free(&body);
    client_close(&http);
    daemon_stop(&served);
    return bench_percentile(samples, sample_count, 0.5);
}

static void time_map(const char *name) {
    grid g = bench_grid(name);
    raise_plateaus(&g);
    bench.map = grid_to_map(&g);
    printf("Sight on %s, %d x %d\n", name, g.def.width, g.def.height);
    double own = time_views(&g, RANGE, false), cropped = time_tcod(&g);
    print_row("field of view, range 16, us", own);
    print_row("libtcod FOV_SHADOW on a map cropped to the range, us", cropped);
    bench_at_least("times libtcod", cropped / own, 4);
    print_row("range 16 with heights, us", time_views(&g, RANGE, true));
    print_row("range 64, us", time_views(&g, 64, false));
    print_row("range 64 with heights, us", time_views(&g, 64, true));
    print_row("fog, 250 viewers of range 12, us", time_scattered_fog(&g, 250, false));
    print_row("the same with heights, us", time_scattered_fog(&g, 250, true));
    print_row("the same without heights over HTTP, base64 in JSON, us",
              time_fog_over_http(&g, 250));
    print_row("fog, 2,000 viewers of range 12, us", time_scattered_fog(&g, BATTLE_UNITS, false));
    print_row("the same in 8 groups, us", time_army_fog(&g, false));
    print_row("the same with heights, us", time_army_fog(&g, true));
    time_rays(&g);
    gs_map_release(bench.map);
    grid_free(&g);
}

/* The same ground, repeated to fill a map of `side`. */
static double time_views_when_tiled(const grid *tile, int32_t side) {
    grid g = grid_new(side, side);
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++)
            g.tiles[y * side + x] = grid_blocks(tile, 0, x % tile->def.width, y % tile->def.height);
    bench.map = grid_to_map(&g);
    double time = time_views(&g, RANGE, false);
    gs_map_release(bench.map);
    grid_free(&g);
    return time;
}

static void run_flat_rays(void *context) {
    run *r = context;
    gs_filter filter = {.corners = GS_CORNERS_SQUEEZE};
    if (gs_sweep_rays(r->map, &r->rays, &filter, r->verdicts, NULL) != GS_OK || r->verdicts[0])
        give_up("the rays were refused or blocked");
}

/* Frees the grid. */
static double time_copies_of(float_ray ray, grid g) {
    float_ray rays[200];
    bench.rays = (gs_rays){.coordinates = rays, .count = sizeof rays / sizeof *rays};
    for (size_t i = 0; i < bench.rays.count; i++)
        rays[i] = ray;
    bench.map = grid_to_map(&g);
    double time = microseconds(run_flat_rays, ROUNDS, bench.rays.count);
    gs_map_release(bench.map);
    grid_free(&g);
    return time;
}

static void time_slow_rays(void) {
    grid wall = grid_new(2048, 8), board = grid_new(1024, 1024);
    grid_fill(&wall, (gs_rect){0, 4, 2048, 1}, 1);
    for (int i = 0; i < 1024 * 1024; i++)
        board.tiles[i] = (i / 1024 + i) % 2;
    printf("Rays that touch a wall at every tile, us a ray\n");
    print_row("along a face of 2,040 tiles", time_copies_of((float_ray){4, 4, 2044, 4}, wall));
    print_row("squeezing down a checkerboard of 1024 x 1024",
              time_copies_of((float_ray){0.5F, 0.5F, 1023.5F, 1023.5F}, board));
}

int main(void) {
    for (size_t i = 0; i < sizeof map_names / sizeof *map_names; i++)
        time_map(map_names[i]);
    grid g = bench_grid(map_names[0]);
    printf("Sight by the size of the map\n");
    print_row("range 16 on 512 x 512, us", time_views_when_tiled(&g, 512));
    print_row("range 16 on 4096 x 4096, us", time_views_when_tiled(&g, 4096));
    grid_free(&g);
    time_slow_rays();
    return 0;
}
