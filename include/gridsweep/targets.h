/* Who can shoot whom: for each unit of a battle, the nearest enemy that it sees. */
#ifndef GRIDSWEEP_TARGETS_H
#define GRIDSWEEP_TARGETS_H

#include "sight.h"
#include "teams.h"

#define GS_MAX_COMBATANTS (1 << 20)

/* Arrays of `count` entries. */
typedef struct gs_combatants {
    size_t count;
    const gs_point *at;
    const uint8_t *teams; /* each below GS_MAX_TEAMS; here a team opens no gate */
    const double *ranges; /* in world units; 0 or more */
    /* Above the ground, as in gs_heights, for looking and for being seen. With NULL, only walls
     * hide units. */
    const int32_t *heights;
    /* The id of the obstacle that each unit is, or NULL. It hides neither what the unit sees nor
     * the unit itself. An id that the map lacks has no effect. The whole array may be NULL. */
    const char *const *obstacles;
    gs_simd simd;
    const void *extension; /* NULL */
} gs_combatants;

/* A unit sees one of another team if that is within its range, measured on the level, and gs_los to
 * it is clear, with the obstacles of both ignored beside the filter's.
 *
 * `targets` gets for each unit the index of the nearest that it sees, the lowest of equals, or -1.
 * `seen_by` may be NULL; otherwise it gets for each unit a bit for each team that sees it.
 *
 * The filter's `ignore_start` and `ignore_end` are not read. Scratch memory, about 220 bytes a
 * unit, comes from `allocator`. GS_ERROR_SIZE refuses the count, a range or a height. */
GS_API gs_status gs_targets(const gs_map *map, const gs_combatants *units, const gs_filter *filter,
                            const gs_allocator *allocator, int32_t *targets, uint32_t *seen_by);

#endif
