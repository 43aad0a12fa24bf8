/* Box and circle sweeps, beside what a user would write: a test of every tile in the bounding box.
 */
#include <gridsweep/move.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/ray_workloads.h"

enum {
    MAX_SWEEPS = 40000
};

typedef struct sweep {
    gs_point from, to;
} sweep;

typedef struct run {
    const gs_map *map;
    uint8_t *walls; /* with a border of one tile */
    int width;
    gs_body body;
    sweep sweeps[MAX_SWEEPS];
    size_t count;
    double times[MAX_SWEEPS]; /* of the first contact; above 1 if there is none */
} run;

static const struct workload {
    const char *name;
    double longest, size; /* in tiles */
    size_t count;
} workloads[] = {
    {"step", 1, 0.75, MAX_SWEEPS},
    {"sight", 32, 0.75, 20000},
    {"sight, large", 32, 4, 10000},
    {"anywhere", INFINITY, 0.75, 300},
};

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

/* The slab test against a tile grown by `half`; `at` is relative to the tile's centre. */
static inline double plain_box(gs_vec2 at, gs_vec2 inverse, double half) {
    double reach_x = (half + 0.5) * fabs(inverse.x), reach_y = (half + 0.5) * fabs(inverse.y);
    double x = -at.x * inverse.x, y = -at.y * inverse.y;
    double enters = greater(greater(x - reach_x, y - reach_y), 0);
    return enters < lesser(x + reach_x, y + reach_y) ? enters : 2;
}

/* For a circle whose box meets the tile at `t`: beside a corner, the quadratic decides. */
static inline double plain_circle(gs_vec2 at, gs_vec2 way, double radius, double t) {
    gs_vec2 entry = {at.x + t * way.x, at.y + t * way.y};
    if (fabs(entry.x) <= 0.5 || fabs(entry.y) <= 0.5)
        return t;
    at = (gs_vec2){at.x - copysign(0.5, entry.x), at.y - copysign(0.5, entry.y)};
    double a = way.x * way.x + way.y * way.y, b = at.x * way.x + at.y * way.y;
    double discriminant = b * b - a * (at.x * at.x + at.y * at.y - radius * radius);
    return discriminant > 0 && b < 0 ? (-b - sqrt(discriminant)) / a : 2;
}

static double plain_sweep(const run *r, sweep s) {
    const double step = 1.0 / GS_ONE, half = r->body.half_width * step;
    gs_vec2 from = {s.from.x * step, s.from.y * step}, to = {s.to.x * step, s.to.y * step};
    gs_vec2 way = {to.x - from.x, to.y - from.y};
    gs_vec2 inverse = {1 / (way.x + 1e-30), 1 / (way.y + 1e-30)};
    int left = (int)(lesser(from.x, to.x) - half + 1), top = (int)(lesser(from.y, to.y) - half + 1);
    int right = (int)(greater(from.x, to.x) + half + 1);
    int bottom = (int)(greater(from.y, to.y) + half + 1);
    double first = 2;
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            if (!r->walls[y * r->width + x])
                continue;
            gs_vec2 at = {from.x - x + 0.5, from.y - y + 0.5};
            double t = plain_box(at, inverse, half);
            if (t < first)
                first = r->body.shape == GS_SHAPE_BOX
                            ? t
                            : lesser(first, plain_circle(at, way, half, t));
        }
    }
    return first;
}

static void run_plain(void *context) {
    run *r = context;
    for (size_t i = 0; i < r->count; i++)
        r->times[i] = plain_sweep(r, r->sweeps[i]);
}

static double exact_sweep(const run *r, sweep s) {
    gs_hit hit;
    return gs_body_sweep(r->map, &r->body, s.from, s.to, NULL, &hit) == GS_CLEAR ? 2 : hit.t;
}

static void run_sweep(void *context) {
    run *r = context;
    for (size_t i = 0; i < r->count; i++)
        r->times[i] = exact_sweep(r, r->sweeps[i]);
}

