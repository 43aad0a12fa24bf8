/* The fields that los, rays and fov share. */
#ifndef QUERY_SIGHT_FIELDS_H
#define QUERY_SIGHT_FIELDS_H

#include <gridsweep/sight.h>

#include "query/parts/walls.h"

typedef struct heights_input {
    bool given; /* either of them */
    gs_heights ends;
} heights_input;

/* NULL if only walls can block: no height was given, or the map is level. */
static inline const gs_heights *heights_of(const gs_map *map, const heights_input *input) {
    return input->given && gs_map_has_heights(map) ? &input->ends : NULL;
}

// clang-format off
/* For an input with the heights_input member `heights`. */
#define HEIGHT_FIELDS(type)                                                                        \
    {"from_height", FIELD_HEIGHT, offsetof(type, heights.ends.from),                               \
     "The eye's height above the ground. With either height, high ground blocks too.",             \
     .given = GIVEN(type, heights.given), .max = GS_MAX_COORDINATE},                               \
    {"to_height", FIELD_HEIGHT, offsetof(type, heights.ends.to),                                   \
     "The target's height above the ground.",                                                      \
     .given = GIVEN(type, heights.given), .max = GS_MAX_COORDINATE}
// clang-format on

/* For an input that also has the walls_input member `walls`. */
#define SIGHT_FIELDS(type)                                                                         \
    WALL_FIELDS(type, walls, "sight"), IGNORE_END_FIELDS(type, walls), HEIGHT_FIELDS(type)

#endif
