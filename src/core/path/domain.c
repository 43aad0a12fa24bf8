/* Pages are read in rings round the goal, and only those that hold part of the domain and could
 * beat the best so far. */
#include "core/path/domain.h"

#include "core/path/zone.h"

static gs_tile cell_of(const gs_domain *domain, gs_tile node) {
    gs_point point = gs_node_point(domain->regions->footprint, node);
    return (gs_tile){point.x / (GS_ONE / 2), point.y / (GS_ONE / 2)};
}

bool gs_domain_holds(const gs_domain *domain, gs_tile node) {
    if (domain->cells)
        return gs_region_at(domain->cells, cell_of(domain, node)) == domain->region;
    return gs_region_at(domain->regions, node) == domain->region;
}

/* False if a page of the lattice has no node of the domain. */
static bool may_enter(const gs_domain *domain, int32_t column, int32_t row) {
    if (!domain->cells)
        return gs_region_enters(domain->regions, domain->region, column, row);
    gs_rect nodes = gs_page_rect(column, row);
    gs_tile low = cell_of(domain, (gs_tile){nodes.x, nodes.y});
    gs_tile high = cell_of(domain, (gs_tile){nodes.x + GS_PAGE_MASK, nodes.y + GS_PAGE_MASK});
    gs_tile pages = gs_regions_pages(domain->cells);
    for (int32_t y = low.y >> GS_PAGE_BITS; y <= high.y >> GS_PAGE_BITS && y < pages.y; y++)
        for (int32_t x = low.x >> GS_PAGE_BITS; x <= high.x >> GS_PAGE_BITS && x < pages.x; x++)
            if (gs_region_enters(domain->cells, domain->region, x, y))
                return true;
    return false;
}

/* Bit n is set if node n of row `y`, in that column of pages, is in the domain. */
static uint64_t read_bits(gs_trip *trip, const gs_domain *domain, int32_t column, int32_t y) {
    const gs_lattice_page *page =
        gs_lattice_page_at(&domain->regions->lattice, column, y >> GS_PAGE_BITS);
    uint64_t open = ~page->bits.lines[GS_ROWS][(y & GS_PAGE_MASK) + 1], bits = 0;
    const uint16_t *piece = page->pieces + page->first_run[y & GS_PAGE_MASK];
    gs_trip_spend(trip, 2 + (uint64_t)__builtin_popcountll(gs_run_starts(open)));
    for (; open; piece++) {
        uint64_t rest = open & (open + (open & -open)); /* the carry clears the lowest run */
        gs_tile first = {column * GS_PAGE_SIDE + __builtin_ctzll(open), y};
        if (domain->cells ? gs_domain_holds(domain, first)
                          : gs_region_of_piece(domain->regions, column, y >> GS_PAGE_BITS,
                                               *piece) == domain->region)
            bits |= open ^ rest;
        open = rest;
    }
    return bits;
}

typedef struct finder {
    gs_trip *trip;
    const gs_map *map;
    const gs_domain *domain;
    const gs_zone *zone;
    gs_tile centre; /* the node by the part of the core that is nearest the start */
    gs_tile best;
    double best_squared; /* starts as the range's square */
    bool found;
} finder;

static gs_point point_of(const finder *f, gs_tile node) {
    return gs_node_point(f->trip->footprint, node);
}

static bool wins_tie(const finder *f, gs_tile node) {
    double new = gs_distance_squared(f->map, point_of(f, node), f->trip->from);
    double old = gs_distance_squared(f->map, point_of(f, f->best), f->trip->from);
    if (new != old)
        return new < old;
    return node.y != f->best.y ? node.y < f->best.y : node.x < f->best.x;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return gs_min(gs_max(value, low), high);
}

static void consider(finder *f, gs_tile node) {
    double squared = gs_zone_squared(f->map, f->zone, point_of(f, node));
    if (squared > f->best_squared || (squared == f->best_squared && f->found && !wins_tie(f, node)))
        return;
    f->best = node;
    f->best_squared = squared;
    f->found = true;
}

static bool may_improve(const finder *f, gs_rect nodes) {
    gs_area area = {point_of(f, (gs_tile){nodes.x, nodes.y}),
                    point_of(f, (gs_tile){nodes.x + nodes.width - 1, nodes.y + nodes.height - 1})};
    return gs_zone_squared(f->map, f->zone, gs_area_nearest(area, f->zone->core.low)) <=
           f->best_squared;
}

