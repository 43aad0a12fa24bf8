/* Units press on one another until none would overlap, or the passes run out.
 *
 * Each pair may close along the line between them by no more than its gap. That line is fixed for
 * the round, so a pass needs no square root, and no shift takes a unit to the far side of another.
 *
 * In a deep crush a few passes cannot carry the pressure to the edge. So at the end, a pair that
 * would still sink in too far just loses that part of its moves, which pushes nobody else. */
#include <string.h>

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

/* A gs_xy in one register. */
typedef float packed_xy __attribute__((vector_size(sizeof(gs_xy))));

typedef struct press {
    gs_step *step;
    gs_xy *shifts;
    /* For each unit, the last pass of holding that changed its shift. A pair that such a pass has
     * let go needs no other look while both its units stay as they are. */
    uint8_t *changed_in;
    uint8_t pass;
} press;

static inline packed_xy load_xy(const gs_xy *from) {
    packed_xy value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store_xy(gs_xy *to, packed_xy value) {
    memcpy(to, &value, sizeof value);
}

/* Returns how deep the pair was. */
static inline float press_pair(gs_xy *shifts, const gs_pair *pair) {
    gs_xy *own = &shifts[pair->a], *other = &shifts[pair->b];
    const packed_xy a = load_xy(own), b = load_xy(other), normal = load_xy(&pair->normal);
    const packed_xy closing = (a - b) * normal;
    const float depth = gs_positive(closing[0] + closing[1] - pair->gap);
    const float own_part = depth * pair->share;
    store_xy(own, a - normal * own_part);
    store_xy(other, b + normal * (depth - own_part));
    return depth;
}

/* Each pass returns whether it had more than rounding to mend. Pairs that follow each other share a
 * unit and would wait for each other, so this one works on four parts of the list in turn. */
static bool press_pairs(press p, const gs_pair *pair, const gs_pair *end) {
    ptrdiff_t part = (end - pair) / 4;
    float deepest = 0;
    for (const gs_pair *rest = pair + 4 * part; rest < end; rest++)
        deepest = gs_greater(deepest, press_pair(p.shifts, rest));
    for (end = pair + part; pair < end; pair++) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            deepest = gs_greater(deepest, press_pair(p.shifts, pair + i * part));
    }
    return deepest > 1;
}

static inline bool is_unchanged(press p, const gs_pair *pair) {
    return gs_max(p.changed_in[pair->a], p.changed_in[pair->b]) < p.pass - 1;
}

static bool hold_pairs(press p, const gs_pair *pair, const gs_pair *end) {
    bool has_held = false;
    for (; pair < end; pair++) {
        if (is_unchanged(p, pair))
            continue;
        gs_xy a = p.shifts[pair->a], b = p.shifts[pair->b];
        float own = gs_xy_dot(a, pair->normal), other = -gs_xy_dot(b, pair->normal);
        float excess = own + other - gs_positive(pair->gap + pair->slack);
        if (excess <= 1)
            continue;
        own = gs_greater(own, 0);
        other = gs_greater(other, 0);
        float lost = excess / (own + other);
        p.shifts[pair->a] = gs_xy_minus(a, gs_xy_times(pair->normal, own * lost));
        p.shifts[pair->b] = gs_xy_plus(b, gs_xy_times(pair->normal, other * lost));
        p.changed_in[pair->a] = p.changed_in[pair->b] = p.pass;
        has_held = true;
    }
    return has_held;
}

/* Shortens whole moves, which no fence can undo. That is like friction and would jam a crowd, so it
 * comes last and allows more. */
static bool stop_pairs(press p, const gs_pair *pair, const gs_pair *end) {
    bool has_stopped = false;
    for (; pair < end; pair++) {
        if (is_unchanged(p, pair))
            continue;
        float own = gs_xy_dot(p.shifts[pair->a], pair->normal),
              other = -gs_xy_dot(p.shifts[pair->b], pair->normal);
        float excess = own + other - gs_positive(pair->gap + STOP * pair->slack);
        if (excess <= 1)
            continue;
        float kept = 1 - excess / (gs_positive(own) + gs_positive(other));
        p.shifts[pair->a] = gs_xy_times(p.shifts[pair->a], own > 0 ? kept : 1);
        p.shifts[pair->b] = gs_xy_times(p.shifts[pair->b], other > 0 ? kept : 1);
        p.changed_in[pair->a] = p.changed_in[pair->b] = p.pass;
        has_stopped = true;
    }
    return has_stopped;
}

static bool run_pass(press p, bool (*pass)(press, const gs_pair *, const gs_pair *)) {
    enum {
        BATCH = 1 << 14
    };
    gs_step *step = p.step;
    bool has_mended = false;
    for (uint32_t done = 0, count; done < step->pair_count; done += count) {
        count = step->pair_count - done < BATCH ? step->pair_count - done : BATCH;
        if (!gs_step_spend(step, (uint64_t)count * WORK_OF_A_PAIR))
            return false;
        has_mended |= pass(p, step->pairs + done, step->pairs + done + count);
    }
    return has_mended;
}

static void press_fences(press p) {
    for (uint32_t i = 0; gs_step_goes_on(p.step, i, p.step->fence_count, WORK_OF_A_PAIR); i++) {
        const gs_fence *fence = &p.step->fences[i];
        gs_xy *shift = &p.shifts[fence->unit];
        float depth = gs_positive(-gs_xy_dot(*shift, fence->normal) - fence->gap);
        *shift = gs_xy_plus(*shift, gs_xy_times(fence->normal, depth));
        p.changed_in[fence->unit] = p.pass;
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
    press p = {step, step->shifts, gs_step_reserve(step, GS_BUFFER_KEYS, step->count, 0), 0};
    if (!p.changed_in)
        return;
    memset(p.changed_in, 0, step->count);
    press_fences(p);
    for (int pass = 0; pass < PASSES && run_pass(p, press_pairs); pass++)
        press_fences(p);
    bound_shifts(step);
    for (p.pass = 1; p.pass <= HOLDS && run_pass(p, hold_pairs); p.pass++)
        press_fences(p);
    while (p.pass > HOLDS && p.pass <= 2 * HOLDS && run_pass(p, stop_pairs))
        p.pass++;
    if (p.pass > 1)
        bound_shifts(step);
}
