/* Units and walls.
 *
 * While units press on one another, the walls near each are a few straight fences, which is quick
 * and errs on the safe side. The move itself is then swept exactly. */
#include "core/body/cast.h"
#include "core/body/strip.h"
#include "core/crowd/crowd.h"

enum {
    MAX_FENCED_SHIFT = 2 * GS_ONE, /* further out, walls are left to the sweep */
    MAX_WALL_TILES = 32,
    WORK_OF_A_LOOK = 16,
    WORK_OF_A_ROW = 24,
    WORK_OF_A_MOVE = 16
};

/* The tiles that a unit overlaps anywhere within `shift` of where it is. */
static inline gs_rect tiles_in_reach(const gs_step *step, const gs_unit *unit, float shift) {
    gs_body grown = gs_unit_body(unit);
    grown.half_width += 2 + (int32_t)gs_lesser(shift * step->inverse_scale.x, MAX_FENCED_SHIFT);
    grown.half_height += 2 + (int32_t)gs_lesser(shift * step->inverse_scale.y, MAX_FENCED_SHIFT);
    return gs_body_tiles(&grown, unit->at, unit->at);
}

static bool is_open(const gs_view *view, gs_rect tiles) {
    if (gs_is_plainly_open(view, tiles))
        return true;
    if (tiles.width > GS_PAGE_SIDE)
        return false;
    uint64_t bits = 0;
    for (int32_t y = tiles.y; y < tiles.y + tiles.height; y++)
        bits |= gs_layer_bits(view->layer, tiles.x, y);
    return !(bits & gs_span_bits(0, tiles.width));
}

/* A tile, as the offsets from a unit's centre to its borders. */
typedef struct wall {
    gs_xy low, high;
    gs_xy nearest;
    float squared;
} wall;

typedef struct wall_list {
    wall items[MAX_WALL_TILES];
    int count;
} wall_list;

static void consider(const gs_step *step, const gs_unit *unit, gs_tile tile, wall_list *walls) {
    gs_xy low = {(float)(gs_tile_start(tile.x) - unit->at.x),
                 (float)(gs_tile_start(tile.y) - unit->at.y)};
    wall w = {.low = {low.x * step->scale.x, low.y * step->scale.y},
              .high = {(low.x + GS_ONE) * step->scale.x, (low.y + GS_ONE) * step->scale.y}};
    w.nearest = (gs_xy){gs_within(0, w.low.x, w.high.x), gs_within(0, w.low.y, w.high.y)};
    w.squared = gs_xy_dot(w.nearest, w.nearest);
    float reach = unit->radius + 2 * unit->speed;
    if (w.squared < reach * reach && w.squared > 0 && walls->count < MAX_WALL_TILES)
        walls->items[walls->count++] = w;
}

/* In each row, only the blocking tile nearest the centre on either side can be touched. */
static void list_walls(const gs_step *step, const gs_unit *unit, gs_rect tiles, wall_list *walls) {
    const gs_view *view = &step->movers[unit->view].view;
    walls->count = 0;
    for (int32_t y = tiles.y; y < tiles.y + tiles.height; y++) {
        gs_strip left = gs_strip_of_row(tiles, y), right = left;
        right.first = gs_tile_of(unit->at.x);
        left.last = right.first - 1;
        gs_tile tile;
        if (gs_strip_take_first(view, &right, &tile))
            consider(step, unit, tile, walls);
        if (gs_strip_take_last(view, &left, &tile))
            consider(step, unit, tile, walls);
    }
}

/* Fences off the nearest wall, and drops all that lie behind that fence. */
static gs_fence fence_nearest(const gs_unit *unit, wall_list *walls) {
    const wall *nearest = walls->items;
    for (int i = 1; i < walls->count; i++)
        nearest = walls->items[i].squared < nearest->squared ? &walls->items[i] : nearest;
    float distance = sqrtf(nearest->squared);
    gs_xy toward = {nearest->nearest.x / distance, nearest->nearest.y / distance};
    float gap = distance - unit->radius;
    int kept = 0;
    for (int i = 0; i < walls->count; i++) {
        const wall *w = &walls->items[i];
        gs_xy tip = {toward.x > 0 ? w->low.x : w->high.x, toward.y > 0 ? w->low.y : w->high.y};
        if (gs_xy_dot(tip, toward) < distance * 0.9999F)
            walls->items[kept++] = *w;
    }
    walls->count = kept;
    return (gs_fence){gs_xy_times(toward, -1), gs_greater(gap, 0), 0};
}

static void put_up_fences(gs_step *step, uint32_t index) {
    gs_unit *unit = &step->units[index];
    gs_rect tiles = tiles_in_reach(step, unit, 2 * unit->speed);
    size_t used = step->fence_count * sizeof(gs_fence);
    step->fences =
        gs_step_reserve(step, GS_BUFFER_FENCES, used + GS_MAX_FENCES * sizeof(gs_fence), used);
    if (!gs_step_spend(step, (uint64_t)tiles.height * WORK_OF_A_ROW))
        return;
    wall_list walls;
    list_walls(step, unit, tiles, &walls);
    unit->first_fence = step->fence_count;
    for (; walls.count && unit->fence_count < GS_MAX_FENCES; unit->fence_count++) {
        step->fences[step->fence_count] = fence_nearest(unit, &walls);
        step->fences[step->fence_count++].unit = index;
    }
}

