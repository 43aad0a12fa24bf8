#include "api/pace.h"
#include "api/parts/page_fields.h"
#include "api/route.h"

enum {
    WORK_OF_AN_OBSTACLE = 256 /* to sort it */
};

static void write_page(exchange *x, const gs_obstacle **obstacles, size_t count, page_input page) {
    const writer out = x->call.out;
    write_begin_object(out);
    WRITE_KEY(out, "version");
    write_integer(out, (int64_t)x->pinned.version);
    WRITE_KEY(out, "obstacles");
    write_begin_list(out);
    size_t at = 0;
    while (at < count && strcmp(obstacles[at]->id, page.after) <= 0)
        at++;
    for (; at < count && page.limit > 0; at++, page.limit--) {
        write_begin_object(out);
        WRITE_KEY(out, "id");
        write_text(out, obstacles[at]->id);
        WRITE_KEY(out, "rect");
        write_rect(out, obstacles[at]->rect);
        WRITE_KEY(out, "blocks");
        write_layers(out, x->pinned.map, obstacles[at]->blocks);
        if (obstacles[at]->open_to) {
            WRITE_KEY(out, "open_to");
            write_teams(out, obstacles[at]->open_to);
        }
        write_end_object(out);
    }
    page_finish(out, at < count ? obstacles[at - 1]->id : NULL);
}

static outcome handle(exchange *x) {
    page_input page = PAGE_DEFAULTS;
    if (!exchange_bind(x, &page))
        return OUTCOME_REFUSED;
    if (exchange_not_modified(x))
        return OUTCOME_DONE;
    const size_t count = gs_map_obstacle_count(x->pinned.map);
    outcome paced = pace_expect(x, count * WORK_OF_AN_OBSTACLE);
    if (paced != OUTCOME_DONE)
        return paced;
    const gs_obstacle **obstacles = call_allocate(&x->call, count, sizeof(gs_obstacle *));
    if (!obstacles)
        return OUTCOME_REFUSED;
    gs_map_list_obstacles(x->pinned.map, obstacles);
    write_page(x, obstacles, count, page);
    return OUTCOME_DONE;
}

static const reply_member reply[] = {
    {"version", SCHEMA_INTEGER, "The map's version.", false},
    {"obstacles", SCHEMA_ARRAY(SCHEMA_NAMED("Obstacle")), "In order of id.", false},
    PAGE_NEXT_MEMBER,
    {0},
};

const route routes_obstacles[] = {
    {"GET", MAP_PATH "/obstacles", "List a map's obstacles.", ACCESS_READ, page_fields,
     .reply = reply, .map_use = MAP_READ, .handle = handle},
    {0},
};
