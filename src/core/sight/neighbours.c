/* The nearest member of a roster: exactly for one place, and quickly for a whole squad. */
#include <float.h>
#include <string.h>

#include "core/invariant.h"
#include "core/sight/roster.h"

enum {
    /* A squad's search numbers its candidates in the low bits of their rough distances. */
    NUMBER_BITS = 10,
    MOST_CANDIDATES = 1 << NUMBER_BITS,
    CANDIDATE_WORK = 4,
    LEAF_WORK = 30,
    MOST_SQUAD_WORK = 10000 /* on nodes, before its members search one by one */
};

/* The search for a squad is compiled once for each width of vector. */
#define INLINE __attribute__((always_inline)) static inline

/* More than the share of a distance that rounding and those bits change. */
#define SLACK 0x1p-12F

#define BITS_FROM(n)                                                                               \
    1U << (n), 2U << (n), 4U << (n), 8U << (n), 16U << (n), 32U << (n), 64U << (n), 128U << (n)

typedef struct visit {
    double gap;
    const gs_roster_node *node;
} visit;

/* Visits the leaves of some teams, roughly nearest first. */
typedef struct descent {
    const gs_roster *roster;
    gs_extent from;
    uint32_t teams;
    int32_t count;
    uint32_t work;
    visit waiting[GS_ROSTER_DEPTH];
} descent;

INLINE double gap_to(const descent *d, const gs_roster_node *node) {
    return node->teams & d->teams ? gs_gap_between(d->roster->map, &d->from, &node->box) : INFINITY;
}

INLINE void begin(descent *d, const gs_roster *roster, gs_extent from, uint32_t teams) {
    d->roster = roster;
    d->from = from;
    d->teams = teams;
    d->count = 1;
    d->work = 0;
    d->waiting[0].node = roster->nodes;
    d->waiting[0].gap = gap_to(d, roster->nodes);
}

/* Queues those children that are within `limit`, the nearer on top. */
INLINE void open_node(descent *d, const gs_roster_node *node, double limit) {
    GS_ASSERT(d->count + 2 <= GS_ROSTER_DEPTH);
    const gs_roster_node *children = d->roster->nodes + node->child;
    const double gaps[2] = {gap_to(d, children), gap_to(d, children + 1)};
    const int nearer = gaps[1] < gaps[0];
    const double near = gaps[1] < gaps[0] ? gaps[1] : gaps[0];
    const double far = gaps[1] > gaps[0] ? gaps[1] : gaps[0];
    d->waiting[d->count] = (visit){far, children + !nearer};
    d->count += far <= limit;
    d->waiting[d->count] = (visit){near, children + nearer};
    d->count += near <= limit;
    d->work += 2 * GS_NODE_WORK;
}

int32_t gs_roster_nearest(const gs_roster *roster, gs_point at, double limit, gs_quarry quarry) {
    GS_ASSERT(limit < INFINITY);
    int32_t nearest = GS_NOBODY, index = INT32_MAX;
    descent d;
    begin(&d, roster, (gs_extent){at, at}, quarry.teams);
    while (d.count && gs_meter_add(roster->meter, d.work)) {
        const gs_roster_node *node = d.waiting[--d.count].node;
        const double gap = d.waiting[d.count].gap;
        d.work = 0;
        if (gap > limit || (gap == limit && node->lowest_index > index) ||
            (quarry.must_reach && gap > node->reach))
            continue;
        if (node->child) {
            open_node(&d, node, limit);
            continue;
        }
        for (int32_t i = node->first; i < node->first + node->count; i++) {
            const gs_member *m = &roster->members[i];
            const double distance = gs_distance_squared(roster->map, at, m->at);
            if (distance > limit || (distance == limit && m->index > index) ||
                (quarry.must_reach && distance > m->reach))
                continue;
            limit = distance;
            nearest = i;
            index = m->index;
        }
        gs_meter_add(roster->meter, CANDIDATE_WORK * (uint64_t)node->count);
    }
    return nearest;
}

/* One array for each part, and loops of a fixed length, so that the compiler vectorises them.
 * Distances are the bits of floats, which are in the same order and quicker to compare. */
typedef struct squad {
    float x[GS_SQUAD_SIZE], y[GS_SQUAD_SIZE];
    int32_t limit[GS_SQUAD_SIZE], best[GS_SQUAD_SIZE], second[GS_SQUAD_SIZE];
    float left, right, top, bottom;
} squad;

INLINE float lesser(float a, float b) {
    return a < b ? a : b;
}

INLINE float greater(float a, float b) {
    return a > b ? a : b;
}

INLINE int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE void offer(squad *s, float x, float y, int32_t number) {
#ifndef __clang__ /* which would unroll before it vectorises */
#pragma GCC unroll 8
#endif
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        const float across = s->x[i] - x, down = s->y[i] - y;
        const int32_t distance =
            (bits_of(across * across + down * down) & -MOST_CANDIDATES) | number;
        s->second[i] = gs_min(s->second[i], gs_max(s->best[i], distance));
        s->best[i] = gs_min(s->best[i], distance);
    }
}

