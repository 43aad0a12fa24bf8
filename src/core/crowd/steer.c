/* Turning aside from other units.
 *
 * A unit swerves from one that it is about to walk into, to the right if they meet head on. It
 * presses the less, the more they overlap and the longer the other has stood, so a queue builds no
 * crush. An idle unit steps out of the way. Where walls leave no room for any of that, one side
 * backs off. */
#include "core/crowd/crowd.h"

enum {
    STALLED = 3,     /* the impatience at which a unit counts as standing */
    DEADLOCKED = 12, /* and at which it may yield */
    YIELDING = 4,    /* steps, after it last had cause to */
    WORK_OF_A_PAIR = 20,
    WORK_OF_A_UNIT = 10
};

/* Of the speed at which a unit closes on another: the share that it loses, and that it turns aside.
 */
static const float BRAKE = 0.4F, BRAKE_IN_A_QUEUE = 0.9F;
static const float VEER = 0.6F, VEER_BEHIND = 0.3F, STEP_ASIDE = 0.7F;
/* Sines of how far left of another a unit may be heading and still pass on the right. */
static const float KEEP_RIGHT = 0.5F, KEEP_RIGHT_IN_A_QUEUE = 0.3F;
/* Cosines: between headings that are opposed, and from a heading to one that is in the way. */
static const float OPPOSED = -0.3F, IN_THE_WAY = 0.2F;
/* Overlaps in radii: left alone at rest, at which a unit stops pressing, and at which it is held
 * back. */
static const float RESTING_OVERLAP = 0.02F, FIRM_OVERLAP = 0.2F, DEEPEST_OVERLAP = 0.15F;
/* Of its speed, when a unit yields. */
static const float BACKWARD = 0.6F, RIGHTWARD = 0.4F;
/* Ratios of mass: from which a unit at rest is walked round, and by which one that does not press
 * gives. */
static const float MUCH_HEAVIER = 8;
static const float PASSIVE = 3;

/* Whether `other` has its place at a building that both attack. One that waits there gives way to a
 * newcomer, but not to one on a second try, or they would wake each other for ever. */
static bool holds_place(const gs_unit *other, const gs_unit *unit) {
    if (!other->round.is_melee || other->group != unit->group || other->round.walks)
        return false;
    if (other->state.rest_code)
        return unit->round.walks && unit->state.impatience >= GS_SECOND_TRY;
    return unit->round.walks || unit->state.rest_code;
}

static bool stands_firm(const gs_unit *other, const gs_unit *unit) {
    if (other->round.walks && other->speed > 0)
        return other->give == 0 && gs_xy_dot(other->round.heading, unit->round.heading) < 0.5F;
    return other->give * MUCH_HEAVIER <= unit->give || holds_place(other, unit);
}

static bool outranks(const gs_unit *a, const gs_unit *b) {
    if (a->give != b->give)
        return a->give < b->give;
    if (a->group != b->group)
        return a->group < b->group;
    return a->round.remaining != b->round.remaining ? a->round.remaining < b->round.remaining
                                                    : a < b;
}

/* Of two that have long stood in each other's way one backs off, and so do those behind it. */
static bool must_yield(const gs_unit *unit, const gs_unit *other, gs_xy toward) {
    const gs_round *round = &unit->round;
    if (!other->round.walks || unit->give == 0 || round->meets_resting_mate || round->barred ||
        unit->state.detour)
        return false;
    if (gs_xy_dot(other->round.heading, toward) >= -IN_THE_WAY)
        return other->state.yields;
    bool is_deadlocked =
        unit->state.impatience >= DEADLOCKED && (round->is_walled || other->round.is_walled);
    return (unit->state.yields || is_deadlocked) && !other->state.yields && outranks(other, unit);
}

/* Whether `other` leaves the unit no place within range of the point that it heads for. */
static bool covers_spot(const gs_unit *other, const gs_unit *unit, gs_xy toward, float gap) {
    const gs_round *round = &unit->round;
    float both = unit->radius + other->radius;
    if (!round->seeks_spot || other->round.walks || round->remaining > 2 * both)
        return false;
    gs_xy spot = gs_xy_times(round->heading, round->remaining + round->range);
    return gs_xy_length(gs_xy_minus(spot, gs_xy_times(toward, both + gap))) + round->range < both;
}

