/* The scratch memory of a search: nodes, the queue of those still open, and lists of points.
 *
 * Jump point search meets few nodes, so they are found through a small hash table that stays in the
 * cache, whatever the size of the map. Nothing is cleared between searches: a slot holds its node's
 * index plus `first_serial`, and raising that empties the table. */
#ifndef GS_CORE_SEARCH_H
#define GS_CORE_SEARCH_H

#include <gridsweep/path.h>

typedef struct gs_node {
    uint64_t cost;   /* from the start */
    uint32_t parent; /* the start is its own */
    uint16_t x, y;
    uint8_t heading;    /* see jump/jumper.h */
    bool is_superseded; /* a better way to its place is known */
} gs_node;

typedef struct gs_slot {
    uint32_t place, serial;
} gs_slot;

/* A point of a path. If it is a wall's corner, `away` points diagonally out of the wall. */
typedef struct gs_bend {
    gs_point point;
    int8_t away_x, away_y;
} gs_bend;

/* An array that keeps its memory when emptied. */
typedef struct gs_list {
    void *items;
    size_t count, bytes;
} gs_list;

#define GS_BUCKETS 1024

/* See queue.h. */
typedef struct gs_queue {
    gs_list entries, heap; /* of gs_queued */
    int64_t first_bucket;
    int shift;
    uint32_t current;                 /* no bucket before it is filled */
    uint64_t filled[GS_BUCKETS / 64]; /* a bit for each */
    uint32_t tops[GS_BUCKETS];        /* the last entry of each that is filled */
} gs_queue;

struct gs_search {
    gs_list nodes; /* of gs_node */
    gs_list slots; /* of gs_slot; `count` of them, a power of two, are in use */
    uint32_t first_serial;

    gs_list points;                            /* of gs_point: the answer */
    gs_list ahead, behind, corners;            /* of gs_bend: see smooth.c */
    gs_list sighted, cones, waiting, landings; /* see shortest/ */
    gs_list blocks;                            /* see flow/weighted.c */
    bool out_of_memory;
    bool shuns_vectors; /* for tests of the portable code */
    gs_allocator allocator;
    gs_queue queue;
};

/* Makes room for `count` items in all. On failure sets `out_of_memory`. */
bool gs_list_reserve(gs_search *search, gs_list *list, size_t count, size_t item_size);

/* Returns the new last item, or NULL if out of memory. */
static inline void *gs_list_add(gs_search *search, gs_list *list, size_t item_size) {
    if ((list->count + 1) * item_size > list->bytes &&
        !gs_list_reserve(search, list, list->count + 1, item_size))
        return NULL;
    return (char *)list->items + list->count++ * item_size;
}

static inline void gs_add_point(gs_search *search, gs_point point) {
    if (gs_list_reserve(search, &search->points, search->points.count + 1, sizeof point))
        ((gs_point *)search->points.items)[search->points.count++] = point;
}

static inline void gs_add_bend(gs_search *search, gs_list *list, gs_bend bend) {
    if (gs_list_reserve(search, list, list->count + 1, sizeof bend))
        ((gs_bend *)list->items)[list->count++] = bend;
}

/* Reverses the order of the points from index `first` on. */
void gs_reverse_points(gs_search *search, size_t first);

/* Each of these two returns false if out of memory. */
bool gs_search_restart(gs_search *search);
/* Doubles the room for nodes. */
bool gs_search_grow(gs_search *search);

/* The table is kept this many times larger than the number of nodes. */
#define GS_SLOTS_PER_NODE 4

static inline gs_node *gs_search_node(const gs_search *search, size_t index) {
    return (gs_node *)search->nodes.items + index;
}

/* The slot of a place, claimed for it if it is empty. */
static inline gs_slot *gs_search_slot(gs_search *search, uint32_t x, uint32_t y) {
    uint32_t place = y << 16 | x;
    gs_slot *slots = search->slots.items;
    size_t i = (size_t)(place * 0x9e3779b97f4a7c15U >> 32), mask = search->slots.count - 1;
    while (slots[i & mask].serial >= search->first_serial && slots[i & mask].place != place)
        i++;
    slots[i & mask].place = place;
    return &slots[i & mask];
}

/* Makes room for one more node; false if out of memory. It may move the slots. */
static inline bool gs_search_make_room(gs_search *search) {
    return search->nodes.count * GS_SLOTS_PER_NODE < search->slots.count || gs_search_grow(search);
}

/* The best node so far at the slot's place, or NULL. */
static inline gs_node *gs_search_known(const gs_search *search, const gs_slot *slot) {
    if (slot->serial < search->first_serial)
        return NULL;
    return gs_search_node(search, slot->serial - search->first_serial);
}

/* Adds a node at the slot's place, which supersedes any other there, and returns its index. */
static inline uint32_t gs_search_put(gs_search *search, gs_slot *slot, uint64_t cost,
                                     uint32_t parent, unsigned heading) {
    gs_node *known = gs_search_known(search, slot);
    if (known)
        known->is_superseded = true;
    uint32_t index = (uint32_t)search->nodes.count++, place = slot->place;
    slot->serial = search->first_serial + index;
    *gs_search_node(search, index) =
        (gs_node){cost, parent, (uint16_t)place, (uint16_t)(place >> 16), (uint8_t)heading, false};
    return index;
}

#endif
