/* Units press on one another until none would overlap, or the passes run out.
 *
 * Each pair may close along the line between them by no more than its gap. That line is fixed for
 * the round, so a pass needs no square root, and no shift takes a unit to the far side of another.
 *
 * In a deep crush a few passes cannot carry the pressure to the edge. So at the end, a pair that
 * would still sink in too far just loses that part of its moves, which pushes nobody else. */
#include "core/crowd/crowd.h"

enum {
    PASSES = 4,
    HOLDS = 3,
    WORK_OF_A_PAIR = 4,
    WORK_OF_A_UNIT = 4
};

static const float FASTEST = 1.5F; /* times its speed, for a unit that is pushed */
static const float STOP = 1.6F;    /* times a pair's slack, beyond which it is stopped */
/* A unit at rest ignores a push of less than this many radii plus this share of its overlap, so
 * crowds settle. */
static const float LEAST_PUSH = 0.01F, LEAST_SHARE = 0.05F;

/* Returns how deep the pair was. */
static inline float press_pair(gs_xy *shifts, const gs_pair *pair) {
    gs_xy *a = &shifts[pair->a], *b = &shifts[pair->b], normal = pair->normal;
    float depth = gs_positive(gs_xy_dot(gs_xy_minus(*a, *b), normal) - pair->gap),
          own = depth * pair->share;
    *a = gs_xy_minus(*a, gs_xy_times(normal, own));
    *b = gs_xy_plus(*b, gs_xy_times(normal, depth - own));
    return depth;
}

/* Each pass returns whether it had more than rounding to mend. Pairs that follow each other share a
 * unit and would wait for each other, so this one works on four parts of the list in turn. */
static bool press_pairs(gs_xy *shifts, const gs_pair *pair, const gs_pair *end) {
    ptrdiff_t part = (end - pair) / 4;
    float deepest = 0;
    for (const gs_pair *rest = pair + 4 * part; rest < end; rest++)
        deepest = gs_greater(deepest, press_pair(shifts, rest));
    for (end = pair + part; pair < end; pair++)
        for (int i = 0; i < 4; i++)
            deepest = gs_greater(deepest, press_pair(shifts, pair + i * part));
    return deepest > 1;
}

static bool hold_pairs(gs_xy *shifts, const gs_pair *pair, const gs_pair *end) {
    bool has_held = false;
    for (; pair < end; pair++) {
        gs_xy a = shifts[pair->a], b = shifts[pair->b];
        float own = gs_xy_dot(a, pair->normal), other = -gs_xy_dot(b, pair->normal);
        float excess = own + other - gs_positive(pair->gap + pair->slack);
        if (excess <= 1)
            continue;
        own = gs_greater(own, 0);
        other = gs_greater(other, 0);
        float lost = excess / (own + other);
        shifts[pair->a] = gs_xy_minus(a, gs_xy_times(pair->normal, own * lost));
        shifts[pair->b] = gs_xy_plus(b, gs_xy_times(pair->normal, other * lost));
        has_held = true;
    }
    return has_held;
}

/* Shortens whole moves, which no fence can undo. That is like friction and would jam a crowd, so it
 * comes last and allows more. */
static bool stop_pairs(gs_xy *shifts, const gs_pair *pair, const gs_pair *end) {
    bool has_stopped = false;
    for (; pair < end; pair++) {
        float own = gs_xy_dot(shifts[pair->a], pair->normal),
              other = -gs_xy_dot(shifts[pair->b], pair->normal);
        float excess = own + other - gs_positive(pair->gap + STOP * pair->slack);
        if (excess <= 1)
            continue;
        float kept = 1 - excess / (gs_positive(own) + gs_positive(other));
        shifts[pair->a] = gs_xy_times(shifts[pair->a], own > 0 ? kept : 1);
        shifts[pair->b] = gs_xy_times(shifts[pair->b], other > 0 ? kept : 1);
        has_stopped = true;
    }
    return has_stopped;
}

static bool run_pass(gs_step *step, bool (*pass)(gs_xy *, const gs_pair *, const gs_pair *)) {
    enum {
        BATCH = 1 << 14
    };
    bool has_mended = false;
    for (uint32_t done = 0, count; done < step->pair_count; done += count) {
        count = step->pair_count - done < BATCH ? step->pair_count - done : BATCH;
        if (!gs_step_spend(step, (uint64_t)count * WORK_OF_A_PAIR))
            return false;
        has_mended |= pass(step->shifts, step->pairs + done, step->pairs + done + count);
    }
    return has_mended;
}

static void press_fences(gs_step *step) {
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->fence_count, WORK_OF_A_PAIR); i++) {
        const gs_fence *fence = &step->fences[i];
        gs_xy *shift = &step->shifts[fence->unit];
        float depth = gs_positive(-gs_xy_dot(*shift, fence->normal) - fence->gap);
        *shift = gs_xy_plus(*shift, gs_xy_times(fence->normal, depth));
    }
}

static gs_xy bounded(const gs_unit *unit, gs_xy shift) {
    if (!unit->round.walks) {
        float least = gs_lesser(LEAST_PUSH * unit->radius + LEAST_SHARE * unit->round.overlap,
                                unit->speed / 2);
        if (gs_xy_dot(shift, shift) < least * least)
            return (gs_xy){0, 0};
    }
    return gs_xy_at_most(shift, FASTEST * unit->speed);
}

static void bound_shifts(gs_step *step) {
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++)
        step->shifts[i] = bounded(&step->units[i], step->shifts[i]);
}

void gs_step_press(gs_step *step) {
    press_fences(step);
    for (int pass = 0; pass < PASSES && run_pass(step, press_pairs); pass++)
        press_fences(step);
    bound_shifts(step);
    int holds = 0;
    for (; holds < HOLDS && run_pass(step, hold_pairs); holds++)
        press_fences(step);
    for (int stops = 0; holds == HOLDS && stops < HOLDS && run_pass(step, stop_pairs); stops++)
        continue;
    if (holds)
        bound_shifts(step);
}