/* What few pairs need. */
static void heed(gs_unit *unit, const gs_unit *other, gs_xy toward, float gap) {
    if (stands_firm(other, unit)) {
        gs_unit_meet_firm(unit, toward, gap);
        unit->round.is_spot_taken |= covers_spot(other, unit, toward, gap);
    }
    unit->round.is_kept_off |=
        !other->round.walks || other->round.remaining < GS_CLOSE * other->radius;
    if (other->state.detour)
        gs_unit_meet_turner(unit, other, toward);
    if (gap < GS_TOUCHING * unit->radius && gs_xy_dot(unit->round.heading, toward) > IN_THE_WAY &&
        must_yield(unit, other, toward)) {
        unit->round.is_outranked = true;
        unit->round.retreat = gs_xy_minus(unit->round.retreat, toward);
    }
}

static bool is_unusual(const gs_unit *unit) {
    return !unit->round.walks || unit->give == 0 || unit->state.impatience >= DEADLOCKED ||
           unit->state.yields || unit->state.detour;
}

/* For a unit that walks and has `other` ahead. `toward` points at that, and `share` is the unit's
 * own part in giving way. */
static inline void avoid(gs_unit *unit, const gs_unit *other, gs_xy toward, float gap,
                         float share) {
    gs_round *round = &unit->round;
    float ahead = gs_xy_dot(round->heading, toward);
    float stalled =
        (float)(other->state.yields ? STALLED : gs_min(other->state.impatience, STALLED)) *
        (1.0F / STALLED);
    float flight = gs_xy_dot(other->round.heading, toward) * other->round.stride * (1 - stalled);
    float closing =
        gs_lesser(gs_positive(ahead - (flight + gs_positive(gap)) / round->stride), ahead);
    float overlap =
        gs_lesser(gs_positive(-gap) / (FIRM_OVERLAP * gs_lesser(unit->radius, other->radius)), 1);
    float brake = (BRAKE + (BRAKE_IN_A_QUEUE - BRAKE) * stalled) * closing;
    brake += (ahead - brake) * overlap;

    bool opposed = gs_xy_dot(round->heading, other->round.heading) < OPPOSED;
    gs_xy right = gs_xy_right(toward);
    float lean =
        gs_xy_dot(round->heading, right) + (opposed ? KEEP_RIGHT : KEEP_RIGHT_IN_A_QUEUE * stalled);
    float veer = !other->round.walks ? VEER : (opposed ? VEER : VEER_BEHIND) * 2 * share;
    gs_xy turn = gs_xy_times(right, copysignf(veer * closing, lean));
    round->swerve = gs_xy_plus(round->swerve, gs_xy_minus(turn, gs_xy_times(toward, brake)));
}

static void step_aside(gs_unit *unit, const gs_unit *other, gs_xy toward, float gap) {
    float closing =
        -gs_xy_dot(other->round.heading, toward) * other->round.stride - gs_positive(gap);
    if (closing <= 0 || unit->give == 0 || unit->group == other->group || unit->round.is_melee)
        return;
    gs_xy right = gs_xy_right(other->round.heading);
    float share = unit->give / (unit->give + other->give);
    float side = gs_xy_dot(toward, right) >= 0 ? -1 : 1;
    unit->round.swerve =
        gs_xy_plus(unit->round.swerve,
                   gs_xy_times(right, side * 2 * STEP_ASIDE * share * closing / unit->speed));
}

static inline void react(gs_unit *unit, const gs_unit *other, gs_xy toward, float gap,
                         float share) {
    if (!unit->round.walks)
        step_aside(unit, other, toward, gap);
    else if (gs_xy_dot(unit->round.heading, toward) * unit->round.stride > 0)
        avoid(unit, other, toward, gap, share);
}

static gs_xy wish_of(const gs_step *step, gs_unit *unit) {
    const gs_round *round = &unit->round;
    if (!round->walks)
        return gs_xy_times(gs_xy_at_most(round->swerve, 1), unit->speed);
    if (round->is_outranked) {
        unit->state.yields = true;
        unit->state.impatience = YIELDING;
    }
    if (unit->state.yields) {
        gs_xy back = gs_xy_times(gs_xy_at_most(round->retreat, 1), BACKWARD);
        return gs_xy_times(gs_xy_plus(back, gs_xy_times(gs_xy_right(round->heading), RIGHTWARD)),
                           unit->speed);
    }
    if (!round->may_detour)
        unit->state.detour = 0;
    if (round->barred || unit->state.detour) {
        gs_xy way = gs_unit_detour(step, unit);
        if (unit->state.detour)
            return gs_xy_times(way, round->stride);
    }
    if (round->swerve.x == 0 && round->swerve.y == 0)
        return gs_xy_times(round->heading, round->stride);
    /* However many are in its way, it does not turn back. */
    gs_xy way = gs_xy_plus(round->heading, round->swerve);
    way =
        gs_xy_plus(way, gs_xy_times(round->heading, gs_positive(-gs_xy_dot(way, round->heading))));
    return gs_xy_times(gs_xy_at_most(way, 1), round->stride);
}

