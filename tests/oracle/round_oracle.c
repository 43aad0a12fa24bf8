#include "oracle/round_oracle.h"

#include <stdlib.h>

typedef __int128 wide;

/* Sets of wall vertices. Each knows whether the way to its parent crosses the line an odd number of
 * times. */
typedef struct barriers {
    int32_t *parents;
    bool *is_odd;
    int32_t width;
    gs_point a, b;
} barriers;

static int32_t root_of(const barriers *all, int32_t vertex, bool *is_odd) {
    int32_t root = vertex;
    bool whole = false;
    for (; all->parents[root] != root; root = all->parents[root])
        whole ^= all->is_odd[root];
    all->parents[vertex] = root;
    all->is_odd[vertex] = whole;
    *is_odd ^= whole;
    return root;
}

static bool is_left(gs_point from, gs_point to, gs_point point) {
    return (wide)((int64_t)to.x - from.x) * ((int64_t)point.y - from.y) >
           (wide)((int64_t)to.y - from.y) * ((int64_t)point.x - from.x);
}

/* Adds a barrier between two vertices; returns whether that closes a loop that parts the places. */
static bool parts(const barriers *all, gs_tile one, gs_tile other) {
    gs_point p = {one.x * GS_ONE, one.y * GS_ONE}, q = {other.x * GS_ONE, other.y * GS_ONE};
    bool is_odd = is_left(all->a, all->b, p) != is_left(all->a, all->b, q) &&
                  is_left(p, q, all->a) != is_left(p, q, all->b);
    int32_t first = root_of(all, one.y * all->width + one.x, &is_odd);
    int32_t second = root_of(all, other.y * all->width + other.x, &is_odd);
    if (first == second)
        return is_odd;
    all->parents[first] = second;
    all->is_odd[first] = is_odd;
    return false;
}

static bool is_on_wall(const grid *g, gs_tile vertex) {
    for (int i = 0; i < 4; i++)
        if (grid_blocks(g, 0, vertex.x - i % 2, vertex.y - i / 2))
            return true;
    return false;
}

/* Two vertices are joined along a side of a blocking tile, or if they are nearer than the diameter.
 * The nearest points of two tiles can always be taken as vertices. */
static bool is_barrier(const grid *g, const gs_body *circle, gs_tile from, int32_t dx, int32_t dy) {
    if (abs(dx) + dy == 1 && dx >= 0 &&
        (grid_blocks(g, 0, from.x, from.y) || grid_blocks(g, 0, from.x - dy, from.y - dx)))
        return true;
    wide x = (wide)dx * GS_ONE * circle->half_height, y = (wide)dy * GS_ONE * circle->half_width;
    wide diameter = (wide)2 * circle->half_width * circle->half_height;
    return x * x + y * y < diameter * diameter &&
           is_on_wall(g, (gs_tile){from.x + dx, from.y + dy});
}

static bool any_barrier_parts(const barriers *all, const grid *g, const gs_body *circle,
                              gs_tile from) {
    int32_t across = 2 * circle->half_width / GS_ONE + 1,
            down = 2 * circle->half_height / GS_ONE + 1;
    for (int32_t dy = 0; dy <= down && from.y + dy <= g->def.height; dy++)
        for (int32_t dx = dy ? -across : 1; dx <= across; dx++)
            if (from.x + dx >= 0 && from.x + dx <= g->def.width &&
                is_barrier(g, circle, from, dx, dy) &&
                parts(all, from, (gs_tile){from.x + dx, from.y + dy}))
                return true;
    return false;
}

bool oracle_circle_connects(const grid *g, const gs_body *circle, gs_point a, gs_point b) {
    int32_t width = g->def.width + 1, count = width * (g->def.height + 1);
    barriers all = {calloc((size_t)count, sizeof(int32_t)), calloc((size_t)count, sizeof(bool)),
                    width, a, b};
    for (int32_t i = 0; i < count; i++)
        all.parents[i] = i;
    bool is_parted = false;
    for (int32_t i = 0; i < count && !is_parted; i++) {
        gs_tile vertex = {i % width, i / width};
        is_parted = is_on_wall(g, vertex) && any_barrier_parts(&all, g, circle, vertex);
    }
    free(all.parents);
    free(all.is_odd);
    return !is_parted;
}
