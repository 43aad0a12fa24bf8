/* The node of a region that is nearest a point: pages are read in rings round the point, and only
 * those that hold part of the region and could beat the best so far. */
#include "core/path/goal.h"

typedef struct finder {
    const gs_nearest_query *query;
    gs_tile centre, best;
    double best_squared; /* starts as the range's square */
    bool found;
    uint64_t work;
} finder;

static double squared_from(const finder *f, gs_tile node, gs_point point) {
    return gs_distance_squared(f->query->map, gs_node_point(f->query->regions->footprint, node),
                               point);
}

static bool wins_tie(const finder *f, gs_tile node) {
    double new = squared_from(f, node, f->query->from);
    double old = squared_from(f, f->best, f->query->from);
    if (new != old)
        return new < old;
    return node.y != f->best.y ? node.y < f->best.y : node.x < f->best.x;
}

static void consider(finder *f, gs_tile node) {
    double squared = squared_from(f, node, f->query->point);
    if (squared > f->best_squared || (squared == f->best_squared && f->found && !wins_tie(f, node)))
        return;
    f->best = node;
    f->best_squared = squared;
    f->found = true;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return gs_min(gs_max(value, low), high);
}

static bool may_improve(const finder *f, gs_rect nodes) {
    gs_tile nearest = {clamp(f->centre.x, nodes.x, nodes.x + nodes.width - 1),
                       clamp(f->centre.y, nodes.y, nodes.y + nodes.height - 1)};
    return squared_from(f, nearest, f->query->point) <= f->best_squared;
}

static bool is_wanted(const finder *f, int32_t column, int32_t row, uint32_t piece) {
    return gs_region_of_piece(f->query->regions, column, row, piece) == f->query->region;
}

static bool holds_region(const finder *f, const gs_lattice_page *page, int32_t column,
                         int32_t row) {
    for (uint32_t piece = 1; piece <= page->rim_piece_count; piece++)
        if (is_wanted(f, column, row, piece))
            return true;
    gs_region first_enclosed =
        gs_region_of_piece(f->query->regions, column, row, GS_FIRST_ENCLOSED);
    return f->query->region - first_enclosed < GS_PAGE_TILES - GS_FIRST_ENCLOSED;
}

static void read_row(finder *f, const gs_lattice_page *page, int32_t column, int32_t y) {
    int32_t x = column * GS_PAGE_SIDE;
    uint64_t open = ~page->bits.lines[GS_ROWS][(y & GS_PAGE_MASK) + 1], ends = gs_run_ends(open);
    const uint16_t *piece = page->pieces + page->first_run[y & GS_PAGE_MASK];
    for (uint64_t starts = gs_run_starts(open); starts; starts &= starts - 1, ends &= ends - 1) {
        f->work++;
        if (!is_wanted(f, column, y >> GS_PAGE_BITS, *piece++))
            continue;
        int32_t left = x + __builtin_ctzll(starts), right = x + __builtin_ctzll(ends);
        consider(f, (gs_tile){clamp(f->centre.x, left, right), y});
        if (left < f->centre.x && f->centre.x <= right) /* the point may be half-way between two */
            consider(f, (gs_tile){f->centre.x - 1, y});
    }
}

/* Returns whether the page is in the map and near enough to matter. */
static bool read_page(finder *f, int32_t column, int32_t row) {
    const gs_regions *regions = f->query->regions;
    gs_rect nodes = gs_page_rect(column, row);
    if (!gs_map_contains(f->query->map, nodes.x, nodes.y) || !may_improve(f, nodes))
        return false;
    f->work++;
    const gs_lattice_page *page = gs_lattice_page_at(&regions->lattice, column, row);
    if (holds_region(f, page, column, row))
        for (int32_t y = nodes.y; y < nodes.y + GS_PAGE_SIDE; y++)
            if (may_improve(f, (gs_rect){nodes.x, y, GS_PAGE_SIDE, 1}))
                read_row(f, page, column, y);
    return true;
}

static bool read_ring(finder *f, int32_t ring) {
    int32_t column = f->centre.x >> GS_PAGE_BITS, row = f->centre.y >> GS_PAGE_BITS;
    bool mattered = false;
    for (int32_t dy = -ring; dy <= ring; dy++)
        for (int32_t dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring)
            mattered |= read_page(f, column + dx, row + dy);
    return mattered;
}

bool gs_region_nearest(const gs_nearest_query *query, gs_tile *node, uint64_t *work) {
    finder f = {.query = query,
                .centre = gs_node_near(query->map, query->regions->footprint, query->point),
                .best_squared = query->range * query->range};
    int32_t ring = 0;
    while (read_ring(&f, ring))
        ring++;
    *node = f.best;
    *work += f.work;
    return f.found;
}
