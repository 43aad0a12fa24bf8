/* From an army's columns to a step's units. */
#include <string.h>

#include "core/crowd/crowd.h"

enum {
    MAX_PROBES = 16,
    WORK_OF_A_UNIT = 24,
    WORK_OF_A_GOAL = 50
};

/* Beyond these, a difference in mass or a longer step changes nothing, and floats would overflow.
 */
static const double MOST_MASS = 1e9, LONGEST = 0x1p33;

typedef struct muster {
    gs_step *step;
    gs_army_fault *fault;
    double radius; /* the last that was snapped, as most units share theirs */
    gs_body body;
    uint32_t gate_teams;
    uint8_t views[GS_MAX_TEAMS]; /* 0 until fetched, and for a team without gates */
} muster;

static void refuse(muster *m, gs_status status, const char *column, size_t index) {
    m->step->status = status;
    *m->fault = (gs_army_fault){column, index};
}

static bool has_point(const gs_army *army, uint32_t i) {
    return army->to && army->to[i].x != GS_NO_COORDINATE;
}

/* The name of the first column whose entry is not valid, or NULL. Snaps the unit's radius. */
static const char *find_fault(muster *m, uint32_t i, gs_status *status) {
    const gs_army *army = m->step->army;
    *status = GS_ERROR_COORDINATE;
    if (!gs_point_in_range(army->at[i]))
        return "at";
    if (has_point(army, i) && !gs_point_in_range(army->to[i]))
        return "to";
    *status = GS_ERROR_SIZE;
    if (army->radius[i] != m->radius &&
        gs_body_circle(m->step->map, army->radius[i], &m->body) != GS_OK)
        return "radius";
    m->radius = army->radius[i];
    if (!(army->max_distance[i] >= 0 && isfinite(army->max_distance[i])))
        return "max_distance";
    if (army->mass && !(army->mass[i] >= 0 && isfinite(army->mass[i])))
        return "mass";
    *status = GS_ERROR_ARGUMENT;
    if (army->order &&
        (army->order[i] < GS_NO_ORDER || army->order[i] >= (int32_t)army->order_count))
        return "order";
    *status = GS_ERROR_TEAM;
    return army->team && (uint32_t)army->team[i] >= GS_MAX_TEAMS ? "team" : NULL;
}

static float give_of(double mass) {
    if (mass == 0)
        return 0;
    return (float)(mass > MOST_MASS ? 1 / MOST_MASS : mass < 1 / MOST_MASS ? MOST_MASS : 1 / mass);
}

static uint8_t view_of(muster *m, int team) {
    gs_step *step = m->step;
    if (m->views[team] || !(m->gate_teams >> team & 1))
        return m->views[team];
    const gs_map *view;
    if (step->status != GS_OK ||
        !gs_step_take(step, step->source.view(step->source.context, step->map, team, &view)))
        return 0;
    m->views[team] = step->mover_count++;
    step->teams[m->views[team]] = team;
    gs_view_init(&step->movers[m->views[team]].view, view, &step->filter);
    return m->views[team];
}

static void read_unit(muster *m, uint32_t i, gs_unit *unit) {
    const gs_army *army = m->step->army;
    double speed = army->max_distance[i] * m->step->steps_per_unit;
    /* Member by member, as clearing all of it would take longer than the rest. */
    unit->at = army->at[i];
    unit->half_width = m->body.half_width;
    unit->half_height = m->body.half_height;
    unit->radius = (float)(m->radius * m->step->steps_per_unit);
    unit->speed = speed < 1 ? 0 : (float)(speed < LONGEST ? speed : LONGEST);
    unit->give = army->mass ? give_of(army->mass[i]) : 1;
    unit->group = army->order && army->order[i] != GS_NO_ORDER
                      ? m->step->orders[army->order[i]].group
                      : GS_NO_GROUP;
    unit->view = army->team ? view_of(m, army->team[i]) : 0;
    unit->state = (gs_unit_state){0};
    unit->is_stuck = false;
    if (unit->speed == 0)
        unit->give = 0;
    if (army->state && (unit->group != GS_NO_GROUP || has_point(army, i)))
        unit->state = gs_state_unpack(army->state[i]);
}

/* Finds, for each of some items in turn, the first that was like it. */
typedef struct firsts {
    uint32_t *slots; /* NULL if out of memory */
    uint32_t mask;
} firsts;

