#include "core/path/shortest/scan.h"

enum {
    GUIDE_BITS = 14, /* of a slope, after the point */
    STEEPEST_GUIDE = 1 << 16,
    ROUNDING = 2, /* steps: more than a double is off by */
    DEAD_END_LINES = 8,
    BANDS_AT_ONCE = 48,
    WORK_AT_ONCE = 20000,
    BAND_WORK = 4,
    RUN_WORK = 20
};

int64_t gs_cone_depth(const gs_outline *outline, const gs_cone *cone) {
    gs_axis across = !cone->quadrant.axis;
    return band_start(cone->band, outline->margin[across]) -
           mirrored(outline, cone->root, across, cone->quadrant.sign_v);
}

/* Reports the corner of a node, if it has one on that side. */
SPECIALISED void sight(const scan *s, int32_t node, int32_t line, int away_u, int away_v) {
    if (is_closed(s, node, line + away_v) ||
        (!s->outline->squeezes && is_closed(s, node + away_u, line + away_v)) ||
        ((s->has_margin || s->has_open_edge) &&
         (!is_closed(s, node, line) || is_closed(s, node + away_u, line))))
        return;
    gs_tile tile = {node ^ s->flip_u, line ^ s->flip_v};
    int along = s->flip_u ? -away_u : away_u, across = s->flip_v ? -away_v : away_v;
    gs_corner *corner =
        gs_list_add(s->scanner->search, &s->scanner->search->sighted, sizeof *corner);
    if (corner)
        *corner = s->axis == GS_ROWS ? (gs_corner){tile, along, across}
                                     : (gs_corner){{tile.y, tile.x}, across, along};
}

static void keep(gs_scanner *scanner, const gs_cone *cone) {
    gs_cone *kept = gs_list_add(scanner->search, &scanner->search->cones, sizeof *kept);
    if (kept)
        *kept = *cone;
}

/* Where a run of open nodes ends at `wall`, and so may cut off the cone's high side at `far`.
 * Returns whether anything is left of the cone. */
SPECIALISED bool cut_high(const scan *s, gs_cone *cone, int32_t wall, int64_t far) {
    int64_t u = gs_tile_start(wall) - s->margin_u - s->root_u;
    if (excess(s, cone->high, u, far) > 0)
        return true;
    int64_t left = excess(s, cone->low, u, far);
    if (left >= 0 && u > 0 && !(s->has_margin && cone->band & 1))
        sight(s, wall, (cone->band - 1) >> 1, -1, 1);
    cone->high = (gs_slope){(uint32_t)u, (uint32_t)far};
    return left > 0;
}

/* Crosses a band by the open runs from `run` on, of which the cone spans no node after `last`.
 * `*cone` is the part that got through before those, if `survives`. Keeps all parts but one, which
 * it leaves in `*cone`; false if there is none. */
SPECIALISED bool cross_runs(const scan *s, const gs_cone *whole, gs_cone *cone, bool survives,
                            int32_t run, int32_t last) {
    int64_t near = band_start(whole->band, s->margin_v) - s->root_v;
    int64_t far = band_start(whole->band + 1, s->margin_v) - s->root_v;
    while (run <= last) {
        s->outline->work += RUN_WORK;
        int64_t u = gs_tile_start(run) + s->margin_u - s->root_u;
        int64_t past = excess(s, whole->high, u, near);
        if (past > 0)
            break;
        gs_cone part = *whole;
        if (excess(s, whole->low, u, near) >= 0) {
            if (u > 0 && !(s->has_margin && whole->band & 1))
                sight(s, run - 1, whole->band >> 1, 1, -1);
            part.low = (gs_slope){(uint32_t)u, (uint32_t)near};
        }
        if (past == 0)
            break;
        int32_t wall = find(s, whole->band, run, last, true);
        if (wall > last || cut_high(s, &part, wall, far)) {
            cone->band = whole->band + (s->has_margin ? 1 : 2);
            if (survives)
                keep(s->scanner, cone);
            *cone = part;
            survives = true;
        }
        run = find(s, whole->band, wall, last, false);
    }
    return survives;
}

/* A line just outside an edge of a cone, which is quick to follow. It only tells where to look. */
typedef struct guide {
    int64_t origin, slope;
} guide;

static inline int64_t guide_slope(gs_slope edge) {
    double slope = (double)edge.u / edge.v;
    return (int64_t)((slope < STEEPEST_GUIDE ? slope : STEEPEST_GUIDE) * (1 << GUIDE_BITS));
}

SPECIALISED guide guide_below(const scan *s, gs_slope edge) {
    return (guide){s->root_u - s->margin_u - ROUNDING, guide_slope(edge)};
}

SPECIALISED guide guide_above(const scan *s, gs_slope edge) {
    int64_t slope = guide_slope(edge);
    if (slope == (int64_t)STEEPEST_GUIDE << GUIDE_BITS)
        return (guide){gs_tile_start(s->last_node), 0};
    return (guide){s->root_u + s->margin_u + ROUNDING, slope + 1};
}

