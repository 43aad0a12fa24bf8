/* The successors of a node. A mover that `squeezes` cuts corners, and one that does not has code
 * of its own. The file that includes this defines `look_ahead`, which gives the prospects of a
 * stride. */

enum {
    STRIDE_WORK = 8
};

SPECIALISED void cross_next_page(const gs_jumper *j, gs_tile *page, gs_axis axis, int sign,
                                 gs_entries *so_far) {
    *(axis == GS_ROWS ? &page->x : &page->y) += so_far->passes ? sign : 0;
    const gs_entries *next = &gs_jump_page(j, page->x, page->y)->entries[axis][sign > 0];
    so_far->finds |= so_far->passes & next->finds;
    so_far->passes &= next->passes;
}

/* Which of `lines` may have a jump point in the pages after this one. Two pages nearly always
 * tell, so they are read without a branch. */
SPECIALISED uint64_t finds_beyond(gs_jumper *j, gs_tile page, gs_axis axis, int sign,
                                  uint64_t lines) {
    gs_entries so_far = {0, lines};
    cross_next_page(j, &page, axis, sign, &so_far);
    cross_next_page(j, &page, axis, sign, &so_far);
    for (; so_far.passes; j->work++)
        cross_next_page(j, &page, axis, sign, &so_far);
    return so_far.finds;
}

/* All steps if a stride from `first` on has one within these `count` lines, and else none. */
SPECIALISED unsigned steps_among(int32_t first, int sign, int32_t lowest, int32_t count) {
    int32_t highest = sign > 0 ? first + GS_STRIDE_STEPS - 1 : first;
    return -(unsigned)((uint32_t)(highest - lowest) < (uint32_t)count + GS_STRIDE_STEPS - 1);
}

SPECIALISED bool is_open(const gs_jumper *j, int32_t x, int32_t y) {
    const gs_lattice_bits *bits = gs_bits_under(j, (gs_footing){x, y, 0});
    return !(bits->lines[GS_ROWS][(y & GS_PAGE_MASK) + 1] >> (x & GS_PAGE_MASK) & 1);
}

/* Whether a squeezing mover that came by (dx, dy) can turn round a wall, by (-dx, dy). */
SPECIALISED bool turns_in_x(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x - dx, at.y) && is_open(j, at.x - dx, at.y + dy);
}

SPECIALISED bool turns_in_y(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x, at.y - dy) && is_open(j, at.x + dx, at.y - dy);
}

/* Takes the steps of a stride that starts at `at`; false if the walk ends. */
SPECIALISED bool take_stride(gs_jumper *j, const gs_stride *stride, gs_footing at, int dx, int dy,
                             bool squeezes) {
    gs_prospects prospects = look_ahead(stride, dx, dy, squeezes);
    unsigned in_page = (1U << gs_min(stride->count, GS_STRIDE_STEPS)) - 1;
    unsigned blocked = prospects.blocked & in_page, made = (blocked - 1) & ~blocked & in_page;
    unsigned goal_rows = steps_among(at.y, dy, j->bounds.y, j->bounds.height);
    unsigned goal_columns = steps_among(at.x, dx, j->bounds.x, j->bounds.width);
    unsigned rows = (prospects.finds[GS_ROWS] | goal_rows) & made;
    unsigned columns = (prospects.finds[GS_COLUMNS] | goal_columns) & made;
    unsigned bends = prospects.bends & made;
    j->work += STRIDE_WORK;
    for (unsigned left = rows | columns | bends; left; left &= left - 1) {
        int step = __builtin_ctz(left);
        gs_footing here = gs_step_diagonally(j, at, dx, dy, step);
        bool turns =
            bends >> step & 1 && (turns_in_x(j, here, dx, dy) || turns_in_y(j, here, dx, dy));
        if (turns ||
            (goal_rows & goal_columns && gs_destination_contains(j->goal, here.x, here.y))) {
            gs_jump_reach(j, here, gs_diagonal_heading(dx, dy));
            return false;
        }
        bool passes = true;
        if (rows >> step & 1)
            passes = gs_jump_straight(j, stride->bits, here, GS_ROWS, dx, squeezes);
        if (columns >> step & 1)
            passes &= gs_jump_straight(j, stride->bits, here, GS_COLUMNS, dy, squeezes);
        if (!passes)
            return false;
    }
    return !blocked;
}

