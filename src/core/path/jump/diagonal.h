/* A walk along a diagonal, a stride at a time. The file that includes this defines `look_ahead`,
 * which gives the prospects of a stride, and `jump_straight`. */

enum {
    STRIDE_WORK = 12
};

/* Which of the steps `passing`, the first of which is onto line `line` of a page, may find a jump
 * point in the pages after it. */
SPECIALISED uint64_t finds_beyond(gs_jumper *j, const gs_stride *stride, gs_tile page, gs_axis axis,
                                  int sign, int line_sign, uint64_t passing) {
    if (!passing)
        return 0;
    int32_t shift = gs_bit_of_step(axis == GS_ROWS ? stride->y : stride->x, line_sign);
    uint64_t lines = gs_shift_on(passing, line_sign, shift);
    uint64_t finds = lines & gs_may_open_next(stride->bits->lines[axis], sign);
    ptrdiff_t column = page.x, row = page.y;
    do {
        *(axis == GS_ROWS ? &column : &row) += sign;
        const gs_entries *next = &gs_jump_page(j, column, row)->entries[axis][sign > 0];
        finds |= lines & next->finds;
        lines &= next->passes;
        j->work++;
    } while (lines);
    return gs_shift_on(finds, -line_sign, shift);
}

/* Which of `steps` steps, from line `first` on, are onto the `count` lines from `lowest` on. At
 * least one is. */
SPECIALISED uint64_t steps_among(int32_t first, int sign, int32_t steps, int32_t lowest,
                                 int32_t count) {
    int32_t before = sign > 0 ? lowest - first : first - (lowest + count - 1);
    return gs_first_steps(gs_min(steps, before + count), sign) &
           gs_shift_on(UINT64_MAX, sign, gs_max(before, 0));
}

SPECIALISED bool is_open(const gs_jumper *j, int32_t x, int32_t y) {
    return !(gs_lines_at(j, GS_ROWS, x, y)[1] >> (x & GS_PAGE_MASK) & 1);
}

/* Whether a squeezing mover that came by (dx, dy) can turn round a wall, by (-dx, dy). */
SPECIALISED bool turns_in_x(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x - dx, at.y) && is_open(j, at.x - dx, at.y + dy);
}

SPECIALISED bool turns_in_y(const gs_jumper *j, gs_footing at, int dx, int dy) {
    return !is_open(j, at.x, at.y - dy) && is_open(j, at.x + dx, at.y - dy);
}

/* The first of the steps `rows`, counted from the one onto `at`, that is onto a goal node or a
 * squeezing mover's turn; `otherwise` if none is. */
TARGET __attribute__((noinline)) static int32_t first_jump_point(const gs_jumper *j, gs_footing at,
                                                                 int dx, int dy, uint64_t rows,
                                                                 int32_t otherwise, bool squeezes) {
    while (rows) {
        int32_t bit = gs_first_bit(rows, dy), step = gs_bit_of_step(bit, dy);
        gs_footing here = gs_step_diagonally(j, at, dx, dy, step);
        if ((squeezes && (turns_in_x(j, here, dx, dy) || turns_in_y(j, here, dx, dy))) ||
            gs_destination_contains(j->goal, here.x, here.y))
            return step;
        rows ^= (uint64_t)1 << bit;
    }
    return otherwise;
}

/* Jumps along `axis` from those of the steps `finds` that come before step `end`. Returns the first
 * step that turns out to be on no shortest way, or else `end`. */
SPECIALISED int32_t branch_off(gs_jumper *j, gs_footing at, int dx, int dy, gs_axis axis,
                               uint64_t finds, int32_t end, bool squeezes) {
    int sign = axis == GS_ROWS ? dx : dy, line_sign = axis == GS_ROWS ? dy : dx;
    while (finds) {
        int32_t bit = gs_first_bit(finds, line_sign), step = gs_bit_of_step(bit, line_sign);
        if (step >= end)
            break;
        if (!jump_straight(j, gs_step_diagonally(j, at, dx, dy, step), axis, sign, squeezes))
            return step;
        finds ^= (uint64_t)1 << bit;
    }
    return end;
}