/* The guide's node at a depth, or else the last. */
SPECIALISED int32_t node_at(const scan *s, guide line, int64_t v) {
    int64_t node = (line.origin + (line.slope * v >> GUIDE_BITS)) >> GS_FRACTION_BITS;
    return (int32_t)gs_min64(node, s->last_node);
}

SPECIALISED void advance(const scan *s, gs_cone cone) {
    const int32_t step = s->has_margin ? 1 : 2, end = cone.band + BANDS_AT_ONCE * step;
    guide low = guide_below(s, cone.low), high = guide_above(s, cone.high);
    int64_t far = band_start(cone.band, s->margin_v) - s->root_v;
    for (; cone.band != end; cone.band += step) {
        if (s->has_open_edge && s->outline->work > WORK_AT_ONCE)
            break;
        int32_t from = node_at(s, low, far);
        far = s->has_margin ? band_start(cone.band + 1, s->margin_v) - s->root_v : far + GS_ONE;
        int32_t last = node_at(s, high, far);
        if (s->has_open_edge && (from == s->last_node || cone.band >> 1 > s->last_line))
            return;
        s->outline->work += BAND_WORK;
        int32_t wall =
            find(s, cone.band, s->has_open_edge ? gs_max(from, s->first_node) : from, last, true);
        if (wall > last)
            continue;
        s->outline->work += RUN_WORK;
        const gs_slope high_before = cone.high;
        bool survives = wall > from && cut_high(s, &cone, wall, far);
        int32_t run = find(s, cone.band, wall, last, false);
        if (__builtin_expect(run <= last, 0)) {
            gs_cone whole = cone;
            whole.high = high_before;
            survives = cross_runs(s, &whole, &cone, survives, run, last);
            low = guide_below(s, cone.low);
        }
        if (!survives)
            return;
        high = guide_above(s, cone.high);
    }
    keep(s->scanner, &cone);
}

/* Sights each corner where a wall on `line` ends, from `node` on and before `end`. */
SPECIALISED void sight_wall_ends(const scan *s, int32_t line, int away_v, int32_t node,
                                 int32_t end) {
    int32_t band = 2 * line + 1;
    while ((node = find(s, band, node, end - 1, true)) < end &&
           (node = find(s, band, node, end, false)) <= end) {
        s->outline->work += RUN_WORK;
        sight(s, node - 1, line, 1, away_v);
    }
}

/* For a point on the grid line before `line`: the first node that it cannot go along. */
SPECIALISED int32_t end_of_grid_line(const scan *s, int32_t line, int32_t node) {
    for (uint64_t last_low = 0, last_high = 0; node <= s->last_node;
         node = (node | GS_PAGE_MASK) + 1) {
        uint64_t low = from_node_on(s, line_word(s, node >> GS_PAGE_BITS, line - 1), node);
        uint64_t high = from_node_on(s, line_word(s, node >> GS_PAGE_BITS, line), node);
        uint64_t blocked = low & high;
        if (!s->outline->squeezes) {
            uint64_t low_before = (s->flip_u ? low >> 1 : low << 1) | last_low;
            uint64_t high_before = (s->flip_u ? high >> 1 : high << 1) | last_high;
            blocked |= (low_before & high) | (high_before & low);
            uint64_t first = s->flip_u ? (uint64_t)1 << GS_PAGE_MASK : 1;
            last_low = from_node_on(s, low, ~node) & first;
            last_high = from_node_on(s, high, ~node) & first;
        }
        if (blocked)
            return node + first_bit(s, blocked);
        s->outline->work += WORD_WORK;
    }
    return s->last_node;
}

/* The ray along `u` from the root, whose first node is `node`. It has corners only on the lines
 * whose walls it touches. */
SPECIALISED void follow_axis(const scan *s, int32_t node) {
    int64_t below = s->root_v - s->margin_v, above = s->root_v + s->margin_v;
    bool touches_below = !(below & GS_FRACTION_MASK), touches_above = !(above & GS_FRACTION_MASK);
    if (!touches_below && !touches_above)
        return;
    int32_t line = gs_tile_of(below);
    int32_t end = s->has_margin
                      ? gs_min(find(s, 2 * line + 1, node, s->last_node, true), s->last_node)
                      : end_of_grid_line(s, line, node);
    if (touches_below)
        sight_wall_ends(s, line - 1, 1, node, end);
    if (touches_above)
        sight_wall_ends(s, gs_tile_of(above), -1, node, end);
}

SPECIALISED bool open_cone(const scan *s, gs_cone *cone) {
    int32_t node = gs_max(gs_tile_of(s->root_u - s->margin_u), s->first_node);
    if (node >= s->last_node)
        return false;
    follow_axis(s, node);
    if (!cone->low.v)
        return false;
    int32_t line = gs_tile_of(s->root_v + s->margin_v);
    cone->band = 2 * line + (s->root_v >= gs_tile_start(line) + s->margin_v);
    cone->high = (gs_slope){1, 0};
    int32_t wall = gs_min(find(s, cone->band, node, s->last_node, true), s->last_node);
    if (!cut_high(s, cone, wall, band_start(cone->band + 1, s->margin_v) - s->root_v))
        return false;
    cone->band = gs_max(cone->band + (s->has_margin ? 1 : 2), 2 * s->first_line + 1);
    return true;
}

