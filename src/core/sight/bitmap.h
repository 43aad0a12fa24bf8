/* Writing into a caller's bitmap. */
#ifndef GS_CORE_BITMAP_H
#define GS_CORE_BITMAP_H

#include <gridsweep/sight.h>

#include "core/sight/field.h"

/* Whether it has the bits that it needs, and a rectangle within the range of coordinates. */
bool gs_bitmap_is_valid(const gs_bitmap *bitmap);

/* Sets the bits of the tiles that `field` has seen. */
void gs_bitmap_add_seen(const gs_bitmap *bitmap, const gs_field *field);

#endif
