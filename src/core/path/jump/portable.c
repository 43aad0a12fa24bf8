/* kernel.h for any processor. */
#include "core/path/jump/stride.h"

/* Going by `sign` from bit `at` of `lines[1]`, which is line `line` of its page. */
SPECIALISED bool may_find(const uint64_t *lines, int32_t at, int sign, uint64_t beyond,
                          int32_t line, bool squeezes) {
    uint64_t ahead = gs_bits_after(at, sign), closed = lines[1] & ahead;
    uint64_t open = (gs_openings(lines[0], 0, sign) | gs_openings(lines[2], 0, sign)) & ahead;
    /* Where a node is closed and has an opening beside it, a squeezing mover turns. */
    if (squeezes)
        closed &= ~open;
    else
        open &= ~closed;
    bool opens_first = sign > 0 ? open & (closed - 1) : open > closed;
    return opens_first | ((closed == 0) & (beyond >> line & 1));
}

/* The closed nodes whose next, going by `sign`, is open or in another page. */
SPECIALISED uint64_t wall_ends(uint64_t line, int sign) {
    return line & ~gs_shift_on(line, -sign, 1);
}

SPECIALISED gs_prospects look_ahead(const gs_stride *stride, int dx, int dy, bool squeezes) {
    gs_prospects prospects = {0};
    for (int step = 0; step < gs_min(stride->count, GS_STRIDE_STEPS); step++) {
        int32_t x = stride->x + dx * step, y = stride->y + dy * step;
        const uint64_t *rows = stride->bits->lines[GS_ROWS] + y;
        const uint64_t *columns = stride->bits->lines[GS_COLUMNS] + x;
        uint64_t cuts_corner = rows[1 - dy] >> x | columns[1 - dx] >> y;
        if ((rows[1] >> x | (squeezes ? 0 : cuts_corner)) & 1) {
            prospects.blocked = 1U << step;
            break;
        }
        prospects.finds[GS_ROWS] |=
            (unsigned)may_find(rows, x, dx, stride->beyond[GS_ROWS], y, squeezes) << step;
        prospects.finds[GS_COLUMNS] |=
            (unsigned)may_find(columns, y, dy, stride->beyond[GS_COLUMNS], x, squeezes) << step;
        uint64_t bends = wall_ends(rows[1 - dy], dx) >> x | wall_ends(columns[1 - dx], dy) >> y;
        prospects.bends |= (unsigned)(squeezes & bends) << step;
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
