#include "api/openapi/schema.h"

#include <stdio.h>

#include "query/bind/field_value.h"
#include "support/json_writer.h"

#define SCHEMA_NAME "{\"type\":\"string\",\"pattern\":\"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$\"}"

/* Leaves the object `schema` open for more members. */
static void begin_with(buffer *out, const char *schema) {
    json_raw(out, schema, strlen(schema) - 1);
}

static void end_with_help(buffer *out, const char *help) {
    if (help) {
        JSON_KEY(out, "description");
        json_string(out, help);
    }
    json_end_object(out);
}

static void begin_number(buffer *out, const field *f) {
    begin_with(out, f->kind == FIELD_INTEGER ? SCHEMA_INTEGER : SCHEMA_NUMBER);
    if (f->min == 0 && f->max == 0)
        return;
    json_key(out, f->above_min ? "exclusiveMinimum" : "minimum");
    json_exact(out, f->min);
    if (f->max < 0x1p53) {
        JSON_KEY(out, "maximum");
        json_exact(out, f->max);
    }
}

static void begin_numbers(buffer *out, const field *f) {
    JSON_LITERAL(out, "{\"type\":\"array\",\"items\":");
    begin_number(out, f);
    buffer_printf(out, "},\"minItems\":%zu,\"maxItems\":%zu", f->count, f->count);
}

static void begin_choice(buffer *out, const field *f) {
    begin_with(out, SCHEMA_STRING);
    JSON_LITERAL(out, "\"enum\":[");
    for (const char *const *choice = f->choices; *choice; choice++)
        json_string(out, *choice);
    json_end_array(out);
}

static void begin_single(buffer *out, const field *f) {
    switch (f->kind) {
    case FIELD_FLAG:
        begin_with(out, SCHEMA_BOOLEAN);
        break;
    case FIELD_INTEGER:
    case FIELD_NUMBER:
    case FIELD_HEIGHT:
        (f->count > 1 ? begin_numbers : begin_number)(out, f);
        break;
    case FIELD_CHOICE:
        begin_choice(out, f);
        break;
    case FIELD_TEXT:
        begin_with(out, SCHEMA_STRING);
        break;
    case FIELD_NAME:
    case FIELD_LAYER:
        begin_with(out, SCHEMA_NAME);
        break;
    case FIELD_NAMES:
    case FIELD_LAYERS:
        begin_with(out, SCHEMA_ARRAY(SCHEMA_NAME));
        break;
    case FIELD_RECT:
        begin_with(out, SCHEMA_RECT);
        break;
    case FIELD_POINT:
        begin_with(out, SCHEMA_POINT);
        break;
    case FIELD_LIST:
    case FIELD_VALUE:
        begin_with(out, f->schema);
        break;
    }
}

/* No anyOf stands round one choice: openapi-typescript would lose a level of lists to it. */
static void write_entry(buffer *out, const field *f) {
    if (f->allows_null)
        JSON_LITERAL(out, "{\"anyOf\":[");
    begin_single(out, f);
    json_end_object(out);
    if (f->allows_null)
        buffer_append_text(out, ",{\"type\":\"null\"}]}");
}

/* A column is one entry for all, or a list of them. */
static void begin_value(buffer *out, const field *f) {
    if (!f->most_entries) {
        begin_single(out, f);
        return;
    }
    JSON_LITERAL(out, "{\"anyOf\":[");
    write_entry(out, f);
    buffer_printf(out, ",{\"type\":\"array\",\"maxItems\":%zu,\"items\":", f->most_entries);
    write_entry(out, f);
    buffer_append_text(out, "}]");
}

/* A point's other form. */
typedef struct twin {
    char name[64], help[128];
    field field;
} twin;

static const field *twin_of(const field *point, twin *t) {
    snprintf(t->name, sizeof t->name, "%s_tile", point->name);
    snprintf(t->help, sizeof t->help, "In place of %s: the centre of this tile.", point->name);
    t->field = (field){t->name,
                       FIELD_INTEGER,
                       .help = t->help,
                       .count = 2,
                       .most_entries = point->most_entries,
                       .allows_null = point->allows_null};
    return &t->field;
}

