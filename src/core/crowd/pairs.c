/* The pairs of units that could touch within this round.
 *
 * Each unit looks through the cells round it, four units at a time, and the smaller looks for the
 * larger. Where far more units stand in a cell than it has room for, each meets only a sample of
 * them, which bounds the time. */
#include <string.h>

#include "core/crowd/cells.h"

enum {
    LANES = GS_CELLS_PADDING,
    LONGEST_RUN = 48,
    SAMPLE = 8,
    USUAL_PAIRS = 4,
    MAX_PAIRS_OF_A_UNIT = 32,
    UNITS_A_BATCH = 64,
    PLACE_BITS = 20,
    WORK_OF_A_CANDIDATE = 3,
    WORK_OF_A_PAIR = 8
};

_Static_assert(GS_MAX_UNITS <= 1 << PLACE_BITS, "a meeting holds a place");

typedef float four_floats __attribute__((vector_size(4 * LANES)));
typedef int32_t four_integers __attribute__((vector_size(4 * LANES)));
typedef uint32_t four_words __attribute__((vector_size(4 * LANES)));

/* A unit's place in the sorted list, and above that, which of the batch has seen it. */
typedef uint32_t meeting;

typedef struct finder {
    gs_step *step;
    gs_cells cells;
    meeting meetings[UNITS_A_BATCH * MAX_PAIRS_OF_A_UNIT + LONGEST_RUN + LANES];
} finder;

/* The unit in hand. */
typedef struct looker {
    uint32_t first, place; /* of the batch; its own */
    gs_point at;
    float reach;
    meeting *next, *limit;
    uint32_t candidates;
} looker;

