/* Jumps along a row or column. */
#ifndef GS_CORE_STRAIGHT_H
#define GS_CORE_STRAIGHT_H

#include "core/path/jump/pocket.h"

enum {
    GS_STOP_WORK = 8
};

typedef struct gs_stop {
    int32_t at;           /* along the line */
    unsigned opens;       /* GS_OPENS_LOW and GS_OPENS_HIGH; neither at a wall */
    const uint64_t *line; /* its word there */
} gs_stop;

/* The first node after `along` on line `across` that is closed, or has an opening beside it. A
 * squeezing mover cuts the corner, so it turns one node before the opening. For it, one beside the
 * very next node does not count, and one beside a closed node does. */
SPECIALISED gs_stop gs_next_stop(gs_jumper *j, int32_t along, int32_t across, gs_axis axis,
                                 int sign, bool squeezes) {
    const uint64_t *lines = gs_lines_at(j, axis, along, across);
    uint64_t ahead = gs_bits_after(along & GS_PAGE_MASK, sign);
    uint64_t counted = gs_shift_on(ahead, sign, squeezes), closed = lines[1] & ahead;
    uint64_t low = gs_openings(lines[0], 0, sign) & counted;
    uint64_t high = gs_openings(lines[2], 0, sign) & counted;
    for (bool at_edge = squeezes && !ahead; !(closed | low | high); at_edge = false) {
        const uint64_t *before = lines;
        along += sign * GS_PAGE_SIDE;
        lines = gs_lines_at(j, axis, along, across);
        closed = lines[1];
        low = gs_openings(lines[0], at_edge ? 0 : before[0], sign);
        high = gs_openings(lines[2], at_edge ? 0 : before[2], sign);
        j->work++;
    }
    j->work += GS_STOP_WORK;
    int32_t bit = gs_first_bit(closed | low | high, sign);
    if (!squeezes) {
        low &= ~closed;
        high &= ~closed;
    }
    unsigned opens =
        (unsigned)((low >> bit & 1) * GS_OPENS_LOW + (high >> bit & 1) * GS_OPENS_HIGH);
    return (gs_stop){(along & ~GS_PAGE_MASK) + bit, opens, lines + 1};
}

/* The same past any pockets. Two that face each other are too rare to look into. */
SPECIALISED gs_stop gs_jump_scan(gs_jumper *j, int32_t along, int32_t across, gs_axis axis,
                                 int sign, bool squeezes) {
    for (;;) {
        gs_stop stop = gs_next_stop(j, along, across, axis, sign, squeezes);
        bool is_pocket = false;
        if (stop.opens == GS_OPENS_LOW)
            is_pocket = gs_is_pocket(j, stop.line, stop.at, across, axis, sign, -1, squeezes);
        else if (stop.opens == GS_OPENS_HIGH)
            is_pocket = gs_is_pocket(j, stop.line, stop.at, across, axis, sign, 1, squeezes);
        if (!is_pocket || !gs_jump_may_go_on(j))
            return stop;
        along = squeezes ? stop.at - sign : stop.at;
    }
}

/* Reaches the next jump point along an axis, if any. Returns whether a diagonal that has come to
 * `at` may go on, as far as this line can tell. */
SPECIALISED bool gs_jump_straight(gs_jumper *j, gs_footing at, gs_axis axis, int sign,
                                  bool squeezes) {
    gs_tile direction = {axis == GS_ROWS ? sign : 0, axis == GS_ROWS ? 0 : sign};
    int32_t along = axis == GS_ROWS ? at.x : at.y, across = axis == GS_ROWS ? at.y : at.x;
    gs_stop end = gs_jump_scan(j, along, across, axis, sign, squeezes);
    bool turns = end.opens;
    int32_t steps = (end.at - along) * sign - (squeezes || !turns);
    if (gs_meets_goal(j, !axis, across, 1, 1)) {
        int32_t to_goal = gs_destination_steps(j->goal, (gs_tile){at.x, at.y}, direction, steps);
        if (to_goal && to_goal < steps)
            end.opens = 0;
        turns |= to_goal > 0;
        steps = to_goal ? to_goal : steps;
    }
    if (!turns)
        return true;
    uint64_t line_cost = (uint64_t)(steps * (axis == GS_ROWS ? j->costs.x : j->costs.y));
    gs_footing next = {at.x + steps * direction.x, at.y + steps * direction.y, at.cost + line_cost};
    unsigned heading = (sign > 0 ? GS_HEADS_FORWARD : 0U) | (axis == GS_ROWS ? 0U : GS_HEADS_DOWN);
    /* If the known way there, and then back along this line, is cheaper, no shortest way goes
     * through `at` on this diagonal. */
    return gs_jump_reach(j, next, heading | end.opens) <= 2 * line_cost;
}

#endif
