#include "oracle/cost_oracle.h"

#include <math.h>
#include <stdlib.h>

/* The least of the open tiles that touch a point, or of all of them if none is open. */
static double cost_at(const cost_walker *walker, double x, double y) {
    const grid *g = walker->block.g;
    double least[2] = {INFINITY, INFINITY};
    for (int32_t row = (int32_t)ceil(y) - 1; row <= (int32_t)floor(y); row++) {
        for (int32_t column = (int32_t)ceil(x) - 1; column <= (int32_t)floor(x); column++) {
            bool inside = column >= 0 && row >= 0 && column < g->def.width && row < g->def.height;
            bool blocks = grid_blocks(g, walker->block.layer, column, row);
            least[blocks] =
                fmin(least[blocks], inside ? walker->costs[row * g->def.width + column] : 1);
        }
    }
    return isinf(least[0]) ? least[1] : least[0];
}

/* The first share of the way, after `done`, at which a coordinate is whole; 1 if there is none. */
static double next_crossing(double from, double to, double done) {
    double next = 1;
    for (int32_t line = (int32_t)ceil(fmin(from, to)); from != to && line <= fmax(from, to);
         line++) {
        double share = (line - from) / (to - from);
        if (share > done && share < next)
            next = share;
    }
    return next;
}

double oracle_segment_cost(const cost_walker *walker, gs_vec2 a, gs_vec2 b) {
    gs_vec2 size = walker->block.g->def.tile_size;
    double mean = 0, done = 0;
    while (done < 1) {
        double next = fmin(next_crossing(a.x, b.x, done), next_crossing(a.y, b.y, done));
        double middle = (done + next) / 2;
        mean +=
            (next - done) * cost_at(walker, a.x + (b.x - a.x) * middle, a.y + (b.y - a.y) * middle);
        done = next;
    }
    return mean * hypot((b.x - a.x) * size.x, (b.y - a.y) * size.y);
}

typedef struct flood {
    const cost_walker *walker;
    double *costs;
    int32_t *waiting; /* the places that are reached but not settled, in no order */
    int32_t waiting_count;
} flood;

static int32_t take_cheapest(flood *f) {
    int32_t best = 0;
    for (int32_t i = 1; i < f->waiting_count; i++)
        if (f->costs[f->waiting[i]] < f->costs[f->waiting[best]])
            best = i;
    int32_t place = f->waiting[best];
    f->waiting[best] = f->waiting[--f->waiting_count];
    return place;
}

static void step(flood *f, int32_t place, int dx, int dy) {
    const oracle_walker *block = &f->walker->block;
    int32_t width = block->g->def.width, x = place % width, y = place / width;
    int32_t next = place + dy * width + dx;
    if (!oracle_stands(block, (gs_tile){x + dx, y + dy}) || f->costs[next] <= f->costs[place])
        return;
    if (!block->cuts_corners &&
        !(oracle_stands(block, (gs_tile){x + dx, y}) && oracle_stands(block, (gs_tile){x, y + dy})))
        return;
    gs_vec2 centre = {x + block->width / 2.0, y + block->height / 2.0};
    double cost = oracle_segment_cost(f->walker, centre, (gs_vec2){centre.x + dx, centre.y + dy});
    if (isinf(f->costs[next]))
        f->waiting[f->waiting_count++] = next;
    f->costs[next] = fmin(f->costs[next], f->costs[place] + cost);
}

void oracle_spread_costs(const cost_walker *walker, double *costs) {
    int32_t count = walker->block.g->def.width * walker->block.g->def.height;
    flood f = {walker, NULL, calloc((size_t)count, sizeof(int32_t)), 0};
    f.costs = costs;
    for (int32_t place = 0; place < count; place++)
        if (!isinf(costs[place]))
            f.waiting[f.waiting_count++] = place;
    while (f.waiting_count) {
        int32_t place = take_cheapest(&f);
        for (int direction = 0; direction < 9; direction++)
            step(&f, place, direction % 3 - 1, direction / 3 - 1);
    }
    free(f.waiting);
}
