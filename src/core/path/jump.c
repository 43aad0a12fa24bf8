/* A* over jump points, after Harabor and Grastien, "Improving Jump Point Search" (2014).
 *
 * Of all the shortest ways to a node only the one that takes its diagonal steps first is followed.
 * Such a way turns off a straight line only just past a wall's corner, and those places are found
 * 64 nodes at a time from the line and its two neighbours. The turn from a diagonal to a straight
 * line is not queued, so a node is reached from its parent by one diagonal and then one line. */
#include "core/path/jump.h"

#define SPECIALISED __attribute__((always_inline)) static inline

enum {
    NODE_WORK = 48, /* the work of expanding a node, beside 1 for each word that is scanned */
    WORK_BETWEEN_REPORTS = 4096
};

typedef struct jumper {
    gs_search *search;
    gs_plane lattice;
    gs_destination goal;
    gs_node parent; /* the node being expanded, with its own index as `parent` */
    uint64_t work, reported;
    gs_meter *meter;
} jumper;

/* Tells the meter of the work since the last report; false if it has stopped. */
static bool report(jumper *j) {
    uint64_t fresh = j->work - j->reported;
    j->reported = j->work;
    return gs_meter_add(j->meter, fresh * GS_METERED_PER_WORK);
}

static inline bool may_go_on(jumper *j) {
    return j->work - j->reported < WORK_BETWEEN_REPORTS || report(j);
}

/* Returns by how much a way that is known already is cheaper. */
static uint64_t reach(jumper *j, int32_t x, int32_t y) {
    int64_t cost = gs_cost_across(&j->goal.costs, x - j->parent.x, y - j->parent.y);
    gs_node node = {j->parent.cost + (uint64_t)cost, j->parent.parent, (uint16_t)x, (uint16_t)y};
    uint64_t other = gs_search_add(j->search, node);
    if (other <= node.cost)
        return node.cost - other;
    gs_search_queue(j->search, node.cost + gs_destination_estimate(&j->goal, x, y));
    return 0;
}

static inline bool is_open(const jumper *j, int32_t x, int32_t y) {
    return gs_lattice_is_open(&j->lattice, x, y);
}

SPECIALISED uint64_t shift_on(uint64_t bits, int sign, int count) {
    return sign > 0 ? bits << count : bits >> count;
}

/* Where, going by `sign`, a line beside `lines[1]` opens after a closed node. `before` is the
 * previous word of the same lines, if any. */
SPECIALISED uint64_t openings(const uint64_t *lines, const uint64_t *before, int sign) {
    uint64_t low = shift_on(lines[0], sign, 1), high = shift_on(lines[2], sign, 1);
    if (before) {
        low |= shift_on(before[0], -sign, GS_PAGE_MASK);
        high |= shift_on(before[2], -sign, GS_PAGE_MASK);
    }
    return (low & ~lines[0]) | (high & ~lines[2]);
}

typedef struct stop {
    int32_t steps;
    bool closed, opening;
} stop;

/* The first node after `at` that is closed, or has an opening beside it. If `skips`, an opening
 * beside the very next node does not count. */
SPECIALISED stop scan(jumper *j, gs_tile at, gs_axis axis, int sign, bool skips) {
    int32_t column = at.x >> GS_PAGE_BITS, row = at.y >> GS_PAGE_BITS;
    int32_t offset = (axis == GS_ROWS ? at.x : at.y) & GS_PAGE_MASK;
    int32_t line = (axis == GS_ROWS ? at.y : at.x) & GS_PAGE_MASK;
    const uint64_t *lines = gs_lattice_page_at(&j->lattice, column, row)->bits.lines[axis] + line;
    uint64_t ahead =
        shift_on(sign > 0 ? UINT64_MAX << offset : UINT64_MAX >> (63 - offset), sign, 1);
    uint64_t closed = lines[1] & ahead;
    uint64_t open = openings(lines, NULL, sign) & shift_on(ahead, sign, skips);
    for (bool at_edge = skips && !ahead; !(closed | open); at_edge = false) {
        const uint64_t *before = lines;
        *(axis == GS_ROWS ? &column : &row) += sign;
        lines = gs_lattice_page_at(&j->lattice, column, row)->bits.lines[axis] + line;
        closed = lines[1];
        open = openings(lines, at_edge ? NULL : before, sign);
        offset -= sign * GS_PAGE_SIDE;
        j->work++;
    }
    int bit = sign > 0 ? __builtin_ctzll(closed | open) : 63 - __builtin_clzll(closed | open);
    return (stop){(bit - offset) * sign, closed >> bit & 1, open >> bit & 1};
}

