/* Straight walls and ridges that hide whole boxes from one eye, so that no ray need be sent into
 * those. */
#ifndef GS_CORE_COVER_H
#define GS_CORE_COVER_H

#include "core/sight/roster.h"
#include "core/sight/sightline.h"

/* The middle line of a run of blocking tiles, in steps from the eye. It is solid by every rule. */
typedef struct gs_screen {
    double depth; /* across the run; 0 hides nothing */
    double low, high;
} gs_screen;

typedef struct gs_cover {
    gs_point eye;
    gs_screen row, column;
    bool is_built; /* it may be made of obstacles */
    int64_t top;   /* of a ridge; INT64_MAX for a wall */
} gs_cover;

/* What may let a unit, or one of a group, be seen through a cover. */
typedef struct gs_stature {
    int64_t height;   /* the greatest, with the ground's */
    bool is_building; /* lines to it ignore an obstacle */
} gs_stature;

/* The arrays of units are by index, and may be NULL. */
typedef struct gs_statures {
    const gs_roster *roster;
    const int32_t *heights;
    const gs_obstacle *const *obstacles;
    gs_stature *of_nodes;
    bool is_measured;
} gs_statures;

gs_stature gs_stature_of(const gs_statures *statures, int32_t member);
/* Fills `of_nodes`, the first time. Most battles never need it. */
void gs_statures_measure(gs_statures *statures);

/* The row and the column through the first tile that hides `hidden`, as far as `reach` in world
 * units. `heights` may be NULL. If `prefers_terrain`, a wall of terrain takes in no obstacles. */
gs_cover gs_cover_find(const gs_view *view, gs_point eye, gs_point hidden,
                       const gs_heights *heights, double reach, bool prefers_terrain);

/* True only if the cover is across every line from the eye into the box. */
bool gs_cover_hides(const gs_cover *cover, const gs_extent *box);

static inline bool gs_cover_stops(const gs_cover *cover, gs_stature stature) {
    return stature.height < cover->top && !(cover->is_built && stature.is_building);
}

#endif
