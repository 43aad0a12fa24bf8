#include "query/bind/field_value.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define REFUSE(b, v, format, ...)                                                                  \
    problem_in_field((b)->problem, PROBLEM_INVALID_FIELD, (v)->name, "'%s' " format, (v)->name,    \
                     __VA_ARGS__)
#define MUST_BE(b, v, what) REFUSE(b, v, "must be %s", what)

enum {
    MOST_NUMBERS_IN_A_VALUE = 4
};

static bool is_untyped(const field_value *v) {
    return v->given->kind == VALUE_UNTYPED;
}

/* One number stands bare, and more are a list. */
static bool read_numbers(const field_value *v, double *numbers, size_t count) {
    if (count > 1 || is_untyped(v))
        return value_read_numbers(v->given, numbers, count);
    if (v->given->kind != VALUE_NUMBER)
        return false;
    *numbers = v->given->number;
    return true;
}

static bool are_int32(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= INT32_MAX) || numbers[i] != (int32_t)numbers[i])
            return false;
    return true;
}

static const char *read_text(const field_value *v) {
    if (is_untyped(v))
        return v->given->untyped;
    return v->given->kind == VALUE_TEXT ? v->given->text : NULL;
}

static bool store_flag(binder *b, const field_value *v, bool *flag) {
    if (v->given->kind == VALUE_FLAG) {
        *flag = v->given->flag;
        return true;
    }
    const char *text = is_untyped(v) ? v->given->untyped : "";
    *flag = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *flag || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           MUST_BE(b, v, "true or false");
}

static bool check_number(binder *b, const field *f, const field_value *v, double number) {
    if (!isfinite(number))
        return MUST_BE(b, v, "finite");
    if ((f->min == 0 && f->max == 0) ||
        (number >= f->min && number <= f->max && !(f->above_min && number == f->min)))
        return true;
    const char *bound = f->above_min ? "above" : "at least";
    if (f->max == DBL_MAX)
        return REFUSE(b, v, "must be %s %.16g, not %.16g", bound, f->min, number);
    return REFUSE(b, v, "must be %s %.16g and at most %.16g, not %.16g", bound, f->min, f->max,
                  number);
}

static bool store_integer(binder *b, const field_value *v, double number, int64_t *integer) {
    if (fabs(number) > 0x1p53 || number != (double)(int64_t)number)
        return MUST_BE(b, v, "a whole number");
    *integer = (int64_t)number;
    return true;
}

static bool refuse_shape(binder *b, const field *f, const field_value *v) {
    if (v->names_tile)
        return MUST_BE(b, v, "two whole numbers, column and row");
    if (f->kind == FIELD_POINT)
        return MUST_BE(b, v,
                       is_untyped(v) ? "two finite numbers, as in 1.5,2"
                                     : "two numbers, as in [1.5, 2]");
    if (field_number_count(f) == 1)
        return MUST_BE(b, v, "a finite number");
    return REFUSE(b, v, "must be a list of %zu finite numbers", f->count);
}

static bool store_point(binder *b, const field *f, const field_value *v, const double *numbers,
                        gs_point *point) {
    if (v->names_tile && !are_int32(numbers, 2))
        return refuse_shape(b, f, v);
    gs_status status =
        v->names_tile ? gs_tile_centre((gs_tile){(int32_t)numbers[0], (int32_t)numbers[1]}, point)
                      : gs_map_snap(b->map, (gs_vec2){numbers[0], numbers[1]}, point);
    if (status == GS_OK)
        return true;
    *point = NO_POINT;
    return b->keeps_far_points || REFUSE(b, v, "is out of range: %s", gs_status_text(status));
}

bool field_numbers_store(binder *b, const field *f, const field_value *v, const double *numbers,
                         void *target) {
    if (f->kind == FIELD_POINT)
        return store_point(b, f, v, numbers, target);
    if (f->kind == FIELD_INTEGER)
        return check_number(b, f, v, *numbers) && store_integer(b, v, *numbers, target);
    if (f->kind == FIELD_HEIGHT)
        return check_number(b, f, v, *numbers) &&
               (gs_snap(*numbers, 0, 1, target) == GS_OK ||
                REFUSE(b, v, "must be within %d of zero", GS_MAX_COORDINATE));
    for (size_t i = 0; i < field_number_count(f); i++) {
        if (!check_number(b, f, v, numbers[i]))
            return false;
        ((double *)target)[i] = numbers[i];
    }
    return true;
}

static bool store_numbers(binder *b, const field *f, const field_value *v, void *target) {
    double numbers[MOST_NUMBERS_IN_A_VALUE] = {0};
    if (!read_numbers(v, numbers, field_number_count(f)))
        return refuse_shape(b, f, v);
    return field_numbers_store(b, f, v, numbers, target);
}

