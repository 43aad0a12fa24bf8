/* The scratch memory of a search: nodes, the queue of those still open, and lists of points.
 *
 * Jump point search meets few nodes, so they are found through a small hash table that stays in the
 * cache, whatever the size of the map. Nothing is cleared between searches: a slot holds its node's
 * index plus `first_serial`, and raising that empties the table. The order of the queue depends
 * only on what this search has put in it, so earlier searches cannot change an answer. */
#ifndef GS_CORE_SEARCH_H
#define GS_CORE_SEARCH_H

#include <gridsweep/path.h>

/* Set in a node's `parent` once a better way to its place is known. */
#define GS_SUPERSEDED (1U << 31)

typedef struct gs_node {
    uint64_t cost;   /* from the start */
    uint32_t parent; /* the start is its own */
    uint16_t x, y;
} gs_node;

typedef struct gs_slot {
    uint32_t place, serial;
} gs_slot;

typedef struct gs_queued {
    uint64_t estimate; /* of the whole way through the node */
    uint32_t node;
} gs_queued;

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

struct gs_search {
    gs_list nodes; /* of gs_node */
    gs_list heap;  /* of gs_queued; has room for every node, as has `ties` */
    gs_list ties;  /* of node indices: a stack of those whose estimate is `lowest` */
    uint64_t lowest;
    gs_list slots; /* of gs_slot; `count` of them, a power of two, are in use */
    uint32_t first_serial;

    gs_list points;                            /* of gs_point: the answer */
    gs_list ahead, behind, corners;            /* of gs_bend: see smooth.c */
    gs_list sighted, cones, waiting, landings; /* see shortest/ */
    bool out_of_memory;
    gs_allocator allocator;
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

/* The slot of a node's place, claimed for it if it is empty. */
static inline gs_slot *gs_search_slot(gs_search *search, gs_node node) {
    uint32_t place = (uint32_t)node.y << 16 | node.x;
    gs_slot *slots = search->slots.items;
    size_t i = (size_t)(place * 0x9e3779b97f4a7c15U >> 32), mask = search->slots.count - 1;
    while (slots[i & mask].serial >= search->first_serial && slots[i & mask].place != place)
        i++;
    slots[i & mask].place = place;
    return &slots[i & mask];
}

static inline uint32_t gs_node_parent(const gs_node *node) {
    return node->parent & ~GS_SUPERSEDED;
}

/* As gs_search_slot, with room to put a node there; NULL if out of memory. */
static inline gs_slot *gs_search_prepare(gs_search *search, gs_node node) {
    if (search->nodes.count * GS_SLOTS_PER_NODE == search->slots.count && !gs_search_grow(search))
        return NULL;
    return gs_search_slot(search, node);
}

/* The best node so far at the slot's place, or NULL. */
static inline gs_node *gs_search_known(const gs_search *search, const gs_slot *slot) {
    if (slot->serial < search->first_serial)
        return NULL;
    return gs_search_node(search, slot->serial - search->first_serial);
}

/* Adds a node, which supersedes any at its place, and returns its index. */
static inline uint32_t gs_search_put(gs_search *search, gs_slot *slot, gs_node node) {
    gs_node *known = gs_search_known(search, slot);
    if (known)
        known->parent |= GS_SUPERSEDED;
    uint32_t index = (uint32_t)search->nodes.count++;
    slot->serial = search->first_serial + index;
    *gs_search_node(search, index) = node;
    return index;
}

/* Adds `node` if no way to its place is as cheap. Returns the cheapest other, or UINT64_MAX. */
static inline uint64_t gs_search_add(gs_search *search, gs_node node) {
    gs_slot *slot = gs_search_prepare(search, node);
    if (!slot)
        return node.cost;
    const gs_node *known = gs_search_known(search, slot);
    uint64_t other = known ? known->cost : UINT64_MAX;
    if (node.cost < other)
        gs_search_put(search, slot, node);
    return other;
}

static inline void gs_heap_raise(gs_queued *heap, size_t hole, gs_queued entry) {
    for (; hole > 1 && entry.estimate < heap[hole / 2].estimate; hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

/* Queues the node that was added last. No estimate is below that of the last node taken. */
static inline void gs_search_queue(gs_search *search, uint64_t estimate) {
    uint32_t node = (uint32_t)search->nodes.count - 1;
    if (estimate == search->lowest)
        ((uint32_t *)search->ties.items)[search->ties.count++] = node;
    else
        gs_heap_raise(search->heap.items, ++search->heap.count, (gs_queued){estimate, node});
}

/* Takes a node with the lowest estimate; false if none is left. */
static inline bool gs_search_take(gs_search *search, uint32_t *node) {
    if (search->ties.count) {
        *node = ((uint32_t *)search->ties.items)[--search->ties.count];
        return true;
    }
    if (!search->heap.count)
        return false;
    gs_queued *heap = search->heap.items;
    *node = heap[1].node;
    search->lowest = heap[1].estimate;
    /* The hole sinks to the bottom without a branch on the keys; the last entry rarely rises. */
    size_t last = search->heap.count--, hole = 1;
    for (size_t child = 2; child < last; child = 2 * hole) {
        child += heap[child + 1].estimate < heap[child].estimate;
        heap[hole] = heap[child];
        hole = child;
    }
    gs_heap_raise(heap, hole, heap[last]);
    return true;
}

#endif