SPECIALISED void walk_diagonal(gs_jumper *j, gs_footing at, int dx, int dy, bool squeezes) {
    at = gs_step_diagonally(j, at, dx, dy, 1);
    while (gs_jump_may_go_on(j)) {
        gs_tile page = {at.x >> GS_PAGE_BITS, at.y >> GS_PAGE_BITS};
        gs_stride stride = {.bits = &gs_jump_page(j, page.x, page.y)->bits,
                            .x = at.x & GS_PAGE_MASK,
                            .y = at.y & GS_PAGE_MASK};
        stride.count = 1 + gs_min(dx > 0 ? GS_PAGE_MASK - stride.x : stride.x,
                                  dy > 0 ? GS_PAGE_MASK - stride.y : stride.y);
        if (stride.bits->lines[GS_ROWS][stride.y + 1] >> stride.x & 1)
            return; /* which it is on the frame, beyond which there is no page */
        stride.beyond[GS_ROWS] = finds_beyond(j, page, GS_ROWS, dx, ~gs_bits_after(stride.y, -dy));
        stride.beyond[GS_COLUMNS] =
            finds_beyond(j, page, GS_COLUMNS, dy, ~gs_bits_after(stride.x, -dx));
        do {
            if (!take_stride(j, &stride, at, dx, dy, squeezes))
                return;
            at = gs_step_diagonally(j, at, dx, dy, gs_min(stride.count, GS_STRIDE_STEPS));
            stride.x += dx * GS_STRIDE_STEPS;
            stride.y += dy * GS_STRIDE_STEPS;
            stride.count -= GS_STRIDE_STEPS;
        } while (stride.count > 0);
    }
}

/* Each direction has one copy of the code. */
#define DIAGONAL(name, dx, dy)                                                                     \
    TARGET __attribute__((noinline)) static void walk_##name(gs_jumper *j, gs_footing at) {        \
        walk_diagonal(j, at, dx, dy, false);                                                       \
    }                                                                                              \
    TARGET __attribute__((noinline)) static void squeeze_##name(gs_jumper *j, gs_footing at) {     \
        walk_diagonal(j, at, dx, dy, true);                                                        \
    }
DIAGONAL(up_left, -1, -1)
DIAGONAL(up_right, 1, -1)
DIAGONAL(down_left, -1, 1)
DIAGONAL(down_right, 1, 1)

SPECIALISED void jump(gs_jumper *j, const gs_lattice_bits *bits, gs_footing at, int dx, int dy,
                      bool squeezes) {
    if (!dx || !dy)
        gs_jump_straight(j, bits, at, dx ? GS_ROWS : GS_COLUMNS, dx + dy, squeezes);
    else if (squeezes && dy < 0)
        (dx < 0 ? squeeze_up_left : squeeze_up_right)(j, at);
    else if (squeezes)
        (dx < 0 ? squeeze_down_left : squeeze_down_right)(j, at);
    else if (dy < 0)
        (dx < 0 ? walk_up_left : walk_up_right)(j, at);
    else
        (dx < 0 ? walk_down_left : walk_down_right)(j, at);
}

SPECIALISED void turn_aside(gs_jumper *j, const gs_lattice_bits *bits, gs_footing at, gs_tile ahead,
                            gs_tile side, bool squeezes) {
    if (!squeezes)
        jump(j, bits, at, side.x, side.y, squeezes);
    jump(j, bits, at, ahead.x + side.x, ahead.y + side.y, squeezes);
}

SPECIALISED void expand_straight(gs_jumper *j, gs_footing at, unsigned heading, int dx, int dy,
                                 bool squeezes) {
    const gs_lattice_bits *bits = gs_bits_under(j, at);
    int side_x = dy != 0, side_y = dx != 0;
    jump(j, bits, at, dx, dy, squeezes);
    if (heading & GS_OPENS_LOW)
        turn_aside(j, bits, at, (gs_tile){dx, dy}, (gs_tile){-side_x, -side_y}, squeezes);
    if (heading & GS_OPENS_HIGH)
        turn_aside(j, bits, at, (gs_tile){dx, dy}, (gs_tile){side_x, side_y}, squeezes);
}

/* For the start, and for a node on a diagonal. */
TARGET __attribute__((noinline)) static void jump_rarely(gs_jumper *j, gs_footing at, int dx,
                                                         int dy, bool squeezes) {
    jump(j, gs_bits_under(j, at), at, dx, dy, squeezes);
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
            expand_straight(j, at, heading, 0, 1, squeezes);
        else
            expand_straight(j, at, heading, 0, -1, squeezes);
    } else if (heading & GS_HEADS_FORWARD) {
        expand_straight(j, at, heading, 1, 0, squeezes);
    } else {
        expand_straight(j, at, heading, -1, 0, squeezes);
    }
}