typedef bool likeness(const gs_step *step, uint32_t a, uint32_t b);

static firsts firsts_for(gs_step *step, uint32_t count) {
    uint32_t size = 4U << (31 - __builtin_clz(count));
    uint32_t *slots = gs_step_reserve(step, GS_BUFFER_KEYS, size * sizeof *slots, 0);
    if (slots)
        memset(slots, 0xff, size * sizeof *slots);
    return (firsts){slots, size - 1};
}

/* Items that are alike have the same `point`. After many collisions an item stands alone. */
static inline uint32_t first_like(const gs_step *step, firsts table, uint32_t item, gs_point point,
                                  likeness *are_alike) {
    uint32_t slot = gs_scatter((uint32_t)point.x * 0x9e3779b1U + (uint32_t)point.y);
    for (int probes = 0; probes < MAX_PROBES; probes++) {
        uint32_t *entry = &table.slots[slot++ & table.mask];
        if (*entry == UINT32_MAX)
            *entry = item;
        if (*entry == item || are_alike(step, *entry, item))
            return *entry;
    }
    return item;
}

static bool steer_at_one_point(const gs_step *step, uint32_t a, uint32_t b) {
    return gs_point_equals(step->army->to[a], step->army->to[b]);
}

/* Units without an order that steer at one point are a group too. Its number follows the orders',
 * by the index of its first unit. */
static void group_by_point(gs_step *step) {
    const firsts table = firsts_for(step, step->count);
    for (uint32_t i = 0; table.slots && gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT);
         i++) {
        if (step->units[i].group != GS_NO_GROUP || !has_point(step->army, i))
            continue;
        uint32_t first = first_like(step, table, i, step->army->to[i], steer_at_one_point);
        step->units[i].group = (int32_t)(step->army->order_count + first);
    }
}

static gs_status read_goal(const gs_map *map, gs_goal *goal, gs_area *shape) {
    if (goal->kind == GS_GOAL_POINT) {
        *shape = (gs_area){goal->point, goal->point};
        return gs_point_in_range(goal->point) ? GS_OK : GS_ERROR_COORDINATE;
    }
    if (goal->kind == GS_GOAL_OBSTACLE) {
        const gs_obstacle *obstacle = gs_map_find_obstacle(map, goal->obstacle);
        if (!obstacle)
            return GS_ERROR_NAME;
        goal->kind = GS_GOAL_RECT;
        goal->rect = obstacle->rect;
    }
    gs_rect rect = goal->rect;
    gs_status status =
        goal->kind == GS_GOAL_RECT ? gs_map_check_rect(map, rect) : GS_ERROR_ARGUMENT;
    if (status == GS_OK)
        *shape = (gs_area){{rect.x * GS_ONE, rect.y * GS_ONE},
                           {(rect.x + rect.width) * GS_ONE, (rect.y + rect.height) * GS_ONE}};
    return status;
}

static gs_status check_goals(const gs_map *map, const gs_goals *goals) {
    if (!goals->list)
        return GS_ERROR_ARGUMENT;
    if (!goals->count || goals->count > GS_MAX_GOALS ||
        !(goals->range >= 0 && isfinite(goals->range)))
        return GS_ERROR_SIZE;
    return goals->in_sight ? gs_filter_check(map, &(gs_filter){.layer = goals->sight_layer})
                           : GS_OK;
}

/* Returns how many goals the orders have. */
static size_t check_orders(muster *m) {
    const gs_army *army = m->step->army;
    size_t total = 0;
    for (size_t i = 0; i < army->order_count && m->step->status == GS_OK; i++) {
        gs_status status = check_goals(m->step->map, &army->orders[i]);
        total += status == GS_OK ? army->orders[i].count : 0;
        if (status != GS_OK || total > GS_MAX_ORDER_GOALS)
            refuse(m, status != GS_OK ? status : GS_ERROR_SIZE, "orders", i);
    }
    return total;
}

