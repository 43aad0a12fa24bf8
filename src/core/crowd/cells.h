/* A step's units, sorted by the cell that they stand in.
 *
 * Cells count row by row, so that those round each are three runs of the sorted list. Units of very
 * different sizes lie in different grids; one giant thus does not slow down an army. */
#ifndef GS_CORE_CROWD_CELLS_H
#define GS_CORE_CROWD_CELLS_H

#include "core/crowd/crowd.h"

enum {
    GS_MAX_GRIDS = 32,
    GS_CELLS_PADDING = 4 /* entries that may be read after the last; their keys are the highest */
};

typedef struct gs_cell_grid {
    float widest; /* reach */
    double cells_per_step;
    uint64_t first_key, columns;
    uint32_t begin, end; /* of its units in the sorted list */
} gs_cell_grid;

typedef struct gs_cells {
    gs_point low;
    gs_xy scale;
    gs_cell_grid grids[GS_MAX_GRIDS]; /* each for twice the reach of the one before */
    int grid_count;
    /* In sorted order. Two units may touch in this round if they are within their two reaches. */
    uint64_t *keys;
    int32_t *x, *y;
    float *reaches, *radii;
    uint32_t *units; /* indices */
} gs_cells;

/* False if the step has failed. */
bool gs_cells_sort(gs_cells *cells, gs_step *step);

/* A margin of one cell all round lets every cell have neighbours. */
static inline uint64_t gs_cell_on_axis(const gs_cell_grid *grid, int32_t at, int32_t low,
                                       float scale) {
    return 1 + (uint64_t)(int64_t)((double)((int64_t)at - low) * scale * grid->cells_per_step);
}

static inline uint64_t gs_cell_key(const gs_cells *cells, const gs_cell_grid *grid, gs_point at) {
    return grid->first_key +
           gs_cell_on_axis(grid, at.y, cells->low.y, cells->scale.y) * grid->columns +
           gs_cell_on_axis(grid, at.x, cells->low.x, cells->scale.x);
}

#endif
