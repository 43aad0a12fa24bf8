/* The fields that say what counts as a wall, as rows for a query's table. `member` is the query's
 * walls_input. */
#ifndef QUERY_WALLS_H
#define QUERY_WALLS_H

#include "query/bind/field.h"
#include "query/derived/team_map.h"

typedef struct walls_input {
    gs_filter filter; /* without `ignore` or a meter: use walls_of */
    bool has_team;
    int64_t team;
    name_list ignore;
} walls_input;

/* What to give the library. The filter points into the input, and has the call's meter. */
typedef struct walls {
    const gs_map *map; /* as the team meets it; a gate that is open to it is only in the call's */
    gs_filter filter;
    int team; /* or NO_TEAM */
} walls;

/* False if memory ran out or the meter stopped. */
bool walls_of(call *c, const walls_input *input, walls *w);

extern const char *const corner_rule_names[];

#define WALLS_OFFSET(type, member, part) (offsetof(type, member) + offsetof(walls_input, part))

// clang-format off
/* `preferred` is the layer to use if the map has it, or NULL for the first. */
#define LAYER_FIELD(type, member, preferred)                                                       \
    {"layer", FIELD_LAYER, WALLS_OFFSET(type, member, filter.layer),                               \
     "The layer whose tiles block.", .default_layer = (preferred)}

#define CORNERS_FIELD(type, member)                                                                \
    {"corners", FIELD_CHOICE, WALLS_OFFSET(type, member, filter.corners),                          \
     "The corner rule for a point; graze by default.", .choices = corner_rule_names}

#define WALL_FIELDS(type, member, preferred)                                                       \
    LAYER_FIELD(type, member, preferred), CORNERS_FIELD(type, member),                             \
    {"ignore", FIELD_NAMES, WALLS_OFFSET(type, member, ignore),                                    \
     .help = "Ids of obstacles to treat as absent."},                                              \
    {"team", FIELD_INTEGER, WALLS_OFFSET(type, member, team),                                      \
     "Treat the obstacles that are open to this team as absent.", .max = TEAM_COUNT - 1,           \
     .given = WALLS_OFFSET(type, member, has_team) + 1}

#define IGNORE_END_FIELDS(type, member)                                                            \
    {"ignore_start", FIELD_FLAG, WALLS_OFFSET(type, member, filter.ignore_start),                  \
     .help = "Treat the tile that holds the start as open."},                                      \
    {"ignore_end", FIELD_FLAG, WALLS_OFFSET(type, member, filter.ignore_end),                      \
     .help = "Treat the tile that holds the end as open."}

/* For an input with the gs_point members `from` and `to`. */
#define SEGMENT_FIELDS(type)                                                                       \
    {"from", FIELD_POINT, offsetof(type, from), "The start, in world units.", .required = true},   \
    {"to", FIELD_POINT, offsetof(type, to), "The end, in world units.", .required = true}
// clang-format on

#endif
