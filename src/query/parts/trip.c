#include "query/parts/trip.h"

#include "query/derived/regions.h"

const char *const path_mode_names[] = {"any_angle", "grid", "shortest", NULL};

static bool suits_mode(call *c, const trip_input *in, const gs_body *body) {
    if (in->mode != GS_PATH_SHORTEST)
        return true;
    if (body->shape == GS_SHAPE_CIRCLE)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "radius",
                                "mode 'shortest' is for a point or a 'box'; with 'radius' use "
                                "'any_angle'");
    return !in->goals.in_sight ||
           problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "goal_in_sight",
                            "mode 'shortest' does not take 'goal_in_sight'; use 'any_angle'");
}

static query_outcome settle(trip *t, call *c, const trip_input *in) {
    t->regions = NULL;
    gs_body body;
    if (!goals_of(c, &in->goals, &t->goals) || !body_of(c, &in->body, &body) ||
        !suits_mode(c, in, &body) || !walls_of(c, &in->walls, &t->walls))
        return QUERY_REFUSED;
    t->asked = (gs_path_query){.from = in->from,
                               .goals = &t->goals,
                               .body = body,
                               .filter = t->walls.filter,
                               .mode = in->mode,
                               .nearest = in->nearest,
                               .ignore_costs = costs_are_ignored(&in->costs),
                               .max_nodes = (uint32_t)in->max_nodes};
    gs_status status = gs_path_settle(t->walls.map, NULL, &t->asked, t->ends, &t->path);
    if (status == GS_OK && t->path.status == GS_PATH_UNSETTLED) {
        t->regions = regions_for(c, &t->walls, &t->asked);
        status = c->meter.stopped
                     ? GS_ERROR_STOPPED
                     : gs_path_settle(t->walls.map, t->regions, &t->asked, t->ends, &t->path);
    }
    return call_outcome(c, "from", status);
}

query_outcome trip_run(call *c, const trip_input *in, query_outcome (*answer)(call *c, trip *t)) {
    trip t;
    query_outcome outcome = settle(&t, c, in);
    if (outcome == QUERY_ANSWERED)
        outcome = answer(c, &t);
    gs_regions_release(t.regions);
    return outcome;
}
