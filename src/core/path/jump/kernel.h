/* The successors of a node. A mover that `squeezes` cuts corners, and one that does not has code
 * of its own. The file that includes this defines `look_ahead` for diagonal.h. */

/* Each direction has one copy of the code. A footing is passed in parts, which stay in registers.
 */
#define STRAIGHT(name, axis, sign, squeezes)                                                       \
    TARGET __attribute__((noinline)) static bool name(gs_jumper *j, int32_t x, int32_t y,          \
                                                      uint64_t cost) {                             \
        return gs_jump_straight(j, (gs_footing){x, y, cost}, axis, sign, squeezes);                \
    }
STRAIGHT(walk_left, GS_ROWS, -1, false)
STRAIGHT(walk_right, GS_ROWS, 1, false)
STRAIGHT(walk_up, GS_COLUMNS, -1, false)
STRAIGHT(walk_down, GS_COLUMNS, 1, false)
STRAIGHT(squeeze_left, GS_ROWS, -1, true)
STRAIGHT(squeeze_right, GS_ROWS, 1, true)
STRAIGHT(squeeze_up, GS_COLUMNS, -1, true)
STRAIGHT(squeeze_down, GS_COLUMNS, 1, true)

SPECIALISED bool jump_straight(gs_jumper *j, gs_footing at, gs_axis axis, int sign, bool squeezes) {
    if (squeezes && axis == GS_ROWS)
        return (sign < 0 ? squeeze_left : squeeze_right)(j, at.x, at.y, at.cost);
    if (squeezes)
        return (sign < 0 ? squeeze_up : squeeze_down)(j, at.x, at.y, at.cost);
    if (axis == GS_ROWS)
        return (sign < 0 ? walk_left : walk_right)(j, at.x, at.y, at.cost);
    return (sign < 0 ? walk_up : walk_down)(j, at.x, at.y, at.cost);
}

#include "core/path/jump/diagonal.h"

#define DIAGONAL(name, dx, dy, squeezes)                                                           \
    TARGET __attribute__((noinline)) static void name(gs_jumper *j, int32_t x, int32_t y,          \
                                                      uint64_t cost) {                             \
        walk_diagonal(j, (gs_footing){x, y, cost}, dx, dy, squeezes);                              \
    }
DIAGONAL(walk_up_left, -1, -1, false)
DIAGONAL(walk_up_right, 1, -1, false)
DIAGONAL(walk_down_left, -1, 1, false)
DIAGONAL(walk_down_right, 1, 1, false)
DIAGONAL(squeeze_up_left, -1, -1, true)
DIAGONAL(squeeze_up_right, 1, -1, true)
DIAGONAL(squeeze_down_left, -1, 1, true)
DIAGONAL(squeeze_down_right, 1, 1, true)

SPECIALISED void jump(gs_jumper *j, gs_footing at, int dx, int dy, bool squeezes) {
    if (!dx || !dy)
        jump_straight(j, at, dx ? GS_ROWS : GS_COLUMNS, dx + dy, squeezes);
    else if (squeezes && dy < 0)
        (dx < 0 ? squeeze_up_left : squeeze_up_right)(j, at.x, at.y, at.cost);
    else if (squeezes)
        (dx < 0 ? squeeze_down_left : squeeze_down_right)(j, at.x, at.y, at.cost);
    else if (dy < 0)
        (dx < 0 ? walk_up_left : walk_up_right)(j, at.x, at.y, at.cost);
    else
        (dx < 0 ? walk_down_left : walk_down_right)(j, at.x, at.y, at.cost);
}

/* Along a slanting wall, the way aside and the diagonal both end after one step. That leaves one
 * jump, along the next line. False if it is not so, or not plain from one word. */
