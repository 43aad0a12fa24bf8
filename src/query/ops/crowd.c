#include <gridsweep/crowd.h>

#include "query/derived/flow.h"
#include "query/derived/regions.h"
#include "query/parts/body_fields.h"
#include "query/parts/goals.h"
#include "query/parts/hits.h"
#include "query/parts/motion_fields.h"

enum {
    WORK_OF_A_UNIT = 500, /* in a usual step */
    WORK_OF_AN_ORDER = 200
};

typedef struct crowd_input {
    column at, radius, max_distance, order, to, mass, team, state;
    const input_value *orders;
    walls_input walls;
    costs_input costs;
} crowd_input;

typedef struct order_input {
    goals_input goals;
} order_input;

static const field order_fields[] = {GOAL_FIELDS(order_input, goals), {0}};

#define UNITS .most_entries = GS_MAX_UNITS

static const field fields[] = {
    {"at", FIELD_POINT, offsetof(crowd_input, at), "Each unit's centre, in world units.",
     .required = true, UNITS},
    {"radius", FIELD_NUMBER, offsetof(crowd_input, radius), "Each unit's radius, in world units.",
     .required = true, .above_min = true, .max = LONGEST_MOVE, UNITS},
    {"max_distance", FIELD_NUMBER, offsetof(crowd_input, max_distance),
     "How far each walks in this step, in world units.", .required = true, .max = LONGEST_MOVE,
     UNITS},
    {"orders", FIELD_LIST, offsetof(crowd_input, orders), "The goals that units can be sent to.",
     .schema = SCHEMA_ARRAY(SCHEMA_NAMED("Order"))},
    {"order", FIELD_INTEGER, offsetof(crowd_input, order),
     "An index into orders, or -1, the default, for none.", .min = GS_NO_ORDER, .max = INT32_MAX,
     UNITS},
    {"to", FIELD_POINT, offsetof(crowd_input, to),
     "A unit with no order steers straight at this point. Without it, or with null, it is idle.",
     .allows_null = true, UNITS},
    {"mass", FIELD_NUMBER, offsetof(crowd_input, mass),
     "1 by default. The lighter gives way more, and 0 cannot be pushed.", .max = 1e300, UNITS},
    {"team", FIELD_INTEGER, offsetof(crowd_input, team),
     "Each unit passes the obstacles that are open to its team.", .max = TEAM_COUNT - 1, UNITS},
    {"state", FIELD_INTEGER, offsetof(crowd_input, state),
     "What the last step answered, and 0 with a new order.", .min = INT32_MIN, .max = UINT32_MAX,
     UNITS},
    LAYER_FIELD(crowd_input, walls, NULL),
    USE_COSTS_FIELD(crowd_input, costs),
    {0},
};

static gs_status give_view(void *context, const gs_map *map, int team, const gs_map **view) {
    (void)map;
    gs_status status = team_map(context, team, view);
    if (status == GS_OK)
        gs_map_retain(*view);
    return status;
}

static gs_status give_flow(void *context, const gs_map *map, int team, const gs_flow_query *asked,
                           const gs_flow **flow) {
    return flow_for(context, &(walls){map, asked->filter, team}, asked, flow);
}

static gs_status give_regions(void *context, const gs_map *map, int team,
                              const gs_path_query *asked, const gs_regions **regions) {
    call *c = context;
    *regions = regions_for(c, &(walls){map, asked->filter, team}, asked);
    if (*regions)
        return GS_OK;
    return c->meter.stopped ? GS_ERROR_STOPPED : GS_ERROR_MEMORY;
}

static bool read_orders(call *c, const input_value *list, gs_army *army) {
    if (!list || !list->count)
        return true;
    if (list->count > GS_MAX_ORDERS)
        return problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "orders",
                                "'orders' may have at most %d entries, not %u", GS_MAX_ORDERS,
                                (unsigned)list->count);
    gs_goals *orders = call_allocate(c, list->count, sizeof *orders);
    size_t goal_count = 0;
    army->orders = orders;
    for (const input_value *item = list->first; orders && item; item = item->next) {
        order_input in = {0};
        binder b = binder_for(c, order_fields, &in);
        if (!bind_object(&b, item, NULL) || !goals_of(c, &in.goals, &orders[army->order_count]))
            return problem_within(c->problem, "orders", army->order_count);
        goal_count += orders[army->order_count++].count;
        if (goal_count > GS_MAX_ORDER_GOALS)
            return problem_in_field(c->problem, PROBLEM_BODY_TOO_LARGE, "orders",
                                    "'orders' may have at most %d goals in all",
                                    GS_MAX_ORDER_GOALS);
    }
    return orders && gs_meter_add(&c->meter, (uint64_t)list->count * WORK_OF_AN_ORDER);
}

