#include "query/parts/goals.h"

enum {
    WORK_OF_A_BOUND_GOAL = 100
};

const field goal_fields[] = {ONE_GOAL_FIELDS(0), {0}};

/* Checks that just one field names the goal. */
static bool check_choice(call *c, const goal_input *one, bool has_list, const char *choices) {
    const char *given[4];
    size_t count = 0;
    if (one->has_point)
        given[count++] = "to";
    if (one->has_rect)
        given[count++] = "to_rect";
    if (one->obstacle)
        given[count++] = "to_obstacle";
    if (has_list)
        given[count++] = "goals";
    if (!count)
        return problem_in_field(c->problem, PROBLEM_MISSING_FIELD, "to",
                                "'to' is required, or in its place %s", choices);
    return count == 1 || problem_in_field(c->problem, PROBLEM_INVALID_FIELD, given[1],
                                          "give '%s' or '%s', not both", given[0], given[1]);
}

/* An obstacle is looked up here, as a team's view of the map lacks the team's gates. */
static bool make_goal(call *c, const goal_input *one, gs_goal *goal) {
    *goal = (gs_goal){.kind = one->has_point ? GS_GOAL_POINT : GS_GOAL_RECT,
                      .point = one->point,
                      .rect = one->rect};
    if (!one->obstacle)
        return true;
    const gs_obstacle *found = gs_map_find_obstacle(c->map, one->obstacle);
    if (!found)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "to_obstacle",
                                "'to_obstacle' is '%s', and the map has no such obstacle",
                                one->obstacle);
    goal->rect = found->rect;
    goal->obstacle = one->obstacle;
    return true;
}

static bool read_list(call *c, const input_value *list, gs_goal *goals) {
    size_t i = 0;
    for (const input_value *item = list->first; item; item = item->next, i++) {
        goal_input one = {0};
        binder b = binder_for(c, goal_fields, &one);
        if (!bind_object(&b, item, NULL) ||
            !check_choice(c, &one, false, "'to_tile', 'to_rect' or 'to_obstacle'") ||
            !make_goal(c, &one, &goals[i]))
            return problem_within(c->problem, "goals", i);
    }
    return gs_meter_add(&c->meter, i * WORK_OF_A_BOUND_GOAL);
}

bool goals_of(call *c, const goals_input *input, gs_goals *goals) {
    if (!check_choice(c, &input->one, input->list,
                      "'to_tile', 'to_rect', 'to_obstacle' or 'goals'"))
        return false;
    size_t count = input->list ? input->list->count : 1;
    if (count < 1 || count > GS_MAX_GOALS)
        return problem_in_field(c->problem, PROBLEM_INVALID_FIELD, "goals",
                                "'goals' must have from 1 to %d entries, and has %zu", GS_MAX_GOALS,
                                count);
    gs_goal *list = call_allocate(c, count, sizeof *list);
    if (!list)
        return false;
    int sight_layer = input->in_sight ? gs_map_find_layer(c->map, "sight") : 0;
    *goals = (gs_goals){.list = list,
                        .count = count,
                        .range = input->range,
                        .in_sight = input->in_sight,
                        .sight_layer = sight_layer < 0 ? 0 : sight_layer};
    return input->list ? read_list(c, input->list, list) : make_goal(c, &input->one, list);
}
