/* Where each unit wants to go in this round.
 *
 * Planning takes sweeps, so a unit keeps to its plan for some steps: straight at a goal, or on a
 * bearing. Unlike a waypoint, a bearing lets a group that is pushed apart go on side by side. */
#include <string.h>

#include "core/crowd/crowd.h"

enum {
    WORK_OF_A_UNIT = 24,
    BEARINGS_OF_A_QUARTER = GS_BEARINGS / 4
};

/* Bearings count round a diamond, which needs no trigonometry and has the axes and diagonals. */
static uint16_t bearing_of(gs_xy heading) {
    int quarter = 0;
    for (; quarter < 3 && !(heading.x > 0 && heading.y >= 0); quarter++)
        heading = (gs_xy){heading.y, -heading.x};
    int part = (int)(heading.y / (heading.x + heading.y) * BEARINGS_OF_A_QUARTER + 0.5F);
    return (uint16_t)((quarter * BEARINGS_OF_A_QUARTER + part) % GS_BEARINGS);
}

static gs_xy heading_of(int bearing) {
    gs_xy way = {
        (float)(abs(bearing - GS_BEARINGS / 2) - BEARINGS_OF_A_QUARTER),
        (float)(abs((bearing + 3 * BEARINGS_OF_A_QUARTER) % GS_BEARINGS - GS_BEARINGS / 2) -
                BEARINGS_OF_A_QUARTER)};
    float length = gs_xy_length(way);
    return (gs_xy){way.x / length, way.y / length};
}

/* Returns the distance. */
static inline float head_for(const gs_step *step, gs_unit *unit, gs_point target) {
    gs_xy offset = gs_step_offset(step, unit->at, target);
    float distance = gs_xy_length(offset);
    unit->round.heading =
        distance > 0 ? (gs_xy){offset.x / distance, offset.y / distance} : (gs_xy){0, 0};
    unit->round.stride = gs_lesser(distance, unit->speed);
    unit->round.landing = target;
    unit->round.lands = distance <= unit->speed;
    unit->round.walks = true;
    return distance;
}

/* Units that set out together soon plan in different steps. */
static uint8_t coast_for(const gs_unit *unit, float distance) {
    float longest =
        (float)(GS_MAX_COAST - gs_scatter((uint32_t)unit->at.x + (uint32_t)unit->at.y * 31) % 4);
    return (uint8_t)(distance < longest * unit->speed ? distance / unit->speed : longest);
}

void gs_unit_go_straight(const gs_step *step, gs_unit *unit, gs_point end) {
    float distance = head_for(step, unit, end);
    unit->round.finishes = unit->round.lands;
    unit->state.phase = GS_PHASE_DIRECT;
    unit->state.plan = unit->round.goal;
    unit->state.coast = coast_for(unit, distance);
    /* In a crush it might never make the last few steps. */
    if (distance == 0 || (unit->state.impatience && distance < unit->radius / 128)) {
        unit->round.finishes = true;
        unit->round.remaining = 0;
        gs_unit_rest(unit);
    }
}

void gs_unit_go_by(const gs_step *step, gs_unit *unit, gs_point waypoint) {
    float distance = head_for(step, unit, waypoint);
    unit->state.phase = GS_PHASE_BEARING;
    unit->state.plan = distance > 0 ? bearing_of(unit->round.heading) : 0;
    unit->state.coast = coast_for(unit, distance / 2);
}

static gs_point nearest_of(const gs_step *step, const gs_unit *unit, uint16_t goal) {
    return gs_area_nearest(step->shapes[step->orders[unit->group].first_shape + goal], unit->at);
}

void gs_unit_measure(const gs_step *step, gs_unit *unit, uint16_t goal) {
    const gs_order *order = &step->orders[unit->group];
    const gs_area *shape = &step->shapes[order->first_shape + goal];
    bool is_rect = shape->low.x != shape->high.x;
    float distance =
        gs_xy_length(gs_step_offset(step, unit->at, gs_area_nearest(*shape, unit->at)));
    gs_round *round = &unit->round;
    round->goal = goal;
    round->remaining = distance - order->range - (is_rect ? unit->radius : 0);
    round->range = order->range;
    gs_xy size = gs_step_offset(step, shape->low, shape->high);
    round->circuit = 2 * (size.x + size.y) + 6.3F * (unit->radius + order->range);
    round->needs_range = is_rect || order->range > 0;
    round->seeks_spot = !is_rect;
    round->is_melee = is_rect && order->range < 2 * unit->radius &&
                      gs_view_blocks(&step->movers[unit->view].view, gs_tile_of(shape->low.x),
                                     gs_tile_of(shape->low.y));
}

