/* A table of fields describes a request's input once. The same table binds the query string and
 * JSON into a struct, checks types and bounds, and documents the route. */
#ifndef API_FIELD_H
#define API_FIELD_H

#include <gridsweep/sweep.h>

#include "support/json_reader.h"

/* In a query string, a list is written with commas. */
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
    FIELD_LIST     /* const cJSON *: an array for the handler to read; JSON only */
} field_kind;

typedef struct name_list {
    size_t count;
    const char *names[GS_MAX_IGNORED];
} name_list;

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
    const char *item_schema;    /* JSON Schema of a FIELD_LIST's items */
} field;

#define GIVEN(type, member) (offsetof(type, member) + 1)

/* One name=value of a query string, decoded. */
typedef struct parameter {
    const char *name;
    char *value;
    size_t length; /* binding a list puts NULs in place of its commas */
} parameter;

/* Fills one input from any number of sources. `input` starts with its defaults. Text stays where
 * it is, so the sources must outlive the input. */
typedef struct binder {
    const field *fields;
    void *input;
    const gs_map *map; /* for points, rectangles and layers */
    problem *problem;
    bool keeps_layer;      /* `input` has its layer already: no default applies */
    bool keeps_far_points; /* a point out of range is no error, but one that queries call invalid */
    uint64_t seen;
} binder;

bool bind_parameters(binder *b, const parameter *parameters, size_t count);
/* `selector` may name one member that the caller has read itself, such as "op". */
bool bind_object(binder *b, const cJSON *object, const char *selector);
/* Applies default layers and checks that required fields were given. */
bool bind_finish(binder *b);

#endif
