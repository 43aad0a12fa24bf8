/* Going round units that will not give way.
 *
 * They are like a wall that no flow knows of. A unit follows their outline, and turns back to its
 * heading only as fast as it would round one of them, so it also finds its way out of a pocket
 * (Pledge's rule). */
#include "core/crowd/crowd.h"

enum {
    QUARTER = GS_NOTCHES / 4
};

/* The share of a stride that may press on such a unit, and on a wall, before that way counts as
 * barred. */
static const float BRUSHING = 0.1F, SCRAPING = 0.3F;

/* Of each notch in a quarter turn, and of the next. */
static const float COSINES[QUARTER + 1] = {1,           0.98078528F, 0.92387953F,
                                           0.83146961F, 0.70710678F, 0.55557023F,
                                           0.38268343F, 0.19509032F, 0};

static gs_xy turned(gs_xy heading, int notches) {
    unsigned turn = (unsigned)notches % GS_NOTCHES;
    for (; turn >= QUARTER; turn -= QUARTER)
        heading = gs_xy_right(heading);
    return gs_xy_plus(gs_xy_times(heading, COSINES[turn]),
                      gs_xy_times(gs_xy_right(heading), COSINES[QUARTER - turn]));
}

/* The notches in which a stride would take the unit more than `room` along `toward`. */
static uint32_t notches_beyond(const gs_unit *unit, gs_xy toward, float room) {
    float ahead = gs_xy_dot(toward, unit->round.heading) * unit->round.stride;
    float aside = gs_xy_dot(toward, gs_xy_right(unit->round.heading)) * unit->round.stride;
    uint32_t notches = 0;
    for (int i = 0; i < QUARTER && room < unit->round.stride; i++) {
        float first = ahead * COSINES[i] + aside * COSINES[QUARTER - i];
        float second = aside * COSINES[i] - ahead * COSINES[QUARTER - i];
        notches |= (uint32_t)(first > room) << i | (uint32_t)(second > room) << (i + QUARTER) |
                   (uint32_t)(-first > room) << (i + 2 * QUARTER) |
                   (uint32_t)(-second > room) << (i + 3 * QUARTER);
    }
    return notches;
}

static bool has_notch(uint32_t notches, int notch) {
    return notches >> (unsigned)notch % GS_NOTCHES & 1;
}

void gs_unit_meet_firm(gs_unit *unit, gs_xy toward, float gap) {
    unit->round.may_detour = true;
    unit->round.barred |=
        notches_beyond(unit, toward, gs_greater(gap, 0) + BRUSHING * unit->round.stride);
}

void gs_unit_meet_turner(gs_unit *unit, const gs_unit *other, gs_xy toward) {
    unit->round.may_detour = true;
    if (unit->state.detour < 0 && other->state.detour > 0)
        unit->round.meets_right_turner |=
            gs_xy_dot(turned(unit->round.heading, unit->state.detour), toward) > 0;
}

/* From `notch` on in the direction `side`, the first that is not barred; 0 if there is none. */
static int first_free(uint32_t barred, int notch, int side) {
    for (; abs(notch) < GS_NOTCHES; notch += side)
        if (!has_notch(barred, notch))
            return notch;
    return 0;
}

static uint32_t walled_notches(const gs_step *step, const gs_unit *unit) {
    uint32_t notches = 0;
    for (uint32_t i = 0; i < unit->fence_count; i++) {
        const gs_fence *fence = &step->fences[unit->first_fence + i];
        notches |= notches_beyond(unit, gs_xy_times(fence->normal, -1),
                                  fence->gap + SCRAPING * unit->round.stride);
    }
    return notches;
}

static int choose_detour(const gs_step *step, const gs_unit *unit) {
    uint32_t barred = unit->round.barred;
    if (unit->round.meets_right_turner)
        return first_free(barred, QUARTER, 1);
    int notch = (int)unit->state.detour, side = notch < 0 ? -1 : 1;
    int turns = 1 + (int)(2 * gs_lesser(unit->round.stride / unit->radius, 4));
    while (turns-- && notch && !has_notch(barred, notch - side))
        notch -= side;
    if (!notch && !has_notch(barred, 0))
        return 0;
    uint32_t walled = walled_notches(step, unit);
    if (!notch) {
        int right = first_free(barred | walled, 1, 1), left = first_free(barred | walled, -1, -1);
        return right <= -left ? right : left;
    }
    notch = first_free(barred, notch, side);
    /* The outline has led it into a wall, so the way round is on the other side. */
    if (has_notch(walled, notch) && has_notch(barred, notch - side))
        return first_free(barred | walled, -side, -side);
    return notch;
}

gs_xy gs_unit_detour(const gs_step *step, gs_unit *unit) {
    unit->state.detour = (int8_t)choose_detour(step, unit);
    return turned(unit->round.heading, unit->state.detour);
}
