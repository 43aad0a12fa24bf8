/* What the WebAssembly module exports: the query layer on maps of its own, as src/api runs it on
 * the store's. Requests and replies are CBOR. Each call replaces the reply, and returns false, or
 * NULL, if that is a problem. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/codec.h"
#include "format/writers.h"
#include "query/batch.h"
#include "query/edits.h"
#include "query/errors.h"
#include "query/parts/map_content.h"
#include "support/limits.h"

#define EXPORTED(name) __attribute__((export_name(#name)))
#define MOST_WORK ((uint64_t)10000 * WORK_OF_A_MILLISECOND) /* the daemon's default */
#define MOST_KEPT (2 * MIB) /* of a reply's or a search's memory, between calls */

typedef struct local_map {
    const gs_map *map;
    uint64_t version;
    cache_owner *derived;
} local_map;

static problem trouble;
static buffer reply = {.limit = LIMIT_REPLY_BYTES};
static const writer out = {&cbor_writer, &reply};
static gs_search *search;

static bool may_go_on(call *c, uint64_t expected_work) {
    (void)c, (void)expected_work;
    return true;
}

static gs_search *begin_search(call *c) {
    (void)c;
    return search || gs_search_create(NULL, &search) == GS_OK ? search : NULL;
}

static void end_search(call *c) {
    (void)c;
    gs_search_trim(search, MOST_KEPT);
}

static void clear_reply(void) {
    if (reply.capacity > MOST_KEPT)
        buffer_free(&reply);
    buffer_rewind(&reply, 0);
}

static bool conclude(bool succeeded) {
    if (succeeded && errors_check_reply(&reply, &trouble))
        return true;
    if (trouble.code == PROBLEM_OUT_OF_MEMORY)
        problem_set(&trouble, PROBLEM_OUT_OF_MEMORY,
                    "the module's 2 GiB of memory do not hold this; free maps, or use the daemon");
    clear_reply();
    errors_write(out, &trouble);
    return false;
}

EXPORTED(reply_bytes) const char *reply_bytes(void) {
    return reply.data;
}

EXPORTED(reply_length) size_t reply_length(void) {
    return reply.length;
}

EXPORTED(allocate) void *allocate(size_t size) {
    return malloc(size);
}

EXPORTED(release) void release(void *memory) {
    free(memory);
}

EXPORTED(free_map) void free_map(local_map *m) {
    cache_owner_release(m->derived);
    gs_map_release(m->map);
    free(m);
}

/* Takes over both references. */
static local_map *create(const gs_map *map, cache_owner *derived) {
    local_map *m = derived ? malloc(sizeof *m) : NULL;
    if (m) {
        *m = (local_map){map, 1, derived};
        return m;
    }
    cache_owner_release(derived);
    gs_map_release(map);
    conclude(problem_out_of_memory(&trouble));
    return NULL;
}

/* `text[length]` is NUL. */
EXPORTED(load_map) local_map *load_map(const char *text, size_t length) {
    clear_reply();
    const gs_map *map = format_import_document(text, length, &trouble);
    return conclude(map) ? create(map, cache_owner_create(NULL)) : NULL;
}

EXPORTED(clone_map) local_map *clone_map(const local_map *m) {
    return create(gs_map_retain(m->map), cache_owner_for_clone(m->derived));
}

static void write_description(const local_map *m) {
    char checksum[sizeof "0123456789abcdef"];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, gs_map_checksum(m->map));
    write_begin_object(out);
    map_content_write(out, m->map);
    WRITE_KEY(out, "version");
    write_integer(out, (int64_t)m->version);
    WRITE_KEY(out, "checksum");
    write_text(out, checksum);
    write_end_object(out);
}

EXPORTED(describe_map) bool describe_map(const local_map *m) {
    clear_reply();
    write_description(m);
    return conclude(true);
}

/* This one reply is JSON. */
EXPORTED(export_map) bool export_map(const local_map *m) {
    clear_reply();
    const gs_map_def *def = gs_map_describe(m->map);
    write_document(m->map, &(export_options){.rect = {0, 0, def->width, def->height}}, &reply);
    return conclude(true);
}

static bool apply_edits(local_map *m, call *c, const input_value *edits) {
    const gs_map *edited;
    if (edits_try(c, edits, &edited) != QUERY_ANSWERED)
        return false;
    gs_map_release(m->map);
    c->map = m->map = edited;
    c->version = ++m->version;
    return true;
}

static bool run_edit(local_map *m, call *c, const input_value *body) {
    const input_value *edits = NULL;
    binder b = binder_for(c, edit_list_fields, &edits);
    if (!bind_object(&b, body, NULL) || !bind_finish(&b) || !apply_edits(m, c, edits))
        return false;
    write_description(m);
    return true;
}

static bool run_dry(call *c, batch *b) {
    const gs_map *trial_map;
    if (edits_try(c, b->edits, &trial_map) != QUERY_ANSWERED)
        return false;
    c->map = trial_map;
    c->derived = cache_owner_for_trial(c->derived);
    bool answered =
        c->derived ? batch_answer(b, c) == QUERY_ANSWERED : problem_out_of_memory(&trouble);
    cache_owner_release(c->derived);
    gs_map_release(trial_map);
    return answered;
}

static bool run_batch(local_map *m, call *c, const input_value *body) {
    batch b;
    if (!batch_begin(&b, c, body))
        return false;
    if (b.edits && b.dry_run)
        return run_dry(c, &b);
    return (!b.edits || apply_edits(m, c, b.edits)) && batch_answer(&b, c) == QUERY_ANSWERED;
}

/* `request` is the CBOR of [name, fields], where the name is "edit", "batch" or a query's. */
EXPORTED(ask) bool ask(local_map *m, const char *request, size_t length) {
    static const query_host host = {may_go_on, begin_search, end_search};
    clear_reply();
    decoded body;
    if (!cbor_decode(&body, request, length, NULL, &trouble))
        return conclude(false);
    const char *name = body.root->first->text;
    const input_value *fields = body.root->first->next;
    call c = {&host, m->map, m->version, m->derived, MOST_WORK, .problem = &trouble, .out = out};
    call_begin(&c);
    bool answered;
    if (strcmp(name, "edit") == 0)
        answered = run_edit(m, &c, fields);
    else if (strcmp(name, "batch") == 0)
        answered = run_batch(m, &c, fields);
    else
        answered =
            query_answer(&c, query_named(name), (query_input){.body = fields}) == QUERY_ANSWERED;
    call_end(&c);
    decoded_free(&body);
    return conclude(answered);
}