static void leave_wall(gs_step *step, gs_unit *unit) {
    const gs_mover *mover = gs_step_mover(step, unit);
    if (gs_mover_fits(mover, unit->at))
        return;
    gs_spot spot = gs_mover_push_out(mover, unit->at);
    unit->state.coast = 0;
    if (spot.found) {
        unit->at = spot.point;
        return;
    }
    unit->is_stuck = true;
    unit->speed = unit->give = 0;
    unit->group = GS_NO_GROUP;
    unit->state = (gs_unit_state){0};
}

void gs_step_find_walls(gs_step *step) {
    step->fence_count = 0;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_LOOK); i++) {
        gs_unit *unit = &step->units[i];
        gs_rect tiles = tiles_in_reach(step, unit, 2 * unit->speed);
        unit->fence_count = 0;
        unit->round = (gs_round){.is_walled = !is_open(&step->movers[unit->view].view, tiles)};
        if (unit->round.is_walled && !unit->is_stuck) {
            leave_wall(step, unit);
            put_up_fences(step, i);
            if (step->status != GS_OK)
                return;
        }
    }
}

/* As far towards `to` as the walls allow, and in a straight line, as games draw it. */
static gs_point slide_towards(const gs_mover *mover, gs_point from, gs_point to) {
    if (gs_mover_passes(mover, from, to))
        return to;
    gs_moved moved;
    gs_mover_move(mover, &(gs_motion){.from = from, .to = to}, &moved);
    if (gs_mover_passes(mover, from, moved.position))
        return moved.position;
    return moved.contact_count && gs_mover_passes(mover, from, moved.contacts[0].point)
               ? moved.contacts[0].point
               : from;
}

/* Whether the unit all but touches two corners that face each other. */
static bool is_pinched(const gs_step *step, const gs_unit *unit) {
    const gs_fence *fences = &step->fences[unit->first_fence];
    bool are_corners = fences[0].normal.x != 0 && fences[0].normal.y != 0;
    return are_corners && gs_xy_dot(fences[0].normal, fences[1].normal) < -0.9F &&
           fences[0].gap + fences[1].gap < unit->radius / 16;
}

/* The middle of a door that a unit just fills lies on a multiple of half a tile. */
static int32_t centred(int32_t at) {
    return (int32_t)(((int64_t)at + GS_ONE / 4) & -(int64_t)(GS_ONE / 2));
}

/* Between the corners of such a door only a move along its middle is clear. This goes onto the
 * middle, or along it; `stalled` if neither can be. */
static gs_point thread_door(const gs_mover *mover, const gs_unit *unit, gs_point wanted,
                            gs_point stalled) {
    gs_point from = unit->at, middle = from;
    bool goes_across = fabsf(unit->round.heading.x) > fabsf(unit->round.heading.y);
    if (goes_across)
        wanted.y = middle.y = centred(from.y);
    else
        wanted.x = middle.x = centred(from.x);
    if (llabs((int64_t)middle.x - from.x) + llabs((int64_t)middle.y - from.y) > GS_ONE / 64)
        return stalled;
    gs_point to = gs_point_equals(from, middle) ? wanted : middle;
    return gs_mover_passes(mover, from, to) ? to : stalled;
}

static void move_unit(gs_step *step, gs_unit *unit, gs_xy shift) {
    gs_xy wish = gs_xy_times(unit->round.heading, unit->round.stride);
    bool has_its_way = shift.x == wish.x && shift.y == wish.y;
    gs_point from = unit->at, to = unit->round.landing;
    if (!unit->round.lands || !has_its_way)
        to = gs_step_shifted(step, from, shift);
    float longest = 2 * unit->speed * gs_greater(step->inverse_scale.x, step->inverse_scale.y);
    if (!gs_point_equals(from, to) && (unit->round.is_walled || longest > MAX_FENCED_SHIFT))
        to = slide_towards(gs_step_mover(step, unit), from, to);
    if (unit->fence_count > 1 && unit->state.impatience && unit->round.walks &&
        !unit->state.yields && !unit->state.detour && is_pinched(step, unit))
        to = thread_door(
            gs_step_mover(step, unit), unit,
            gs_step_shifted(step, from,
                            gs_xy_times(unit->round.heading,
                                        gs_lesser(unit->round.stride / 4, unit->radius / 32))),
            to);
    /* Rounding matters to a unit that goes only a few steps. */
    gs_xy moved = gs_step_offset(step, from, to);
    if (gs_xy_dot(moved, moved) > 3.99F * unit->speed * unit->speed) {
        to = from;
        moved = (gs_xy){0, 0};
    }
    unit->at = to;
    step->has_pushed |= !has_its_way && !gs_point_equals(from, to);
    /* When it stops pressing, its mates may spring back. */
    step->has_pushed |= unit->round.walks && unit->round.meets_mate;
    if (unit->round.walks)
        gs_unit_review(unit, moved);
    /* From a new place it counts its neighbours anew, or a shove would look like one of them
     * falling. */
    if (!gs_point_equals(from, to))
        unit->state.holders = 0;
}

void gs_step_move(gs_step *step) {
    step->has_pushed = false;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_MOVE); i++)
        move_unit(step, &step->units[i], step->shifts[i]);
}
