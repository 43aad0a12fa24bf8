#include "core/crowd/cells.h"

#include <string.h>

enum {
    LEAST_CELL = 256, /* steps, so that a key has at most 25 bits for each axis */
    WORK_OF_A_UNIT = 30
};

/* What is needed of a unit, which is too large to be read more than once. */
typedef struct extract {
    gs_point at;
    float reach, radius;
} extract;

typedef struct sorter {
    gs_step *step;
    gs_cells *cells;
    extract *extracts; /* in the units' order */
    gs_point high;
    float least_reach, widest_reach;
} sorter;

static void read_units(sorter *s) {
    const gs_step *step = s->step;
    gs_point low = step->units[0].at, high = low;
    float least = INFINITY, widest = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        const gs_unit *unit = &step->units[i];
        float radius = unit->radius;
        float reach =
            gs_greater(radius + gs_within(unit->speed, radius / 8, radius), LEAST_CELL / 2.0F);
        s->extracts[i] = (extract){unit->at, reach, radius};
        low = (gs_point){gs_min(low.x, unit->at.x), gs_min(low.y, unit->at.y)};
        high = (gs_point){gs_max(high.x, unit->at.x), gs_max(high.y, unit->at.y)};
        least = gs_lesser(least, reach);
        widest = gs_greater(widest, reach);
    }
    s->cells->low = low;
    s->high = high;
    s->least_reach = least;
    s->widest_reach = widest;
}

static int grid_index(const sorter *s, float reach) {
    if (reach < 2 * s->least_reach)
        return 0;
    int index = 31 - __builtin_clz((uint32_t)(reach / s->least_reach));
    GS_ASSERT(index < GS_MAX_GRIDS);
    return index;
}

/* Leaves each grid's count in its `end`. */
static void deal_to_grids(const sorter *s) {
    gs_cells *cells = s->cells;
    cells->grid_count = grid_index(s, s->widest_reach) + 1;
    memset(cells->grids, 0, (size_t)cells->grid_count * sizeof *cells->grids);
    if (cells->grid_count == 1) {
        cells->grids[0] = (gs_cell_grid){.widest = s->widest_reach, .end = s->step->count};
        return;
    }
    for (uint32_t i = 0; i < s->step->count; i++) {
        gs_cell_grid *grid = &cells->grids[grid_index(s, s->extracts[i].reach)];
        grid->widest = gs_greater(grid->widest, s->extracts[i].reach);
        grid->end++;
    }
}

/* Returns the number of keys. */
static uint64_t lay_out_grids(const sorter *s) {
    gs_cells *cells = s->cells;
    uint64_t keys = 0;
    uint32_t units = 0;
    deal_to_grids(s);
    for (gs_cell_grid *grid = cells->grids; grid < cells->grids + cells->grid_count; grid++) {
        grid->begin = units;
        grid->end = units += grid->end;
        if (grid->begin == grid->end)
            continue;
        grid->cells_per_step = 0.5 / grid->widest;
        grid->first_key = keys;
        grid->columns = gs_cell_on_axis(grid, s->high.x, cells->low.x, cells->scale.x) + 2;
        keys +=
            grid->columns * (gs_cell_on_axis(grid, s->high.y, cells->low.y, cells->scale.y) + 2);
    }
    return keys;
}

static bool make_room(sorter *s) {
    gs_cells *cells = s->cells;
    const size_t count = s->step->count + GS_CELLS_PADDING;
    const size_t each = sizeof(uint64_t) + sizeof(extract) + 5 * sizeof(uint32_t);
    cells->keys = gs_step_reserve(s->step, GS_BUFFER_SORTED, count * each, 0);
    if (!cells->keys)
        return false;
    s->extracts = (extract *)(cells->keys + count);
    cells->x = (int32_t *)(s->extracts + count);
    cells->y = cells->x + count;
    cells->units = (uint32_t *)(cells->y + count);
    cells->reaches = (float *)(cells->units + count);
    cells->radii = cells->reaches + count;
    return true;
}

static void put_entry(gs_cells *cells, uint32_t place, gs_keyed item, extract unit) {
    cells->keys[place] = item.key;
    cells->units[place] = item.index;
    cells->x[place] = unit.at.x;
    cells->y[place] = unit.at.y;
    cells->reaches[place] = unit.reach;
    cells->radii[place] = unit.radius;
}

bool gs_cells_sort(gs_cells *cells, gs_step *step) {
    sorter s = {.step = step, .cells = cells};
    const uint32_t count = step->count;
    gs_keyed *items = gs_step_reserve(step, GS_BUFFER_KEYS, 2 * sizeof *items * count, 0);
    if (!items || !make_room(&s))
        return false;
    cells->scale = step->scale;
    read_units(&s);
    const uint64_t keys = lay_out_grids(&s);
    for (uint32_t i = 0; gs_step_goes_on(step, i, count, WORK_OF_A_UNIT); i++) {
        const extract *unit = &s.extracts[i];
        items[i] =
            (gs_keyed){gs_cell_key(cells, &cells->grids[grid_index(&s, unit->reach)], unit->at), i};
    }
    items = gs_step_sort(step, items, count, 64 - __builtin_clzll(keys));
    if (step->status != GS_OK)
        return false;
    for (uint32_t i = 0; i < count; i++)
        put_entry(cells, i, items[i], s.extracts[items[i].index]);
    for (uint32_t i = count; i < count + GS_CELLS_PADDING; i++)
        put_entry(cells, i, (gs_keyed){.key = UINT64_MAX}, (extract){0});
    return true;
}
