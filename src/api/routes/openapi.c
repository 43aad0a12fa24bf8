/* The OpenAPI document, written from the same tables that route and bind requests. */
#include <ctype.h>
#include <stdlib.h>

#include "api/endpoints.h"
#include "api/openapi/components.h"
#include "api/openapi/schema.h"
#include "api/parts/description.h"
#include "api/router.h"
#include "support/json_writer.h"

#define REFERENCE(kind, name) "{\"$ref\":\"#/components/" kind "/" name "\"}"
#define BYTES_CONTENT "\"" MEDIA_BYTES "\":{\"schema\":" SCHEMA_FILE "}"
#define SCHEMA_FILE "{\"type\":\"string\",\"contentMediaType\":\"" MEDIA_BYTES "\"}"
#define DOCUMENT_CONTENT "\"" MEDIA_JSON "\":{\"schema\":" SCHEMA_NAMED("MapDocument") "}"
#define MAP_HEADERS                                                                                \
    "\"headers\":{\"ETag\":" REFERENCE("headers", "ETag") ",\"Gridsweep-Version\":" REFERENCE(     \
        "headers", "Gridsweep-Version") "}"

static const reply_member upload_members[] = {
    {"format", SCHEMA_STRING, "The format that was read; absent for a clone.", true},
    {"rule", SCHEMA_STRING, "What made a tile block; absent for a clone.", true},
    {"warnings", SCHEMA_ARRAY(SCHEMA_STRING), "What was skipped or assumed in reading the file.",
     true},
    {0},
};

static bool has_method(const endpoint *e, const char *method) {
    return strcmp(e->route->method, method) == 0;
}

static bool is_about_a_map(const endpoint *e) {
    return strncmp(e->path, MAP_PATH, strlen(MAP_PATH)) == 0;
}

static bool may_be_not_modified(const endpoint *e) {
    return is_about_a_map(e) && !e->query && has_method(e, "GET");
}

static void write_parameters(buffer *out, const endpoint *e) {
    JSON_LITERAL(out, "\"parameters\":[");
    if (is_about_a_map(e)) {
        JSON_LITERAL(out, REFERENCE("parameters", "map") "," REFERENCE("parameters", "If-Match"));
        if (e->route->access == ACCESS_READ)
            schema_write_parameters(out, version_fields);
        if (may_be_not_modified(e) || has_method(e, "PUT"))
            JSON_LITERAL(out, REFERENCE("parameters", "If-None-Match"));
    }
    if (e->query && (has_method(e, "GET") || e->query->raw_limit))
        schema_write_parameters(out, e->query->fields);
    else if (e->route->fields)
        schema_write_parameters(out, e->route->fields);
    json_end_array(out);
}

static void write_body_schema(buffer *out, const endpoint *e) {
    if (e->query)
        components_write_reference(out, e->query->name, "Fields");
    else
        schema_write_input(out, e->route->body_fields, NULL);
}

static void write_reply_schema(buffer *out, const endpoint *e) {
    const route *r = e->route;
    if (e->query)
        components_write_reference(out, e->query->name, "Result");
    else if (r->reply == description_members && !has_method(e, "PUT"))
        JSON_LITERAL(out, SCHEMA_NAMED("Map"));
    else
        schema_write_reply(out, r->reply, has_method(e, "PUT") ? upload_members : NULL);
}

/* CBOR has the fields of JSON. Its typed arrays are more than a JSON Schema can say. */
static void write_encodings(buffer *out, const endpoint *e,
                            void (*write_schema)(buffer *, const endpoint *)) {
    static const char *const types[] = {MEDIA_JSON, MEDIA_CBOR};
    for (int i = 0; i < (e->route->access == ACCESS_PUBLIC ? 1 : 2); i++) {
        json_key(out, types[i]);
        JSON_LITERAL(out, "{\"schema\":");
        write_schema(out, e);
        json_end_object(out);
    }
}

static void write_request_body(buffer *out, const endpoint *e) {
    if (!e->route->body_limit)
        return;
    if (!e->query && !e->route->body_fields) {
        JSON_LITERAL(out, "\"requestBody\":{\"description\":\"A map file, of any media type.\","
                          "\"content\":{" BYTES_CONTENT "," DOCUMENT_CONTENT "}}");
        return;
    }
    JSON_LITERAL(out, "\"requestBody\":{\"required\":true,\"content\":{");
    write_encodings(out, e, write_body_schema);
    if (e->query && e->query->raw_field)
        JSON_LITERAL(out, BYTES_CONTENT);
    buffer_append_text(out, "}}");
}

static void write_content(buffer *out, const endpoint *e) {
    const route *r = e->route;
    JSON_LITERAL(out, "\"content\":{");
    if (e->query || r->reply)
        write_encodings(out, e, write_reply_schema);
    else if (r->reply_type)
        buffer_printf(out, "\"%s\":{}", r->reply_type);
    else
        JSON_LITERAL(out, DOCUMENT_CONTENT ",\"text/plain\":{\"schema\":" SCHEMA_STRING "},"
                                           "\"image/png\":{\"schema\":" SCHEMA_FILE "}");
    if (e->query && (e->query->raw_field || e->query->offers_raw_reply))
        JSON_LITERAL(out, BYTES_CONTENT);
    json_end_object(out);
}

