/* The nearest member of a roster: exactly for one place, and quickly for a whole squad. */
#include <float.h>
#include <string.h>

#include "core/invariant.h"
#include "core/sight/roster.h"

enum {
    /* A squad's search numbers its candidates in the low bits of their rough distances. */
    NUMBER_BITS = 10,
    MOST_CANDIDATES = 1 << NUMBER_BITS,
    CANDIDATE_WORK = 4
};

/* The search for a squad is compiled once for each width of vector. */
#define INLINE __attribute__((always_inline)) static inline

/* More than the share of a distance that rounding and those bits change. */
#define SLACK 0x1p-12F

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

/* One array for each part, and loops of a fixed length, so that the compiler vectorises them. */
typedef struct squad {
    float x[GS_SQUAD_SIZE], y[GS_SQUAD_SIZE], limit[GS_SQUAD_SIZE];
    float best[GS_SQUAD_SIZE], second[GS_SQUAD_SIZE];
} squad;

INLINE float lesser(float a, float b) {
    return a < b ? a : b;
}

INLINE float greater(float a, float b) {
    return a > b ? a : b;
}

INLINE uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE float numbered(float distance, uint32_t number) {
    uint32_t bits = (bits_of(distance) & -(uint32_t)MOST_CANDIDATES) | number;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

INLINE void offer(squad *s, const gs_member *candidate, uint32_t number) {
    const float x = candidate->x, y = candidate->y;
#pragma GCC unroll 8
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        /* The 1 keeps it from being subnormal, which a program's settings may flush to 0. */
        float across = s->x[i] - x, down = s->y[i] - y;
        float distance = numbered(across * across + 1 + down * down, number);
        s->second[i] = lesser(s->second[i], greater(s->best[i], distance));
        s->best[i] = lesser(s->best[i], distance);
    }
}

/* What is roughly further than this is truly further than what is roughly at `distance`. */
INLINE float beyond_doubt(const gs_roster *roster, float distance) {
    float length = sqrtf(distance) * (1 + SLACK) + roster->blur;
    return length * length;
}

/* In world units, how far away a candidate may be and still matter to any of the squad. */
INLINE double farthest_of_use(const gs_roster *roster, const squad *s) {
    int32_t farthest = 0; /* floats that are not negative are in the order of their bits */
    for (int i = 0; i < GS_SQUAD_SIZE; i++)
        farthest = gs_max(farthest, (int32_t)bits_of(lesser(s->best[i], s->limit[i])));
    float distance;
    memcpy(&distance, &farthest, sizeof distance);
    return beyond_doubt(roster, distance) * (roster->unit * roster->unit);
}

INLINE void muster(squad *s, const gs_roster *roster, const gs_roster_node *leaf,
                   const double *limits) {
    const double scale = 1 / (roster->unit * roster->unit);
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        s->x[i] = roster->members[leaf->first].x;
        s->y[i] = roster->members[leaf->first].y;
        s->limit[i] = 0;
        s->best[i] = s->second[i] = FLT_MAX;
    }
    for (int i = 0; i < leaf->count; i++) {
        s->x[i] = roster->members[leaf->first + i].x;
        s->y[i] = roster->members[leaf->first + i].y;
        s->limit[i] = greater((float)(limits[i] * scale), 0);
    }
}

INLINE void search_for_squad(const gs_roster *roster, const gs_roster_node *leaf,
                             const double *limits, uint32_t teams, int32_t *nearest) {
    squad s;
    muster(&s, roster, leaf, limits);
    int32_t candidates[MOST_CANDIDATES];
    uint32_t count = 0;
    double limit = farthest_of_use(roster, &s);
    descent d;
    begin(&d, roster, leaf->box, teams);
    while (d.count && count + GS_SQUAD_SIZE <= MOST_CANDIDATES) {
        const gs_roster_node *node = d.waiting[--d.count].node;
        if (d.waiting[d.count].gap > limit)
            continue;
        if (node->child) {
            open_node(&d, node, limit);
            continue;
        }
        for (int32_t i = node->first; i < node->first + node->count; i++, count++) {
            offer(&s, &roster->members[i], count);
            candidates[count] = i;
        }
        limit = farthest_of_use(roster, &s);
    }
    gs_meter_add(roster->meter, d.work + 2 * CANDIDATE_WORK * (count + GS_SQUAD_SIZE));

    int32_t verdicts[GS_SQUAD_SIZE];
    for (int i = 0; i < GS_SQUAD_SIZE; i++) {
        int32_t number = (int32_t)(bits_of(s.best[i]) % MOST_CANDIDATES);
        int32_t verdict = s.second[i] > beyond_doubt(roster, s.best[i]) ? number : GS_UNDECIDED;
        verdicts[i] = s.best[i] > beyond_doubt(roster, s.limit[i]) ? GS_NOBODY : verdict;
    }
    for (int i = 0; i < leaf->count; i++) {
        int32_t verdict = d.count ? GS_UNDECIDED : verdicts[i];
        nearest[i] = limits[i] < 0 ? GS_NOBODY : verdict < 0 ? verdict : candidates[verdict];
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void search_on_avx2(const gs_roster *roster,
                                                           const gs_roster_node *leaf,
                                                           const double *limits, uint32_t teams,
                                                           int32_t *nearest) {
    search_for_squad(roster, leaf, limits, teams, nearest);
}
#endif

void gs_roster_nearest_to_squad(const gs_roster *roster, const gs_roster_node *leaf,
                                const double *limits, uint32_t teams, int32_t *nearest) {
#ifdef __x86_64__
    if (roster->uses_avx2) {
        search_on_avx2(roster, leaf, limits, teams, nearest);
        return;
    }
#endif
    search_for_squad(roster, leaf, limits, teams, nearest);
}
