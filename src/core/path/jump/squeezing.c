/* The successors of a node for a point that squeezes through diagonal joins, and so cuts corners.
 */
#include "core/path/jump/jumper.h"

static bool is_open(const gs_jumper *j, int32_t x, int32_t y) {
    const gs_lattice_bits *bits = gs_bits_under(j, (gs_footing){x, y, 0});
    return !(bits->lines[GS_ROWS][(y & GS_PAGE_MASK) + 1] >> (x & GS_PAGE_MASK) & 1);
}

/* Whether a mover that came by (dx, dy) can turn round a wall, by (-dx, dy). */
static bool turns_in_x(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x - dx, at.y) && is_open(j, at.x - dx, at.y + dy);
}

static bool turns_in_y(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x, at.y - dy) && is_open(j, at.x + dx, at.y - dy);
}

SPECIALISED void walk_diagonal(gs_jumper *j, gs_footing at, int dx, int dy) {
    for (bool passes = true; passes && is_open(j, at.x + dx, at.y + dy) && gs_jump_may_go_on(j);) {
        at = gs_step_diagonally(j, at, dx, dy, 1);
        j->work += 4;
        if (gs_destination_contains(j->goal, at.x, at.y) || turns_in_x(j, at, dx, dy) ||
            turns_in_y(j, at, dx, dy)) {
            gs_jump_reach(j, at, gs_diagonal_heading(dx, dy));
            return;
        }
        passes = gs_jump_straight(j, gs_bits_under(j, at), at, GS_ROWS, dx, true);
        passes &= gs_jump_straight(j, gs_bits_under(j, at), at, GS_COLUMNS, dy, true);
    }
}

static void jump(gs_jumper *j, gs_footing at, int dx, int dy) {
    if (!dy && dx > 0)
        gs_jump_straight(j, gs_bits_under(j, at), at, GS_ROWS, 1, true);
    else if (!dy)
        gs_jump_straight(j, gs_bits_under(j, at), at, GS_ROWS, -1, true);
    else if (!dx && dy > 0)
        gs_jump_straight(j, gs_bits_under(j, at), at, GS_COLUMNS, 1, true);
    else if (!dx)
        gs_jump_straight(j, gs_bits_under(j, at), at, GS_COLUMNS, -1, true);
    else if (dx > 0 && dy > 0)
        walk_diagonal(j, at, 1, 1);
    else if (dx > 0)
        walk_diagonal(j, at, 1, -1);
    else if (dy > 0)
        walk_diagonal(j, at, -1, 1);
    else
        walk_diagonal(j, at, -1, -1);
}

void gs_jump_expand_squeezing(gs_jumper *j, gs_footing at, unsigned heading) {
    int sign = heading & GS_HEADS_FORWARD ? 1 : -1;
    bool is_down = heading & GS_HEADS_DOWN;
    if (heading & GS_HEADS_ANYWHERE) {
        for (int i = 0; i < 9; i++)
            if (i != 4)
                jump(j, at, i % 3 - 1, i / 3 - 1);
    } else if (heading & GS_HEADS_DIAGONALLY) {
        int dx = sign, dy = is_down ? 1 : -1;
        jump(j, at, dx, 0);
        jump(j, at, 0, dy);
        jump(j, at, dx, dy);
        if (turns_in_x(j, at, dx, dy))
            jump(j, at, -dx, dy);
        if (turns_in_y(j, at, dx, dy))
            jump(j, at, dx, -dy);
    } else {
        jump(j, at, is_down ? 0 : sign, is_down ? sign : 0);
        if (heading & GS_OPENS_LOW)
            jump(j, at, is_down ? -1 : sign, is_down ? sign : -1);
        if (heading & GS_OPENS_HIGH)
            jump(j, at, is_down ? 1 : sign, is_down ? sign : 1);
    }
}