/* The low 32 bits of each entry, so a state may come back as signed. `*narrow` stays NULL without
 * the column. */
static bool read_integers(call *c, const column *wide, const uint32_t **narrow) {
    if (!wide->entries)
        return true;
    const int64_t *entries = wide->entries;
    uint32_t *copy = call_allocate(c, wide->count, sizeof *copy);
    for (size_t i = 0; copy && i < wide->count; i++)
        copy[i] = (uint32_t)entries[i];
    *narrow = copy;
    return copy != NULL;
}

static bool read_army(call *c, const crowd_input *in, gs_army *army) {
    const uint32_t *order = NULL, *team = NULL;
    if (!read_orders(c, in->orders, army) || !read_integers(c, &in->order, &order) ||
        !read_integers(c, &in->team, &team) || !read_integers(c, &in->state, &army->state))
        return false;
    army->order = (const int32_t *)order;
    army->team = (const int32_t *)team;
    return true;
}

/* Binding has checked all else. */
static query_outcome refuse(call *c, const gs_army *army, gs_army_fault fault, gs_status status) {
    if (!fault.column)
        return call_outcome(c, "at", status);
    if (army->order && strcmp(fault.column, "order") == 0)
        problem_in_field(
            c->problem, PROBLEM_INVALID_FIELD, "order",
            "'order' is %d, but there are %zu orders; give an index into 'orders', or -1",
            army->order[fault.index], army->order_count);
    else if (strcmp(fault.column, "radius") == 0)
        body_refuse_radius(c, "");
    else
        call_outcome(c, fault.column, status);
    problem_within(c->problem, fault.column, fault.index);
    return QUERY_REFUSED;
}

static query_outcome step(call *c, const gs_army *army) {
    gs_stepped stepped = {.at = call_allocate(c, army->count, sizeof *stepped.at),
                          .state = call_allocate(c, army->count, sizeof *stepped.state),
                          .status = call_allocate(c, army->count, sizeof *stepped.status)};
    if (!stepped.at || !stepped.state || !stepped.status)
        return QUERY_REFUSED;
    gs_crowd *crowd = NULL;
    gs_status status = gs_crowd_create(c->scratch, &crowd);
    if (status == GS_OK)
        status = gs_crowd_step(crowd, c->map, army, &stepped);
    gs_crowd_destroy(crowd);
    if (status != GS_OK)
        return refuse(c, army, stepped.fault, status);
    if (!gs_meter_add(&c->meter, (uint64_t)army->count * WORK_OF_A_WRITTEN_POINT))
        return QUERY_STOPPED;
    WRITE_KEY(c->out, "at");
    write_column(c->out, c->map, COLUMN_POINTS, stepped.at, army->count);
    WRITE_KEY(c->out, "state");
    write_column(c->out, c->map, COLUMN_BITS, stepped.state, army->count);
    WRITE_KEY(c->out, "status");
    write_column(c->out, c->map, COLUMN_CODES, stepped.status, army->count);
    return QUERY_ANSWERED;
}

static query_outcome run(call *c, const void *input) {
    const crowd_input *in = input;
    gs_crowd_source source = {give_view, give_flow, give_regions, c, NULL};
    gs_army army = {.count = in->at.count,
                    .at = in->at.entries,
                    .radius = in->radius.entries,
                    .max_distance = in->max_distance.entries,
                    .to = in->to.entries,
                    .mass = in->mass.entries,
                    .layer = in->walls.filter.layer,
                    .ignore_costs = costs_are_ignored(&in->costs),
                    .meter = &c->meter,
                    .source = &source};
    return read_army(c, in, &army) ? step(c, &army) : QUERY_REFUSED;
}

static const reply_member reply[] = {
    {"at", SCHEMA_COLUMN(SCHEMA_POINT, "Float64Array"), "Where each unit is after the step.",
     false},
    {"state", SCHEMA_COLUMN(SCHEMA_INTEGER, "Uint32Array"), "To be sent with the next step.",
     false},
    {"status", SCHEMA_COLUMN(SCHEMA_INTEGER, "Uint8Array"),
     "0 moving; 1 arrived or idle; 2 no way, so it goes as near as it can.", false},
    {0},
};

const query query_crowd = {
    .name = "crowd",
    .summary = "One step of an army: round units follow orders, round walls and one another.",
    .fields = fields,
    .input_size = sizeof(crowd_input),
    .reply = reply,
    .objects = (const named_fields[]){{"Order", order_fields}, {0}},
    .work_of_a_unit = WORK_OF_A_UNIT,
    .run = run,
};
