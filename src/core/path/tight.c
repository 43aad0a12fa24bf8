/* Jump point search finds a chain of cells. The way crosses from each to the next where their
 * common side is free, and within a cell it bends until every leg passes the sweep. */
#include "core/path/tight.h"

#include "core/path/round.h"
#include "core/path/smooth.h"

enum {
    CELL = GS_ONE / 2,
    PINCHED = GS_ONE / 64, /* a free stretch this short is the narrowest place of a gap */
    MAX_DEPTH = 12,
    LINE_WORK = 8
};

typedef struct threader {
    gs_trip *trip;
    gs_search *search;
    gs_footprint footprint;
    gs_tile cell;
    gs_point at; /* the last point so far, which is in `cell` */
} threader;

/* The part of a line across the present cell where the circle fits. */
static gs_stretch free_stretch(const threader *t, gs_axis axis, int32_t line) {
    int32_t low = (axis == GS_ROWS ? t->cell.x : t->cell.y) * CELL;
    gs_trip_spend(t->trip, LINE_WORK * (uint64_t)gs_max(t->footprint.width, t->footprint.height));
    return gs_cells_free_stretch(t->trip->mover.view.layer, t->footprint, axis, line,
                                 (gs_stretch){low, low + CELL});
}

static gs_point point_on(gs_axis axis, int32_t line, int32_t along) {
    return axis == GS_ROWS ? (gs_point){along, line} : (gs_point){line, along};
}

static bool is_corner_of_cells(gs_point point) {
    return point.x % CELL == 0 && point.y % CELL == 0;
}

/* A gap with no room to spare is passed only at a right angle to the line to the wall's corner.
 * Gives a point on that line from `pinch`, about half-way to `other`, if the circle can go there.
 */
static bool leave_pinch(const threader *t, gs_point pinch, gs_point other, gs_point *next) {
    const gs_body *circle = &t->trip->mover.body;
    gs_hit hit = {0};
    if (!is_corner_of_cells(pinch) || gs_trip_cast(t->trip, circle, pinch, other, &hit))
        return false;
    gs_area tile = {{hit.tile.x * GS_ONE, hit.tile.y * GS_ONE},
                    {(hit.tile.x + 1) * GS_ONE, (hit.tile.y + 1) * GS_ONE}};
    gs_point corner = gs_area_nearest(tile, pinch);
    int64_t x = (int64_t)(pinch.y - corner.y) / CELL * circle->half_width * circle->half_width;
    int64_t y = (int64_t)(corner.x - pinch.x) / CELL * circle->half_height * circle->half_height;
    int64_t divisor = gs_common_divisor(x, y);
    if (!divisor)
        return false;
    x /= divisor;
    y /= divisor;
    gs_vec2 line = {(double)x, (double)y};
    double times = (line.x * (other.x - pinch.x) + line.y * (other.y - pinch.y)) /
                   (line.x * line.x + line.y * line.y) / 2;
    if (fabs(times) >= 1) /* there is a snapped point exactly on the line */
        times = trunc(times);
    *next = (gs_point){pinch.x + (int32_t)llround(line.x * times),
                       pinch.y + (int32_t)llround(line.y * times)};
    return !gs_point_equals(*next, pinch) && gs_trip_sweep(t->trip, circle, pinch, *next);
}

/* A free place half-way between two of the cell, and a little clear of what blocks their line. */
static bool find_bend(const threader *t, gs_point a, gs_point b, gs_point *bend) {
    int32_t across = abs(a.x - b.x), down = abs(a.y - b.y);
    gs_axis axis = across > down ? GS_COLUMNS : GS_ROWS;
    gs_point middle = {a.x + (b.x - a.x) / 2, a.y + (b.y - a.y) / 2};
    int32_t line = axis == GS_ROWS ? middle.y : middle.x;
    gs_stretch free = free_stretch(t, axis, line);
    int32_t margin = gs_min((free.high - free.low) / 2, gs_max(across, down) / 4);
    int32_t wanted = axis == GS_ROWS ? middle.x : middle.y;
    *bend = point_on(axis, line, gs_min(gs_max(wanted, free.low + margin), free.high - margin));
    return free.low <= free.high;
}

/* Adds a way to `to`, which is in the present cell. */
static bool go_to(threader *t, gs_point to, int depth) {
    if (gs_trip_sweep(t->trip, &t->trip->mover.body, t->at, to)) {
        gs_add_point(t->search, to);
        t->at = to;
        return true;
    }
    gs_point bend;
    if (depth == MAX_DEPTH || gs_trip_has_stopped(t->trip))
        return false;
    if (!leave_pinch(t, t->at, to, &bend) && !leave_pinch(t, to, t->at, &bend) &&
        !find_bend(t, t->at, to, &bend))
        return false;
    return go_to(t, bend, depth + 1) && go_to(t, to, depth + 1);
}

/* Goes on to the neighbour along `axis`. */
static bool cross(threader *t, gs_axis axis, int sign) {
    int32_t *cell = axis == GS_ROWS ? &t->cell.x : &t->cell.y;
    gs_axis side = axis == GS_ROWS ? GS_COLUMNS : GS_ROWS;
    int32_t line = (*cell + (sign > 0)) * CELL;
    gs_stretch free = free_stretch(t, side, line);
    int32_t door = free.low + (free.high - free.low) / 2;
    if (free.high - free.low < PINCHED)
        door = free.low % CELL == 0 ? free.low : free.high % CELL == 0 ? free.high : door;
    if (free.low > free.high || !go_to(t, point_on(side, line, door), 0))
        return false;
    *cell += sign;
    return true;
}

/* Follows a straight or diagonal line of cells. */
static bool follow(threader *t, gs_tile to) {
    while (t->cell.x != to.x || t->cell.y != to.y) {
        if (t->cell.x != to.x && !cross(t, GS_ROWS, gs_sign(to.x - t->cell.x)))
            return false;
        if (t->cell.y != to.y && !cross(t, GS_COLUMNS, gs_sign(to.y - t->cell.y)))
            return false;
    }
    return true;
}

/* Puts the way through the cells in the place of the search's turns, which start at `first`. */
static bool thread(threader *t, size_t first) {
    gs_search *search = t->search;
    const gs_map *map = t->trip->mover.view.map;
    search->ahead.count = 0;
    for (size_t i = first; i < search->points.count; i++)
        gs_add_bend(search, &search->ahead,
                    (gs_bend){.point = ((gs_point *)search->points.items)[i]});
    search->points.count = first;
    const gs_bend *turns = search->ahead.items;
    for (size_t i = 0; i < search->ahead.count; i++)
        if (!follow(t, gs_node_near(map, t->footprint, turns[i].point)))
            return false;
    return true;
}

bool gs_plan_tight_way(gs_plan *plan, const gs_tight_way *way) {
    gs_search *search = plan->search;
    const gs_map *map = plan->trip->mover.view.map;
    gs_footprint footprint = gs_trip_cells_footprint(plan->trip);
    threader t = {plan->trip, search, footprint, gs_node_near(map, footprint, way->entry),
                  way->entry};
    gs_destination last_cell;
    gs_destination_of_node(&last_cell, plan->trip, footprint,
                           gs_node_near(map, footprint, way->exit));

    gs_add_point(search, way->entry);
    size_t first = search->points.count;
    bool arrived = gs_jump_search(search, plan->lattice, t.cell, NULL, &last_cell, &plan->effort);
    arrived = thread(&t, first) && arrived && go_to(&t, way->exit, 0);
    if (arrived)
        gs_add_point(search, way->end);
    if (!search->out_of_memory)
        gs_smooth(plan);
    return arrived;
}
