#include "core/path/shortest/arrival.h"

enum {
    ZONE_WORK = 6,
    LINE_WORK = 60,
    LANDING_WORK = 3
};

typedef struct zone_walk {
    gs_scanner *scanner;
    const gs_destination *destination;
    const gs_zone *zone;
    gs_axis axis; /* of the lines that are followed to the zone's border */
} zone_walk;

static const gs_map *map_of(const gs_destination *destination) {
    return destination->trip->mover.view.map;
}

static int32_t along(gs_point point, gs_axis axis) {
    return axis == GS_ROWS ? point.x : point.y;
}

static double step_along(const gs_map *map, gs_axis axis) {
    return axis == GS_ROWS ? map->step.x : map->step.y;
}

static gs_point point_on(gs_axis axis, int32_t u, int32_t v) {
    return axis == GS_ROWS ? (gs_point){u, v} : (gs_point){v, u};
}

/* The outline's node that spans a coordinate, or the outermost that matters. */
static int32_t node_spanning(const gs_outline *outline, gs_axis axis, double steps) {
    double node = floor((steps - outline->shift[axis]) / GS_ONE);
    return (int32_t)fmax(fmin(node, outline->last[axis]), outline->first[axis]);
}

/* The first and last node along an axis that the zone reaches, with one to spare. */
static void span_zone(const gs_outline *outline, const gs_map *map, const gs_zone *zone,
                      gs_axis axis, int32_t span[2]) {
    double reach = zone->reach / step_along(map, axis) + GS_ONE;
    span[0] = node_spanning(outline, axis, along(zone->core.low, axis) - reach);
    span[1] = node_spanning(outline, axis, along(zone->core.high, axis) + reach);
}

static void add_landing(const zone_walk *w, gs_point point) {
    gs_search *search = w->scanner->search;
    gs_finish *landing = gs_list_add(search, &search->landings, sizeof *landing);
    if (landing)
        *landing = (gs_finish){point, w->zone->goal};
}

static bool can_end_at(const zone_walk *w, gs_point point) {
    return gs_zone_holds(w->destination, w->zone, point) &&
           gs_mover_fits(&w->destination->trip->mover, point);
}

/* Whether a wall on `line` touches the coordinate `u`, with none on `open_line` in the way. */
static bool has_face(const zone_walk *w, int32_t u, int32_t line, int32_t open_line) {
    gs_outline *outline = &w->scanner->outline;
    double margin = outline->margin[w->axis];
    int32_t last = node_spanning(outline, w->axis, u + margin);
    for (int32_t node = node_spanning(outline, w->axis, u - margin - 1); node <= last; node++)
        if (gs_outline_is_closed(outline, w->axis, node, line) &&
            !gs_outline_is_closed(outline, w->axis, node, open_line))
            return true;
    return false;
}

static void land_near(const zone_walk *w, gs_point point) {
    if (can_end_at(w, point)) {
        add_landing(w, point);
    } else if (w->destination->trip->mover.body.shape == GS_SHAPE_POINT) {
        /* A diagonal join is solid, but the faces that meet there are not. */
        for (int i = 1; i < 9; i += 2) {
            gs_point beside = {point.x + i % 3 - 1, point.y + i / 3 - 1};
            if (can_end_at(w, beside))
                add_landing(w, beside);
        }
    }
}

/* Adds the landings on those faces of the walls on `line` that look towards `away`. */
static void land_on_faces(const zone_walk *w, int32_t line, int away) {
    const gs_outline *outline = &w->scanner->outline;
    const gs_map *map = map_of(w->destination);
    gs_area core = w->zone->core;
    gs_axis axis = w->axis, across = !axis;
    int32_t v = line * GS_ONE + GS_ONE / 2 + away * (GS_ONE / 2 + outline->margin[across]) +
                outline->shift[across];
    int64_t nearest = gs_clamp64(v, along(core.low, across), along(core.high, across));
    double gap = (double)llabs(v - nearest) * step_along(map, across), reach = w->zone->reach;
    if (gap > reach)
        return;
    double half_chord = floor(sqrt((reach - gap) * (reach + gap)) / step_along(map, axis));
    const double ends[2] = {along(core.low, axis) - half_chord,
                            along(core.high, axis) + half_chord};
    for (int i = 0; i < 2; i++) {
        if (fabs(ends[i]) >= (double)GS_MAX_STEPS ||
            !has_face(w, (int32_t)ends[i], line, line + away))
            continue;
        int32_t u = (int32_t)ends[i];
        if (!gs_zone_holds(w->destination, w->zone, point_on(w->axis, u, v)))
            u += i ? -1 : 1; /* the chord was rounded up */
        land_near(w, point_on(w->axis, u, v));
    }
}

