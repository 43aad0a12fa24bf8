/* The viewers of a fov query: one, a list of objects, or one object of columns. */
#ifndef QUERY_VIEWERS_H
#define QUERY_VIEWERS_H

#include "query/parts/sight_fields.h"

typedef struct viewer_input {
    gs_point at;
    double range;
    bool has_at, has_range, has_layer;
    int layer;
    const char *obstacle;
    heights_input heights;
} viewer_input;

// clang-format off
/* For an input that starts with a viewer_input. */
#define VIEWER_FIELDS                                                                              \
    {"at", FIELD_POINT, offsetof(viewer_input, at), "Where the viewer is, in world units.",        \
     .given = GIVEN(viewer_input, has_at)},                                                        \
    {"range", FIELD_NUMBER, offsetof(viewer_input, range),                                         \
     "How far it sees, in world units: at most 1024 tiles.",                                       \
     .given = GIVEN(viewer_input, has_range)},                                                     \
    HEIGHT_FIELDS(viewer_input),                                                                   \
    {"obstacle", FIELD_NAME, offsetof(viewer_input, obstacle),                                     \
     "The id of the building that the viewer is, which does not block its view.",                  \
     .allows_null = true}
// clang-format on

/* Of an entry in a list of viewers, and of the object of columns. */
extern const field viewer_fields[], viewer_column_fields[];

/* Checks one viewer. `bounds` are those of gs_fov_bounds. */
bool viewer_of(call *c, const viewer_input *in, gs_viewer *viewer, gs_rect *bounds);

typedef struct viewer_list {
    gs_viewer *items; /* they last until the query ends */
    size_t count;
} viewer_list;

/* Reads the value of the field `viewers`. What a viewer lacks, it takes from `shared`. */
bool viewers_of(call *c, const input_value *given, const viewer_input *shared, viewer_list *list);

#endif
