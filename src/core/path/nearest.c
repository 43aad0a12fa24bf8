/* Pages are read in rings round the point, and only those that hold part of the region and could
 * beat the best so far. */
#include "core/path/nearest.h"

typedef struct finder {
    const gs_nearest_query *query;
    gs_tile centre;
    gs_place best;
    double best_squared; /* starts as the range's square */
    bool found;
    uint64_t work;
} finder;

static gs_point point_of(const finder *f, gs_tile node) {
    return gs_node_point(f->query->regions->footprint, node);
}

static bool wins_tie(const finder *f, gs_tile node) {
    gs_tile best = f->best.node;
    double new = gs_distance_squared(f->query->map, point_of(f, node), f->query->from);
    double old = gs_distance_squared(f->query->map, point_of(f, best), f->query->from);
    if (new != old)
        return new < old;
    return node.y != best.y ? node.y < best.y : node.x < best.x;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return gs_min(gs_max(value, low), high);
}

/* The nearest to the query's point that is at most `leeway` from a node on each axis. */
static gs_point nearest_by(const finder *f, gs_tile node, gs_point leeway) {
    gs_point at = point_of(f, node), wanted = f->query->point;
    return (gs_point){clamp(wanted.x, at.x - leeway.x, at.x + leeway.x),
                      clamp(wanted.y, at.y - leeway.y, at.y + leeway.y)};
}

static void consider(finder *f, gs_tile node, gs_point leeway) {
    gs_point point = nearest_by(f, node, leeway);
    double squared = gs_distance_squared(f->query->map, point, f->query->point);
    if (squared > f->best_squared || (squared == f->best_squared && f->found && !wins_tie(f, node)))
        return;
    f->best = (gs_place){node, point};
    f->best_squared = squared;
    f->found = true;
}

/* A box has play within its footprint, and can go half-way to an open neighbour on either axis. */
static void consider_places(finder *f, gs_tile node) {
    const gs_regions *regions = f->query->regions;
    gs_point at = point_of(f, node), wanted = f->query->point;
    gs_point play = {regions->footprint.width * (GS_ONE / 2) - f->query->box->half_width,
                     regions->footprint.height * (GS_ONE / 2) - f->query->box->half_height};
    bool across =
        gs_lattice_is_open(&regions->lattice, node.x + (wanted.x < at.x ? -1 : 1), node.y);
    bool down = gs_lattice_is_open(&regions->lattice, node.x, node.y + (wanted.y < at.y ? -1 : 1));
    consider(f, node, (gs_point){across ? GS_ONE / 2 : play.x, play.y});
    consider(f, node, (gs_point){play.x, down ? GS_ONE / 2 : play.y});
    f->work++;
}

static bool may_improve(const finder *f, gs_rect nodes) {
    gs_tile node = {clamp(f->centre.x, nodes.x, nodes.x + nodes.width - 1),
                    clamp(f->centre.y, nodes.y, nodes.y + nodes.height - 1)};
    int32_t most = f->query->box ? GS_ONE / 2 : 0;
    return gs_distance_squared(f->query->map, nearest_by(f, node, (gs_point){most, most}),
                               f->query->point) <= f->best_squared;
}

static void read_run(finder *f, int32_t left, int32_t right, int32_t y) {
    if (f->query->box) {
        for (int32_t x = left; x <= right; x++)
            consider_places(f, (gs_tile){x, y});
        return;
    }
    consider(f, (gs_tile){clamp(f->centre.x, left, right), y}, (gs_point){0, 0});
    if (left < f->centre.x && f->centre.x <= right) /* the point may be half-way between two */
        consider(f, (gs_tile){f->centre.x - 1, y}, (gs_point){0, 0});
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
        if (is_wanted(f, column, y >> GS_PAGE_BITS, *piece++))
            read_run(f, x + __builtin_ctzll(starts), x + __builtin_ctzll(ends), y);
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

bool gs_region_nearest(const gs_nearest_query *query, gs_place *place, uint64_t *work) {
    finder f = {.query = query,
                .centre = gs_node_near(query->map, query->regions->footprint, query->point),
                .best_squared = query->range * query->range};
    int32_t ring = 0;
    while (read_ring(&f, ring))
        ring++;
    *place = f.best;
    *work += f.work;
    return f.found;
}
