/* Reading the moves that a wave has found. */
#ifndef GS_CORE_MOVES_H
#define GS_CORE_MOVES_H

#include "core/flow/wave.h"

static inline gs_move_set gs_cell_moves(gs_cell cell) {
    return cell.block->moves[cell.index];
}

/* Where the lowest move of a set that is not empty leads. */
static inline gs_tile gs_first_move(gs_move_set moves) {
    static const gs_tile offsets[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                      {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return offsets[__builtin_ctz(moves)];
}

#endif