static void run_slide(void *context) {
    run *r = context;
    gs_moved moved;
    for (size_t i = 0; i < r->count; i++)
        gs_move(r->map, &r->body, &(gs_motion){.from = r->sweeps[i].from, .to = r->sweeps[i].to},
                NULL, &moved);
}

/* Both ends are in the map with room for the body, and it fits at the start. */
static void make_sweeps(run *r, const grid *g, const struct workload *w) {
    rng random = {71};
    for (r->count = 0; r->count < w->count;) {
        gs_vec2 from = bench_open_position(&random, g), to = bench_open_position(&random, g);
        if (isfinite(w->longest)) {
            double angle = rng_unit(&random) * 2 * M_PI, length = rng_unit(&random) * w->longest;
            to = (gs_vec2){from.x + length * cos(angle), from.y + length * sin(angle)};
        }
        sweep s = {point_at(from.x, from.y), point_at(to.x, to.y)};
        if (fmin(fmin(to.x, g->def.width - to.x), fmin(to.y, g->def.height - to.y)) > w->size / 2 &&
            gs_overlap(r->map, &r->body, s.from, NULL, NULL, NULL) == GS_CLEAR)
            r->sweeps[r->count++] = s;
    }
}

/* Prints the times of one shape, and returns how many times faster the library is. */
static double time_shape(run *r) {
    double plain = bench_best_seconds(run_plain, r, 5);
    size_t disagreements = 0;
    for (size_t i = 0; i < r->count; i++)
        disagreements += fabs(fmin(r->times[i], 1) - fmin(exact_sweep(r, r->sweeps[i]), 1)) > 1e-6;
    if (disagreements > r->count / 1000)
        give_up("the plain test gives another answer %zu times", disagreements);
    double exact = bench_best_seconds(run_sweep, r, 5), slide = bench_best_seconds(run_slide, r, 5);
    double scale = 1e9 / (double)r->count;
    printf(" %9.1f %7.1f %7.1f", plain * scale, exact * scale, slide * scale);
    return plain / exact;
}

enum {
    WORKLOAD_COUNT = sizeof workloads / sizeof *workloads
};

static void time_map(const char *name, double log_ratios[WORKLOAD_COUNT][2]) {
    static run r;
    grid g = bench_grid(name);
    r.map = grid_to_map(&g);
    r.width = g.def.width + 2;
    r.walls = malloc((size_t)r.width * (size_t)(g.def.height + 2));
    for (int i = 0; i < r.width * (g.def.height + 2); i++)
        r.walls[i] = grid_blocks(&g, 0, i % r.width - 1, i / r.width - 1);

    for (int w = 0; w < WORKLOAD_COUNT; w++) {
        printf("  %-15s %-13s", name, workloads[w].name);
        gs_body_box(r.map, (gs_vec2){workloads[w].size, workloads[w].size}, &r.body);
        make_sweeps(&r, &g, &workloads[w]);
        log_ratios[w][0] += log(time_shape(&r));
        gs_body_circle(r.map, workloads[w].size / 2, &r.body);
        log_ratios[w][1] += log(time_shape(&r));
        printf("\n");
    }
    gs_map_release(r.map);
    free(r.walls);
    grid_free(&g);
}

int main(void) {
    printf("Bodies in process, ns for the first contact or a whole sliding move\n");
    printf("  %29s %9s %7s %7s %9s %7s %7s\n", "", "box plain", "sweep", "slide", "circle pl",
           "sweep", "slide");
    double log_ratios[WORKLOAD_COUNT][2] = {{0}};
    for (int i = 0; i < RAY_MAP_COUNT; i++)
        time_map(ray_map_names[i], log_ratios);

    printf("Times the plain test, geometric mean\n");
    for (int w = 0; w < WORKLOAD_COUNT; w++)
        printf("  %-13s %4g tiles wide: box %8.2f   circle %8.2f\n", workloads[w].name,
               workloads[w].size, exp(log_ratios[w][0] / RAY_MAP_COUNT),
               exp(log_ratios[w][1] / RAY_MAP_COUNT));
    return 0;
}
