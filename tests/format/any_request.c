#include "format/any_request.h"

#include "api/api.h"
#include "format/format.h"
#include "format/require.h"
#include "support/limits.h"

static const char MAP[] =
    "{\"rows\": [\"........\", \"..#..~~.\", \"...#....\", \".##..#..\", \".....#.#\", "
    "\"..#.....\"],"
    "\"heights\": [[0,0,0,0,0,0,0,0], [0,2,0,0,0,0,0,0], [0,0,0,0,1,0,0,0], [0,0,0,0,0,0,0,0],"
    "[0,0,0,0,0,0,0,0], [0,0,0,0,0,0,-1,0]],"
    "\"obstacles\": [{\"id\": \"hut\", \"rect\": [3, 4, 2, 1]}]}";

/* Returns the body. The strings of `r` point into `text`, which is cut up for them. */
static char *read_head(char *text, request *r) {
    const char *encoding = NULL;
    const struct {
        const char *name, **value;
    } headers[] = {{"Content-Type: ", &r->content_type},
                   {"Content-Encoding: ", &encoding},
                   {"Accept: ", &r->accept},
                   {"If-Match: ", &r->condition.if_match},
                   {"If-None-Match: ", &r->condition.if_none_match}};
    r->target = strsep(&text, "\n");
    r->method = strsep(&r->target, " ");
    for (char *line; (line = strsep(&text, "\n")) != NULL && *line;)
        for (size_t i = 0; i < COUNT_OF(headers); i++)
            if (strncmp(line, headers[i].name, strlen(headers[i].name)) == 0)
                *headers[i].value = line + strlen(headers[i].name);
    r->is_gzipped = encoding != NULL;
    return r->target ? text : NULL;
}

/* False if the request would wait for another version, which would only slow the fuzzer. */
static bool answer(exchange *x, const char *body, size_t length) {
    if (!api_admit(x, length) || (length && !api_receive(x, body, length)))
        return true;
    outcome result = api_run(x, POOL_NONE);
    while (result == OUTCOME_MOVE)
        result = api_run(x, x->wanted_pool);
    return result != OUTCOME_PARK;
}

static void check_reply(response *r) {
    require(r->status >= 200 && r->status <= 507 && r->status != 500, "the status is wrong");
    require(buffer_text(&r->body), "the reply is incomplete");
    if (!r->content_type || (!strstr(r->content_type, "json") && !strstr(r->content_type, "cbor")))
        return;
    decoder *decode = strstr(r->content_type, "json") ? json_decode : cbor_decode;
    decoded reply;
    problem p;
    require(decode(&reply, r->body.data, r->body.length, NULL, &p), p.detail);
    decoded_free(&reply);
}

static void check_unchanged(store *maps, const gs_map *map) {
    map_version now;
    problem p;
    require(store_pin(maps, "m", ANY_VERSION, true, &now, &p) == PIN_DONE && now.map == map,
            "a refused request changed the map");
    map_version_release(&now);
}

/* Built once, as that costs more than most requests. */
static const gs_map *shared_map(void) {
    static const gs_map *map;
    problem p;
    if (!map)
        map = format_import(MAP, sizeof MAP - 1, &(import_options){0}, &(import_report){0}, &p);
    require(map, "the map does not load");
    return map;
}

void try_any_request(const void *bytes, size_t length) {
    budget memory;
    budget_init(&memory, 8 * MIB);
    problem p;
    service s = {.store = store_open(&memory, NULL, &p),
                 .memory = &memory,
                 .simd = gs_simd_best(),
                 .most_work = 100 * WORK_OF_A_MILLISECOND};
    map_write write = {.map = shared_map()};
    require(s.store && store_write(s.store, "m", &write, &p), "the service does not start");

    char *text = calloc(length + 1, 1);
    memcpy(text, bytes, length);
    exchange x;
    exchange_init(&x, &s);
    const char *body = read_head(text, &x.request);
    if (body && answer(&x, body, length - (size_t)(body - text))) {
        check_reply(&x.response);
        if (x.response.status >= 400)
            check_unchanged(s.store, write.map);
    }
    exchange_free(&x);
    free(text);
    map_version_release(&write.result);
    store_close(s.store);
    require(memory.used == 0, "memory was kept");
}
