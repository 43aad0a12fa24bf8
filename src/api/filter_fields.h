/* The fields that say what counts as a wall, as rows for a query's table. `member` is the query's
 * filter_input. */
#ifndef API_FILTER_FIELDS_H
#define API_FILTER_FIELDS_H

#include "api/field.h"

typedef struct filter_input {
    gs_filter filter; /* without `ignore`: use filter_of */
    name_list ignore;
} filter_input;

static inline gs_filter filter_of(const filter_input *input) {
    gs_filter filter = input->filter;
    filter.ignore = input->ignore.names;
    filter.ignore_count = input->ignore.count;
    return filter;
}

extern const char *const corner_rule_names[];

#define FILTER_OFFSET(type, member, part) (offsetof(type, member) + offsetof(filter_input, part))

// clang-format off
/* `preferred` is the layer to use if the map has it, or NULL for the first. */
#define FILTER_FIELDS(type, member, preferred)                                                     \
    {"layer", FIELD_LAYER, FILTER_OFFSET(type, member, filter.layer),                              \
     "The layer whose tiles block.", .default_layer = (preferred)},                                \
    {"corners", FIELD_CHOICE, FILTER_OFFSET(type, member, filter.corners),                         \
     "The corner rule for a point; graze by default.", .choices = corner_rule_names},              \
    {"ignore", FIELD_NAMES, FILTER_OFFSET(type, member, ignore),                                   \
     .help = "Ids of obstacles to treat as absent."}

#define IGNORE_END_FIELDS(type, member)                                                            \
    {"ignore_start", FIELD_FLAG, FILTER_OFFSET(type, member, filter.ignore_start),                 \
     .help = "Treat the tile that holds the start as open."},                                      \
    {"ignore_end", FIELD_FLAG, FILTER_OFFSET(type, member, filter.ignore_end),                     \
     .help = "Treat the tile that holds the end as open."}

/* For an input with the gs_point members `from` and `to`. */
#define SEGMENT_FIELDS(type)                                                                       \
    {"from", FIELD_POINT, offsetof(type, from), "The start, in world units.", .required = true},   \
    {"to", FIELD_POINT, offsetof(type, to), "The end, in world units.", .required = true}
// clang-format on

#endif
