/* The kernel of kernel.h, in terms of operations on a row of 16 prices. The file that includes this
 * defines those (rows_portable.h says what each does), `price`, NONE, TARGET, INLINE and KERNEL.
 *
 * A pass goes down or up the block, and lowers each row from the one before it by the three steps
 * that join them. Steps along the rows are taken by transposing the block and passing again. The
 * order is only for speed: whatever it is, the prices end as those of the cheapest ways. */
#include <stdalign.h>

enum {
    SIDE = GS_BLOCK_SIDE,
    LAST = GS_BLOCK_SIDE - 1,
    ALL_OPEN = 0xffff,
    WEIGH_WORK = 96,
    TRANSPOSE_WORK = 32,
    PASS_WORK = 40
};

/* The prices of the steps from each node (x, y) of one row, or NONE. The last lane of those that
 * reach x + 1 is always NONE, so a row may be rotated where it should be shifted. */
typedef struct row_steps {
    row along;   /* to (x + 1, y) */
    row down;    /* to (x, y + 1) */
    row falling; /* to (x + 1, y + 1) */
    row rising;  /* from (x + 1, y) to (x, y + 1) */
} row_steps;

typedef struct block_steps {
    row along[SIDE], down[SIDE], falling[SIDE], rising[SIDE];
    int row_mask; /* 0 if every row is like the first */
} block_steps;

INLINE row_steps steps_of(const block_steps *steps, int y) {
    y &= steps->row_mask;
    return (row_steps){steps->along[y], steps->down[y], steps->falling[y], steps->rising[y]};
}

/* Each half of a step lies in one cell, or between two, where it takes the cheaper. */
INLINE row_steps weigh_cells(const gs_plot *plot, int y) {
    int x_after = plot->between_columns;
    const uint8_t *upper = gs_plot_row(plot, y), *lower = gs_plot_row(plot, y + 1);
    if (!x_after && !plot->between_rows) {
        row here = row_widen(upper), right = row_widen(upper + 1);
        row below = row_widen(lower), below_right = row_widen(lower + 1);
        return (row_steps){row_add(here, right), row_add(here, below), row_add(here, below_right),
                           row_add(right, below)};
    }
    const uint8_t *left_behind = plot->between_rows ? lower : upper;
    row first = row_widen(left_behind + x_after), first_back = row_widen(left_behind + 1);
    row second = row_widen(lower + 1), second_back = row_widen(lower + x_after);
    row along = row_add(row_min(row_widen(upper + x_after), first),
                        row_min(row_widen(upper + 1), first_back));
    row down =
        row_add(row_min(row_widen(left_behind), first), row_min(row_widen(lower), second_back));
    return (row_steps){along, down, row_add(first, second), row_add(first_back, second_back)};
}

/* `upper` and `lower` are the open nodes of this row and the next. */
INLINE void set_steps(block_steps *steps, int y, row_steps prices, unsigned upper, unsigned lower,
                      bool squeezes) {
    unsigned falling = upper & lower >> 1, rising = upper >> 1 & lower;
    if (!squeezes)
        falling = rising = falling & rising;
    steps->along[y] = row_keep(prices.along, upper & upper >> 1);
    steps->down[y] = row_keep(prices.down, upper & lower);
    steps->falling[y] = row_keep(prices.falling, falling);
    steps->rising[y] = row_keep(prices.rising, rising);
}

INLINE unsigned open_below(const gs_plot *plot, int y) {
    return y < LAST ? plot->open[y + 1] : 0;
}

INLINE bool is_all_open(const gs_plot *plot) {
    unsigned open = ALL_OPEN;
    for (int y = 0; y < SIDE; y++)
        open &= plot->open[y];
    return open == ALL_OPEN;
}

INLINE void weigh_even_ground(const gs_plot *plot, gs_step_prices halves, block_steps *steps) {
    price both = 2 * (price)plot->even_cost;
    row diagonal = row_of(both * halves.diagonal);
    row_steps even = {row_of(both * halves.x), row_of(both * halves.y), diagonal, diagonal};
    steps->row_mask = is_all_open(plot) ? 0 : LAST;
    for (int y = 0; y <= steps->row_mask; y++)
        set_steps(steps, y, even, plot->open[y], open_below(plot, y), plot->squeezes);
}

