/* List, describe, edit and delete. */
#include <stdio.h>

#include "api/description.h"
#include "api/edits.h"
#include "api/page_fields.h"
#include "api/route.h"
#include "support/json_writer.h"

typedef struct listing {
    buffer *out;
    char last[GS_MAX_NAME + 1];
} listing;

static void write_map(buffer *out, const char *name, const map_version *s) {
    json_begin_object(out);
    description_write(out, name, s);
    json_end_object(out);
}

static void list_map(void *context, const char *name, const map_version *s) {
    listing *list = context;
    write_map(list->out, name, s);
    snprintf(list->last, sizeof list->last, "%s", name);
}

static bool handle_list(exchange *x) {
    page_input page = PAGE_DEFAULTS;
    if (!exchange_bind(x, &page) || !exchange_on_lane(x, LANE_WORK))
        return false;
    listing list = {.out = &x->response.body};
    JSON_LITERAL(list.out, "{\"maps\":[");
    bool more = store_list(x->service->store, page.after, (size_t)page.limit, list_map, &list);
    page_finish(list.out, more ? list.last : NULL);
    return true;
}

static bool handle_describe(exchange *x) {
    if (!exchange_pin_to_read(x))
        return false;
    /* Clients poll this, and a 304 of known length keeps their connection (see http/head.c). */
    exchange_not_modified(x);
    write_map(&x->response.body, x->map_name, &x->pinned);
    return true;
}

static const field patch_fields[] = {
    {"edits", FIELD_LIST, 0, "The edits, applied in order, all or none.", .required = true,
     .item_schema = SCHEMA_EDIT},
    {0},
};

static bool handle_patch(exchange *x) {
    const cJSON *edits = NULL;
    binder b = {patch_fields, &edits, .problem = &x->problem};
    if (!exchange_pin(x, x->map_name) || !exchange_read_json(x) ||
        !bind_object(&b, x->json.root, NULL) || !bind_finish(&b))
        return false;
    if (!buffer_reserve(&x->response.body, DESCRIPTION_MAX_BYTES))
        return problem_out_of_memory(&x->problem);
    if (!edits_apply(x, edits))
        return false;
    write_map(&x->response.body, x->map_name, &x->pinned);
    return true;
}

static bool handle_delete(exchange *x) {
    x->response.status = 204;
    return exchange_on_lane(x, LANE_WRITE) && exchange_write(x, &(map_write){.kind = WRITE_DELETE});
}

static const reply_member list_reply[] = {
    {"maps", SCHEMA_ARRAY(SCHEMA_NAMED("Map")), "In order of name.", false},
    PAGE_NEXT_MEMBER,
    {0},
};

const route routes_maps[] = {
    {"GET", "/v1/maps", "List the maps.", ACCESS_READ, page_fields, .reply = list_reply,
     .handle = handle_list},
    {"GET", MAP_PATH, "Describe a map.", ACCESS_READ, .reply = description_members,
     .handle = handle_describe},
    {"PATCH", MAP_PATH, "Edit a map.", ACCESS_WRITE, .body_fields = patch_fields,
     .body_limit = LIMIT_QUERY_BYTES, .reply = description_members, .handle = handle_patch},
    {"DELETE", MAP_PATH, "Delete a map.", ACCESS_WRITE, .handle = handle_delete},
    {0},
};
