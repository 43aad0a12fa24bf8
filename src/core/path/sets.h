/* Disjoint sets of numbers. Each set's root is its lowest member, so a parent is never above its
 * child and one ascending pass resolves them all. */
#ifndef GS_CORE_SETS_H
#define GS_CORE_SETS_H

#include <stdint.h>

static inline void gs_sets_init(uint32_t *parents, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
}

static inline uint32_t gs_sets_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void gs_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = gs_sets_root(parents, a);
    b = gs_sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Gives each member from `first` up to `end` its root as parent. */
static inline void gs_sets_flatten(uint32_t *parents, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        parents[i] = parents[parents[i]];
}

#endif
