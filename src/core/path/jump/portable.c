/* kernel.h for any processor. */
#include "core/path/jump/stride.h"

/* Sets `bit` of the prospects for a jump from bit `at` of `lines[1]`. */
SPECIALISED void look_along(gs_prospects *prospects, gs_axis axis, const uint64_t *lines,
                            int32_t bit, int32_t at, int sign, bool squeezes) {
    prospects->finds[axis] |= (uint64_t)gs_opens_first(lines, at, sign, squeezes) << bit;
    prospects->passes[axis] |= (uint64_t)gs_leaves_word(lines, at, sign) << bit;
}

SPECIALISED gs_prospects look_ahead(const gs_stride *stride, int dx, int dy, bool squeezes) {
    gs_prospects prospects = {0};
    for (int32_t x = stride->x, y = stride->y; prospects.steps < stride->count; x += dx, y += dy) {
        const uint64_t *rows = stride->bits->lines[GS_ROWS] + y;
        uint64_t behind = gs_shift_on(rows[1], dx, 1);
        if ((rows[1] | (squeezes ? 0 : rows[1 - dy] | behind)) >> x & 1)
            break;
        int32_t row = gs_bit_of_step(prospects.steps, dy);
        int32_t column = gs_bit_of_step(prospects.steps, dx);
        look_along(&prospects, GS_ROWS, rows, row, x, dx, squeezes);
        look_along(&prospects, GS_COLUMNS, stride->bits->lines[GS_COLUMNS] + x, column, y, dy,
                   squeezes);
        uint64_t bends = (rows[1 - dy] & ~gs_shift_on(rows[1 - dy], -dx, 1)) |
                         (behind & ~gs_shift_on(rows[1 + dy], dx, 1));
        prospects.bends |= (squeezes & bends >> x) << row;
        prospects.steps++;
    }
    return prospects;
}

#include "core/path/jump/kernel.h"

void gs_jump_expand(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, false);
}

void gs_jump_expand_squeezing(gs_jumper *j, gs_footing at, unsigned heading) {
    expand(j, at, heading, true);
}