/* Reaches the next jump point along an axis, if any. Returns whether a diagonal that has come to
 * `at` may go on, as far as this line can tell. */
SPECIALISED bool jump_straight(jumper *j, gs_tile at, gs_axis axis, int sign, bool squeezes) {
    gs_tile direction = {axis == GS_ROWS ? sign : 0, axis == GS_ROWS ? 0 : sign};
    stop end = scan(j, at, axis, sign, squeezes);
    /* A squeezing mover cuts the corner, so it turns one node before the opening. */
    bool turns = squeezes ? end.opening : !end.closed;
    int32_t steps = end.steps - (squeezes || end.closed);
    const gs_rect *bounds = &j->goal.bounds;
    if (axis == GS_ROWS ? (uint32_t)(at.y - bounds->y) < (uint32_t)bounds->height
                        : (uint32_t)(at.x - bounds->x) < (uint32_t)bounds->width) {
        int32_t to_goal = gs_destination_steps(&j->goal, at, direction, steps);
        turns |= to_goal > 0;
        steps = to_goal ? to_goal : steps;
    }
    if (!turns)
        return squeezes || steps > 0;
    /* If the known way there, and then back along this line, is cheaper, no shortest way goes
     * through `at` on this diagonal. */
    int64_t line_cost = steps * (axis == GS_ROWS ? j->goal.costs.x : j->goal.costs.y);
    return reach(j, at.x + steps * direction.x, at.y + steps * direction.y) <=
           2 * (uint64_t)line_cost;
}

/* Whether a squeezing mover that came by (dx, dy) can turn round a wall, by (-dx, dy). */
static bool turns_in_x(const jumper *j, gs_tile at, int dx, int dy) {
    return !is_open(j, at.x - dx, at.y) && is_open(j, at.x - dx, at.y + dy);
}

static bool turns_in_y(const jumper *j, gs_tile at, int dx, int dy) {
    return !is_open(j, at.x, at.y - dy) && is_open(j, at.x + dx, at.y - dy);
}

SPECIALISED void walk_diagonal(jumper *j, gs_tile at, int dx, int dy, bool squeezes) {
    bool passes = squeezes || (is_open(j, at.x + dx, at.y) && is_open(j, at.x, at.y + dy));
    while (passes && is_open(j, at.x + dx, at.y + dy) && may_go_on(j)) {
        at = (gs_tile){at.x + dx, at.y + dy};
        j->work += 2;
        if (gs_destination_contains(&j->goal, at.x, at.y) ||
            (squeezes && (turns_in_x(j, at, dx, dy) || turns_in_y(j, at, dx, dy)))) {
            reach(j, at.x, at.y);
            return;
        }
        passes = jump_straight(j, at, GS_ROWS, dx, squeezes);
        passes &= jump_straight(j, at, GS_COLUMNS, dy, squeezes);
    }
}

/* Gives each direction code of its own, in which the signs are constants. The common case calls
 * this with constants too, so that no branch on the direction is left; the rare ones share `jump`.
 */
SPECIALISED void dispatch(jumper *j, gs_tile at, int dx, int dy, bool squeezes) {
    if (!dy && dx > 0)
        jump_straight(j, at, GS_ROWS, 1, squeezes);
    else if (!dy)
        jump_straight(j, at, GS_ROWS, -1, squeezes);
    else if (!dx && dy > 0)
        jump_straight(j, at, GS_COLUMNS, 1, squeezes);
    else if (!dx)
        jump_straight(j, at, GS_COLUMNS, -1, squeezes);
    else if (dx > 0 && dy > 0)
        walk_diagonal(j, at, 1, 1, squeezes);
    else if (dx > 0)
        walk_diagonal(j, at, 1, -1, squeezes);
    else if (dy > 0)
        walk_diagonal(j, at, -1, 1, squeezes);
    else
        walk_diagonal(j, at, -1, -1, squeezes);
}

static void jump(jumper *j, gs_tile at, int dx, int dy) {
    if (j->goal.footprint.squeezes)
        dispatch(j, at, dx, dy, true);
    else
        dispatch(j, at, dx, dy, false);
}

static void expand_start(jumper *j, gs_tile at) {
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy)
                jump(j, at, dx, dy);
}