static bool is_needed_by_name(const field *f) {
    return f->required && f->kind != FIELD_POINT;
}

/* In a query string a column's numbers are one flat list. */
static void write_parameter_schema(buffer *out, const field *f) {
    const bool may_be_flat = f->most_entries && field_number_count(f);
    if (may_be_flat)
        JSON_LITERAL(out, "{\"anyOf\":[");
    begin_single(out, f);
    json_end_object(out);
    if (may_be_flat)
        buffer_append_text(out, "," SCHEMA_ARRAY(SCHEMA_NUMBER) "]}");
}

static void write_parameter(buffer *out, const field *f) {
    JSON_LITERAL(out, "{\"in\":\"query\",\"explode\":false,\"name\":");
    json_string(out, f->name);
    JSON_KEY(out, "required");
    json_bool(out, is_needed_by_name(f));
    JSON_KEY(out, "schema");
    write_parameter_schema(out, f);
    end_with_help(out, f->help);
}

static void write_property(buffer *out, const field *f) {
    json_key(out, f->name);
    begin_value(out, f);
    end_with_help(out, f->help);
}

void schema_write_parameters(buffer *out, const field *fields) {
    for (const field *f = fields; f->name; f++) {
        if (f->kind != FIELD_LIST && f->kind != FIELD_VALUE)
            write_parameter(out, f);
        if (f->kind == FIELD_POINT)
            write_parameter(out, twin_of(f, &(twin){0}));
    }
}

static void write_either_form(buffer *out, const char *point) {
    buffer_printf(out, "{\"required\":[\"%s\"]},{\"required\":[\"%s_tile\"]}", point, point);
}

static void write_required_points(buffer *out, const field *fields) {
    bool any = false;
    for (const field *f = fields; f->name; f++) {
        if (!f->required || f->kind != FIELD_POINT)
            continue;
        buffer_printf(out, "%s{\"oneOf\":[", any ? "," : ",\"allOf\":[");
        write_either_form(out, f->name);
        if (f->unless) {
            buffer_append_text(out, ",");
            write_either_form(out, f->unless);
        }
        buffer_append_text(out, "]}");
        any = true;
    }
    if (any)
        json_end_array(out);
}

void schema_write_input(buffer *out, const field *fields, const char *op) {
    JSON_LITERAL(out, "{\"type\":\"object\",\"additionalProperties\":false,\"properties\":{");
    if (op)
        buffer_printf(out, "\"op\":{\"const\":\"%s\"}", op);
    for (const field *f = fields; f->name; f++) {
        write_property(out, f);
        if (f->kind == FIELD_POINT)
            write_property(out, twin_of(f, &(twin){0}));
    }
    json_end_object(out);
    JSON_LITERAL(out, "\"required\":[");
    if (op)
        json_string(out, "op");
    for (const field *f = fields; f->name; f++)
        if (is_needed_by_name(f))
            json_string(out, f->name);
    json_end_array(out);
    write_required_points(out, fields);
    json_end_object(out);
}

static void write_members(buffer *out, const reply_member *members) {
    for (const reply_member *m = members; m && m->name; m++) {
        json_key(out, m->name);
        begin_with(out, m->schema);
        end_with_help(out, m->help);
    }
}

static void write_required_members(buffer *out, const reply_member *members) {
    for (const reply_member *m = members; m && m->name; m++)
        if (!m->optional)
            json_string(out, m->name);
}

void schema_write_reply(buffer *out, const reply_member *members, const reply_member *more) {
    JSON_LITERAL(out, "{\"type\":\"object\",\"properties\":{");
    write_members(out, members);
    write_members(out, more);
    json_end_object(out);
    JSON_LITERAL(out, "\"required\":[");
    write_required_members(out, members);
    write_required_members(out, more);
    buffer_append_text(out, "]}");
}
