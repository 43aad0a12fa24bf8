#include "api/field_value.h"

#include <math.h>
#include <strings.h>

#include "support/buffer.h"
#include "support/number.h"

#define REFUSE(b, v, format, ...)                                                                  \
    problem_in_field((b)->problem, PROBLEM_INVALID_FIELD, (v)->name, "'%s' " format, (v)->name,    \
                     __VA_ARGS__)
#define MUST_BE(b, v, what) REFUSE(b, v, "must be %s", what)

/* Exactly `count` numbers; in JSON, one is bare and more are an array. Only JSON's may be infinite.
 */
static bool read_numbers(const field_value *v, double *numbers, size_t count) {
    if (v->json && count > 1)
        return json_read_numbers(v->json, numbers, count);
    if (v->json) {
        *numbers = v->json->valuedouble;
        return json_is(v->json, cJSON_Number);
    }
    const char *at = v->text, *end = at + v->length;
    for (size_t i = 0; i < count; i++) {
        const char *comma = i + 1 < count ? memchr(at, ',', (size_t)(end - at)) : end;
        if (!comma)
            return false;
        while (at < comma && *at == ' ')
            at++;
        if (!number_read(at, (size_t)(comma - at), &numbers[i]))
            return false;
        at = comma + 1;
    }
    return true;
}

static bool read_integers(const field_value *v, int32_t *integers, size_t count) {
    double numbers[4];
    if (!read_numbers(v, numbers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(numbers[i]) <= INT32_MAX) || numbers[i] != (int32_t)numbers[i])
            return false;
        integers[i] = (int32_t)numbers[i];
    }
    return true;
}

static const char *read_text(const field_value *v) {
    return !v->json ? v->text : json_is(v->json, cJSON_String) ? v->json->valuestring : NULL;
}

static bool store_flag(binder *b, const field_value *v, bool *flag) {
    if (v->json) {
        *flag = json_is(v->json, cJSON_True);
        return *flag || json_is(v->json, cJSON_False) || MUST_BE(b, v, "true or false");
    }
    *flag = strcasecmp(v->text, "true") == 0 || strcmp(v->text, "1") == 0;
    return *flag || strcasecmp(v->text, "false") == 0 || strcmp(v->text, "0") == 0 ||
           MUST_BE(b, v, "true or false");
}

static bool store_numbers(binder *b, const field *f, const field_value *v, double *numbers) {
    size_t count = f->count ? f->count : 1;
    if (!read_numbers(v, numbers, count))
        return count == 1 ? MUST_BE(b, v, "a finite number")
                          : REFUSE(b, v, "must be a list of %zu finite numbers", count);
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i];
        if (!isfinite(number))
            return MUST_BE(b, v, "finite");
        if ((f->min != 0 || f->max != 0) &&
            (number < f->min || number > f->max || (f->above_min && number == f->min)))
            return REFUSE(b, v, "must be %s %.16g and at most %.16g, not %.16g",
                          f->above_min ? "above" : "at least", f->min, f->max, number);
    }
    return true;
}

static bool store_integer(binder *b, const field *f, const field_value *v, int64_t *integer) {
    double number = 0;
    if (!store_numbers(b, f, v, &number))
        return false;
    if (fabs(number) > 0x1p53 || number != floor(number))
        return MUST_BE(b, v, "a whole number");
    *integer = (int64_t)number;
    return true;
}

static bool store_height(binder *b, const field *f, const field_value *v, int32_t *height) {
    double number = 0;
    return store_numbers(b, f, v, &number) &&
           (gs_snap(number, 0, 1, height) == GS_OK ||
            REFUSE(b, v, "must be within %d of zero", GS_MAX_COORDINATE));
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

static bool store_names(binder *b, const field_value *v, name_list *list) {
    list->count = 0;
    if (v->json) {
        bool strings = json_is(v->json, cJSON_Array);
        for (const cJSON *item = v->json->child; strings && item; item = item->next) {
            strings = json_is(item, cJSON_String);
            if (strings && !add_name(b, v, list, item->valuestring))
                return false;
        }
        return strings || MUST_BE(b, v, "an array of names");
    }
    for (char *at = v->text; v->length && at <= v->text + v->length; at += strlen(at) + 1) {
        at[strcspn(at, ",")] = '\0';
        if (!add_name(b, v, list, at))
            return false;
    }
    return true;
}

static bool store_rect(binder *b, const field_value *v, gs_rect *rect) {
    int32_t n[4];
    if (!read_integers(v, n, 4))
        return MUST_BE(b, v, "four whole numbers: x, y, width and height in tiles");
    *rect = (gs_rect){n[0], n[1], n[2], n[3]};
    if (rect->width < 1 || rect->height < 1)
        return MUST_BE(b, v, "at least one tile wide and high");
    const gs_map_def *def = gs_map_describe(b->map);
    return (rect->x >= 0 && rect->y >= 0 && rect->width <= def->width - rect->x &&
            rect->height <= def->height - rect->y) ||
           REFUSE(b, v, "reaches off the map, which is %d x %d tiles", def->width, def->height);
}

static bool store_point(binder *b, const field_value *v, gs_point *point) {
    gs_status status;
    if (v->names_tile) {
        int32_t tile[2];
        if (!read_integers(v, tile, 2))
            return MUST_BE(b, v, "two whole numbers, column and row");
        status = gs_tile_centre((gs_tile){tile[0], tile[1]}, point);
    } else {
        double world[2];
        if (!read_numbers(v, world, 2))
            return MUST_BE(
                b, v, v->json ? "two numbers, as in [1.5, 2]" : "two finite numbers, as in 1.5,2");
        status = gs_map_snap(b->map, (gs_vec2){world[0], world[1]}, point);
    }
    if (status != GS_OK)
        *point = (gs_point){INT32_MIN, INT32_MIN};
    return status == GS_OK || b->keeps_far_points ||
           REFUSE(b, v, "is out of range: %s", gs_status_text(status));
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

bool field_value_store(binder *b, const field *f, const field_value *value) {
    void *target = (char *)b->input + f->offset;
    switch (f->kind) {
    case FIELD_FLAG:
        return store_flag(b, value, target);
    case FIELD_INTEGER:
        return store_integer(b, f, value, target);
    case FIELD_NUMBER:
        return store_numbers(b, f, value, target);
    case FIELD_HEIGHT:
        return store_height(b, f, value, target);
    case FIELD_CHOICE:
        return store_choice(b, f, value, target);
    case FIELD_TEXT:
    case FIELD_NAME:
        *(const char **)target = read_text(value);
        if (!read_text(value))
            return MUST_BE(b, value, "a string");
        return f->kind == FIELD_TEXT || check_name(b, value, read_text(value));
    case FIELD_NAMES:
        return store_names(b, value, target);
    case FIELD_RECT:
        return store_rect(b, value, target);
    case FIELD_POINT:
        return store_point(b, value, target);
    case FIELD_LAYER:
        return find_layer(b, value, read_text(value), target);
    case FIELD_LAYERS:
        return store_layers(b, value, target);
    case FIELD_LIST:
        *(const cJSON **)target = value->json;
        return json_is(value->json, cJSON_Array) || MUST_BE(b, value, "an array in a JSON body");
    }
    return false;
}
