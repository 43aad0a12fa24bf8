#include "api/path_input.h"

/* The most that leaving a wall can take, in tiles. */
#define MAX_PLAN_WORK ((uint64_t)1 << 24)

static const field fields[] = {
    SEGMENT_FIELDS(path_input),
    BODY_FIELDS(path_input, body),
    FILTER_FIELDS(path_input, walls, NULL),
    {0},
};

/* There is no search, so any worker will do, and a batch keeps its priority. */
static bool ask_regions(call *c, const gs_path_query *asked, bool *reachable) {
    const gs_regions *regions = NULL;
    if (!path_prepare(c, asked, LANE_WORK, MAX_PLAN_WORK, &regions))
        return false;
    uint64_t work = MAX_PLAN_WORK / TILES_A_PATH_WORK;
    gs_status status = gs_reachable(c->map, regions, asked, c->scratch, reachable, &work);
    gs_regions_release(regions);
    path_charge(c, work);
    return status == GS_OK || problem_out_of_memory(c->problem);
}

static bool run(call *c, const void *input) {
    gs_path_query asked;
    gs_point points[2];
    gs_path path;
    if (!path_settle(c, input, &asked, points, &path))
        return false;
    bool reachable = path.status != GS_PATH_UNREACHABLE;
    if (path.status == GS_PATH_UNSETTLED && !ask_regions(c, &asked, &reachable))
        return false;
    JSON_KEY(c->out, "reachable");
    json_bool(c->out, reachable);
    return true;
}

static const reply_member reply[] = {
    {"reachable", SCHEMA_BOOLEAN, "Whether path, with no budget, is direct or found.", false},
    {0},
};

const query query_reachable = {
    .name = "reachable",
    .summary = "Is there a way from one place to another? Needs no search.",
    .fields = fields,
    .input_size = sizeof(path_input),
    .reply = reply,
    .run = run,
};