/* Having come by (dx, dy), turns towards (sx, sy) if a wall has just ended on that side. */
SPECIALISED void turn_aside(jumper *j, gs_tile at, int dx, int dy, int sx, int sy) {
    if (j->goal.footprint.squeezes) {
        if (!is_open(j, at.x + sx, at.y + sy))
            jump(j, at, dx + sx, dy + sy);
    } else if (!is_open(j, at.x + sx - dx, at.y + sy - dy) && is_open(j, at.x + sx, at.y + sy)) {
        dispatch(j, at, sx, sy, false);
        dispatch(j, at, dx + sx, dy + sy, false);
    }
}

SPECIALISED void expand_straight(jumper *j, gs_tile at, int dx, int dy) {
    if (j->goal.footprint.squeezes)
        jump(j, at, dx, dy);
    else
        dispatch(j, at, dx, dy, false);
    turn_aside(j, at, dx, dy, -dy, -dx);
    turn_aside(j, at, dx, dy, dy, dx);
}

/* Only a squeezing mover stops on a diagonal. */
static void expand_diagonal(jumper *j, gs_tile at, int dx, int dy) {
    jump(j, at, dx, 0);
    jump(j, at, 0, dy);
    jump(j, at, dx, dy);
    if (turns_in_x(j, at, dx, dy))
        jump(j, at, -dx, dy);
    if (turns_in_y(j, at, dx, dy))
        jump(j, at, dx, -dy);
}

static void expand(jumper *j, uint32_t index) {
    const gs_node *node = gs_search_node(j->search, index);
    const gs_node *parent = gs_search_node(j->search, node->parent);
    gs_tile at = {node->x, node->y};
    int32_t dx = at.x - parent->x, dy = at.y - parent->y;
    j->parent = *node;
    j->parent.parent = index;
    j->work += NODE_WORK;
    if (dx > abs(dy))
        expand_straight(j, at, 1, 0);
    else if (-dx > abs(dy))
        expand_straight(j, at, -1, 0);
    else if (dy > abs(dx))
        expand_straight(j, at, 0, 1);
    else if (-dy > abs(dx))
        expand_straight(j, at, 0, -1);
    else if (dx)
        expand_diagonal(j, at, gs_sign(dx), gs_sign(dy));
    else
        expand_start(j, at);
}

/* Adds the way to node `index` to the search's points. */
static void trace_back(gs_search *search, gs_footprint footprint, uint32_t index) {
    size_t first = search->points.count;
    for (const gs_node *node = gs_search_node(search, index);;) {
        const gs_node *parent = gs_search_node(search, gs_node_parent(node));
        gs_add_point(search, gs_node_point(footprint, (gs_tile){node->x, node->y}));
        if (parent == node)
            break;
        int32_t dx = node->x - parent->x, dy = node->y - parent->y, both = gs_min(abs(dx), abs(dy));
        gs_tile turn = {parent->x + both * gs_sign(dx), parent->y + both * gs_sign(dy)};
        if (both && abs(dx) != abs(dy))
            gs_add_point(search, gs_node_point(footprint, turn));
        node = parent;
    }
    gs_reverse_points(search, first);
}

bool gs_jump_search(gs_search *search, const gs_plane *lattice, gs_tile start,
                    const gs_destination *goal, gs_effort *effort) {
    if (!gs_search_restart(search))
        return false;
    jumper j = {.search = search,
                .lattice = *lattice,
                .goal = *goal,
                .parent = {0, 0, (uint16_t)start.x, (uint16_t)start.y},
                .work = effort->work,
                .reported = effort->work,
                .meter = effort->meter};
    reach(&j, start.x, start.y);

    bool arrived = false;
    uint32_t index, best = 0;
    uint64_t best_estimate = UINT64_MAX,
             best_cost = effort->max_cost ? effort->max_cost : UINT64_MAX;
    while (!search->out_of_memory && may_go_on(&j) && !gs_meter_has_stopped(j.meter) &&
           gs_search_take(search, &index)) {
        const gs_node *node = gs_search_node(search, index);
        if (node->parent & GS_SUPERSEDED)
            continue;
        if (gs_destination_contains(goal, node->x, node->y)) {
            /* Another goal node may have a shorter last leg. */
            uint64_t cost = node->cost + gs_destination_last_leg(goal, node->x, node->y);
            if (cost < best_cost) {
                best = index;
                best_cost = cost;
                arrived = true;
            }
        } else if (!arrived && search->lowest - node->cost < best_estimate) {
            best = index;
            best_estimate = search->lowest - node->cost;
        }
        if (search->lowest >= best_cost || effort->expanded == effort->max_expanded ||
            j.work >= effort->max_work)
            break;
        effort->expanded++;
        expand(&j, index);
    }
    report(&j);
    effort->work = j.work;
    trace_back(search, goal->footprint, best);
    return arrived;
}
