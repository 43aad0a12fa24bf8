/* Targets beside what a game would write: a spatial hash, and the plain walk nearest first. */
#include <gridsweep/targets.h>

#include <stdio.h>
#include <string.h>

#include "bench/battlefield.h"
#include "bench/plain_walk.h"

enum {
    RANGE = 10,
    MOST = 10000,
    BUCKETS = 4096,
    ROUNDS = 30
};

typedef struct plain_unit {
    float x, y;
    int index, team;
} plain_unit;

typedef struct enemy {
    float distance;
    const plain_unit *unit;
} enemy;

typedef struct run {
    const gs_map *map;
    size_t count;
    gs_point at[MOST];
    uint8_t teams[MOST];
    double ranges[MOST];
    int32_t targets[MOST], plain_targets[MOST];
    uint32_t seen_by[MOST];

    plain_grid walls;
    plain_unit units[MOST], sorted[MOST];
    int starts[BUCKETS + 2];
} run;

static run bench;

/* Cells are as wide as the range, and three in a row are three buckets in a row. */
static int bucket_of(int column, int row) {
    return (row * 67 + column) & (BUCKETS - 1);
}

static int bucket_holding(const plain_unit *unit) {
    return bucket_of((int)(unit->x * (1.0F / RANGE)), (int)(unit->y * (1.0F / RANGE)));
}

static void fill_hash(run *r) {
    memset(r->starts, 0, sizeof r->starts);
    for (size_t i = 0; i < r->count; i++)
        r->starts[bucket_holding(&r->units[i]) + 2]++;
    for (int i = 2; i < BUCKETS + 2; i++)
        r->starts[i] += r->starts[i - 1];
    for (size_t i = 0; i < r->count; i++)
        r->sorted[r->starts[bucket_holding(&r->units[i]) + 1]++] = r->units[i];
}

static int list_enemies(const run *r, const plain_unit *own, enemy *enemies) {
    const int column = (int)(own->x * (1.0F / RANGE)), row = (int)(own->y * (1.0F / RANGE));
    int count = 0;
    for (int cell = 0; cell < 9; cell++) {
        const int bucket = bucket_of(column + cell % 3 - 1, row + cell / 3 - 1);
        for (int i = r->starts[bucket]; i < r->starts[bucket + 1]; i++) {
            const plain_unit *other = &r->sorted[i];
            if (other->team == own->team)
                continue;
            float x = other->x - own->x, y = other->y - own->y;
            enemies[count] = (enemy){x * x + y * y, other};
            count += x * x + y * y <= RANGE * RANGE;
        }
    }
    return count;
}

static int plain_target(const run *r, const plain_unit *own) {
    static enemy enemies[MOST];
    for (int count = list_enemies(r, own, enemies); count > 0;) {
        int nearest = 0;
        float least = enemies[0].distance;
        for (int i = 1; i < count; i++) {
            nearest = enemies[i].distance < least ? i : nearest;
            least = enemies[i].distance < least ? enemies[i].distance : least;
        }
        const plain_unit *other = enemies[nearest].unit;
        if (!plain_walk(&r->walls, (float_ray){own->x, own->y, other->x, other->y}))
            return other->index;
        enemies[nearest] = enemies[--count];
    }
    return -1;
}

static void run_plain(void *context) {
    run *r = context;
    fill_hash(r);
    for (size_t i = 0; i < r->count; i++)
        r->plain_targets[r->sorted[i].index] = plain_target(r, &r->sorted[i]);
}

static void fight(run *r, uint32_t *seen_by) {
    gs_combatants units = {.count = r->count, .at = r->at, .teams = r->teams, .ranges = r->ranges};
    if (gs_targets(r->map, &units, NULL, NULL, r->targets, seen_by) != GS_OK)
        give_up("the units were refused");
}

static void run_targets(void *context) {
    fight(context, NULL);
}

static void run_seen_by(void *context) {
    fight(context, bench.seen_by);
}

static void place(size_t i, gs_vec2 at, int team) {
    bench.at[i] = point_at(at.x, at.y);
    bench.teams[i] = (uint8_t)team;
    bench.ranges[i] = RANGE;
    bench.units[i] = (plain_unit){(float)at.x, (float)at.y, (int)i, team};
    bench.count = i + 1;
}

/* Returns the ratio. The peer is not exact, but a fair one finds nearly the same targets. */
static double time_stage(const grid *g, const char *name, battle_stage stage) {
    static const char *const stage_names[] = {"apart", "joined", "melee"};
    gs_vec2 at[BATTLE_UNITS];
    battlefield_deploy(g, stage, at);
    for (size_t i = 0; i < BATTLE_UNITS; i++)
        place(i, at[i], (int)(i / BATTLE_GROUP_SIZE % 2));
    double plain = bench_best_seconds(run_plain, &bench, ROUNDS);
    double own = bench_best_seconds(run_targets, &bench, ROUNDS);
    int armed = 0, differing = 0;
    for (size_t i = 0; i < bench.count; i++) {
        armed += bench.targets[i] >= 0;
        differing += bench.targets[i] != bench.plain_targets[i];
    }
    if (differing > BATTLE_UNITS / 100)
        give_up("the peer finds other targets");
    printf("  %-15s %-7s %8d %8.0f %8.0f %8.0f %8.1f\n", name, stage_names[stage], armed,
           plain * 1e6, own * 1e6, bench_best_seconds(run_seen_by, &bench, ROUNDS) * 1e6,
           plain / own);
    return plain / own;
}

/* Two halves of a disc, with or without a wall between them. */
static void time_ball(const char *what, double radius, bool has_wall) {
    grid g = grid_new(128, 128);
    grid_fill(&g, (gs_rect){64, 0, 1, 128}, has_wall);
    bench.map = grid_to_map(&g);
    rng r = {1};
    for (size_t i = 0; i < MOST; i++) {
        double angle = 2 * M_PI * rng_unit(&r), distance = radius * sqrt(rng_unit(&r));
        int team = cos(angle) > 0;
        place(i, (gs_vec2){64 + distance * cos(angle) + team, 64 + distance * sin(angle)}, team);
    }
    printf("  %-62s %9.2f\n", what, bench_best_seconds(run_targets, &bench, 3) * 1e3);
    gs_map_release(bench.map);
    grid_free(&g);
}

int main(void) {
    printf("Targets of 2,000 units at range 10, us\n  %23s %8s %8s %8s %8s %8s\n", "", "have one",
           "hash", "targets", "seen_by", "times");
    double log_ratios = 0;
    for (int i = 0; i < RAY_MAP_COUNT; i++) {
        grid g = bench_grid(ray_map_names[i]);
        bench.map = grid_to_map(&g);
        bench.walls = plain_grid_of(&g);
        for (battle_stage stage = 0; stage < BATTLE_STAGE_COUNT; stage++)
            log_ratios += log(time_stage(&g, ray_map_names[i], stage));
        free(bench.walls.memory);
        gs_map_release(bench.map);
        grid_free(&g);
    }
    bench_at_least("times the hash, geometric mean",
                   exp(log_ratios / (RAY_MAP_COUNT * BATTLE_STAGE_COUNT)), 5);
    printf("Targets of 10,000 units at range 10, ms\n");
    time_ball("a ball 10 tiles wide", 5, false);
    time_ball("the same with a wall between its halves", 5, true);
    time_ball("a ball 100 tiles wide", 50, false);
    time_ball("the same with a wall between its halves", 50, true);
    return 0;
}
