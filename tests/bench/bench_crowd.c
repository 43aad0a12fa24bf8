/* A crowd's step beside DetourCrowd's, and on a real map. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/detour_peer.h"
#include "support/scene.h"

enum {
    ORDERS = 64,
    WARM_STEPS = 16, /* in which both find their ways */
    TIMED_STEPS = 16,
    ARMY = 2000,
    ARMY_STEPS = 600
};

static double time_step(scene *s) {
    double start = bench_cpu_seconds();
    if (scene_advance(s) != GS_OK)
        give_up("a crowd's step failed");
    return (bench_cpu_seconds() - start) * 1e3;
}

static grid pillared_square(int32_t side) {
    grid g = grid_new(side, side);
    for (int32_t y = PILLAR_START; y + PILLAR_SIDE + 2 < side; y += BLOCK_SIDE)
        for (int32_t x = PILLAR_START; x + PILLAR_SIDE + 2 < side; x += BLOCK_SIDE)
            grid_fill(&g, (gs_rect){x, y, PILLAR_SIDE, PILLAR_SIDE}, 1);
    return g;
}

/* The centre of an open tile that has not been taken before. */
static gs_vec2 take_tile(rng *r, grid *g) {
    gs_vec2 at = bench_open_position(r, g);
    grid_fill(g, (gs_rect){(int32_t)at.x, (int32_t)at.y, 1, 1}, 1);
    return (gs_vec2){floor(at.x) + 0.5, floor(at.y) + 0.5};
}

/* One unit to 4 tiles, each with one of some random goals. */
static scene scattered(int count, int32_t side, gs_vec2 *at, gs_vec2 *goals) {
    rng r = {18};
    grid free_tiles = pillared_square(side);
    scene s = scene_new(pillared_square(side), (size_t)count);
    for (int i = 0; i < count; i++) {
        goals[i] = i < ORDERS ? take_tile(&r, &free_tiles) : goals[i % ORDERS];
        if (i < ORDERS)
            scene_order_to(&s, goals[i].x, goals[i].y);
        at[i] = take_tile(&r, &free_tiles);
        scene_add(&s, at[i].x, at[i].y, 0.5, i % ORDERS);
    }
    grid_free(&free_tiles);
    return s;
}

/* Returns the median milliseconds of a step, and Detour's in `*theirs` unless that is NULL. */
static double time_scattered(int count, double *theirs) {
    int32_t side = (int32_t)sqrt(4.0 * count);
    gs_vec2 *at = calloc((size_t)count, sizeof *at), *goals = calloc((size_t)count, sizeof *goals);
    scene s = scattered(count, side, at, goals);
    detour_peer *peer = theirs ? detour_create(side, at, goals, count) : NULL;
    if (theirs && !peer)
        give_up("Detour refused the scene");
    double own_times[TIMED_STEPS], peer_times[TIMED_STEPS] = {0}, own_way = 0, peer_way = 0;
    for (int step = -WARM_STEPS; step < TIMED_STEPS; step++)
        own_times[step < 0 ? 0 : step] = time_step(&s);
    for (int step = -WARM_STEPS; peer && step < TIMED_STEPS; step++) {
        double start = bench_cpu_seconds();
        detour_step(peer);
        peer_times[step < 0 ? 0 : step] = (bench_cpu_seconds() - start) * 1e3;
    }
    for (int i = 0; i < count; i++) {
        gs_vec2 place = peer ? detour_place(peer, i) : at[i];
        peer_way += hypot(place.x - at[i].x, place.y - at[i].y) / count;
        own_way += scene_distance(&s, (size_t)i, point_at(at[i].x, at[i].y)) / count;
    }
    double ours = bench_percentile(own_times, TIMED_STEPS, 0.5);
    printf("  %6d units %8.3f (came %.1f tiles)", count, ours, own_way);
    if (peer) {
        *theirs = bench_percentile(peer_times, TIMED_STEPS, 0.5);
        printf("   DetourCrowd %7.2f (came %.1f)", *theirs, peer_way);
        detour_destroy(peer);
    }
    printf("\n");
    scene_free(&s);
    free(at);
    free(goals);
    return ours;
}

/* Eight groups of three sizes cross the map in close order. */
static void time_army(void) {
    rng r = {19};
    grid g = bench_grid("BigGameHunters");
    scene s = scene_new(bench_grid("BigGameHunters"), ARMY);
    for (int group = 0; group < 8; group++) {
        double radius = (const double[]){0.35, 0.5, 0.9}[group % 3];
        gs_vec2 from = bench_open_position(&r, &g), to = bench_open_position(&r, &g);
        scene_add_block(&s, &r, from, (gs_tile){25, ARMY / 8 / 25}, 2.4 * radius, radius,
                        scene_order_to(&s, to.x, to.y));
    }
    static double times[ARMY_STEPS];
    double first = time_step(&s);
    for (int step = 0; step < ARMY_STEPS; step++)
        times[step] = time_step(&s);
    printf("  %6d units in 8 groups on BigGameHunters: first %.1f, median %.3f, p99 %.3f\n", ARMY,
           first, bench_percentile(times, ARMY_STEPS, 0.5),
           bench_percentile(times, ARMY_STEPS, 0.99));
    scene_free(&s);
    grid_free(&g);
}

int main(void) {
    printf("Crowds in process, median ms a step\n");
    double small_peer, large_peer;
    double small = time_scattered(2000, &small_peer), large = time_scattered(10000, &large_peer);
    double largest = time_scattered(65536, NULL);
    time_army();
    bench_at_least("2,000 units, times DetourCrowd", small_peer / small, 6);
    bench_at_least("10,000 units, times DetourCrowd", large_peer / large, 6);
    bench_at_most("time for each of 65,536 units, over that for each of 2,000",
                  largest / 65536 / (small / 2000), 2);
    return 0;
}
