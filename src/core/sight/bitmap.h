/* Between a caller's bitmap and a scene. */
#ifndef GS_CORE_BITMAP_H
#define GS_CORE_BITMAP_H

#include "core/sight/scene.h"

/* Whether it has the bits that it needs, and a rectangle within the range of coordinates. */
bool gs_bitmap_is_valid(const gs_bitmap *bitmap);

/* Makes the scene want the tiles that are in the bitmap and not set. Returns whether that is less
 * than its whole window. */
bool gs_bitmap_find_wanted(const gs_bitmap *bitmap, gs_scene *scene);

/* Sets the bits of the tiles that `scene` has seen. */
void gs_bitmap_add_seen(const gs_bitmap *bitmap, const gs_scene *scene);

#endif
