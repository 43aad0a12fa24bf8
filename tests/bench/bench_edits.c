/* What an edit costs in process and over HTTP, and what maps and clones cost in memory. */
#include <gridsweep/edit.h>
#include <gridsweep/sweep.h>

#include <math.h>
#include <stdio.h>

#include "bench/load.h"
#include "e2e/scrape.h"
#include "support/counting_allocator.h"

enum {
    EDITS = 2000,
    HEAPED = 8000,
    CLONES = 1000,
    BUILDINGS = 50
};

typedef struct edit_run {
    const gs_map *map;
    bool held; /* a reader keeps each version until the next is made, and the first for good */
} edit_run;

static void edit_then_ray(void *context) {
    const edit_run *run = context;
    const gs_map *map = gs_map_retain(run->map), *pinned = NULL;
    int32_t side = gs_map_describe(map)->width;
    rng r = {1};
    for (int i = 0; i < EDITS; i++) {
        int32_t x = rng_between(&r, 16, side - 16), y = rng_between(&r, 16, side - 16);
        char id[16];
        snprintf(id, sizeof id, "b%d", i % BUILDINGS);
        gs_edit edit = {.op = GS_EDIT_PLACE, .rect = {x, y, 4, 4}, .id = id};
        const gs_map *edited;
        if (gs_map_edit(map, &edit, 1, &edited, NULL) != GS_OK ||
            gs_sweep(edited, point_at(x - 9, y + 1.5), point_at(x + 9, y + 2.5), NULL, NULL) !=
                GS_BLOCKED)
            give_up("the ray missed the building");
        gs_map_release(run->held ? pinned : map);
        pinned = run->held ? map : NULL;
        map = edited;
    }
    gs_map_release(pinned);
    gs_map_release(map);
}

/* Some water, so that the two layers differ and each costs memory and time. */
static grid two_layer_grid(grid g) {
    grid_fill(&g, (gs_rect){1, 1, 8, 8}, 1);
    return g;
}

static void time_edits_in_process(void) {
    printf("Moving a 4 x 4 building on two layers, then a ray through it\n");
    grid small = two_layer_grid(bench_generated_grid(512, 1));
    grid large = two_layer_grid(bench_generated_grid(4096, 1));
    const gs_map *maps[] = {grid_to_map(&small), grid_to_map(&large)};
    for (int held = 0; held <= 1; held++) {
        double micros[2];
        for (int i = 0; i < 2; i++)
            micros[i] =
                bench_best_seconds(edit_then_ray, &(edit_run){maps[i], held}, 3) * 1e6 / EDITS;
        bench_at_most(text_of("%.0f us on 4096 over %.0f us on 512%s", micros[1], micros[0],
                              held ? ", readers holding versions" : ""),
                      micros[1] / micros[0], 2);
    }

    counting_allocator counter;
    counting_allocator_init(&counter);
    const gs_map *counted;
    gs_map_create(&large.def, large.tiles, NULL, &counter.allocator, &counted);
    edit_then_ray(&(edit_run){counted, true});
    bench_at_most("bytes a tile and layer at the peak, held versions included",
                  (double)counter.peak_bytes / (2.0 * 4096 * 4096), 16);
    gs_map_release(counted);
    gs_map_release(maps[0]);
    gs_map_release(maps[1]);
    grid_free(&small);
    grid_free(&large);
}

typedef struct heap_run {
    const gs_map *map;
    const gs_edit *edits;
    size_t count;
} heap_run;

static void place_all(void *context) {
    const heap_run *run = context;
    const gs_map *edited;
    if (gs_map_edit(run->map, run->edits, run->count, &edited, NULL) != GS_OK)
        give_up("the obstacles were refused");
    gs_map_release(edited);
}

