/* Sorting the units, and building the tree over them. */
#include "core/sight/roster.h"

#include "core/invariant.h"

enum {
    AXIS_BITS = 13, /* of a key, which has the team above them */
    TEAM_SHIFT = 2 * AXIS_BITS,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    PASSES = 4,
    SORT_WORK = 1000, /* for the tables, however few the units */
    ITEM_WORK = 4     /* for a unit in one pass */
};

typedef struct item {
    uint32_t key;
    int32_t index;
} item;

size_t gs_roster_size(size_t count) {
    return count * (sizeof(gs_member) + 2 * sizeof(gs_roster_node) + 2 * sizeof(item));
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

/* A radix sort, which keeps equal keys in order. An even number of passes ends in `items`. */
static bool sort_items(const gs_roster *roster, item *items, item *other, int32_t count) {
    uint32_t starts[PASSES][DIGITS] = {0};
    for (int32_t i = 0, end; (end = begin_stretch(roster, i, count)) > i;)
        for (; i < end; i++)
#pragma GCC unroll 4
            for (int pass = 0; pass < PASSES; pass++)
                starts[pass][(items[i].key >> pass * DIGIT_BITS) % DIGITS]++;
    for (int pass = 0; pass < PASSES && !gs_meter_has_stopped(roster->meter); pass++) {
        for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
            uint32_t own = starts[pass][digit];
            starts[pass][digit] = total;
            total += own;
        }
        const item *from = pass % 2 ? other : items;
        item *to = pass % 2 ? items : other;
        for (int32_t i = 0, end; (end = begin_stretch(roster, i, count)) > i;)
            for (; i < end; i++)
                to[starts[pass][(from[i].key >> pass * DIGIT_BITS) % DIGITS]++] = from[i];
    }
    return gs_meter_add(roster->meter, SORT_WORK);
}

static void enlist(gs_roster *roster, const gs_combatants *units, const item *items,
                   gs_point corner) {
    const gs_vec2 step = roster->map->step;
    const gs_vec2 scale = {step.x / roster->unit, step.y / roster->unit};
    for (int32_t i = 0, end; (end = begin_stretch(roster, i, (int32_t)units->count)) > i;) {
        for (; i < end; i++) {
            const int32_t index = items[i].index;
            const gs_point at = units->at[index];
            const double range = gs_widened(units->ranges[index]);
            roster->members[i] = (gs_member){.at = at,
                                             .x = (float)(offset_from(corner.x, at.x) * scale.x),
                                             .y = (float)(offset_from(corner.y, at.y) * scale.y),
                                             .reach = range * range,
                                             .index = index,
                                             .team_bit = 1U << units->teams[index]};
        }
    }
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
    item *items = (void *)(roster->nodes + 2 * units->count);

    gs_extent box = {units->at[0], units->at[0]};
    for (int32_t i = 1; i < count; i++)
        widen(&box, units->at[i], units->at[i]);
    const gs_vec2 step = roster->map->step;
    roster->unit = step.x > step.y ? step.x : step.y;
    roster->blur = (float)make_keys(roster, units, box, items) * 0x1p-21F + 2;
    if (!sort_items(roster, items, items + count, count))
        return false;
    enlist(roster, units, items, box.low);
    grow_tree(roster, items, count);
    return !gs_meter_has_stopped(roster->meter);
}
