#include <stdlib.h>

#include "query/parts/hits.h"
#include "query/parts/trip.h"

/* The most for one search, as gs_path.work counts. It is fixed, so that a batch gives the same
 * answer as a GET. */
#define MAX_SEARCH_WORK ((uint64_t)1 << 26)

enum {
    LIKELY_WORK_OF_A_TILE = 512 /* of the distance that a search spans */
};

static const field fields[] = {
    TRIP_FIELDS,
    USE_COSTS_FIELD(trip_input, costs),
    {"nearest", FIELD_FLAG, offsetof(trip_input, nearest),
     .help = "If the goal cannot be reached, go as near to it as possible."},
    {"max_nodes", FIELD_INTEGER, offsetof(trip_input, max_nodes),
     "The most nodes to expand; 262144 by default.", .min = 1, .max = UINT32_MAX},
    {0},
};

static void write_path(call *c, const gs_path *path) {
    static const char *const statuses[] = {[GS_PATH_DIRECT] = "direct",
                                           [GS_PATH_FOUND] = "found",
                                           [GS_PATH_PARTIAL] = "partial",
                                           [GS_PATH_UNREACHABLE] = "unreachable",
                                           [GS_PATH_BUDGET] = "budget"};
    c->tally.counts[path->status == GS_PATH_DIRECT        ? TALLY_PATHS_BY_SWEEP
                    : path->status == GS_PATH_UNREACHABLE ? TALLY_PATHS_BY_REGIONS
                                                          : TALLY_PATHS_BY_SEARCH]++;
    gs_meter_add(&c->meter, path->count * WORK_OF_A_WRITTEN_POINT);
    WRITE_KEY(c->out, "status");
    write_text(c->out, statuses[path->status]);
    WRITE_KEY(c->out, "points");
    write_begin_list(c->out);
    for (size_t i = 0; i < path->count; i++)
        write_point(c->out, c->map, path->points[i]);
    write_end_list(c->out);
    WRITE_KEY(c->out, "length");
    write_rounded(c->out, path->length);
    WRITE_KEY(c->out, "expanded");
    write_integer(c->out, path->expanded);
    WRITE_KEY(c->out, "pushed_out");
    write_flag(c->out, path->pushed_out);
    WRITE_KEY(c->out, "cost");
    write_rounded(c->out, path->cost);
    WRITE_KEY(c->out, "goal");
    write_integer(c->out, path->goal);
}

static uint64_t likely_work(const gs_path_query *asked) {
    const gs_goal *goal = asked->goals->list;
    gs_point corner = {goal->rect.x * GS_ONE, goal->rect.y * GS_ONE};
    gs_point to = goal->kind == GS_GOAL_POINT ? goal->point : corner;
    int64_t steps = llabs((int64_t)to.x - asked->from.x) + llabs((int64_t)to.y - asked->from.y);
    return (uint64_t)steps / GS_ONE * LIKELY_WORK_OF_A_TILE;
}

static query_outcome answer(call *c, trip *t) {
    if (t->path.status == GS_PATH_DIRECT || t->path.status == GS_PATH_UNREACHABLE) {
        write_path(c, &t->path);
        return QUERY_ANSWERED;
    }
    if (!call_expect(c, likely_work(&t->asked)))
        return QUERY_STOPPED;
    gs_search *search = c->host->begin_search(c);
    if (!search)
        return call_outcome(c, "from", GS_ERROR_MEMORY);
    t->asked.max_work = MAX_SEARCH_WORK;
    gs_status status = gs_path_find(search, t->walls.map, t->regions, &t->asked, &t->path);
    if (status == GS_OK)
        write_path(c, &t->path);
    c->host->end_search(c);
    return call_outcome(c, "from", status);
}

static query_outcome run(call *c, const void *input) {
    return trip_run(c, input, answer);
}

static const reply_member reply[] = {
    {"status", "{\"enum\":[\"direct\",\"found\",\"partial\",\"unreachable\",\"budget\"]}",
     "direct and found reach the goal; partial and budget end short of it.", false},
    {"points", SCHEMA_ARRAY(SCHEMA_POINT), "The start, each turn and the end; none if unreachable.",
     false},
    {"length", SCHEMA_NUMBER, "The sum of the legs, in world units.", false},
    {"expanded", SCHEMA_INTEGER, "The nodes that the search expanded.", false},
    {"pushed_out", SCHEMA_BOOLEAN,
     "The start is in a wall, so the path starts at the nearest free spot.", false},
    {"cost", SCHEMA_NUMBER, "Each stretch's length times the cost of the ground under it, summed.",
     false},
    {"goal", SCHEMA_INTEGER,
     "Which of goals it leads to or towards: 0 without a list, -1 if unreachable.", false},
    {0},
};

const query query_path = {
    .name = "path",
    .summary = "Find a way from one place to another.",
    .fields = fields,
    .input_size = sizeof(trip_input),
    .reply = reply,
    .is_a_search = true,
    .run = run,
};
