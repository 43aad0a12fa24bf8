/* Arriving, and staying so.
 *
 * Only one unit can stand on a point. The others have arrived once they touch one that has, within
 * the disc that those before them fill; until then they press on, which keeps the group round.
 * Where there is no room for that, in a corridor or round a small building, a unit arrives when it
 * has pressed on its group for a while in vain. */
#include "core/crowd/crowd.h"

enum {
    WORK_OF_A_PAIR = 4,
    WORK_OF_A_UNIT = 4,
    WORK_OF_A_TILE = 4,
    CODES_OF_A_RADIUS = 8, /* a rest code is the root of this many times the distance in radii */
    IMPATIENT_COAST = 3
};

static const float PACKING = 0.8F;  /* the share of a gathered group's disc that units cover */
static const float SEARCH = 3.0F;   /* times that an attacker walks round a building for a place */
static const float CROWDED = 0.85F; /* the share of that circuit which attackers fill at best */

static float disc_radius(float area) {
    return sqrtf(gs_greater(area, 0) / PACKING);
}

void gs_unit_rest(gs_unit *unit) {
    gs_round *round = &unit->round;
    float code =
        round->remaining > 0 ? sqrtf(round->remaining / unit->radius * CODES_OF_A_RADIUS) + 1 : 0;
    /* In range but out of sight, it only waits. */
    if (round->needs_range && !round->finishes)
        code = gs_greater(code, 1);
    unit->state = (gs_unit_state){.phase = GS_PHASE_RESTING,
                                  .plan = round->goal,
                                  .coast = unit->state.coast,
                                  .rest_code = (uint8_t)gs_lesser(code, GS_MAX_REST_CODE),
                                  .has_no_way = unit->state.has_no_way};
    round->walks = round->lands = false;
    round->heading = (gs_xy){0, 0};
    round->stride = 0;
}

float gs_unit_resting_distance(const gs_unit *unit) {
    float code = unit->state.rest_code;
    return code * code * unit->radius / CODES_OF_A_RADIUS;
}

bool gs_unit_is_displaced(const gs_step *step, const gs_unit *unit) {
    const gs_round *round = &unit->round;
    float radius = unit->radius;
    if (round->needs_range && !unit->state.rest_code)
        return round->remaining > radius / 64;
    if (round->remaining <= 1.25F * gs_unit_resting_distance(unit) + radius)
        return false;
    return round->remaining >
           1.5F * disc_radius(step->groups[unit->group].area - radius * radius) + radius;
}

static void meet(gs_unit *unit, const gs_unit *mate, float gap) {
    gs_round *round = &unit->round;
    bool rests = mate->state.phase == GS_PHASE_RESTING;
    round->waits_behind_mate |=
        mate->round.remaining < round->remaining && (rests || !round->walks);
    round->nears_walking_mate |= !rests;
    if (rests && !mate->state.rest_code && round->holders < 3)
        round->holders++;
    if (gap > GS_TOUCHING * unit->radius)
        return;
    round->meets_mate = true;
    round->meets_resting_mate |= rests;
    round->meets_waiter |= rests && mate->state.rest_code;
    /* On a bearing, it may not know which goal it is near. */
    if (rests && isinf(round->remaining)) {
        round->remaining = mate->round.remaining + mate->radius + unit->radius;
        round->goal = mate->round.goal;
    }
}

/* Of the ring of tiles round a rectangle. It is never 0. */
static float open_share_round(gs_step *step, const gs_view *view, gs_area shape) {
    gs_tile low = {gs_tile_of(shape.low.x) - 1, gs_tile_of(shape.low.y) - 1};
    gs_tile high = {gs_tile_of(shape.high.x), gs_tile_of(shape.high.y)};
    int32_t count = 2 * (high.x - low.x + high.y - low.y), blocked = 0;
    for (int32_t x = low.x; x <= high.x; x++)
        blocked += gs_view_blocks(view, x, low.y) + gs_view_blocks(view, x, high.y);
    for (int32_t y = low.y + 1; y < high.y; y++)
        blocked += gs_view_blocks(view, low.x, y) + gs_view_blocks(view, high.x, y);
    gs_step_spend(step, (uint64_t)count * WORK_OF_A_TILE);
    return (float)gs_max(count - blocked, 1) / (float)count;
}

static bool is_surrounded(gs_step *step, const gs_unit *unit) {
    uint32_t shape = step->orders[unit->group].first_shape + unit->round.goal;
    gs_siege *siege = &step->sieges[shape];
    if (siege->open_share == 0 && step->status == GS_OK)
        siege->open_share =
            open_share_round(step, &step->movers[unit->view].view, step->shapes[shape]);
    return siege->held >= CROWDED * siege->open_share * unit->round.circuit;
}