TARGET static void weigh(const gs_plot *plot, block_steps *steps) {
    if (plot->even_cost) {
        weigh_even_ground(plot, plot->steps, steps);
        return;
    }
    steps->row_mask = LAST;
    const gs_step_prices halves = plot->steps;
    for (int y = 0; y < SIDE; y++) {
        row_steps costs = weigh_cells(plot, y);
        row_steps prices = {row_times(costs.along, halves.x), row_times(costs.down, halves.y),
                            row_times(costs.falling, halves.diagonal),
                            row_times(costs.rising, halves.diagonal)};
        set_steps(steps, y, prices, plot->open[y], open_below(plot, y), plot->squeezes);
    }
}

TARGET static void transpose_steps(const gs_plot *plot, const block_steps *from, block_steps *to) {
    if (!from->row_mask) {
        gs_step_prices swapped = {plot->steps.y, plot->steps.x, plot->steps.diagonal};
        weigh_even_ground(plot, swapped, to);
        return;
    }
    to->row_mask = LAST;
    rows_transpose(from->down, to->along);
    rows_transpose(from->along, to->down);
    rows_transpose(from->falling, to->falling);
    rows_transpose(from->rising, to->rising);
}

/* `from` is the row before. A step that leads to higher x costs `rightward`. */
INLINE row lower_row(row own, row from, row straight, row rightward, row leftward) {
    row diagonal =
        row_min(row_from_left(row_add(from, rightward)), row_add(row_from_right(from), leftward));
    return row_min(row_min(own, row_add(from, straight)), diagonal);
}

/* Each returns whether it changed anything. */
TARGET static bool pass_down(row *rows, const block_steps *steps) {
    row from = rows[0], changes = row_of(0);
    for (int y = 1; y < SIDE; y++) {
        row_steps between = steps_of(steps, y - 1);
        from = lower_row(rows[y], from, between.down, between.falling, between.rising);
        changes = row_note_change(changes, rows[y], from);
        rows[y] = from;
    }
    return row_any(changes);
}

TARGET static bool pass_up(row *rows, const block_steps *steps) {
    row from = rows[LAST], changes = row_of(0);
    for (int y = LAST - 1; y >= 0; y--) {
        row_steps between = steps_of(steps, y);
        from = lower_row(rows[y], from, between.down, between.rising, between.falling);
        changes = row_note_change(changes, rows[y], from);
        rows[y] = from;
    }
    return row_any(changes);
}

TARGET static bool is_settled_along_rows(const row *rows, const block_steps *steps) {
    row changes = row_of(0);
    for (int y = 0; y < SIDE; y++) {
        row own = rows[y], right = row_from_right(own);
        row dearer = row_max(own, right);
        row offer = row_add(row_min(own, right), steps_of(steps, y).along);
        changes = row_note_change(changes, dearer, row_min(dearer, offer));
    }
    return !row_any(changes);
}

/* Passes to and fro. Returns true if the block is settled, and false once it needs transposing. */
INLINE bool pass_to_and_fro(row *rows, const block_steps *steps, bool upward, uint64_t *work) {
    *work += PASS_WORK;
    (upward ? pass_up : pass_down)(rows, steps);
    for (;;) {
        upward = !upward;
        *work += PASS_WORK;
        bool has_changed = (upward ? pass_up : pass_down)(rows, steps);
        if (!is_settled_along_rows(rows, steps))
            return false;
        if (!has_changed)
            return true;
    }
}