static void find_landings(zone_walk w) {
    if (gs_zone_is_spot(w.zone)) {
        add_landing(&w, w.zone->core.low);
        return;
    }
    gs_outline *outline = &w.scanner->outline;
    for (w.axis = GS_ROWS; w.axis <= GS_COLUMNS; w.axis++) {
        int32_t lines[2];
        span_zone(outline, map_of(w.destination), w.zone, !w.axis, lines);
        for (int32_t line = lines[0]; line <= lines[1] && gs_scanner_spend(w.scanner, LINE_WORK);
             line++) {
            land_on_faces(&w, line, -1);
            land_on_faces(&w, line, 1);
        }
    }
}

void gs_arrival_prepare(gs_scanner *scanner, const gs_destination *destination) {
    gs_tile low = {INT32_MAX, INT32_MAX}, high = {INT32_MIN, INT32_MIN};
    scanner->search->landings.count = 0;
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        int32_t x[2], y[2];
        span_zone(&scanner->outline, map_of(destination), zone, GS_ROWS, x);
        span_zone(&scanner->outline, map_of(destination), zone, GS_COLUMNS, y);
        low = (gs_tile){gs_min(low.x, x[0]), gs_min(low.y, y[0])};
        high = (gs_tile){gs_max(high.x, x[1]), gs_max(high.y, y[1])};
        find_landings((zone_walk){scanner, destination, zone, GS_ROWS});
    }
    scanner->goals = (gs_rect){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

/* Of ways that are equally long, that to the first goal wins. */
static bool betters(const gs_arrival *best, double length, int32_t goal) {
    return length < best->length || (length == best->length && goal < best->finish.goal);
}

void gs_arrival_try(gs_scanner *scanner, const gs_destination *destination, const gs_cone *cone,
                    bool is_taut, double length, gs_arrival *best) {
    gs_trip *trip = destination->trip;
    const gs_map *map = map_of(destination);
    for (size_t i = 0; i < destination->count && gs_scanner_spend(scanner, ZONE_WORK); i++) {
        const gs_zone *zone = &destination->zones[i];
        gs_point end;
        if (gs_zone_is_spot(zone) ||
            length + gs_zone_distance(map, zone, cone->root) > best->length ||
            !gs_zone_approach(destination, zone, cone->root, &end))
            continue;
        double whole = length + gs_leg_length(map, cone->root, end);
        if (betters(best, whole, zone->goal))
            *best = (gs_arrival){whole, cone->node, {end, zone->goal}};
    }
    const gs_list *list = &scanner->search->landings;
    const gs_finish *landings = list->items;
    for (size_t i = 0; i < list->count && gs_scanner_spend(scanner, LANDING_WORK); i++) {
        if (is_taut && !gs_cone_faces(cone, landings[i].end))
            continue;
        double whole = length + gs_leg_length(map, cone->root, landings[i].end);
        if (betters(best, whole, landings[i].goal) &&
            gs_trip_sweep(trip, &trip->mover.body, cone->root, landings[i].end))
            *best = (gs_arrival){whole, cone->node, landings[i]};
    }
}

double gs_arrival_bound(const gs_destination *destination, gs_point at) {
    double least = INFINITY;
    for (size_t i = 0; i < destination->count; i++) {
        const gs_zone *zone = &destination->zones[i];
        double distance =
            gs_leg_length(map_of(destination), at, gs_area_nearest(zone->core, at)) - zone->reach;
        least = distance < least ? distance : least;
    }
    return least > 0 ? least : 0;
}

/* A zone counts as the circle round it. The way to its centre crosses the cone's front as near to
 * the straight line as it can, and a centre behind the front is as far as its mirror image. */
double gs_arrival_bound_through(const gs_outline *outline, const gs_destination *destination,
                                const gs_cone *cone) {
    const gs_map *map = map_of(destination);
    gs_axis axis = cone->quadrant.axis;
    double depth = (double)gs_cone_depth(outline, cone), least = INFINITY;
    double step_u = step_along(map, axis), step_v = step_along(map, !axis);
    double low = depth * step_u * cone->low.u / cone->low.v;
    double high = depth * step_u * cone->high.u / cone->high.v, v = depth * step_v;
    for (size_t i = 0; i < destination->count; i++) {
        gs_area core = destination->zones[i].core;
        double radius = destination->zones[i].reach;
        if (!gs_point_equals(core.low, core.high))
            radius += gs_leg_length(map, core.low, core.high) / 2;
        double centre_u = ((double)along(core.low, axis) + along(core.high, axis)) / 2;
        double centre_v = ((double)along(core.low, !axis) + along(core.high, !axis)) / 2;
        double goal_u = (centre_u - along(cone->root, axis)) * step_u * cone->quadrant.sign_u;
        double goal_v = (centre_v - along(cone->root, !axis)) * step_v * cone->quadrant.sign_v;
        double rest = fabs(goal_v - v), u = goal_u * v / (v + rest);
        u = u < low ? low : u;
        u = u > high ? high : u;
        double bound =
            sqrt(u * u + v * v) + sqrt((goal_u - u) * (goal_u - u) + rest * rest) - radius;
        least = bound < least ? bound : least;
    }
    return least;
}