/* Whether an attacker gives up its search for a place. It does so only behind a mate at rest, or it
 * would wake at once. */
static bool finds_no_place(gs_step *step, const gs_unit *unit) {
    const gs_round *round = &unit->round;
    if (!round->waits_behind_mate)
        return false;
    if (unit->state.impatience >= GS_SECOND_TRY)
        return unit->state.impatience == GS_MAX_IMPATIENCE ||
               (round->meets_waiter && unit->state.detour);
    return round->meets_resting_mate && !round->finishes && is_surrounded(step, unit);
}

static bool has_gathered(gs_step *step, const gs_unit *unit) {
    const gs_round *round = &unit->round;
    if (round->is_melee)
        return finds_no_place(step, unit);
    if (round->meets_resting_mate && unit->state.impatience == GS_MAX_IMPATIENCE)
        return true;
    if (!round->meets_mate || !round->seeks_spot || (round->finishes && round->needs_range))
        return false;
    float filled =
        round->meets_resting_mate ? disc_radius(step->groups[unit->group].resting_area) : 0;
    return round->remaining + round->range <= filled + unit->radius;
}

/* One that waits out of range takes the place of a mate that has gone. */
static bool has_an_opening(const gs_unit *unit) {
    return unit->round.needs_range && !unit->round.seeks_spot &&
           unit->state.phase == GS_PHASE_RESTING && unit->state.rest_code &&
           (!unit->round.waits_behind_mate ||
            (unit->round.holders < unit->state.holders && !unit->round.nears_walking_mate));
}

static bool is_on_the_march(const gs_unit *unit) {
    return unit->round.walks && unit->round.remaining > unit->radius;
}

void gs_step_gather(gs_step *step) {
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->pair_count, WORK_OF_A_PAIR); i++) {
        const gs_pair *pair = &step->pairs[i];
        gs_unit *a = &step->units[pair->a], *b = &step->units[pair->b];
        /* Two on the march mean nothing to each other. */
        if ((is_on_the_march(a) && is_on_the_march(b)) || a->group != b->group ||
            a->group == GS_NO_GROUP)
            continue;
        meet(a, b, pair->gap);
        meet(b, a, pair->gap);
    }
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++) {
        gs_unit *unit = &step->units[i];
        if (unit->round.walks && has_gathered(step, unit)) {
            unit->round.finishes = false;
            gs_unit_rest(unit);
        } else if (has_an_opening(unit)) {
            gs_unit_wake(unit);
        }
        if (unit->state.phase == GS_PHASE_RESTING && unit->round.is_melee)
            unit->state.holders = unit->round.holders;
    }
}

/* By how much the unit's impatience changes. */
static int frustration(const gs_unit *unit, gs_xy moved, bool is_close) {
    const gs_round *round = &unit->round;
    float least = (round->needs_range ? 0.1F : 0.25F) * round->stride;
    bool moves = gs_xy_dot(moved, moved) > least * least;
    if (unit->state.yields)
        return -1;
    if (round->is_melee && (round->waits_behind_mate || unit->state.detour)) {
        float chance =
            (float)(gs_scatter((uint32_t)unit->at.x * 31 + (uint32_t)unit->at.y) >> 16) / 65536;
        return moves ? chance * SEARCH * (round->circuit + 12 * unit->radius) <
                           GS_MAX_IMPATIENCE * round->stride
                     : unit->state.coast == 0;
    }
    bool advances =
        unit->state.detour && !is_close ? moves : gs_xy_dot(moved, round->heading) > least;
    return advances ? -1 : 1;
}

void gs_unit_review(gs_unit *unit, gs_xy moved) {
    gs_unit_state *state = &unit->state;
    gs_round *round = &unit->round;
    if (round->finishes && gs_point_equals(unit->at, round->landing)) {
        round->remaining = 0;
        gs_unit_rest(unit);
        return;
    }
    bool has_missed = round->finishes; /* it may be pushed to and fro across its spot */
    round->finishes = false;
    bool is_close =
        round->is_spot_taken || (round->seeks_spot && round->remaining < GS_CLOSE * unit->radius);
    int change = has_missed && is_close && !state->yields ? 1 : frustration(unit, moved, is_close);
    state->impatience = (uint8_t)gs_clamp64(state->impatience + change, 0, GS_MAX_IMPATIENCE);
    state->yields &= state->impatience > 0;
    /* It may have been pushed behind a wall, or a building may be new. */
    if (change > 0 && round->is_walled && state->coast > IMPATIENT_COAST)
        state->coast = IMPATIENT_COAST;
    /* Something stands on its spot. A wall does not count, nor one that passes by. */
    if (state->impatience == GS_MAX_IMPATIENCE && is_close && round->is_kept_off)
        gs_unit_rest(unit);
}
