/* The fields that `move` and `moves` share. */
#ifndef QUERY_MOTION_FIELDS_H
#define QUERY_MOTION_FIELDS_H

#include <gridsweep/move.h>

#include "query/bind/field.h"

/* Longer than any way between two coordinates. */
#define LONGEST_MOVE (4 * GS_MAX_COORDINATE * GS_MAX_TILE_SIZE)

extern const char *const response_names[];

// clang-format off
/* For an input with the gs_response member `response` and the double `skin`. */
#define RESPONSE_FIELDS(type)                                                                      \
    {"response", FIELD_CHOICE, offsetof(type, response),                                           \
     "What to do at a wall; slide by default.", .choices = response_names},                        \
    {"skin", FIELD_NUMBER, offsetof(type, skin),                                                   \
     .help = "The gap to keep from walls that are hit, in world units."}
// clang-format on

#endif
