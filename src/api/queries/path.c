#include "api/path_counts.h"
#include "api/path_input.h"
#include "api/search_scratch.h"

/* The most for one search, in tiles. It is fixed, so that a batch gives the same answer as a GET.
 */
#define MAX_SEARCH_WORK ((uint64_t)1 << 29)

static const char *const mode_names[] = {"any_angle", "grid", NULL};

static const field fields[] = {
    SEGMENT_FIELDS(path_input),
    BODY_FIELDS(path_input, body),
    FILTER_FIELDS(path_input, walls, NULL),
    {"mode", FIELD_CHOICE, offsetof(path_input, mode),
     "any_angle, the default, is taut; grid is a shortest 8-connected path.",
     .choices = mode_names},
    {"nearest", FIELD_FLAG, offsetof(path_input, nearest),
     .help = "If the goal cannot be reached, go to the reachable tile nearest to it."},
    {"goal_range", FIELD_NUMBER, offsetof(path_input, goal_range),
     "Stop once the mover's centre is this near the goal, in world units.", .max = 1e15},
    {"max_nodes", FIELD_INTEGER, offsetof(path_input, max_nodes),
     "The most nodes to expand; 262144 by default.", .min = 1, .max = UINT32_MAX},
    {0},
};

static void write_path(call *c, const gs_path *path) {
    static const char *const statuses[] = {[GS_PATH_DIRECT] = "direct",
                                           [GS_PATH_FOUND] = "found",
                                           [GS_PATH_PARTIAL] = "partial",
                                           [GS_PATH_UNREACHABLE] = "unreachable",
                                           [GS_PATH_BUDGET] = "budget"};
    path_counts_add(path->status);
    JSON_KEY(c->out, "status");
    json_string(c->out, statuses[path->status]);
    JSON_KEY(c->out, "points");
    json_begin_array(c->out);
    for (size_t i = 0; i < path->count; i++)
        json_point(c->out, c->map, path->points[i]);
    json_end_array(c->out);
    JSON_KEY(c->out, "length");
    json_rounded(c->out, path->length);
    JSON_KEY(c->out, "expanded");
    json_integer(c->out, path->expanded);
    JSON_KEY(c->out, "pushed_out");
    json_bool(c->out, path->pushed_out);
}

static bool search_for(call *c, const gs_regions *regions, const gs_path_query *asked) {
    gs_search *search = search_scratch_begin(c->exchange->service->memory);
    if (!search)
        return problem_out_of_memory(c->problem);
    gs_path path = {0};
    bool answered = gs_path_find(search, c->map, regions, asked, &path) == GS_OK;
    if (answered)
        write_path(c, &path);
    search_scratch_end(c->exchange->service->memory);
    path_charge(c, answered ? path.work : asked->max_work);
    return answered || problem_out_of_memory(c->problem);
}

static bool run(call *c, const void *input) {
    gs_path_query asked;
    gs_point points[2];
    gs_path path;
    if (!path_settle(c, input, &asked, points, &path))
        return false;
    if (path.status == GS_PATH_DIRECT || path.status == GS_PATH_UNREACHABLE) {
        write_path(c, &path);
        return true;
    }
    asked.max_work = MAX_SEARCH_WORK / TILES_A_PATH_WORK;
    const gs_regions *regions = NULL;
    bool answered = path_prepare(c, &asked, LANE_SEARCH, MAX_SEARCH_WORK, &regions) &&
                    search_for(c, regions, &asked);
    gs_regions_release(regions);
    return answered;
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
    {0},
};

const query query_path = {
    .name = "path",
    .summary = "Find a way from one place to another.",
    .fields = fields,
    .input_size = sizeof(path_input),
    .reply = reply,
    .may_search = true,
    .run = run,
};
