/* A table of fields describes a request's input once. The same table binds any encoding into a
 * struct, checks types and bounds, and documents the route. */
#ifndef QUERY_FIELD_H
#define QUERY_FIELD_H

#include "query/call.h"
#include "query/value.h"

typedef enum field_kind {
    FIELD_FLAG,    /* bool */
    FIELD_INTEGER, /* int64_t, within min and max */
    FIELD_NUMBER,  /* double, or an array of `count` of them, each within min and max */
    FIELD_HEIGHT,  /* int32_t: a number within min and max, snapped as heights are */
    FIELD_CHOICE,  /* int or an enum: an index into `choices` */
    FIELD_TEXT,    /* const char * */
    FIELD_NAME,    /* const char * that passes gs_name_is_valid */
    FIELD_NAMES,   /* name_list */
    FIELD_RECT,    /* gs_rect within the map */
    FIELD_POINT,   /* gs_point, given in world units, or as NAME_tile for a tile's centre */
    FIELD_LAYER,   /* int: given by name */
    FIELD_LAYERS,  /* gs_layers: given as names */
    FIELD_LIST, /* const input_value *: a VALUE_LIST for the query to read; not in a query string */
    FIELD_VALUE /* const input_value *: anything, for the query to read; not in a query string */
} field_kind;

typedef struct name_list {
    size_t count;
    const char *names[GS_MAX_IGNORED];
} name_list;

/* A field with an entry for each unit, given as a list or as one value for all. The entries are of
 * the type that the field's kind names. Once bound, all of a table's columns that were given have
 * the same count, which is 1 if none was a list. */
typedef struct column {
    const void *entries; /* NULL if the field was not given */
    size_t count;
    bool is_single; /* one value was given for all */
} column;

/* A table ends with a field that has no name, and has at most 64. */
typedef struct field {
    const char *name;
    field_kind kind;
    size_t offset;
    const char *help;
    bool required;
    size_t given;    /* GIVEN(type, member): a bool to set when the field is present */
    double min, max; /* both 0: any finite number */
    bool above_min;  /* `min` itself is refused */
    size_t count;
    const char *const *choices; /* ends in NULL */
    const char *default_layer;  /* used if the map has it; otherwise the first */
    const char *schema;         /* JSON Schema of a FIELD_LIST or FIELD_VALUE */
    /* Not 0 makes the member a `column`, of integers, numbers, heights, points, names or layers. */
    size_t most_entries;
    /* An entry may be null, or NaN. It is then NO_POINT, NULL for a name, or -1 for a layer.
     * A null for a field that is no column is as if it were not given. */
    bool allows_null;
    const char *unless; /* of a required point: another point field that may stand in its place */
} field;

/* A list of these ends with one that has no name. */
typedef struct named_fields {
    const char *name;
    const field *fields;
} named_fields;

#define GIVEN(type, member) (offsetof(type, member) + 1)

/* Fills one input from any number of objects. `input` starts with its defaults. Text stays where it
 * is, so the objects must outlive the input. */
typedef struct binder {
    const field *fields;
    void *input;
    const gs_map *map; /* for points, rectangles and layers */
    problem *problem;
    call *call;              /* for columns, which last until the query ends */
    bool keeps_layer;        /* `input` has its layer already: no default applies */
    bool keeps_far_points;   /* a point out of range is no error, but NO_POINT */
    uint64_t work_of_a_unit; /* see `query` */
    uint64_t seen;
    bool has_columns;
    const field *first_list; /* the first column that was given as a list */
} binder;

static inline binder binder_for(call *c, const field *fields, void *input) {
    return (binder){fields, input, c->map, c->problem, .call = c};
}

/* Whether the table has a field of that name, and a query string gives it as a list. */
bool field_is_a_list(const field *fields, const char *name);

/* `selector` may name one member that the caller has read itself, such as "op". */
bool bind_object(binder *b, const input_value *object, const char *selector);
/* Applies default layers, checks that required fields were given, and completes the columns. */
bool bind_finish(binder *b);

#endif