static void write_success(buffer *out, const endpoint *e, const char *status, const char *words) {
    json_key(out, status);
    JSON_LITERAL(out, "{\"description\":");
    json_string(out, words);
    if (is_about_a_map(e))
        JSON_LITERAL(out, MAP_HEADERS);
    if (strcmp(status, "200") == 0 || strcmp(status, "201") == 0)
        write_content(out, e);
    json_end_object(out);
}

static void write_responses(buffer *out, const endpoint *e) {
    JSON_LITERAL(out, "\"responses\":{");
    if (has_method(e, "DELETE"))
        write_success(out, e, "204", "Deleted.");
    else
        write_success(out, e, "200", has_method(e, "PUT") ? "Replaced." : "The answer.");
    if (has_method(e, "PUT"))
        write_success(out, e, "201", "Created.");
    if (may_be_not_modified(e))
        write_success(out, e, "304", "If-None-Match names this version.");
    JSON_LITERAL(out, "\"4XX\":" REFERENCE("responses", "Problem"));
    JSON_LITERAL(out, "\"5XX\":" REFERENCE("responses", "Problem"));
    json_end_object(out);
}

static void write_operation(buffer *out, const endpoint *e) {
    char method[16] = "";
    for (size_t i = 0; e->route->method[i] && i + 1 < sizeof method; i++)
        method[i] = (char)tolower((unsigned char)e->route->method[i]);
    json_key(out, method);
    json_begin_object(out);
    /* As in get_sweep and put_map. */
    const char *name = strrchr(e->path, '/') + 1;
    name += *name == '{';
    buffer_printf(out, "\"operationId\":\"%s_%.*s\"", method, (int)strcspn(name, "}."), name);
    JSON_KEY(out, "summary");
    json_string(out, e->query ? e->query->summary : e->route->summary);
    JSON_LITERAL(out, "\"tags\":[");
    json_string(out, e->query                          ? "queries"
                     : strncmp(e->path, "/v1", 3) == 0 ? "maps"
                                                       : "operations");
    json_end_array(out);
    if (e->route->access == ACCESS_PUBLIC)
        JSON_LITERAL(out, "\"security\":[]");
    else if (e->route->access == ACCESS_WRITE)
        JSON_LITERAL(out, "\"description\":\"Takes the write token, if the daemon has tokens.\"");
    write_parameters(out, e);
    write_request_body(out, e);
    write_responses(out, e);
    json_end_object(out);
}

static void write_paths(buffer *out, const endpoint_list *list) {
    const endpoint *end = list->items + list->count;
    JSON_LITERAL(out, "\"paths\":{");
    for (const endpoint *e = list->items; e < end; e++) {
        const endpoint *first = list->items;
        while (strcmp(first->path, e->path) != 0)
            first++;
        if (first != e || route_is_of_the_viewer(e->route))
            continue;
        json_key(out, e->path);
        json_begin_object(out);
        for (const endpoint *same = e; same < end; same++)
            if (strcmp(same->path, e->path) == 0)
                write_operation(out, same);
        json_end_object(out);
    }
    json_end_object(out);
}

// clang-format off
static const char shared_parts[] =
    "\"securitySchemes\":{\"token\":{\"type\":\"http\",\"scheme\":\"bearer\","
        "\"description\":\"The read token or the write token, if the daemon has any.\"}},"
    "\"responses\":{\"Problem\":{\"description\":\"The request failed and changed nothing.\","
        "\"content\":{\"application/problem+json\":{\"schema\":" SCHEMA_NAMED("Problem") "}}}},"
    "\"headers\":{"
        "\"ETag\":{\"description\":\"Names this state of the map.\",\"schema\":" SCHEMA_STRING "},"
        "\"Gridsweep-Version\":{\"description\":\"The map's version.\","
            "\"schema\":" SCHEMA_INTEGER "}},"
    "\"parameters\":{"
        "\"map\":{\"name\":\"map\",\"in\":\"path\",\"required\":true,"
            "\"description\":\"The map's name.\",\"schema\":" SCHEMA_STRING "},"
        "\"If-Match\":{\"name\":\"If-Match\",\"in\":\"header\","
            "\"description\":\"Fail with 412 unless the map has this ETag.\","
            "\"schema\":" SCHEMA_STRING "},"
        "\"If-None-Match\":{\"name\":\"If-None-Match\",\"in\":\"header\","
            "\"description\":\"An ETag already held, or * to only create.\","
            "\"schema\":" SCHEMA_STRING "}}";
// clang-format on

static outcome handle(exchange *x) {
    endpoint_list list;
    if (!endpoints_list(&list))
        return done_if(problem_out_of_memory(&x->problem));
    buffer *out = &x->response.body;
    buffer_printf(out,
                  "{\"openapi\":\"3.1.0\",\"info\":{\"title\":\"gridsweep\",\"version\":\"%s\","
                  "\"description\":\"Line of sight, collision and paths on tile maps.\"},"
                  "\"servers\":[{\"url\":\"/\"}],\"security\":[{\"token\":[]},{}]",
                  gs_version());
    write_paths(out, &list);
    JSON_LITERAL(out, "\"components\":{");
    JSON_LITERAL(out, shared_parts);
    components_write_schemas(out);
    buffer_append_text(out, "}}");
    free(list.items);
    x->response.content_type = MEDIA_JSON;
    return OUTCOME_DONE;
}

const route routes_openapi[] = {
    {"GET", "/openapi.json", "This description of the routes.", ACCESS_READ, .pool = POOL_WORK,
     .handle = handle, .reply_type = MEDIA_JSON},
    {0},
};