SPECIALISED bool can_wait(const gs_jumper *j, gs_footing at) {
    return at.cost + gs_destination_estimate(j->goal, at.x, at.y) > j->horizon;
}

/* Takes the steps from the one onto `at` to the page's edge. Returns how many they are, or 0 if the
 * walk ends. */
SPECIALISED int32_t take_stride(gs_jumper *j, gs_footing at, int dx, int dy, bool squeezes) {
    gs_tile page = {at.x >> GS_PAGE_BITS, at.y >> GS_PAGE_BITS};
    gs_stride stride = {.bits = &gs_jump_page(j, page.x, page.y)->bits,
                        .x = at.x & GS_PAGE_MASK,
                        .y = at.y & GS_PAGE_MASK};
    stride.count =
        GS_PAGE_SIDE - gs_max(gs_bit_of_step(stride.x, dx), gs_bit_of_step(stride.y, dy));
    uint64_t wall_behind = stride.bits->lines[GS_COLUMNS][stride.x + 1 - dx] >> stride.y & 1;
    if (wall_behind && !squeezes)
        return 0;
    gs_prospects prospects = look_ahead(&stride, dx, dy, squeezes);
    int32_t steps = prospects.steps;
    if (!steps)
        return 0; /* as on the frame, beyond which there is no page */
    j->work += STRIDE_WORK + (uint64_t)steps;

    uint64_t rows = prospects.finds[GS_ROWS], made_rows = gs_first_steps(steps, dy);
    uint64_t columns = prospects.finds[GS_COLUMNS], made_columns = gs_first_steps(steps, dx);
    rows |= finds_beyond(j, &stride, page, GS_ROWS, dx, dy,
                         prospects.passes[GS_ROWS] & made_rows & ~rows);
    columns |= finds_beyond(j, &stride, page, GS_COLUMNS, dy, dx,
                            prospects.passes[GS_COLUMNS] & made_columns & ~columns);
    uint64_t may_stop = squeezes ? prospects.bends | wall_behind << gs_bit_of_step(0, dy) : 0;
    bool meets_goal_columns = gs_meets_goal(j, GS_ROWS, at.x, dx, steps);
    if (meets_goal_columns)
        columns |= steps_among(at.x, dx, steps, j->bounds.x, j->bounds.width);
    if (gs_meets_goal(j, GS_COLUMNS, at.y, dy, steps)) {
        uint64_t goal_rows = steps_among(at.y, dy, steps, j->bounds.y, j->bounds.height);
        rows |= goal_rows;
        may_stop |= meets_goal_columns ? goal_rows : 0;
    }

    /* The step that is queued, if any. A walk away from the goal waits at the page's edge. */
    int32_t queued = steps;
    if (steps == stride.count && can_wait(j, gs_step_diagonally(j, at, dx, dy, steps - 1)))
        queued = steps - 1;
    if (may_stop & made_rows)
        queued = first_jump_point(j, at, dx, dy, may_stop & made_rows, queued, squeezes);
    int32_t end = branch_off(j, at, dx, dy, GS_ROWS, rows & made_rows, queued, squeezes);
    end = branch_off(j, at, dx, dy, GS_COLUMNS, columns & made_columns, end, squeezes);
    if (end == queued && queued < steps)
        gs_jump_reach(j, gs_step_diagonally(j, at, dx, dy, queued), gs_diagonal_heading(dx, dy));
    return end == stride.count ? end : 0;
}

SPECIALISED void walk_diagonal(gs_jumper *j, gs_footing at, int dx, int dy, bool squeezes) {
    for (int32_t steps = 1; steps && gs_jump_may_go_on(j);) {
        at = gs_step_diagonally(j, at, dx, dy, steps);
        steps = take_stride(j, at, dx, dy, squeezes);
    }
}
