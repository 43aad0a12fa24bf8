/* Most corners of a ragged wall lead only into a notch of it. A way that leaves a line for such a
 * pocket has to come back to the same open stretch of that line, and is longer than one that stays
 * on it. So unless the goal is there, the corner is no jump point. */
#ifndef GS_CORE_POCKET_H
#define GS_CORE_POCKET_H

#include "core/path/jump/jumper.h"

/* The nodes of a neighbouring line that are a step from `nodes`. */
SPECIALISED uint64_t gs_touched_by(uint64_t nodes, bool squeezes) {
    return squeezes ? nodes | nodes << 1 | nodes >> 1 : nodes;
}

/* These two take at least one bit. */
SPECIALISED uint64_t gs_up_to_lowest(uint64_t bits) {
    return bits ^ (bits - 1);
}

SPECIALISED uint64_t gs_above_highest(uint64_t bits) {
    return ~(UINT64_MAX >> __builtin_clzll(bits));
}

/* Of the openings beside `*line`, those that are just past a wall of one node with a way round it.
 * Among scattered trees, that is nearly all. */
SPECIALISED uint64_t gs_past_posts(const uint64_t *line, int sign, ptrdiff_t side) {
    uint64_t far = line[2 * side];
    return ~(far | gs_shift_on(far | gs_shift_on(line[side], sign, 1), sign, 1));
}

/* How many lines deep the pocket is that opens beside bit `at` of `*line`, towards `side`, for a
 * mover that goes by `sign`. It is flooded a line at a time, from wall to wall. Returns 0 if it may
 * have another way out: back towards `line`, at an end of the word, or on line `last`. */
SPECIALISED int32_t gs_pocket_depth(gs_jumper *j, const uint64_t *line, const uint64_t *last,
                                    int32_t at, int sign, ptrdiff_t side, bool squeezes) {
    if (line + side == last || gs_past_posts(line, sign, side) >> at & 1)
        return 0;
    uint64_t exits = gs_openings(*line, 0, sign), onward = ~gs_bits_after(at, -sign);
    line += side;
    uint64_t walls = *line & onward;
    if (!walls || (squeezes && onward == UINT64_MAX))
        return 0;
    uint64_t span = onward & (sign > 0 ? gs_up_to_lowest(walls) : gs_above_highest(walls));
    for (int32_t depth = 1;; depth++, j->work++) {
        uint64_t touched = gs_touched_by(span & ~*line, squeezes);
        if (touched & exits || line == last)
            return 0;
        exits = ~(span | *line);
        line += side;
        uint64_t flood = touched & ~*line;
        if (!flood)
            return depth;
        uint64_t low_walls = *line & gs_up_to_lowest(flood);
        if (!low_walls)
            return 0;
        uint64_t high_walls = *line & gs_above_highest(flood);
        if (!high_walls)
            return 0;
        span = gs_above_highest(low_walls) & gs_up_to_lowest(high_walls);
    }
}

/* Whether an opening beside node `along` of line `across` can be passed by. `line` is the word that
 * holds that node. */
SPECIALISED bool gs_is_pocket(gs_jumper *j, const uint64_t *line, int32_t along, int32_t across,
                              gs_axis axis, int sign, int side, bool squeezes) {
    const uint64_t *last = line - (across & GS_PAGE_MASK) + (side > 0 ? GS_PAGE_SIDE : -1);
    int32_t depth = gs_pocket_depth(j, line, last, along & GS_PAGE_MASK, sign, side, squeezes);
    return depth && !(gs_meets_goal(j, !axis, across + side, side, depth) &&
                      gs_meets_goal(j, axis, along & ~GS_PAGE_MASK, 1, GS_PAGE_SIDE));
}

#endif