/* Doubles its steps, and then halves them. */
static uint32_t search(const uint64_t *keys, uint32_t low, uint32_t count, uint64_t key) {
    uint32_t high = low + 2 * LANES;
    for (uint32_t stride = 2 * LANES; high < count && keys[high] < key; stride *= 2)
        high += stride;
    high = high < count ? high : count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = keys[middle] < key;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

/* The first place whose key is at least `key`. It is `hint` or later, and usually soon after. */
static inline uint32_t seek(const finder *f, uint32_t hint, uint64_t key) {
    const uint64_t *keys = &f->cells.keys[hint];
    if (keys[3] < key)
        return search(f->cells.keys, hint, f->step->count, key);
    return hint + (keys[0] < key) + (keys[1] < key) + (keys[2] < key);
}

/* Bit n tells of the unit at `place + n`. An offset that wraps round only seems the nearer. */
static inline unsigned within_reach(const gs_cells *cells, const looker *own, uint32_t place) {
    four_words x, y;
    four_floats reach;
    memcpy(&x, &cells->x[place], sizeof x);
    memcpy(&y, &cells->y[place], sizeof y);
    memcpy(&reach, &cells->reaches[place], sizeof reach);
    four_floats across =
        __builtin_convertvector((four_integers)(x - (uint32_t)own->at.x), four_floats);
    four_floats down =
        __builtin_convertvector((four_integers)(y - (uint32_t)own->at.y), four_floats);
    across *= cells->scale.x;
    down *= cells->scale.y;
    reach += own->reach;
    four_integers is_near = across * across + down * down < reach * reach;
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((four_floats)is_near);
#else
    return (unsigned)((is_near[0] & 1) | (is_near[1] & 2) | (is_near[2] & 4) | (is_near[3] & 8));
#endif
}

/* Notes the units whose bits are set, with no branch. */
static inline void note(looker *own, uint32_t place, unsigned bits) {
    static const four_words lanes[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                       {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                       {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const four_words found = lanes[bits] + ((own->place - own->first) << PLACE_BITS | place);
    memcpy(own->next, &found, sizeof found);
    own->next += counts[bits];
}

__attribute__((always_inline)) static inline void meet_run(const gs_cells *cells, looker *own,
                                                           uint32_t begin, uint32_t end) {
    static const uint8_t first_lanes[] = {0, 1, 3, 7, 15};
    if (end - begin > LONGEST_RUN) {
        const uint32_t stride = (end - begin) / SAMPLE;
        begin += gs_scatter(cells->units[own->place] + (uint32_t)own->at.x) % stride;
        for (; begin < end; begin += stride)
            note(own, begin, within_reach(cells, own, begin) & 1);
        own->candidates += 1 + SAMPLE;
    } else {
        own->candidates += 1 + end - begin;
        for (; begin + LANES < end; begin += LANES)
            note(own, begin, within_reach(cells, own, begin));
        note(own, begin, within_reach(cells, own, begin) & first_lanes[end - begin]);
    }
    own->next = own->next < own->limit ? own->next : own->limit;
}

/* Where a run began and ended for the unit before. */
typedef struct run {
    uint32_t begin, end;
} run;

static void meet_larger(const finder *f, looker *own, const gs_cell_grid *grid, run *rows) {
    const uint64_t *keys = f->cells.keys;
    uint64_t key = gs_cell_key(&f->cells, grid, own->at) - grid->columns;
    for (run *row = rows; row < rows + 3 && grid->begin < grid->end; row++, key += grid->columns) {
        /* Each row of the unit's own grid starts again on the left. */
        if (row->end && keys[row->end - 1] >= key + 2)
            row->end = grid->begin;
        if (row->begin && keys[row->begin - 1] >= key - 1)
            row->begin = grid->begin;
        *row = (run){seek(f, row->begin, key - 1), seek(f, row->end, key + 2)};
        meet_run(&f->cells, own, row->begin, row->end);
    }
}

static gs_pair pair_of(const gs_cells *cells, uint32_t own, uint32_t other) {
    gs_pair pair = {.a = cells->units[own], .b = cells->units[other]};
    gs_xy offset = {(float)((int64_t)cells->x[other] - cells->x[own]) * cells->scale.x,
                    (float)((int64_t)cells->y[other] - cells->y[own]) * cells->scale.y};
    float distance = gs_xy_length(offset);
    pair.gap = distance - (cells->radii[own] + cells->radii[other]);
    if (distance == 0) {
        uint32_t bits = gs_scatter(pair.a * 0x10001U + pair.b);
        offset = (gs_xy){(float)(bits & 0xffff) - 32767.5F, (float)(bits >> 16) - 32767.5F};
        distance = gs_xy_length(offset);
    }
    pair.normal = gs_xy_times(offset, 1 / distance);
    return pair;
}

static bool list_pairs(const finder *f, const looker *batch) {
    gs_step *step = f->step;
    const uint32_t count = (uint32_t)(batch->next - f->meetings), first = batch->first;
    const size_t used = step->pair_count * sizeof(gs_pair);
    step->pairs = gs_step_reserve(step, GS_BUFFER_PAIRS, used + count * sizeof(gs_pair), used);
    if (!gs_step_spend(step, batch->candidates * WORK_OF_A_CANDIDATE + count * WORK_OF_A_PAIR))
        return false;
    gs_pair *pairs = step->pairs + step->pair_count;
    for (uint32_t i = 0; i < count; i++)
        pairs[i] = pair_of(&f->cells, first + (f->meetings[i] >> PLACE_BITS),
                           f->meetings[i] & ((1U << PLACE_BITS) - 1));
    step->pair_count += count;
    return true;
}

static void meet_grid(finder *f, int index) {
    const gs_cells *cells = &f->cells;
    const gs_cell_grid *grid = &cells->grids[index];
    run larger_rows[GS_MAX_GRIDS][3], below = {0};
    memset(larger_rows, 0, (size_t)cells->grid_count * sizeof *larger_rows);
    for (uint32_t place = grid->begin, row_end = 0; place < grid->end;) {
        const uint32_t last = place + UNITS_A_BATCH < grid->end ? place + UNITS_A_BATCH : grid->end;
        looker own = {.first = place, .next = f->meetings};
        for (; place < last; place++) {
            own.place = place;
            own.at = (gs_point){cells->x[place], cells->y[place]};
            own.reach = cells->reaches[place];
            own.limit = own.next + MAX_PAIRS_OF_A_UNIT;
            for (int larger = cells->grid_count - 1; larger > index; larger--)
                meet_larger(f, &own, &cells->grids[larger], larger_rows[larger]);
            /* In its own grid it looks only ahead, so that each pair is met once. */
            const uint64_t key = cells->keys[place];
            row_end = seek(f, row_end, key + 2);
            below = (run){seek(f, below.begin, key + grid->columns - 1),
                          seek(f, below.end, key + grid->columns + 2)};
            meet_run(cells, &own, place + 1, row_end);
            meet_run(cells, &own, below.begin, below.end);
        }
        if (!list_pairs(f, &own))
            return;
    }
}

void gs_step_find_pairs(gs_step *step) {
    finder f;
    f.step = step;
    step->pair_count = 0;
    step->pairs = gs_step_reserve(step, GS_BUFFER_PAIRS,
                                  (size_t)step->count * USUAL_PAIRS * sizeof(gs_pair), 0);
    if (!step->pairs || !gs_cells_sort(&f.cells, step))
        return;
    for (int index = 0; index < f.cells.grid_count && step->status == GS_OK; index++)
        meet_grid(&f, index);
}
