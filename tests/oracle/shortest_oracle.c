#include "oracle/shortest_oracle.h"

#include <math.h>
#include <stdlib.h>

#include "oracle/body_oracle.h"
#include "oracle/point_oracle.h"

static double apart(const grid *g, gs_point a, gs_point b) {
    return hypot(((double)a.x - b.x) * g->def.tile_size.x,
                 ((double)a.y - b.y) * g->def.tile_size.y) /
           GS_ONE;
}

static bool is_clear(const oracle_ways *ways, gs_point a, gs_point b) {
    if (ways->body.shape == GS_SHAPE_POINT)
        return !oracle_blocked(ways->g, a, b, &(gs_filter){.corners = ways->corners}, NULL);
    return oracle_body_first(ways->g, &ways->body, a, b) > 1;
}

/* A strict point may not touch a corner, so it turns one step away. */
static void add_corners(oracle_ways *ways, int32_t x, int32_t y) {
    bool keeps_off = ways->body.shape == GS_SHAPE_POINT && ways->corners == GS_CORNERS_STRICT;
    for (int i = 0; i < 4; i++) {
        int dx = i % 2 ? 1 : -1, dy = i / 2 ? 1 : -1;
        gs_point place = {(x + i % 2) * GS_ONE + dx * (ways->body.half_width + keeps_off),
                          (y + i / 2) * GS_ONE + dy * (ways->body.half_height + keeps_off)};
        if (!grid_blocks(ways->g, 0, x + dx, y) && !grid_blocks(ways->g, 0, x, y + dy) &&
            oracle_body_fits(ways->g, &ways->body, ways->corners, place))
            ways->places[ways->count++] = place;
    }
}

static void find_distances(oracle_ways *ways) {
    bool *is_done = calloc(ways->count, sizeof *is_done);
    double *distances = ways->distances;
    for (size_t i = 1; i < ways->count; i++)
        distances[i] = INFINITY;
    for (size_t at = 0; at < ways->count;) {
        is_done[at] = true;
        size_t next = ways->count;
        double nearest = INFINITY;
        for (size_t i = 0; i < ways->count; i++) {
            double through = distances[at] + apart(ways->g, ways->places[at], ways->places[i]);
            if (through < distances[i] && is_clear(ways, ways->places[at], ways->places[i]))
                distances[i] = through;
            if (!is_done[i] && distances[i] < nearest) {
                nearest = distances[i];
                next = i;
            }
        }
        at = next;
    }
    free(is_done);
}

oracle_ways oracle_ways_from(const grid *g, gs_body body, gs_corners corners, gs_point start) {
    size_t most = 1 + 4 * (size_t)g->def.width * (size_t)g->def.height;
    oracle_ways ways = {
        g, body, corners, 1, calloc(most, sizeof(gs_point)), calloc(most, sizeof(double))};
    ways.places[0] = start;
    for (int32_t y = 0; y < g->def.height; y++)
        for (int32_t x = 0; x < g->def.width; x++)
            if (grid_blocks(g, 0, x, y))
                add_corners(&ways, x, y);
    find_distances(&ways);
    return ways;
}

void oracle_ways_free(oracle_ways *ways) {
    free(ways->places);
    free(ways->distances);
}

double oracle_shortest(const oracle_ways *ways, gs_point to) {
    double best = INFINITY;
    for (size_t i = 0; i < ways->count; i++) {
        double whole = ways->distances[i] + apart(ways->g, ways->places[i], to);
        if (whole < best && is_clear(ways, ways->places[i], to))
            best = whole;
    }
    return best;
}
