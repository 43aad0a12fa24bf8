/* The pairs of units that could touch within this round.
 *
 * Units are sorted by the cell that they stand in, row by row, so that the cells round each are
 * three runs of the sorted list. Units of very different sizes lie in different grids, and the
 * smaller looks for the larger; one giant thus does not slow down an army. Where far more units
 * stand in a cell than it has room for, each meets only a sample of them, which bounds the time. */
#include <string.h>

#include "core/crowd/crowd.h"

enum {
    MAX_GRIDS = 32,
    LEAST_CELL = 256, /* steps, so that a key has at most 25 bits for each axis */
    LONGEST_RUN = 48,
    SAMPLE = 8,
    USUAL_PAIRS = 4,
    MAX_PAIRS_OF_A_UNIT = 32,
    WORK_OF_A_UNIT = 30,
    WORK_OF_A_CANDIDATE = 3,
    WORK_OF_A_PAIR = 8
};

typedef struct cell_grid {
    float widest; /* reach */
    double cells_per_step;
    uint64_t first_key, columns;
    uint32_t begin, end; /* of its units in the sorted list */
} cell_grid;

/* What the search needs of a unit, in sorted order. */
typedef struct entry {
    uint64_t key;
    gs_point at;
    float reach, radius;
    uint32_t index;
} entry;

typedef struct finder {
    gs_step *step;
    gs_point low, high;
    float least_reach;
    cell_grid grids[MAX_GRIDS];
    int grid_count;
    entry *entries;
    uint32_t limit; /* of the step's pairs, for the unit in hand */
    uint64_t work;
} finder;

static float reach_of(const gs_unit *unit) {
    float radius = unit->radius;
    return gs_greater(radius + gs_within(unit->speed, radius / 8, radius), LEAST_CELL / 2.0F);
}

/* Each grid is for twice the reach of the one before. */
static int grid_index(const finder *f, float reach) {
    if (reach < 2 * f->least_reach)
        return 0;
    int index = 31 - __builtin_clz((uint32_t)(reach / f->least_reach));
    GS_ASSERT(index < MAX_GRIDS);
    return index;
}

/* A margin of one cell all round lets every cell have neighbours. */
static uint64_t cell_on_axis(const cell_grid *grid, int32_t at, int32_t low, float scale) {
    return 1 + (uint64_t)(int64_t)((double)((int64_t)at - low) * scale * grid->cells_per_step);
}

static inline uint64_t key_of(const finder *f, const cell_grid *grid, gs_point at) {
    gs_xy scale = f->step->scale;
    return grid->first_key + cell_on_axis(grid, at.y, f->low.y, scale.y) * grid->columns +
           cell_on_axis(grid, at.x, f->low.x, scale.x);
}

/* Returns the number of keys. */
static uint64_t lay_out_grids(finder *f) {
    const gs_step *step = f->step;
    f->low = f->high = step->units[0].at;
    f->least_reach = INFINITY;
    for (uint32_t i = 0; i < step->count; i++) {
        gs_point at = step->units[i].at;
        f->low = (gs_point){gs_min(f->low.x, at.x), gs_min(f->low.y, at.y)};
        f->high = (gs_point){gs_max(f->high.x, at.x), gs_max(f->high.y, at.y)};
        f->least_reach = gs_lesser(f->least_reach, reach_of(&step->units[i]));
    }
    for (uint32_t i = 0; i < step->count; i++) {
        float reach = reach_of(&step->units[i]);
        int index = grid_index(f, reach);
        f->grids[index].widest = gs_greater(f->grids[index].widest, reach);
        f->grids[index].end++;
        f->grid_count = gs_max(f->grid_count, index + 1);
    }
    uint64_t keys = 0;
    uint32_t units = 0;
    for (cell_grid *grid = f->grids; grid < f->grids + f->grid_count; grid++) {
        grid->begin = units;
        grid->end = units += grid->end;
        if (grid->begin == grid->end)
            continue;
        grid->cells_per_step = 0.5 / grid->widest;
        grid->first_key = keys;
        grid->columns = cell_on_axis(grid, f->high.x, f->low.x, step->scale.x) + 2;
        keys += grid->columns * (cell_on_axis(grid, f->high.y, f->low.y, step->scale.y) + 2);
    }
    return keys;
}

static bool sort_units(finder *f) {
    gs_step *step = f->step;
    uint64_t keys = lay_out_grids(f);
    gs_keyed *items = gs_step_reserve(step, GS_BUFFER_KEYS, 2 * sizeof *items * step->count, 0);
    f->entries = gs_step_reserve(step, GS_BUFFER_SORTED, (step->count + 1) * sizeof *f->entries, 0);
    if (!items || !f->entries)
        return false;
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->count, WORK_OF_A_UNIT); i++) {
        const gs_unit *unit = &step->units[i];
        items[i] = (gs_keyed){key_of(f, &f->grids[grid_index(f, reach_of(unit))], unit->at), i};
    }
    items = gs_step_sort(step, items, step->count, 64 - __builtin_clzll(keys));
    if (step->status != GS_OK)
        return false;
    for (uint32_t i = 0; i < step->count; i++) {
        const gs_unit *unit = &step->units[items[i].index];
        f->entries[i] =
            (entry){items[i].key, unit->at, reach_of(unit), unit->radius, items[i].index};
    }
    f->entries[step->count].key = UINT64_MAX;
    return true;
}