static void read_orders(muster *m) {
    gs_step *step = m->step;
    const gs_army *army = step->army;
    size_t total = check_orders(m);
    gs_goal *goals = gs_step_reserve(step, GS_BUFFER_GOALS, total * sizeof *goals, 0);
    step->shapes = gs_step_reserve(step, GS_BUFFER_SHAPES, total * sizeof *step->shapes, 0);
    step->sieges = gs_step_reserve(step, GS_BUFFER_SIEGES, total * sizeof *step->sieges, 0);
    step->shape_count = (uint32_t)total;
    step->orders =
        gs_step_reserve(step, GS_BUFFER_ORDERS, army->order_count * sizeof *step->orders, 0);
    uint32_t next = 0;
    for (size_t i = 0; i < army->order_count &&
                       gs_step_spend(step, (uint64_t)army->orders[i].count * WORK_OF_A_GOAL);
         i++) {
        const gs_goals *given = &army->orders[i];
        step->orders[i] = (gs_order){
            *given, (float)fmin(given->range * step->steps_per_unit, LONGEST), next, (int32_t)i};
        step->orders[i].goals.list = goals + next;
        for (size_t j = 0; j < given->count; j++, next++) {
            goals[next] = given->list[j];
            gs_status status = read_goal(step->map, &goals[next], &step->shapes[next]);
            if (status != GS_OK) {
                refuse(m, status, "orders", i);
                return;
            }
        }
    }
}

/* A goal's obstacle matters only to sight. */
static bool orders_are_alike(const gs_step *step, uint32_t first, uint32_t second) {
    const gs_order *a = &step->orders[first], *b = &step->orders[second];
    const gs_goals *one = &a->goals, *other = &b->goals;
    if (one->count != other->count || one->range != other->range ||
        one->in_sight != other->in_sight ||
        (one->in_sight && one->sight_layer != other->sight_layer) ||
        memcmp(&step->shapes[a->first_shape], &step->shapes[b->first_shape],
               one->count * sizeof *step->shapes) != 0)
        return false;
    for (size_t i = 0; one->in_sight && i < one->count; i++) {
        const char *own = one->list[i].obstacle, *others = other->list[i].obstacle;
        if (one->list[i].kind != GS_GOAL_POINT && strcmp(own ? own : "", others ? others : "") != 0)
            return false;
    }
    return true;
}

/* Units whose orders are alike are one group, or each would push the others off their goal. */
static void group_orders(gs_step *step) {
    uint32_t count = (uint32_t)step->army->order_count;
    const firsts table = firsts_for(step, count);
    for (uint32_t i = 0; table.slots && gs_step_goes_on(step, i, count, WORK_OF_A_UNIT); i++) {
        gs_point corner = step->shapes[step->orders[i].first_shape].low;
        step->orders[i].group = (int32_t)first_like(step, table, i, corner, orders_are_alike);
    }
}

void gs_step_dismiss(gs_step *step) {
    for (int i = 1; i < step->mover_count; i++)
        gs_map_release(step->movers[i].view.map);
}

void gs_step_muster(gs_step *step, gs_army_fault *fault) {
    const gs_army *army = step->army;
    muster m = {step, fault, .radius = NAN,
                .gate_teams = army->team ? gs_map_gate_teams(step->map) : 0};
    size_t view_count = 1 + (size_t)__builtin_popcount(m.gate_teams);
    step->group_count = (uint32_t)army->order_count + (army->to ? step->count : 0);
    step->units = gs_step_reserve(step, GS_BUFFER_UNITS, step->count * sizeof *step->units, 0);
    step->shifts = gs_step_reserve(step, GS_BUFFER_SHIFTS, step->count * sizeof *step->shifts, 0);
    step->groups =
        gs_step_reserve(step, GS_BUFFER_GROUPS, step->group_count * sizeof *step->groups, 0);
    step->movers = gs_step_reserve(step, GS_BUFFER_MOVERS, view_count * sizeof *step->movers, 0);
    if (step->status != GS_OK)
        return;
    step->status = gs_view_init(&step->movers[0].view, step->map, &step->filter);
    step->teams[step->mover_count++] = -1;
    if (step->status == GS_OK)
        read_orders(&m);
    if (step->status == GS_OK && army->order_count > 1)
        group_orders(step);
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++) {
        gs_status status;
        const char *column = find_fault(&m, i, &status);
        if (column) {
            refuse(&m, status, column, i);
            return;
        }
        read_unit(&m, i, &step->units[i]);
    }
    if (step->status == GS_OK && army->to && step->count)
        group_by_point(step);
}