/* The centre may be just beside the core, or half-way between two nodes. */
static void read_run(finder *f, int32_t left, int32_t right, int32_t y) {
    int32_t last = clamp(f->centre.x + 1, left, right);
    for (int32_t x = clamp(f->centre.x - 1, left, right); x <= last; x++)
        consider(f, (gs_tile){x, y});
}

static void read_row(finder *f, int32_t column, int32_t y) {
    int32_t x = column * GS_PAGE_SIDE;
    uint64_t bits = read_bits(f->trip, f->domain, column, y), ends = gs_run_ends(bits);
    gs_trip_spend(f->trip, 4 + (uint64_t)__builtin_popcountll(ends));
    for (uint64_t starts = gs_run_starts(bits); starts; starts &= starts - 1, ends &= ends - 1)
        read_run(f, x + __builtin_ctzll(starts), x + __builtin_ctzll(ends), y);
}

/* Returns whether the page is in the map and near enough to matter. */
static bool read_page(finder *f, int32_t column, int32_t row) {
    gs_rect nodes = gs_page_rect(column, row);
    gs_tile size = gs_lattice_size(f->map, f->trip->footprint);
    if (!gs_rect_contains((gs_rect){0, 0, size.x, size.y}, nodes.x, nodes.y) ||
        !may_improve(f, nodes) || !gs_trip_spend(f->trip, 8))
        return false;
    if (may_enter(f->domain, column, row))
        for (int32_t y = nodes.y; y < nodes.y + GS_PAGE_SIDE; y++)
            if (may_improve(f, (gs_rect){nodes.x, y, GS_PAGE_SIDE, 1}))
                read_row(f, column, y);
    return true;
}

static bool read_ring(finder *f, int32_t ring) {
    int32_t column = f->centre.x >> GS_PAGE_BITS, row = f->centre.y >> GS_PAGE_BITS;
    bool mattered = !ring; /* the core may begin in the next page */
    for (int32_t dy = -ring; dy <= ring; dy++)
        for (int32_t dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring)
            mattered |= read_page(f, column + dx, row + dy);
    return mattered;
}

bool gs_domain_nearest(gs_trip *trip, const gs_domain *domain, const gs_zone *zone, double range,
                       gs_tile *node) {
    const gs_map *map = trip->mover.view.map;
    finder f = {.trip = trip,
                .map = map,
                .domain = domain,
                .zone = zone,
                .centre =
                    gs_node_near(map, trip->footprint, gs_area_nearest(zone->core, trip->from)),
                .best_squared = range * range};
    int32_t ring = 0;
    while (read_ring(&f, ring))
        ring++;
    *node = f.best;
    return f.found;
}

static bool part_reaches(const gs_destination *destination, const gs_domain *domain,
                         const gs_zone *zone, const gs_parts *p, gs_tile *node) {
    for (int32_t y = p->part.y; y < p->part.y + p->part.height; y++) {
        int32_t first = p->part.x, last = first + p->part.width - 1;
        gs_zone_clip(destination, zone, GS_ROWS, y, &first, &last);
        if (gs_trip_has_stopped(destination->trip) || first > last)
            continue;
        uint64_t bits = read_bits(destination->trip, domain, p->column, y) &
                        gs_span_bits(first, last - first + 1);
        for (gs_point end; bits; bits &= bits - 1) {
            *node = (gs_tile){p->column * GS_PAGE_SIDE + __builtin_ctzll(bits), y};
            if (gs_zone_finish(destination, zone, *node, &end))
                return true;
        }
    }
    return false;
}

bool gs_domain_reaches(const gs_destination *destination, const gs_domain *domain,
                       const gs_zone *zone, gs_tile *node) {
    gs_trip *trip = destination->trip;
    *node = zone->anchor;
    if (zone->has_anchor && gs_domain_holds(domain, zone->anchor))
        return true;
    if (gs_zone_is_spot(zone))
        return false;
    /* The nearest node nearly always decides. */
    gs_point limit = gs_last_leg_limit(trip), end;
    double furthest = zone->reach + sqrt(gs_offset_squared(trip->mover.view.map, limit.x, limit.y));
    if (!gs_domain_nearest(trip, domain, zone, gs_widened(furthest), node))
        return false;
    if (gs_zone_finish(destination, zone, *node, &end))
        return true;
    for (gs_parts p = gs_parts_of(zone->nodes); gs_parts_next(&p) && gs_trip_spend(trip, 8);)
        if (may_enter(domain, p.column, p.row) && part_reaches(destination, domain, zone, &p, node))
            return true;
    return false;
}
