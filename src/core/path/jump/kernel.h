/* The successors of a node for a mover that cuts no corner. The file that includes this defines
 * `look_ahead`, which gives the prospects of a stride. */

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

/* Takes the steps of a stride that starts at `at`; false if the walk ends. */
SPECIALISED bool take_stride(gs_jumper *j, const gs_stride *stride, gs_footing at, int dx, int dy) {
    gs_prospects prospects = look_ahead(stride, dx, dy);
    unsigned in_page = (1U << gs_min(stride->count, GS_STRIDE_STEPS)) - 1;
    unsigned blocked = prospects.blocked & in_page, made = (blocked - 1) & ~blocked & in_page;
    unsigned goal_rows = steps_among(at.y, dy, j->bounds.y, j->bounds.height);
    unsigned goal_columns = steps_among(at.x, dx, j->bounds.x, j->bounds.width);
    unsigned rows = (prospects.finds[GS_ROWS] | goal_rows) & made;
    unsigned columns = (prospects.finds[GS_COLUMNS] | goal_columns) & made;
    j->work += STRIDE_WORK;
    for (unsigned left = rows | columns; left; left &= left - 1) {
        int step = __builtin_ctz(left);
        gs_footing here = gs_step_diagonally(j, at, dx, dy, step);
        if (goal_rows & goal_columns && gs_destination_contains(j->goal, here.x, here.y)) {
            gs_jump_reach(j, here, gs_diagonal_heading(dx, dy));
            return false;
        }
        bool passes = true;
        if (rows >> step & 1)
            passes = gs_jump_straight(j, stride->bits, here, GS_ROWS, dx, false);
        if (columns >> step & 1)
            passes &= gs_jump_straight(j, stride->bits, here, GS_COLUMNS, dy, false);
        if (!passes)
            return false;
    }
    return !blocked;
}

SPECIALISED void walk_diagonal(gs_jumper *j, gs_footing at, int dx, int dy) {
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
            if (!take_stride(j, &stride, at, dx, dy))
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
    TARGET __attribute__((noinline)) static void name(gs_jumper *j, gs_footing at) {               \
        walk_diagonal(j, at, dx, dy);                                                              \
    }
DIAGONAL(walk_up_left, -1, -1)
DIAGONAL(walk_up_right, 1, -1)
DIAGONAL(walk_down_left, -1, 1)
DIAGONAL(walk_down_right, 1, 1)

SPECIALISED void jump(gs_jumper *j, const gs_lattice_bits *bits, gs_footing at, int dx, int dy) {
    if (!dx || !dy)
        gs_jump_straight(j, bits, at, dx ? GS_ROWS : GS_COLUMNS, dx + dy, false);
    else if (dy < 0)
        (dx < 0 ? walk_up_left : walk_up_right)(j, at);
    else
        (dx < 0 ? walk_down_left : walk_down_right)(j, at);
}

SPECIALISED void expand_straight(gs_jumper *j, gs_footing at, unsigned heading, int dx, int dy) {
    const gs_lattice_bits *bits = gs_bits_under(j, at);
    int side_x = dy != 0, side_y = dx != 0;
    jump(j, bits, at, dx, dy);
    if (heading & GS_OPENS_LOW) {
        jump(j, bits, at, -side_x, -side_y);
        jump(j, bits, at, dx - side_x, dy - side_y);
    }
    if (heading & GS_OPENS_HIGH) {
        jump(j, bits, at, side_x, side_y);
        jump(j, bits, at, dx + side_x, dy + side_y);
    }
}

/* For the start, and for a goal node on a diagonal. */
TARGET __attribute__((noinline)) static void jump_rarely(gs_jumper *j, gs_footing at, int dx,
                                                         int dy) {
    jump(j, gs_bits_under(j, at), at, dx, dy);
}

SPECIALISED void expand(gs_jumper *j, gs_footing at, unsigned heading) {
    int dx = heading & GS_HEADS_FORWARD ? 1 : -1, dy = heading & GS_HEADS_DOWN ? 1 : -1;
    if (heading & GS_HEADS_ANYWHERE) {
        for (int i = 0; i < 9; i++)
            if (i != 4)
                jump_rarely(j, at, i % 3 - 1, i / 3 - 1);
    } else if (heading & GS_HEADS_DIAGONALLY) {
        jump_rarely(j, at, dx, 0);
        jump_rarely(j, at, 0, dy);
        jump_rarely(j, at, dx, dy);
    } else if (heading & GS_HEADS_DOWN) {
        if (heading & GS_HEADS_FORWARD)
            expand_straight(j, at, heading, 0, 1);
        else
            expand_straight(j, at, heading, 0, -1);
    } else if (heading & GS_HEADS_FORWARD) {
        expand_straight(j, at, heading, 1, 0);
    } else {
        expand_straight(j, at, heading, -1, 0);
    }
}