/* The first entry whose key is at least `key`. It is usually at `hint` or soon after. */
static inline uint32_t seek(const finder *f, uint32_t hint, uint64_t key) {
    const entry *entries = f->entries;
    uint32_t low = 0, high = hint;
    if (!hint || entries[hint - 1].key < key) {
        for (low = hint; low < hint + 8; low++)
            if (entries[low].key >= key)
                return low;
        high = f->step->count;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = entries[middle].key < key;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

/* Lists the pairs with a run of entries, with their offset in place of the normal and the sum of
 * their radii in place of the gap. */
static inline void meet_run(finder *f, const entry *unit, uint32_t begin, uint32_t end) {
    gs_step *step = f->step;
    const entry own = *unit, *entries = f->entries;
    const gs_xy scale = step->scale;
    uint32_t stride = 1;
    if (end - begin > LONGEST_RUN) {
        stride = (end - begin) / SAMPLE;
        begin += gs_scatter(own.index + (uint32_t)own.at.x) % stride;
    }
    gs_pair *pair = step->pairs + step->pair_count;
    for (uint32_t i = begin; i < end; i += stride) {
        const entry *other = &entries[i];
        gs_xy offset = {(float)((int64_t)other->at.x - own.at.x) * scale.x,
                        (float)((int64_t)other->at.y - own.at.y) * scale.y};
        float reach = own.reach + other->reach;
        pair->a = own.index;
        pair->b = other->index;
        pair->normal = offset;
        pair->gap = own.radius + other->radius;
        pair += gs_xy_dot(offset, offset) < reach * reach;
    }
    f->work += (uint64_t)WORK_OF_A_CANDIDATE * (1 + (stride > 1 ? SAMPLE : end - begin));
    uint32_t count = (uint32_t)(pair - step->pairs);
    step->pair_count = count < f->limit ? count : f->limit;
}

/* Where a run began and ended for the unit before. */
typedef struct run {
    uint32_t begin, end;
} run;

static inline void meet_cells(finder *f, const entry *own, uint64_t middle_key, run *last) {
    last->begin = seek(f, last->begin, middle_key - 1);
    last->end = seek(f, last->end, middle_key + 2);
    meet_run(f, own, last->begin, last->end);
}

static void meet_grid(finder *f, int index) {
    gs_step *step = f->step;
    const cell_grid *grid = &f->grids[index];
    run runs[MAX_GRIDS][3];
    memset(runs, 0, (size_t)f->grid_count * sizeof *runs);
    for (uint32_t i = grid->begin; i < grid->end; i++) {
        f->limit = step->pair_count + MAX_PAIRS_OF_A_UNIT;
        size_t room = (f->limit + LONGEST_RUN + 1) * sizeof(gs_pair);
        if (room > step->crowd->buffers[GS_BUFFER_PAIRS].size)
            step->pairs =
                gs_step_reserve(step, GS_BUFFER_PAIRS, room, step->pair_count * sizeof(gs_pair));
        if (!gs_step_spend(step, f->work))
            return;
        f->work = 0;
        const entry *own = &f->entries[i];
        for (int larger = f->grid_count - 1; larger > index; larger--) {
            const cell_grid *other = &f->grids[larger];
            uint64_t key = key_of(f, other, own->at) - other->columns;
            for (int row = 0; row < 3 && other->begin < other->end; row++, key += other->columns)
                meet_cells(f, own, key, &runs[larger][row]);
        }
        /* In its own grid it looks only ahead, so that each pair is met once. */
        runs[index][0].end = seek(f, runs[index][0].end, own->key + 2);
        meet_run(f, own, i + 1, runs[index][0].end);
        meet_cells(f, own, own->key + grid->columns, &runs[index][1]);
    }
}

static void measure(gs_pair *pair) {
    float distance = gs_xy_length(pair->normal);
    pair->gap = distance - pair->gap;
    if (distance == 0) {
        uint32_t bits = gs_scatter(pair->a * 0x10001U + pair->b);
        pair->normal = (gs_xy){(float)(bits & 0xffff) - 32767.5F, (float)(bits >> 16) - 32767.5F};
        distance = gs_xy_length(pair->normal);
    }
    pair->normal = gs_xy_times(pair->normal, 1 / distance);
}

void gs_step_find_pairs(gs_step *step) {
    finder f = {.step = step};
    step->pair_count = 0;
    step->pairs = gs_step_reserve(step, GS_BUFFER_PAIRS,
                                  (size_t)step->count * USUAL_PAIRS * sizeof(gs_pair), 0);
    if (!step->pairs || !sort_units(&f))
        return;
    for (int index = 0; index < f.grid_count; index++)
        meet_grid(&f, index);
    for (uint32_t i = 0; gs_step_goes_on(step, i, step->pair_count, WORK_OF_A_PAIR); i++)
        measure(&step->pairs[i]);
}