/* `names` ends after `count` or at a NULL. */
static bool refuse_unless_among(binder *b, const field_value *v, const char *what,
                                const char *const *names, int count) {
    buffer list = {0};
    for (int i = 0; i < count && names[i]; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", names[i]);
    const char *text = buffer_text(&list);
    REFUSE(b, v, "must be %s %s", what, text ? text : "");
    buffer_free(&list);
    return false;
}

static bool store_choice(binder *b, const field *f, const field_value *v, void *target) {
    const char *text = read_text(v);
    for (int i = 0; text && f->choices[i]; i++) {
        if (strcmp(text, f->choices[i]) == 0) {
            memcpy(target, &i, sizeof i);
            return true;
        }
    }
    return refuse_unless_among(b, v, "one of", f->choices, INT32_MAX);
}

static bool check_name(binder *b, const field_value *v, const char *name) {
    return gs_name_is_valid(name) ||
           REFUSE(b, v, "is not valid: %s", gs_status_text(GS_ERROR_NAME));
}

static bool add_name(binder *b, const field_value *v, name_list *list, const char *name) {
    if (list->count == GS_MAX_IGNORED)
        return REFUSE(b, v, "may have at most %d names", GS_MAX_IGNORED);
    list->names[list->count++] = name;
    return check_name(b, v, name);
}

static bool store_untyped_names(binder *b, const field_value *v, name_list *list) {
    char *at = v->given->untyped, *end = at + v->given->count;
    for (; v->given->count && at <= end; at += strlen(at) + 1) {
        at[strcspn(at, ",")] = '\0';
        if (!add_name(b, v, list, at))
            return false;
    }
    return true;
}

static bool store_names(binder *b, const field_value *v, name_list *list) {
    list->count = 0;
    if (is_untyped(v))
        return store_untyped_names(b, v, list);
    if (v->given->kind != VALUE_LIST)
        return MUST_BE(b, v, "an array of names");
    for (const input_value *item = v->given->first; item; item = item->next) {
        if (item->kind != VALUE_TEXT)
            return MUST_BE(b, v, "an array of names");
        if (!add_name(b, v, list, item->text))
            return false;
    }
    return true;
}

static bool store_rect(binder *b, const field_value *v, gs_rect *rect) {
    double n[4];
    if (!read_numbers(v, n, 4) || !are_int32(n, 4))
        return MUST_BE(b, v, "four whole numbers: x, y, width and height in tiles");
    *rect = (gs_rect){(int32_t)n[0], (int32_t)n[1], (int32_t)n[2], (int32_t)n[3]};
    if (rect->width < 1 || rect->height < 1)
        return MUST_BE(b, v, "at least one tile wide and high");
    const gs_map_def *def = gs_map_describe(b->map);
    return (rect->x >= 0 && rect->y >= 0 && rect->width <= def->width - rect->x &&
            rect->height <= def->height - rect->y) ||
           REFUSE(b, v, "reaches off the map, which is %d x %d tiles", def->width, def->height);
}

static bool find_layer(binder *b, const field_value *v, const char *name, int *layer) {
    const gs_map_def *def = gs_map_describe(b->map);
    *layer = gs_map_find_layer(b->map, name);
    return *layer >= 0 || refuse_unless_among(b, v, "among this map's layers:", def->layer_names,
                                              def->layer_count);
}

static bool store_layers(binder *b, const field_value *v, gs_layers *layers) {
    name_list list;
    if (!store_names(b, v, &list))
        return false;
    *layers = 0;
    for (size_t i = 0; i < list.count; i++) {
        int layer;
        if (!find_layer(b, v, list.names[i], &layer) || layer < 0)
            return false;
        *layers |= (gs_layers)(1U << layer);
    }
    return true;
}

bool field_value_store(binder *b, const field *f, const field_value *v, void *target) {
    switch (f->kind) {
    case FIELD_FLAG:
        return store_flag(b, v, target);
    case FIELD_INTEGER:
    case FIELD_NUMBER:
    case FIELD_HEIGHT:
    case FIELD_POINT:
        return store_numbers(b, f, v, target);
    case FIELD_CHOICE:
        return store_choice(b, f, v, target);
    case FIELD_TEXT:
    case FIELD_NAME:
        *(const char **)target = read_text(v);
        if (!read_text(v))
            return MUST_BE(b, v, "a string");
        return f->kind == FIELD_TEXT || check_name(b, v, read_text(v));
    case FIELD_NAMES:
        return store_names(b, v, target);
    case FIELD_RECT:
        return store_rect(b, v, target);
    case FIELD_LAYER:
        return find_layer(b, v, read_text(v), target);
    case FIELD_LAYERS:
        return store_layers(b, v, target);
    case FIELD_LIST:
        *(const input_value **)target = v->given;
        return v->given->kind == VALUE_LIST || MUST_BE(b, v, "an array in the request's body");
    case FIELD_VALUE:
        *(const input_value **)target = v->given;
        return !is_untyped(v) || MUST_BE(b, v, "given in the request's body");
    }
    return false;
}
