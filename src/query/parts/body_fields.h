/* The fields that give a mover its size, as rows for a query's table. `member` is the query's
 * body_input. */
#ifndef QUERY_BODY_FIELDS_H
#define QUERY_BODY_FIELDS_H

#include <gridsweep/body.h>

#include "query/query.h"

typedef struct body_input {
    double box[2], radius;
    bool has_box, has_radius;
} body_input;

#define BODY_OFFSET(type, member, part) (offsetof(type, member) + offsetof(body_input, part))

// clang-format off
#define BODY_FIELDS(type, member)                                                                  \
    {"box", FIELD_NUMBER, BODY_OFFSET(type, member, box),                                          \
     "The mover is a box of this full width and height, in world units.", .count = 2,              \
     .given = BODY_OFFSET(type, member, has_box) + 1},                                             \
    {"radius", FIELD_NUMBER, BODY_OFFSET(type, member, radius),                                    \
     "The mover is a circle of this radius, in world units.",                                      \
     .given = BODY_OFFSET(type, member, has_radius) + 1}
// clang-format on

/* A point if neither field was given. Fails with a problem that names the field. */
bool body_of(call *c, const body_input *input, gs_body *body);

/* Fails at `radius`, saying which are valid and then `advice`. */
bool body_refuse_radius(call *c, const char *advice);

/* Fails at the field `name` if its world length is negative or beyond GS_MAX_REACH tiles. */
bool body_check_reach(call *c, const char *name, double length);

#endif