SPECIALISED bool take_stair(gs_jumper *j, gs_footing at, gs_axis axis, int sign, int side) {
    int32_t along = axis == GS_ROWS ? at.x : at.y, across = (axis == GS_ROWS ? at.y : at.x) + side;
    const uint64_t *line = gs_lines_at(j, axis, along, across) + 1;
    uint64_t treads = line[side] & ~(line[0] | line[-side]);
    uint64_t stairs = line[side] & gs_shift_on(treads, -sign, 1);
    if (!(stairs >> (along & GS_PAGE_MASK) & 1) || gs_meets_goal(j, !axis, across, 1, 1))
        return false;
    gs_tile step = axis == GS_ROWS ? (gs_tile){sign, side} : (gs_tile){side, sign};
    jump_straight(j, gs_step_diagonally(j, at, step.x, step.y, 1), axis, sign, false);
    return true;
}

/* Most jumps aside end at a wall close by, which is quicker to see than to jump. */
SPECIALISED void jump_aside(gs_jumper *j, gs_footing at, gs_axis axis, int sign) {
    int32_t along = axis == GS_ROWS ? at.x : at.y, across = axis == GS_ROWS ? at.y : at.x;
    const uint64_t *lines = gs_lines_at(j, axis, along, across);
    if (gs_leaves_word(lines, along & GS_PAGE_MASK, sign) ||
        gs_opens_first(lines, along & GS_PAGE_MASK, sign, false) ||
        gs_meets_goal(j, !axis, across, 1, 1))
        jump_straight(j, at, axis, sign, false);
}

SPECIALISED void turn_aside(gs_jumper *j, gs_footing at, gs_axis axis, int sign, int side,
                            bool squeezes) {
    if (!squeezes) {
        if (take_stair(j, at, axis, sign, side))
            return;
        jump_aside(j, at, !axis, side);
    }
    jump(j, at, axis == GS_ROWS ? sign : side, axis == GS_ROWS ? side : sign, squeezes);
}

SPECIALISED void expand_straight(gs_jumper *j, gs_footing at, unsigned heading, gs_axis axis,
                                 int sign, bool squeezes) {
    jump_straight(j, at, axis, sign, squeezes);
    if (heading & GS_OPENS_LOW)
        turn_aside(j, at, axis, sign, -1, squeezes);
    if (heading & GS_OPENS_HIGH)
        turn_aside(j, at, axis, sign, 1, squeezes);
}

/* For the start, and for a node on a diagonal. */
TARGET __attribute__((noinline)) static void jump_rarely(gs_jumper *j, gs_footing at, int dx,
                                                         int dy, bool squeezes) {
    jump(j, at, dx, dy, squeezes);
}

SPECIALISED void expand(gs_jumper *j, gs_footing at, unsigned heading, bool squeezes) {
    int dx = heading & GS_HEADS_FORWARD ? 1 : -1, dy = heading & GS_HEADS_DOWN ? 1 : -1;
    if (heading & GS_HEADS_ANYWHERE) {
        for (int i = 0; i < 9; i++)
            if (i != 4)
                jump_rarely(j, at, i % 3 - 1, i / 3 - 1, squeezes);
    } else if (heading & GS_HEADS_DIAGONALLY) {
        jump_rarely(j, at, dx, 0, squeezes);
        jump_rarely(j, at, 0, dy, squeezes);
        jump_rarely(j, at, dx, dy, squeezes);
        if (squeezes && turns_in_x(j, at, dx, dy))
            jump_rarely(j, at, -dx, dy, squeezes);
        if (squeezes && turns_in_y(j, at, dx, dy))
            jump_rarely(j, at, dx, -dy, squeezes);
    } else if (heading & GS_HEADS_DOWN) {
        if (heading & GS_HEADS_FORWARD)
            expand_straight(j, at, heading, GS_COLUMNS, 1, squeezes);
        else
            expand_straight(j, at, heading, GS_COLUMNS, -1, squeezes);
    } else if (heading & GS_HEADS_FORWARD) {
        expand_straight(j, at, heading, GS_ROWS, 1, squeezes);
    } else {
        expand_straight(j, at, heading, GS_ROWS, -1, squeezes);
    }
}