static float give_to(const gs_unit *unit, const gs_unit *other) {
    if (unit->round.walks && !unit->state.yields)
        return unit->give;
    return other->give > 0 && holds_place(unit, other) ? 0 : unit->give * PASSIVE;
}

static void limit_overlap(gs_pair *pair, gs_unit *a, gs_unit *b) {
    float radius = gs_lesser(a->radius, b->radius), hopeless = radius;
    if (!a->round.walks && !b->round.walks) {
        pair->gap += RESTING_OVERLAP * radius;
        a->round.overlap = gs_greater(a->round.overlap, -pair->gap);
        b->round.overlap = gs_greater(b->round.overlap, -pair->gap);
        hopeless = 2 * DEEPEST_OVERLAP * radius;
    }
    /* Those that were put on top of each other can only part by passing through others. */
    pair->slack = -pair->gap > hopeless ? 4 * radius : DEEPEST_OVERLAP * radius;
}

/* False if neither can be pushed. */
static bool steer_pair(gs_pair *pair, gs_unit *a, gs_unit *b) {
    gs_xy forth = pair->normal, back = gs_xy_times(forth, -1);
    float give_a = give_to(a, b), both = give_a + give_to(b, a);
    float share = both > 0 ? give_a / both : 0.5F;
    pair->share = both > 0 ? share : -1;
    if (is_unusual(a) || is_unusual(b)) {
        if (a->round.walks)
            heed(a, b, forth, pair->gap);
        if (b->round.walks)
            heed(b, a, back, pair->gap);
    }
    if (a->round.walks || b->round.walks) {
        react(a, b, forth, pair->gap, share);
        react(b, a, back, pair->gap, 1 - share);
    }
    limit_overlap(pair, a, b);
    return both > 0;
}

/* Of two that cannot be pushed, each can only hold back. */
static void hold_back(gs_xy *shift, gs_xy toward, float gap) {
    float closing = gs_xy_dot(*shift, toward), room = gs_greater(gap, 0) / 2;
    if (closing > room)
        *shift = gs_xy_minus(*shift, gs_xy_times(toward, closing - room));
}

/* Holding back from one may turn a unit into another. Shortening its whole move cannot. */
static void stop_short(gs_xy *shift, gs_xy toward, float gap) {
    float closing = gs_xy_dot(*shift, toward), room = gs_greater(gap, 0) / 2;
    if (closing > room + 1)
        *shift = gs_xy_times(*shift, room / closing);
}

static void settle_firm_pairs(gs_step *step) {
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->pair_count, 2); i++) {
        const gs_pair *pair = &step->pairs[i];
        if (pair->share >= 0)
            continue;
        hold_back(&step->shifts[pair->a], pair->normal, pair->gap);
        hold_back(&step->shifts[pair->b], gs_xy_times(pair->normal, -1), pair->gap);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->pair_count, 2); i++) {
        const gs_pair *pair = &step->pairs[i];
        if (pair->share >= 0) {
            step->pairs[kept++] = *pair;
            continue;
        }
        float gap = pair->gap + pair->slack;
        stop_short(&step->shifts[pair->a], pair->normal, gap);
        stop_short(&step->shifts[pair->b], gs_xy_times(pair->normal, -1), gap);
    }
    step->pair_count = kept;
}

void gs_step_steer(gs_step *step) {
    bool all_give = true;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->pair_count, WORK_OF_A_PAIR); i++) {
        gs_pair *pair = &step->pairs[i];
        all_give &= steer_pair(pair, &step->units[pair->a], &step->units[pair->b]);
    }
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++)
        step->shifts[i] = wish_of(step, &step->units[i]);
    if (!all_give)
        settle_firm_pairs(step);
}