/* What is roughly further than this is truly further than what is roughly at `distance`. */
INLINE int32_t beyond_doubt(const gs_roster *roster, int32_t distance) {
    float value;
    memcpy(&value, &distance, sizeof value);
    const float length = sqrtf(value) * (1 + SLACK) + roster->blur;
    return bits_of(length * length);
}

/* How far away a candidate may be and still matter to any of the squad. */
INLINE float farthest_of_use(const gs_roster *roster, const squad *s) {
    int32_t farthest = 0;
    for (int i = 0; i < GS_SQUAD_SIZE; i++)
        farthest = gs_max(farthest, gs_min(s->best[i], s->limit[i]));
    farthest = beyond_doubt(roster, farthest);
    float distance;
    memcpy(&distance, &farthest, sizeof distance);
    return distance;
}

/* A bit for each member of a leaf that is within `limit` of the squad's box. */
INLINE uint32_t members_near(const squad *s, const gs_roster *roster, const gs_roster_node *leaf,
                             float limit) {
    static const uint32_t bits[GS_SQUAD_SIZE] = {BITS_FROM(0), BITS_FROM(8), BITS_FROM(16),
                                                 BITS_FROM(24)};
    const float *x = roster->x + leaf->first, *y = roster->y + leaf->first;
    uint32_t near = 0;
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        const float across = x[i] - lesser(greater(x[i], s->left), s->right);
        const float down = y[i] - lesser(greater(y[i], s->top), s->bottom);
        near |= bits[i] & -(uint32_t)(bits_of(across * across + down * down) <= bits_of(limit));
    }
    return near & UINT32_MAX >> (GS_SQUAD_SIZE - leaf->count);
}

INLINE void muster(squad *s, const gs_roster *roster, const gs_roster_node *leaf,
                   const double *limits) {
    const double scale = 1 / (roster->unit * roster->unit);
    memcpy(s->x, roster->x + leaf->first, sizeof s->x);
    memcpy(s->y, roster->y + leaf->first, sizeof s->y);
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        s->limit[i] = gs_max(bits_of((float)(limits[i] * scale)), 0);
        s->best[i] = s->second[i] = bits_of(FLT_MAX);
    }
    s->left = gs_rough_place(leaf->box.low.x, roster->corner.x, roster->scale.x);
    s->right = gs_rough_place(leaf->box.high.x, roster->corner.x, roster->scale.x);
    s->top = gs_rough_place(leaf->box.low.y, roster->corner.y, roster->scale.y);
    s->bottom = gs_rough_place(leaf->box.high.y, roster->corner.y, roster->scale.y);
}

INLINE bool search_for_squad(const gs_roster *roster, const gs_roster_node *leaf,
                             const double *limits, uint32_t teams, int32_t *nearest) {
    squad s;
    muster(&s, roster, leaf, limits);
    int32_t candidates[MOST_CANDIDATES], count = 0;
    const double area = roster->unit * roster->unit;
    float limit = farthest_of_use(roster, &s);
    descent d;
    begin(&d, roster, leaf->box, teams);
    while (d.count && count + GS_SQUAD_SIZE <= MOST_CANDIDATES && d.work < MOST_SQUAD_WORK) {
        const gs_roster_node *node = d.waiting[--d.count].node;
        if (d.waiting[d.count].gap > limit * area)
            continue;
        if (node->child) {
            open_node(&d, node, limit * area);
            continue;
        }
        for (uint32_t near = members_near(&s, roster, node, limit); near; near &= near - 1) {
            const int32_t member = node->first + __builtin_ctz(near);
            offer(&s, roster->x[member], roster->y[member], count);
            candidates[count++] = member;
        }
        limit = farthest_of_use(roster, &s);
        d.work += LEAF_WORK;
    }
    gs_meter_add(roster->meter, d.work + 2 * CANDIDATE_WORK * (uint32_t)(count + GS_SQUAD_SIZE));
    if (!count && !d.count)
        return false;

    int32_t verdicts[GS_SQUAD_SIZE];
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        int32_t number = s.best[i] & (MOST_CANDIDATES - 1);
        int32_t verdict = s.second[i] > beyond_doubt(roster, s.best[i]) ? number : GS_UNDECIDED;
        verdicts[i] = s.best[i] > beyond_doubt(roster, s.limit[i]) ? GS_NOBODY : verdict;
    }
    for (int i = 0; i < leaf->count; i++) {
        int32_t verdict = d.count ? GS_UNDECIDED : verdicts[i];
        nearest[i] = limits[i] < 0 ? GS_NOBODY : verdict < 0 ? verdict : candidates[verdict];
    }
    return true;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool search_on_avx2(const gs_roster *roster,
                                                           const gs_roster_node *leaf,
                                                           const double *limits, uint32_t teams,
                                                           int32_t *nearest) {
    return search_for_squad(roster, leaf, limits, teams, nearest);
}
#endif

bool gs_roster_nearest_to_squad(const gs_roster *roster, const gs_roster_node *leaf,
                                const double *limits, uint32_t teams, int32_t *nearest) {
#ifdef __x86_64__
    if (roster->uses_avx2)
        return search_on_avx2(roster, leaf, limits, teams, nearest);
#endif
    return search_for_squad(roster, leaf, limits, teams, nearest);
}
