/* Matches names to fields; field_value.c reads the values. */
#include "api/field.h"

#include "api/field_value.h"
#include "support/buffer.h"

#define TILE_SUFFIX "_tile"

static bool refuse_unknown(const binder *b, const char *name) {
    buffer known = {0};
    for (const field *f = b->fields; f->name; f++)
        buffer_printf(&known, "%s%s", f == b->fields ? "" : ", ", f->name);
    const char *list = buffer_text(&known);
    problem_in_field(b->problem, PROBLEM_UNKNOWN_FIELD, name, "'%.64s' is not a field here; %s%s",
                     name, known.length ? "the fields are " : "there are none", list ? list : "");
    buffer_free(&known);
    return false;
}

/* Names are short, so this loop is quicker than a call to strcmp. */
static bool names_field(field_value *value, const field *f) {
    size_t i = 0;
    while (f->name[i] && value->name[i] == f->name[i])
        i++;
    if (f->name[i])
        return false;
    const char *rest = value->name + i;
    value->names_tile = *rest && f->kind == FIELD_POINT && strcmp(rest, TILE_SUFFIX) == 0;
    return !*rest || value->names_tile;
}

static bool bind_named(binder *b, field_value *value) {
    const field *f = b->fields;
    while (f->name && !names_field(value, f))
        f++;
    if (!f->name)
        return refuse_unknown(b, value->name);
    uint64_t bit = (uint64_t)1 << (f - b->fields);
    if (b->seen & bit)
        return problem_in_field(b->problem, PROBLEM_REPEATED_FIELD, value->name,
                                "'%s' is given more than once%s", f->name,
                                f->kind == FIELD_POINT ? ", counting its _tile twin" : "");
    b->seen |= bit;
    if (f->given)
        *((bool *)b->input + f->given - 1) = true;
    return field_value_store(b, f, value);
}

bool bind_parameters(binder *b, const parameter *parameters, size_t count) {
    for (const parameter *p = parameters; p < parameters + count; p++)
        if (!bind_named(b, &(field_value){.name = p->name, .text = p->value, .length = p->length}))
            return false;
    return true;
}

bool bind_object(binder *b, const cJSON *object, const char *selector) {
    if (!json_is(object, cJSON_Object))
        return problem_set(b->problem, PROBLEM_INVALID_FIELD, "this must be a JSON object");
    bool selected = false;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (selector && member->string[0] == selector[0] && strcmp(member->string, selector) == 0) {
            if (selected)
                return problem_in_field(b->problem, PROBLEM_REPEATED_FIELD, selector,
                                        "'%s' is given more than once", selector);
            selected = true;
        } else if (!bind_named(b, &(field_value){.name = member->string, .json = member})) {
            return false;
        }
    }
    return true;
}

bool bind_finish(binder *b) {
    for (const field *f = b->fields; f->name; f++) {
        if (b->seen >> (f - b->fields) & 1)
            continue;
        if (f->required)
            return problem_in_field(b->problem, PROBLEM_MISSING_FIELD, f->name,
                                    "'%s' is required: %s", f->name, f->help);
        int layer =
            f->default_layer && !b->keeps_layer ? gs_map_find_layer(b->map, f->default_layer) : -1;
        if (layer >= 0)
            memcpy((char *)b->input + f->offset, &layer, sizeof layer);
    }
    return true;
}
