/* List, describe, edit and delete. */
#include <stdio.h>

#include "api/parts/description.h"
#include "api/parts/editing.h"
#include "api/parts/page_fields.h"
#include "api/route.h"
#include "query/edits.h"

typedef struct listing {
    writer out;
    char last[GS_MAX_NAME + 1];
} listing;

static void write_map(writer out, const char *name, const map_version *s) {
    write_begin_object(out);
    description_write(out, name, s);
    write_end_object(out);
}

static void list_map(void *context, const char *name, const map_version *s) {
    listing *list = context;
    write_map(list->out, name, s);
    snprintf(list->last, sizeof list->last, "%s", name);
}

static outcome handle_list(exchange *x) {
    page_input page = PAGE_DEFAULTS;
    if (!exchange_bind(x, &page))
        return OUTCOME_REFUSED;
    listing list = {.out = x->call.out};
    write_begin_object(list.out);
    WRITE_KEY(list.out, "maps");
    write_begin_list(list.out);
    bool more = store_list(x->service->store, page.after, (size_t)page.limit, list_map, &list);
    page_finish(list.out, more ? list.last : NULL);
    return OUTCOME_DONE;
}

static outcome handle_describe(exchange *x) {
    /* Clients poll this, and a 304 of known length keeps their connection (see http/head.c). */
    exchange_not_modified(x);
    write_map(x->call.out, x->map_name, &x->pinned);
    return OUTCOME_DONE;
}

static outcome handle_patch(exchange *x) {
    const input_value *edits = NULL;
    binder b = binder_for(&x->call, edit_list_fields, &edits);
    if (!bind_object(&b, x->body.root, NULL) || !bind_finish(&b))
        return OUTCOME_REFUSED;
    if (!buffer_reserve(&x->response.body, DESCRIPTION_MAX_BYTES))
        return done_if(problem_out_of_memory(&x->problem));
    outcome edited = editing_apply(x, edits);
    if (edited == OUTCOME_DONE)
        write_map(x->call.out, x->map_name, &x->pinned);
    return edited;
}

static outcome handle_delete(exchange *x) {
    x->response.status = 204;
    return done_if(exchange_write(x, &(map_write){.kind = WRITE_DELETE}));
}

static const reply_member list_reply[] = {
    {"maps", SCHEMA_ARRAY(SCHEMA_NAMED("Map")), "In order of name.", false},
    PAGE_NEXT_MEMBER,
    {0},
};

const route routes_maps[] = {
    {"GET", "/v1/maps", "List the maps.", ACCESS_READ, page_fields, .reply = list_reply,
     .pool = POOL_WORK, .handle = handle_list},
    {"GET", MAP_PATH, "Describe a map.", ACCESS_READ, .reply = description_members,
     .map_use = MAP_READ, .handle = handle_describe},
    {"PATCH", MAP_PATH, "Edit a map.", ACCESS_WRITE, .body_fields = edit_list_fields,
     .body_limit = LIMIT_QUERY_BYTES, .reply = description_members, .map_use = MAP_EDITED,
     .handle = handle_patch},
    {"DELETE", MAP_PATH, "Delete a map.", ACCESS_WRITE, .pool = POOL_WRITE,
     .handle = handle_delete},
    {0},
};