/* Whether any node of the goals is within these, which are mirrored. */
SPECIALISED bool holds_goal(const scan *s, int32_t node, int32_t last, int32_t line,
                            int32_t last_line) {
    gs_rect nodes = {s->flip_u ? ~last : node, s->flip_v ? ~last_line : line, last - node + 1,
                     last_line - line + 1};
    if (s->axis == GS_COLUMNS)
        nodes = (gs_rect){nodes.y, nodes.x, nodes.height, nodes.width};
    return !gs_rect_is_empty(gs_rect_intersection(nodes, s->scanner->goals));
}

/* Follows the wall from line to line while it has no gap, until the low edge has run into it. Gives
 * up at the end of a word. */
SPECIALISED bool is_dead_end(const scan *s, const gs_cone *cone) {
    int32_t wall = gs_tile_of(s->root_u + s->margin_u), furthest = wall;
    const int32_t first = gs_tile_of(s->root_u - s->margin_u), index = first >> GS_PAGE_BITS;
    const int32_t first_line = gs_tile_of(s->root_v - s->margin_v) - 1;
    if (!cone->low.v || wall >> GS_PAGE_BITS != index)
        return false;
    uint64_t before = line_word(s, index, first_line);
    const guide low = guide_below(s, cone->low);
    int32_t edge = first; /* no node before this one meets the low edge on the line */
    for (int32_t line = first_line + 1; line <= first_line + DEAD_END_LINES; line++) {
        uint64_t word = line_word(s, index, line), ahead = from_node_on(s, word, edge);
        if (!ahead)
            return false;
        int32_t next = edge + first_bit(s, ahead);
        uint64_t gaps = ~from_node_on(s, next < wall ? word : before, gs_min(wall, next));
        if (gaps && first_bit(s, gaps) < abs(next - wall) + s->outline->squeezes)
            return false;
        wall = next;
        before = word;
        furthest = gs_max(furthest, wall);
        int64_t far = gs_tile_start(line + 1) - s->margin_v - s->root_v;
        if (excess(s, cone->low, gs_tile_start(wall) - s->margin_u - s->root_u, far) < 0)
            return !holds_goal(s, first - 1, furthest, first_line, line + 1);
        edge = gs_max(first, node_at(s, low, far));
    }
    return false;
}

typedef enum cone_task {
    TEST_DEAD_END,
    OPEN_AND_ADVANCE,
    ADVANCE
} cone_task;

SPECIALISED bool run_as(gs_scanner *scanner, const gs_cone *cone, cone_task task, gs_axis axis,
                        int sign_u, bool is_plain) {
    const scan s = scan_for(scanner, cone, axis, sign_u, is_plain);
    if (task == TEST_DEAD_END)
        return is_dead_end(&s, cone);
    gs_cone carried = *cone;
    if (task == ADVANCE || open_cone(&s, &carried))
        advance(&s, carried);
    return false;
}

/* A point within closed edges gets code of its own for each direction. The rest share one copy. */
SPECIALISED bool run(gs_scanner *scanner, const gs_cone *cone, cone_task task) {
    gs_quadrant quadrant = cone->quadrant;
    if (scanner->outline.margin[GS_ROWS] || scanner->outline.layer)
        return run_as(scanner, cone, task, quadrant.axis, quadrant.sign_u, false);
    if (quadrant.axis == GS_ROWS)
        return quadrant.sign_u > 0 ? run_as(scanner, cone, task, GS_ROWS, 1, true)
                                   : run_as(scanner, cone, task, GS_ROWS, -1, true);
    return quadrant.sign_u > 0 ? run_as(scanner, cone, task, GS_COLUMNS, 1, true)
                               : run_as(scanner, cone, task, GS_COLUMNS, -1, true);
}

bool gs_cone_is_dead_end(gs_scanner *scanner, const gs_cone *cone) {
    return run(scanner, cone, TEST_DEAD_END);
}

void gs_cone_advance(gs_scanner *scanner, const gs_cone *cone, bool is_new) {
    run(scanner, cone, is_new ? OPEN_AND_ADVANCE : ADVANCE);
}

gs_scanner gs_scanner_for(const gs_plan *plan) {
    const gs_trip *trip = plan->trip;
    uint64_t left = plan->effort.max_work;
    gs_scanner scanner = {.search = plan->search,
                          .trip = trip,
                          .max_work = left > UINT64_MAX - trip->work ? left : left + trip->work};
    gs_body body = gs_cornering_body(trip->query);
    gs_outline_init(&scanner.outline, &trip->mover.view, plan->lattice, trip->footprint, &body);
    return scanner;
}
