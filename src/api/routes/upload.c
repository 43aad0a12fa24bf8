/* PUT: a map from a file's bytes, or as a clone. */
#include "api/encodings.h"
#include "api/pace.h"
#include "api/parts/description.h"
#include "api/parts/upload_options.h"
#include "api/route.h"
#include "support/limits.h"

typedef struct upload_input {
    upload_options options;
    const char *clone_of;
    bool durable, has_durable;
    double ttl;
} upload_input;

#define AT(member) offsetof(upload_input, member)

static const field fields[] = {
    {"clone_of", FIELD_NAME, AT(clone_of), .help = "Copy this map instead of reading a body."},
    {"durable", FIELD_FLAG, AT(durable),
     "Store the map and its edits; with storage, the default for an upload.",
     .given = GIVEN(upload_input, has_durable)},
    {"ttl", FIELD_NUMBER, AT(ttl), "Delete a map that is not durable after this many idle seconds.",
     .max = 1e9, .above_min = true},
    UPLOAD_OPTION_FIELDS,
    {0},
};

static void write_report(writer out, const import_report *report) {
    WRITE_KEY(out, "format");
    write_text(out, report->format);
    WRITE_KEY(out, "rule");
    write_text(out, report->rule);
    WRITE_KEY(out, "warnings");
    write_begin_list(out);
    for (size_t i = 0; i < report->warning_count; i++)
        write_text(out, report->warnings[i]);
    write_end_list(out);
}

/* `report` is NULL for a clone. */
static bool put(exchange *x, map_write *write, const import_report *report) {
    const writer out = x->call.out;
    /* An escape is at most six bytes. */
    if (!buffer_reserve(out.out, DESCRIPTION_MAX_BYTES + (report ? 6 * sizeof *report : 0)))
        return problem_out_of_memory(&x->problem);
    if (!exchange_write(x, write))
        return false;
    x->response.status = write->outcome == WRITE_CREATED ? 201 : 200;
    write_begin_object(out);
    description_write(out, x->map_name, &x->pinned);
    if (report)
        write_report(out, report);
    write_end_object(out);
    return true;
}

static bool put_clone(exchange *x, const upload_input *in, map_write *write) {
    if (x->request.body.length)
        return problem_in_field(&x->problem, PROBLEM_BAD_REQUEST, "clone_of",
                                "a clone takes no body");
    for (const input_value *given = x->parameters.first; given; given = given->next) {
        const char *name = given->name;
        if (strcmp(name, "clone_of") != 0 && strcmp(name, "durable") != 0 &&
            strcmp(name, "ttl") != 0)
            return problem_in_field(&x->problem, PROBLEM_INVALID_FIELD, name,
                                    "a clone is the same as its template, and takes no '%s'", name);
    }
    map_version original;
    if (!store_pin_latest(x->service->store, in->clone_of, &original, &x->problem))
        return false;
    write->map = original.map;
    write->template_derived = original.derived;
    bool done = put(x, write, NULL);
    map_version_release(&original);
    return done;
}

static bool put_upload(exchange *x, upload_input *in, map_write *write) {
    if (media_type_is(x->request.content_type, "multipart/form-data"))
        return problem_set(&x->problem, PROBLEM_UNREADABLE_MAP,
                           "the body is a multipart form; send the file itself, as curl -T does");
    if (encodings_unpack_body(x) != OUTCOME_DONE)
        return false;
    import_options options = upload_options_for_import(&in->options);
    options.choices_memory = &x->call.memory;
    options.meter = &x->call.meter;
    /* curl -d drops newlines, and labels what it sends as a form. */
    options.newlines_intact =
        !media_type_is(x->request.content_type, "application/x-www-form-urlencoded");
    options.map_allocator = &x->service->memory->maps;
    options.scratch_allocator = &x->service->memory->requests;

    import_report report = {0};
    buffer *body = &x->request.body;
    const gs_map *map = format_import(body->data, body->length, &options, &report, &x->problem);
    buffer_free(body);
    if (!map && x->call.meter.stopped)
        pace_outcome(x, call_settle(&x->call, 0, QUERY_REFUSED));
    write->map = map;
    bool done = map && put(x, write, &report);
    gs_map_release(map);
    return done;
}

static outcome handle(exchange *x) {
    upload_input in = {0};
    if (!exchange_bind(x, &in))
        return OUTCOME_REFUSED;
    map_write write = {.kind = WRITE_PUT, .durable = in.durable, .ttl = in.ttl};
    if (!in.has_durable)
        write.durable = !in.clone_of && store_is_durable(x->service->store);
    if (write.durable && write.ttl > 0)
        return done_if(
            problem_in_field(&x->problem, PROBLEM_INVALID_FIELD, "ttl",
                             "only a map that is not durable has a 'ttl'; add durable=false"));
    return done_if(in.clone_of ? put_clone(x, &in, &write) : put_upload(x, &in, &write));
}

const route routes_upload[] = {
    {"PUT", MAP_PATH, "Create or replace a map, from a file or as a clone.", ACCESS_WRITE, fields,
     .body_limit = LIMIT_MAP_BYTES, .reply = description_members, .pool = POOL_WRITE,
     .handle = handle},
    {0},
};