static void time_overlapping_obstacles(void) {
    printf("Placing overlapping obstacles on 128 x 128\n");
    static gs_edit edits[HEAPED];
    static char ids[HEAPED][16];
    rng r = {3};
    for (int i = 0; i < HEAPED; i++) {
        snprintf(ids[i], sizeof ids[i], "o%d", i);
        gs_rect rect = {rng_between(&r, 0, 59), rng_between(&r, 0, 59), 69, 69};
        edits[i] = (gs_edit){GS_EDIT_PLACE, rect, .id = ids[i]};
    }
    grid g = grid_new(128, 128);
    const gs_map *map = grid_to_map(&g);
    double few = bench_best_seconds(place_all, &(heap_run){map, edits, HEAPED / 4}, 5) * 1e3;
    double all = bench_best_seconds(place_all, &(heap_run){map, edits, HEAPED}, 5) * 1e3;
    bench_at_most(text_of("%.1f ms for 8,000 over %.1f ms for 2,000", all, few), all / few, 6);
    gs_map_release(map);
    grid_free(&g);
}

static double budget_megabytes(client *c) {
    return (scrape(c, "gridsweep_memory_bytes{use='maps'}") +
            scrape(c, "gridsweep_memory_bytes{use='requests'}")) /
           1e6;
}

static void measure_memory(const grid *g) {
    printf("Resident memory of the daemon, MB\n");
    process daemon = daemon_start(ARGUMENTS("--maps", "config/maps"));
    client c = client_to(daemon.address);
    bench_at_most("idle, with the demo maps", process_megabytes(&daemon), 15);
    load_put_grid(&c, "/v1/maps/template", g);
    /* Memory that the upload freed can hide the clones, so also ask the daemon's own accounts. */
    double resident = process_megabytes(&daemon), counted = budget_megabytes(&c);
    for (int i = 0; i < CLONES; i++)
        client_must(&c, "PUT", text_of("/v1/maps/m%d?clone_of=template", i), NULL);
    bench_at_most("added by 1,000 clones of 512 x 512",
                  fmax(process_megabytes(&daemon) - resident, budget_megabytes(&c) - counted), 10);

    rng r = {2};
    for (int i = 0; i < CLONES; i++) {
        buffer body = {0};
        for (int id = 0; id < BUILDINGS; id++)
            buffer_printf(&body, "%s%s", id ? "," : "{\"edits\":[", load_building(&r, id, 512));
        buffer_append_text(&body,
                           "],\"queries\":[{\"op\":\"sweep\",\"from\":[9,9],\"to\":[500,400]},"
                           "{\"op\":\"los\",\"from\":[9,9],\"to\":[500,400]}]}");
        client_must(&c, "POST", text_of("/v1/maps/m%d/batch", i), buffer_text(&body));
        buffer_free(&body);
    }
    bench_at_most("in all, with 50 buildings in each and both layers queried",
                  process_megabytes(&daemon), 2000);
    client_close(&c);
    daemon_stop(&daemon);
}

static void time_edits_over_http(const grid *g) {
    printf("Edits a second by PATCH, each moving one building\n  %-12s %12s %20s %20s\n", "",
           "1 writer", "16 on one map", "16 on 16 maps");
    process daemon = daemon_start(ARGUMENTS("--data-dir", text_of("%s/data", scratch_folder())));
    client c = client_to(daemon.address);
    load_put_grid(&c, "/v1/maps/template", g);
    for (int durable = 0; durable <= 1; durable++) {
        for (int i = 0; i < 16; i++)
            client_must(&c, "PUT", text_of("/v1/maps/m%d?clone_of=template&durable=%d", i, durable),
                        NULL);
        printf("  %-12s %12.0f", durable ? "durable" : "not durable",
               load_edit_rate(&daemon, 1, "m", 1, 1, 1));
        printf(" %20.0f", load_edit_rate(&daemon, 1, "m", 1, 16, 1));
        printf(" %20.0f\n", load_edit_rate(&daemon, 1, "m", 16, 16, 1));
    }
    client_close(&c);
    daemon_stop(&daemon);
}

int main(void) {
    time_edits_in_process();
    time_overlapping_obstacles();
    grid g = two_layer_grid(bench_grid("BigGameHunters"));
    time_edits_over_http(&g);
    measure_memory(&g);
    grid_free(&g);
    return 0;
}
