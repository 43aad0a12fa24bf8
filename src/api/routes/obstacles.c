#include "api/page_fields.h"
#include "api/route.h"
#include "support/json_writer.h"

enum {
    WORK_OF_AN_OBSTACLE = 256 /* to sort it */
};

static void write_page(exchange *x, const gs_obstacle **obstacles, size_t count, page_input page) {
    buffer *out = &x->response.body;
    json_begin_object(out);
    JSON_KEY(out, "version");
    json_integer(out, (int64_t)x->pinned.version);
    JSON_LITERAL(out, "\"obstacles\":[");
    size_t at = 0;
    while (at < count && strcmp(obstacles[at]->id, page.after) <= 0)
        at++;
    for (; at < count && page.limit > 0; at++, page.limit--) {
        json_begin_object(out);
        JSON_KEY(out, "id");
        json_string(out, obstacles[at]->id);
        JSON_KEY(out, "rect");
        json_rect(out, obstacles[at]->rect);
        JSON_KEY(out, "blocks");
        json_layers(out, x->pinned.map, obstacles[at]->blocks);
        json_end_object(out);
    }
    page_finish(out, at < count ? obstacles[at - 1]->id : NULL);
}

static bool handle(exchange *x) {
    page_input page = PAGE_DEFAULTS;
    if (!exchange_pin_to_read(x) || !exchange_bind(x, &page))
        return false;
    if (exchange_not_modified(x))
        return true;
    size_t count = gs_map_obstacle_count(x->pinned.map), size = count * sizeof(gs_obstacle *);
    if (!exchange_spend(x, count * WORK_OF_AN_OBSTACLE))
        return false;
    const gs_obstacle **obstacles = gs_allocate(&x->service->memory->requests, size);
    if (!obstacles)
        return problem_out_of_memory(&x->problem);
    gs_map_list_obstacles(x->pinned.map, obstacles);
    write_page(x, obstacles, count, page);
    gs_release(&x->service->memory->requests, obstacles, size);
    return true;
}

static const reply_member reply[] = {
    {"version", SCHEMA_INTEGER, "The map's version.", false},
    {"obstacles", SCHEMA_ARRAY(SCHEMA_OBJECT), "Each has id, rect and blocks; in order of id.",
     false},
    PAGE_NEXT_MEMBER,
    {0},
};

const route routes_obstacles[] = {
    {"GET", MAP_PATH "/obstacles", "List a map's obstacles.", ACCESS_READ, page_fields,
     .reply = reply, .handle = handle},
    {0},
};