TARGET static uint64_t settle(void *prices, const gs_plot *plot, gs_block_side entry) {
    alignas(GS_PRICES_ALIGNMENT) row transposed[SIDE];
    alignas(GS_PRICES_ALIGNMENT) block_steps steps[2];
    row *rows[2] = {prices, transposed};
    weigh(plot, &steps[0]);
    uint64_t work = WEIGH_WORK;
    bool has_transposed = false;
    for (int axis = entry >= GS_BLOCK_LEFT;; axis = !axis) {
        if (axis && !has_transposed) {
            transpose_steps(plot, &steps[0], &steps[1]);
            has_transposed = true;
            work += WEIGH_WORK;
        }
        if (axis)
            rows_transpose(rows[0], rows[1]);
        bool is_settled = pass_to_and_fro(rows[axis], &steps[axis], entry & 1, &work);
        if (axis)
            rows_transpose(rows[1], rows[0]);
        work += TRANSPOSE_WORK;
        if (is_settled)
            return work;
    }
}

TARGET static gs_price lowest_of(const void *prices) {
    const row *rows = prices;
    row least = rows[0];
    for (int y = 1; y < SIDE; y++)
        least = row_min(least, rows[y]);
    return row_lowest(least);
}

TARGET static gs_price highest_of(const void *prices) {
    const price *all = prices;
    /* NONE is all ones but for the top bit, so one more than it masks to 0. */
    price above = 0;
    for (int i = 0; i < GS_BLOCK_NODES; i++) {
        price next = (all[i] + 1) & NONE;
        above = next > above ? next : above;
    }
    return above ? above - 1 : 0;
}

TARGET static unsigned pass_rim(const void *prices, gs_block_side side, void *beyond,
                                gs_price *lowest) {
    const price *own = (const price *)prices + gs_rim_cell(side, 0);
    price *other = (price *)beyond + gs_rim_cell(side ^ 1, 0);
    bool is_row = side < GS_BLOCK_LEFT;
    row offered = is_row ? *(const row *)own : row_of_column(own);
    unsigned changed = row_below(offered, is_row ? *(row *)other : row_of_column(other));
    if (!changed)
        return 0;
    *lowest = row_lowest(row_keep(offered, changed));
    if (is_row)
        *(row *)other = row_min(offered, *(row *)other);
    for (int i = 0; !is_row && i < GS_BLOCK_NODES; i += SIDE)
        other[i] = own[i] < other[i] ? own[i] : other[i];
    return changed;
}

/* Adds the moves to the row above or below, which is `other`. */
INLINE row moves_to_row(row moves, row own, row other, row straight, row leftward, row rightward,
                        const price names[3]) {
    moves = row_note_move(moves, own, row_from_left(row_add(other, leftward)), names[0]);
    moves = row_note_move(moves, own, row_add(other, straight), names[1]);
    return row_note_move(moves, own, row_add(row_from_right(other), rightward), names[2]);
}

TARGET static void find_moves(const void *prices, const gs_plot *plot, gs_move_set *moves) {
    static const price upward[3] = {GS_MOVE_UP_LEFT, GS_MOVE_UP, GS_MOVE_UP_RIGHT};
    static const price downward[3] = {GS_MOVE_DOWN_LEFT, GS_MOVE_DOWN, GS_MOVE_DOWN_RIGHT};
    const row *rows = prices;
    alignas(GS_PRICES_ALIGNMENT) block_steps steps;
    weigh(plot, &steps);
    for (int y = 0; y < SIDE; y++) {
        row_steps below = steps_of(&steps, y);
        row own = rows[y], found = row_of(0);
        found = row_note_move(found, own, row_from_left(row_add(own, below.along)), GS_MOVE_LEFT);
        found = row_note_move(found, own, row_add(row_from_right(own), below.along), GS_MOVE_RIGHT);
        if (y > 0) {
            row_steps above = steps_of(&steps, y - 1);
            found = moves_to_row(found, own, rows[y - 1], above.down, above.falling, above.rising,
                                 upward);
        }
        if (y < LAST)
            found = moves_to_row(found, own, rows[y + 1], below.down, below.rising, below.falling,
                                 downward);
        row_narrow(found, moves + y * SIDE);
    }
}

const gs_flow_kernel KERNEL = {settle, lowest_of, highest_of, pass_rim, find_moves};
