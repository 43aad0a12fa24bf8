#include "api/openapi/components.h"

#include <ctype.h>

#include "api/openapi/document_schema.h"
#include "api/openapi/schema.h"
#include "api/parts/description.h"
#include "query/edits.h"
#include "query/errors.h"
#include "query/parts/goals.h"
#include "query/parts/hits.h"
#include "support/json_writer.h"

static const reply_member version_members[] = {
    {"version", SCHEMA_INTEGER, "The version of the map that answered.", false},
    {0},
};

static const reply_member failure_members[] = {
    {"error", SCHEMA_NAMED("Problem"), "Why this query of a batch has no answer.", false},
    {0},
};

static void write_name(buffer *out, const char *name, const char *suffix) {
    buffer_printf(out, "%c%s%s", toupper((unsigned char)name[0]), name + 1, suffix);
}

static void write_schema_key(buffer *out, const char *name, const char *suffix) {
    JSON_LITERAL(out, "\"");
    write_name(out, name, suffix);
    buffer_append_text(out, "\":");
}

void components_write_reference(buffer *out, const char *name, const char *suffix) {
    JSON_LITERAL(out, "{\"$ref\":\"#/components/schemas/");
    write_name(out, name, suffix);
    buffer_append_text(out, "\"}");
}

static void write_query(buffer *out, const query *q) {
    write_schema_key(out, q->name, "Fields");
    schema_write_input(out, q->fields, NULL);
    write_schema_key(out, q->name, "Query");
    schema_write_input(out, q->fields, q->name);
    write_schema_key(out, q->name, "Result");
    schema_write_reply(out, q->needs_no_map ? NULL : version_members, q->reply);
    for (const named_fields *object = q->objects; object && object->name; object++) {
        json_key(out, object->name);
        schema_write_input(out, object->fields, NULL);
    }
}

static void write_queries(buffer *out) {
    for (const query *const *q = all_queries; *q; q++)
        write_query(out, *q);
    JSON_LITERAL(out, "\"Query\":{\"oneOf\":[");
    for (const query *const *q = all_queries; *q; q++)
        components_write_reference(out, (*q)->name, "Query");
    buffer_append_text(out, "]}");
    /* Results have no `op`, and those of two queries may look alike. */
    JSON_LITERAL(out, "\"Result\":{\"anyOf\":[" SCHEMA_NAMED("Failure"));
    for (const query *const *q = all_queries; *q; q++)
        components_write_reference(out, (*q)->name, "Result");
    buffer_append_text(out, "]}");
}

static void write_edits(buffer *out) {
    for (const named_fields *op = edit_ops; op->name; op++) {
        write_schema_key(out, op->name, "Edit");
        schema_write_input(out, op->fields, op->name);
    }
    JSON_LITERAL(out, "\"Edit\":{\"oneOf\":[");
    for (const named_fields *op = edit_ops; op->name; op++)
        components_write_reference(out, op->name, "Edit");
    buffer_append_text(out, "]}");
}

void components_write_schemas(buffer *out) {
    static const struct {
        const char *name;
        const reply_member *members;
    } replies[] = {{"Hit", hit_members},
                   {"Map", description_members},
                   {"Obstacle", obstacle_members},
                   {"Problem", error_members},
                   {"Failure", failure_members}};
    JSON_LITERAL(out, "\"schemas\":{\"MapDocument\":");
    buffer_append_text(out, document_schema);
    for (size_t i = 0; i < sizeof replies / sizeof *replies; i++) {
        json_key(out, replies[i].name);
        schema_write_reply(out, replies[i].members, NULL);
    }
    JSON_KEY(out, "Goal");
    schema_write_input(out, goal_fields, NULL);
    write_edits(out);
    write_queries(out);
    json_end_object(out);
}