static void steer_at_point(const gs_step *step, gs_unit *unit, gs_point to) {
    unit->round.seeks_spot = true;
    unit->state.has_no_way = false;
    if (unit->state.phase == GS_PHASE_RESTING) {
        unit->round.remaining = gs_xy_length(gs_step_offset(step, unit->at, to));
        if (!gs_unit_is_displaced(step, unit))
            return;
        unit->state = (gs_unit_state){0};
    }
    unit->round.remaining = head_for(step, unit, to);
    unit->round.finishes = unit->round.lands;
    unit->state.phase = GS_PHASE_DIRECT;
}

/* A unit at rest plans only to see whether a wall has come between it and its goal, or a way has
 * opened. */
static bool goes_on_resting(const gs_step *step, gs_unit *unit, bool is_due) {
    gs_unit_state *state = &unit->state;
    if (state->has_no_way) {
        unit->round.remaining = gs_unit_resting_distance(unit);
        return !is_due;
    }
    if (gs_unit_is_displaced(step, unit)) {
        gs_unit_wake(unit);
        return false;
    }
    return !is_due || state->rest_code || !step->orders[unit->group].goals.in_sight;
}

/* False if the unit needs a new plan. */
static bool keep_to_plan(const gs_step *step, gs_unit *unit, bool is_due) {
    gs_unit_state *state = &unit->state;
    size_t goal_count = step->orders[unit->group].goals.count;
    bool names_goal = state->phase >= GS_PHASE_DIRECT;
    if (names_goal && state->plan >= goal_count)
        *state = (gs_unit_state){0};
    if (state->phase == GS_PHASE_FRESH)
        return false;
    unit->round.remaining = INFINITY;
    unit->round.seeks_spot = state->has_no_way;
    if (!state->has_no_way && (names_goal || goal_count == 1))
        gs_unit_measure(step, unit, names_goal ? state->plan : 0);
    if (state->phase == GS_PHASE_RESTING)
        return goes_on_resting(step, unit, is_due);
    if (is_due || unit->round.remaining <= unit->speed)
        return false;
    if (state->phase == GS_PHASE_DIRECT && !state->has_no_way) {
        head_for(step, unit, nearest_of(step, unit, state->plan));
        return true;
    }
    unit->round.heading = heading_of(state->plan);
    unit->round.stride = unit->speed;
    unit->round.walks = true;
    return true;
}

static void measure_groups(gs_step *step) {
    memset(step->groups, 0, step->group_count * sizeof *step->groups);
    memset(step->sieges, 0, step->shape_count * sizeof *step->sieges);
    for (uint32_t i = 0; i < step->count; i++) {
        const gs_unit *unit = &step->units[i];
        if (unit->group == GS_NO_GROUP)
            continue;
        float area = unit->radius * unit->radius;
        gs_group *group = &step->groups[unit->group];
        group->area += area;
        if (unit->state.phase != GS_PHASE_RESTING)
            continue;
        group->resting_area += area;
        if (unit->state.rest_code || (size_t)unit->group >= step->army->order_count)
            continue;
        const gs_order *order = &step->orders[unit->group];
        if (unit->state.plan < order->goals.count)
            step->sieges[order->first_shape + unit->state.plan].held += 2 * unit->radius;
    }
}

void gs_step_aim(gs_step *step) {
    gs_keyed *planners =
        gs_step_reserve(step, GS_BUFFER_KEYS, 2 * sizeof *planners * step->count, 0);
    uint32_t planner_count = 0;
    measure_groups(step);
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++) {
        gs_unit *unit = &step->units[i];
        if (unit->group == GS_NO_GROUP)
            continue;
        bool is_due = unit->state.coast == 0;
        unit->state.coast = (unit->state.coast - 1) & GS_MAX_COAST;
        if ((size_t)unit->group >= step->army->order_count)
            steer_at_point(step, unit, step->army->to[i]);
        else if (!keep_to_plan(step, unit, is_due))
            planners[planner_count++].index = i;
    }
    if (planner_count && step->status == GS_OK)
        gs_step_plan(step, planners, planner_count);
}
