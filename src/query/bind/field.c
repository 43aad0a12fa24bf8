/* Matches names to fields; field_value.c reads the values. */
#include "query/bind/field.h"

#include "query/bind/column.h"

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
static bool names_field(field_value *v, const field *f) {
    size_t i = 0;
    while (f->name[i] && v->name[i] == f->name[i])
        i++;
    if (f->name[i])
        return false;
    const char *rest = v->name + i;
    v->names_tile = *rest && f->kind == FIELD_POINT && strcmp(rest, TILE_SUFFIX) == 0;
    return !*rest || v->names_tile;
}

bool field_is_a_list(const field *fields, const char *name) {
    const field *f = fields;
    while (f->name && !names_field(&(field_value){.name = name}, f))
        f++;
    return f->name && (f->most_entries || field_number_count(f) > 1 || f->kind == FIELD_RECT ||
                       f->kind == FIELD_NAMES || f->kind == FIELD_LAYERS);
}

static bool bind_named(binder *b, field_value *v) {
    const field *f = b->fields;
    while (f->name && !names_field(v, f))
        f++;
    if (!f->name)
        return refuse_unknown(b, v->name);
    uint64_t bit = (uint64_t)1 << (f - b->fields);
    if (b->seen & bit)
        return problem_in_field(b->problem, PROBLEM_REPEATED_FIELD, v->name,
                                "'%s' is given more than once%s", f->name,
                                f->kind == FIELD_POINT ? ", counting its _tile twin" : "");
    b->seen |= bit;
    if (f->allows_null && !f->most_entries && v->given->kind == VALUE_NULL)
        return true;
    if (f->given)
        *((bool *)b->input + f->given - 1) = true;
    void *target = (char *)b->input + f->offset;
    return f->most_entries ? column_store(b, f, v, target) : field_value_store(b, f, v, target);
}

bool bind_object(binder *b, const input_value *object, const char *selector) {
    if (!value_is(object, VALUE_OBJECT))
        return problem_set(b->problem, PROBLEM_INVALID_FIELD, "this must be an object");
    bool selected = false;
    for (const input_value *member = object->first; member; member = member->next) {
        if (selector && member->name[0] == selector[0] && strcmp(member->name, selector) == 0) {
            if (selected)
                return problem_in_field(b->problem, PROBLEM_REPEATED_FIELD, selector,
                                        "'%s' is given more than once", selector);
            selected = true;
        } else if (!bind_named(b, &(field_value){member->name, .given = member})) {
            return false;
        }
    }
    return true;
}

static bool was_given(const binder *b, const char *name) {
    const field *f = b->fields;
    while (strcmp(f->name, name) != 0)
        f++;
    return b->seen >> (f - b->fields) & 1;
}

bool bind_finish(binder *b) {
    for (const field *f = b->fields; f->name; f++) {
        if (b->seen >> (f - b->fields) & 1)
            continue;
        if (f->required && !(f->unless && was_given(b, f->unless)))
            return problem_in_field(b->problem, PROBLEM_MISSING_FIELD, f->name,
                                    "'%s' is required: %s", f->name, f->help);
        int layer =
            f->default_layer && !b->keeps_layer ? gs_map_find_layer(b->map, f->default_layer) : -1;
        if (layer >= 0)
            memcpy((char *)b->input + f->offset, &layer, sizeof layer);
    }
    return !b->has_columns || columns_complete(b);
}
