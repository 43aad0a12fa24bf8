/* One game tick: edits, then any queries on the version that they make. */
#include "api/edits.h"
#include "api/errors.h"
#include "api/registry.h"
#include "support/limits.h"

enum {
    WORK_OF_A_QUERY = 256
};

/* Once the edits are in the reply must not fail, so room for this is kept for each query. */
static const char no_room[] =
    "{\"error\":{\"title\":\"Insufficient Storage\",\"status\":507,\"code\":\"out_of_memory\","
    "\"detail\":\"the reply is full\"}}";

typedef struct batch_input {
    const cJSON *edits, *queries;
} batch_input;

static const field fields[] = {
    {"edits", FIELD_LIST, offsetof(batch_input, edits), "Applied first, all or none.",
     .item_schema = SCHEMA_EDIT},
    {"queries", FIELD_LIST, offsetof(batch_input, queries),
     "Each names its query in op, beside that query's fields.", .item_schema = SCHEMA_OBJECT},
    {0},
};

static const query *query_of(const cJSON *item) {
    const cJSON *member = json_is(item, cJSON_Object) ? item->child : NULL;
    while (member && strcmp(member->string, "op") != 0)
        member = member->next;
    return json_is(member, cJSON_String) ? query_named(member->valuestring) : NULL;
}

static bool keep_room(buffer *out, size_t queries) {
    return buffer_reserve(out, (queries + 1) * sizeof no_room) != NULL;
}

/* Returns false only to move lanes. */
static bool answer(exchange *x, const cJSON *item, size_t queries_after) {
    buffer *out = &x->response.body;
    size_t start = out->length;
    const query *q = query_of(item);
    if (!q)
        problem_in_field(&x->problem, PROBLEM_INVALID_FIELD, "op",
                         "a query is an object whose 'op' names one, such as \"sweep\"");
    if (q && query_run_item(x, q, item) &&
        (keep_room(out, queries_after) || errors_check_reply(out, &x->problem)))
        return true;
    if (x->wanted_lane != x->lane)
        return false;

    buffer_rewind(out, start);
    JSON_LITERAL(out, "{\"error\":");
    errors_write(out, &x->problem);
    json_end_object(out);
    if (!keep_room(out, queries_after)) {
        buffer_rewind(out, start);
        JSON_LITERAL(out, no_room);
    }
    return true;
}

/* Checks the limits, and makes room for the reply, before anything changes. */
static bool prepare(exchange *x, const cJSON *first, size_t *count, bool *searches) {
    for (const cJSON *item = first; item; item = item->next, ++*count) {
        const query *q = query_of(item);
        *searches |= q && q->may_search;
    }
    if (*count > LIMIT_BATCH_QUERIES)
        return problem_in_field(&x->problem, PROBLEM_BODY_TOO_LARGE, "queries",
                                "a batch may have at most %zu queries", LIMIT_BATCH_QUERIES);
    return exchange_spend(x, *count * WORK_OF_A_QUERY) &&
           (keep_room(&x->response.body, *count + 1) || problem_out_of_memory(&x->problem));
}

/* A full queue of searches should refuse the batch before its edits. But the few search threads
 * must not wait for the storage, so durable edits go first. */
static bool edit_and_take_lane(exchange *x, const cJSON *edits, bool searches) {
    bool pending = edits && !x->has_written;
    if (pending && x->pinned.durable && !edits_apply(x, edits))
        return false;
    return (!searches || exchange_on_lane(x, LANE_SEARCH)) &&
           (!edits || x->has_written || edits_apply(x, edits));
}

static bool handle(exchange *x) {
    batch_input in = {0};
    binder b = {fields, &in, .problem = &x->problem};
    if (!exchange_read_json(x) || !bind_object(&b, x->json.root, NULL))
        return false;
    const cJSON *item = in.queries ? in.queries->child : NULL;
    const cJSON *edits = in.edits && in.edits->child ? in.edits : NULL;
    size_t count = 0;
    bool searches = false;
    if (!(edits ? exchange_pin(x, x->map_name) : exchange_pin_to_read(x)) ||
        !prepare(x, item, &count, &searches) || !edit_and_take_lane(x, edits, searches))
        return false;

    buffer *out = &x->response.body;
    json_begin_object(out);
    JSON_KEY(out, "version");
    json_integer(out, (int64_t)x->pinned.version);
    JSON_LITERAL(out, "\"results\":[");
    for (; item; item = item->next)
        if (!answer(x, item, --count))
            return false;
    buffer_append_text(out, "]}");
    return true;
}

static const reply_member reply[] = {
    {"version", SCHEMA_INTEGER, "The version that every query saw.", false},
    {"results", SCHEMA_ARRAY(SCHEMA_OBJECT), "Each query's answer, or {\"error\": ...}, in order.",
     false},
    {0},
};

const route routes_batch[] = {
    {"POST", MAP_PATH "/batch", "Apply edits, then answer queries on that one version.",
     ACCESS_READ, .body_fields = fields, .body_limit = LIMIT_QUERY_BYTES, .reply = reply,
     .handle = handle},
    {0},
};
