/* Straight walls that hide whole boxes from one eye, so that no ray need be sent into those. */
#ifndef GS_CORE_COVER_H
#define GS_CORE_COVER_H

#include "core/sight/roster.h"
#include "core/sweep/view.h"

/* The middle line of a run of blocking tiles, in steps from the eye. It is solid by every rule. */
typedef struct gs_screen {
    double depth; /* across the run; 0 hides nothing */
    double low, high;
} gs_screen;

typedef struct gs_cover {
    gs_point eye;
    gs_screen row, column;
} gs_cover;

/* The row and the column of walls through the first that hides `hidden`, as far as `reach` in world
 * units. With `terrain_only`, no obstacle is part of them. */
gs_cover gs_cover_find(const gs_view *view, gs_point eye, gs_point hidden, double reach,
                       bool terrain_only);

/* True only if every line from the eye into the box is blocked. */
bool gs_cover_hides(const gs_cover *cover, const gs_extent *box);

#endif
