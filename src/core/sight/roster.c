/* Sorting the units, and building the tree over them. */
#include "core/sight/roster.h"

#include <string.h>

#include "core/invariant.h"

enum {
    AXIS_BITS = 13, /* of a key, which has the team above them */
    TEAM_SHIFT = 2 * AXIS_BITS,
    PASSES = 3,
    BUNCH = 4,
    MOST_DIGITS = 1 << 11,
    ITEM_WORK = 4 /* for a unit in one pass */
};

typedef struct item {
    uint32_t key;
    int32_t index;
} item;

size_t gs_roster_size(size_t count) {
    return count * (sizeof(gs_member) + 2 * sizeof(gs_roster_node)) +
           2 * (count + BUNCH) * sizeof(item) + 2 * (count + GS_SQUAD_SIZE) * sizeof(float);
}

static inline void widen(gs_extent *box, gs_point low, gs_point high) {
    box->low = (gs_point){gs_min(box->low.x, low.x), gs_min(box->low.y, low.y)};
    box->high = (gs_point){gs_max(box->high.x, high.x), gs_max(box->high.y, high.y)};
}

/* Moves bit n to bit 2n. */
static inline uint32_t spread(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

static inline uint32_t offset_from(int32_t low, int32_t coordinate) {
    return (uint32_t)coordinate - (uint32_t)low;
}

/* The meter is told between stretches of this many units, so that loops over them stay tight. */
#define STRETCH 4096

/* Counts the stretch that starts at `first` and returns its end, or `first` if the meter stops. */
static int32_t begin_stretch(const gs_roster *roster, int32_t first, int32_t count) {
    int32_t end = gs_min(first + STRETCH, count);
    return gs_meter_add(roster->meter, ITEM_WORK * (uint64_t)(end - first)) ? end : first;
}

/* Returns the longer side of the box. */
static uint32_t make_keys(const gs_roster *roster, const gs_combatants *units, gs_extent box,
                          item *restrict items) {
    const uint32_t width = offset_from(box.low.x, box.high.x);
    const uint32_t height = offset_from(box.low.y, box.high.y);
    const uint32_t side = width > height ? width : height;
    const int shift = gs_max(32 - __builtin_clz(side | 1) - AXIS_BITS, 0);
    for (int32_t i = 0, end; (end = begin_stretch(roster, i, (int32_t)units->count)) > i;) {
        for (; i < end; i++) {
            uint32_t x = offset_from(box.low.x, units->at[i].x) >> shift;
            uint32_t y = offset_from(box.low.y, units->at[i].y) >> shift;
            items[i] =
                (item){(uint32_t)units->teams[i] << TEAM_SHIFT | spread(y) << 1 | spread(x), i};
        }
    }
    return side;
}

typedef uint32_t tally[MOST_DIGITS];

/* These two take items in bunches, and load a bunch before they store anything. One at a time, each
 * item waits for the address of the last one's store, and the sort takes twice as long. */
static inline void count_bunch(const item *items, int digit_bits, tally *counts) {
    uint32_t keys[BUNCH];
#pragma GCC unroll 4
    for (int i = 0; i < BUNCH; i++)
        keys[i] = items[i].key;
#pragma GCC unroll 3
    for (int pass = 0; pass < PASSES; pass++) {
#pragma GCC unroll 4
        for (int i = 0; i < BUNCH; i++) {
            counts[pass][keys[i] & ((1U << digit_bits) - 1)]++;
            keys[i] >>= digit_bits;
        }
    }
}

static inline void place_bunch(const item *items, int shift, uint32_t mask, uint32_t *starts,
                               item *to) {
    uint32_t digits[BUNCH], places[BUNCH];
#pragma GCC unroll 4
    for (int i = 0; i < BUNCH; i++)
        digits[i] = items[i].key >> shift & mask;
#pragma GCC unroll 4
    for (int i = 0; i < BUNCH; i++)
        places[i] = starts[digits[i]]++;
#pragma GCC unroll 4
    for (int i = 0; i < BUNCH; i++)
        to[places[i]] = items[i];
}

/* A radix sort, which keeps equal keys in order. An odd number of passes ends in `other`. */
static bool sort_items(const gs_roster *roster, item *items, item *other, int32_t count,
                       int digit_bits) {
    const uint32_t digits = 1U << digit_bits;
    tally starts[PASSES];
    GS_ASSERT(digits <= MOST_DIGITS);
    for (; count % BUNCH; count++)
        items[count] = (item){UINT32_MAX, GS_NOBODY};
    for (int pass = 0; pass < PASSES; pass++)
        memset(starts[pass], 0, digits * sizeof **starts);
    for (int32_t i = 0, end; (end = begin_stretch(roster, i, count)) > i;)
        for (; i < end; i += BUNCH)
            count_bunch(items + i, digit_bits, starts);
    for (int pass = 0; pass < PASSES && gs_meter_add(roster->meter, digits); pass++) {
        for (uint32_t digit = 0, total = 0; digit < digits; digit++) {
            uint32_t own = starts[pass][digit];
            starts[pass][digit] = total;
            total += own;
        }
        const item *from = pass % 2 ? other : items;
        item *to = pass % 2 ? items : other;
        for (int32_t i = 0, end; (end = begin_stretch(roster, i, count)) > i;)
            for (; i < end; i += BUNCH)
                place_bunch(from + i, pass * digit_bits, digits - 1, starts[pass], to);
    }
    return !gs_meter_has_stopped(roster->meter);
}

/* So that the passes cover the keys of the teams that there are. */
static int digit_bits_for(const gs_combatants *units) {
    uint8_t teams = 1;
    for (size_t i = 0; i < units->count; i++)
        teams |= units->teams[i];
    return (TEAM_SHIFT + 32 - __builtin_clz(teams) + PASSES - 1) / PASSES;
}

static void enlist(const gs_roster *shared, const gs_combatants *shared_units, const item *items) {
    const gs_roster roster = *shared; /* copies, which no store can change */
    const gs_combatants units = *shared_units;
    for (int32_t i = 0, end; (end = begin_stretch(shared, i, (int32_t)units.count)) > i;) {
        for (; i < end; i++) {
            const int32_t index = items[i].index;
            const gs_point at = units.at[index];
            const double range = gs_widened(units.ranges[index]);
            roster.x[i] = gs_rough_place(at.x, roster.corner.x, roster.scale.x);
            roster.y[i] = gs_rough_place(at.y, roster.corner.y, roster.scale.y);
            roster.members[i] =
                (gs_member){at, range * range, index, 1U << (items[i].key >> TEAM_SHIFT)};
        }
    }
    memset(roster.x + units.count, 0, GS_SQUAD_SIZE * sizeof *roster.x);
    memset(roster.y + units.count, 0, GS_SQUAD_SIZE * sizeof *roster.y);
}

/* How many of a node's items go to its first child; 0 for a leaf. */
static int32_t split_of(const item *items, int32_t count) {
    const uint32_t differing = items[0].key ^ items[count - 1].key;
    if (count <= GS_SQUAD_SIZE && !(differing >> TEAM_SHIFT))
        return 0;
    if (!differing)
        return count / 2;
    const uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    int32_t last_without = 0;
    for (int32_t left = count; left > 1; left -= left / 2)
        last_without += items[last_without + left / 2].key & bit ? 0 : left / 2;
    return last_without + 1;
}

static void measure_leaf(gs_roster_node *leaf, const gs_member *members) {
    gs_roster_node own = *leaf;
    own.box = (gs_extent){members->at, members->at};
    own.teams = members->team_bit;
    own.lowest_index = members->index;
    for (int32_t i = 0; i < own.count; i++) {
        GS_ASSERT(members[i].team_bit == own.teams);
        widen(&own.box, members[i].at, members[i].at);
        own.reach = members[i].reach > own.reach ? members[i].reach : own.reach;
        own.lowest_index = gs_min(own.lowest_index, members[i].index);
    }
    *leaf = own;
}

static void measure_parent(gs_roster_node *parent, const gs_roster_node *a,
                           const gs_roster_node *b) {
    parent->box = a->box;
    widen(&parent->box, b->box.low, b->box.high);
    parent->reach = a->reach > b->reach ? a->reach : b->reach;
    parent->teams = a->teams | b->teams;
    parent->lowest_index = gs_min(a->lowest_index, b->lowest_index);
}

static void grow_tree(gs_roster *roster, const item *items, int32_t count) {
    gs_roster_node *nodes = roster->nodes, *end = nodes;
    *end++ = (gs_roster_node){.count = count};
    for (gs_roster_node *n = nodes; n < end && gs_meter_add(roster->meter, 2 * GS_NODE_WORK); n++) {
        const int32_t split = split_of(items + n->first, n->count);
        if (!split)
            continue;
        GS_ASSERT(split < n->count && end - nodes + 2 < 2 * count);
        n->child = (int32_t)(end - nodes);
        *end++ = (gs_roster_node){.first = n->first, .count = split};
        *end++ = (gs_roster_node){.first = n->first + split, .count = n->count - split};
    }
    roster->node_count = (int32_t)(end - nodes);
    while (end > nodes && gs_meter_add(roster->meter, 2 * GS_NODE_WORK)) {
        if ((--end)->child)
            measure_parent(end, &nodes[end->child], &nodes[end->child + 1]);
        else
            measure_leaf(end, roster->members + end->first);
    }
}

bool gs_roster_build(gs_roster *roster, const gs_combatants *units, void *memory) {
    const int32_t count = (int32_t)units->count;
    roster->uses_avx2 = units->simd != GS_SIMD_SCALAR && gs_simd_is_supported(GS_SIMD_AVX2);
    roster->members = memory;
    roster->nodes = (void *)(roster->members + count);
    item *items = (void *)(roster->nodes + 2 * units->count), *sorted = items + count + BUNCH;
    roster->x = (void *)(sorted + count + BUNCH);
    roster->y = roster->x + count + GS_SQUAD_SIZE;

    gs_extent box = {units->at[0], units->at[0]};
    for (int32_t i = 1; i < count; i++)
        widen(&box, units->at[i], units->at[i]);
    const gs_vec2 step = roster->map->step;
    roster->unit = step.x > step.y ? step.x : step.y;
    roster->corner = box.low;
    roster->scale = (gs_vec2){step.x / roster->unit, step.y / roster->unit};
    roster->blur = (float)make_keys(roster, units, box, items) * 0x1p-21F + 2;
    if (!sort_items(roster, items, sorted, count, digit_bits_for(units)))
        return false;
    enlist(roster, units, sorted);
    grow_tree(roster, sorted, count);
    return !gs_meter_has_stopped(roster->meter);
}
