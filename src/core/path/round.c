#include "core/path/round.h"

#include <string.h>

#include "core/body/touch.h"
#include "core/invariant.h"

enum {
    SPAN = GS_PAGE_SIDE + 2, /* a page's nodes, and one beyond each edge */
    MAX_RUNS = SPAN / 2 + 8,
    MAX_GAPS = GS_MAX_BODY / 2 + 2, /* only a small half-size has several nodes a tile */
    CELL = GS_ONE / 2,
    /* For the meter. */
    GAP_WORK = 60,
    LINE_WORK = 15,
    SKIP_WORK = 1,
    RUN_WORK = 5,
    PAGE_WORK = 1000
};

/* A circle's half-sizes, along an axis and across it. */
static gs_body circle_along(gs_footprint footprint, gs_axis axis) {
    gs_point radius = footprint.radius;
    return (gs_body){.shape = GS_SHAPE_CIRCLE,
                     .half_width = axis == GS_ROWS ? radius.x : radius.y,
                     .half_height = axis == GS_ROWS ? radius.y : radius.x};
}

/* The least gap to a tile along the axis at which the circle fits, given the gap across it. */
static int32_t least_gap(const gs_body *circle, int32_t across) {
    if (across >= circle->half_height)
        return 0;
    double share = (double)across / circle->half_height;
    int32_t along = gs_max((int32_t)(circle->half_width * sqrt(1 - share * share)) - 1, 0);
    while (gs_circle_excess(circle, along, across) < 0)
        along++;
    return along;
}

/* Of blocking tiles, from `first` up to `end`. */
typedef struct run {
    int32_t first, end;
} run;

/* Lists the runs of a line of tiles that meet `window`, and the nearest on each side that is within
 * `margin`: no other can close what those do not. */
static size_t list_runs(const gs_layer *layer, gs_axis axis, int32_t line, run window,
                        int32_t margin, run runs[MAX_RUNS]) {
    size_t count = 0;
    int32_t last_word = (window.end + margin) >> GS_PAGE_BITS;
    for (int32_t word = (window.first - margin) >> GS_PAGE_BITS; word <= last_word; word++) {
        uint64_t bits = gs_layer_line_word(layer, axis, word, line), ends = gs_run_ends(bits);
        for (uint64_t starts = gs_run_starts(bits); starts;
             starts &= starts - 1, ends &= ends - 1) {
            run next = {word * GS_PAGE_SIDE + __builtin_ctzll(starts),
                        word * GS_PAGE_SIDE + __builtin_ctzll(ends) + 1};
            if (next.first > window.end + margin)
                return count;
            if (next.end < window.first - margin)
                continue;
            if (next.end <= window.first)
                count = 0;
            GS_ASSERT(count < MAX_RUNS);
            runs[count++] = next;
            if (next.end >= window.end)
                return count;
        }
    }
    return count;
}

/* The bits from `first` up to `end`, as far as they are within SPAN. */
static gs_wide span_bits(int32_t first, int32_t end) {
    first = gs_max(first, 0);
    end = gs_min(end, SPAN);
    return first < end ? ((gs_wide)1 << end) - ((gs_wide)1 << first) : 0;
}

/* For nodes that are k lines from a tile, where 0 is alongside it: how many columns from it the
 * first open one is. It is 0 only where the tile closes none. */
typedef struct stencil {
    int16_t first_open[MAX_GAPS];
    int32_t count;
} stencil;

static void make_stencil(gs_footprint footprint, stencil *s) {
    gs_body circle = circle_along(footprint, GS_ROWS);
    gs_point spacing = gs_node_spacing(footprint), origin = gs_node_point(footprint, (gs_tile){0});
    int32_t before = 0; /* the first column of the line before at which the circle fits */
    for (s->count = 0; !s->count || before; s->count++) {
        int32_t k = s->count, y = k * spacing.y - origin.y, gap = least_gap(&circle, gs_max(y, 0));
        int32_t fits = gap ? (gap + origin.x + spacing.x - 1) / spacing.x : 0;
        GS_ASSERT(k < MAX_GAPS);
        s->first_open[k] = (int16_t)fits;
        if (k > 0 && fits < before) {
            gs_point from = {before * spacing.x - origin.x, y - spacing.y};
            gs_line step = gs_line_between(from, (gs_point){from.x - spacing.x, y});
            gs_touch touch;
            bool clips = gs_touch_tile(&circle, &step, (gs_tile){-1, -1}, &touch);
            /* The roomier end is kept, and always one at which the whole block fits, so that
             * corridors stay open. */
            bool is_roomier = gs_circle_excess(&circle, from.x, gs_max(from.y, 0)) >
                              gs_circle_excess(&circle, gs_max(from.x - spacing.x, 0), y);
            bool keeps_from =
                from.x >= footprint.width * (GS_ONE / 2) ||
                (is_roomier && fits == before - 1 && y < footprint.height * (GS_ONE / 2));
            if (clips && keeps_from)
                s->first_open[k] = (int16_t)before;
            else if (clips && s->first_open[k - 1] == before)
                s->first_open[k - 1]++;
        }
        before = fits;
    }
}

/* How many lines of nodes lie from a line of tiles to node line `node`; 0 alongside it. `is_offset`
 * says that nodes are in the middle of tiles. */
static int32_t lines_apart(int32_t tile, int32_t node, int split, bool is_offset) {
    int32_t first = tile * (1 << split), last = first + (1 << split) - is_offset;
    return gs_max(gs_max(first - node, node - last), 0);
}

/* `nodes` are at most SPAN a side. */
static uint64_t read_nodes(const gs_layer *layer, gs_footprint footprint, gs_rect nodes,
                           gs_wide *closed) {
    stencil s;
    make_stencil(footprint, &s);
    uint64_t work = (uint64_t)s.count * GAP_WORK;
    gs_point origin = gs_node_point(footprint, (gs_tile){0});
    int32_t per_tile = 1 << footprint.split_x, per_line = 1 << footprint.split_y;
    run window = {nodes.x >> footprint.split_x,
                  ((nodes.x + nodes.width - 1) >> footprint.split_x) + 1};
    gs_rect tiles = gs_lattice_source(footprint, nodes);
    memset(closed, 0, (size_t)nodes.height * sizeof *closed);
    for (int32_t line = tiles.y; line < tiles.y + tiles.height; line++) {
        run runs[MAX_RUNS];
        size_t count = list_runs(layer, GS_ROWS, line, window, footprint.width / 2 + 2, runs);
        int32_t end = gs_min((line + 1) * per_line + s.count, nodes.y + nodes.height);
        work += LINE_WORK;
        for (int32_t y = gs_max(line * per_line - s.count, nodes.y); count && y < end; y++) {
            work += SKIP_WORK;
            if (closed[y - nodes.y] == span_bits(0, SPAN))
                continue;
            int32_t k = lines_apart(line, y, footprint.split_y, origin.y);
            int32_t open = k < s.count ? s.first_open[k] : 0;
            for (size_t i = 0; open && i < count; i++)
                closed[y - nodes.y] |=
                    span_bits(runs[i].first * per_tile - open + 1 - nodes.x,
                              runs[i].end * per_tile + open - (origin.x != 0) - nodes.x);
            work += count * RUN_WORK;
        }
    }
    return work;
}

uint64_t gs_round_read_rows(const gs_layer *layer, gs_footprint footprint, gs_rect nodes,
                            uint64_t *closed) {
    gs_wide rows[GS_PAGE_SIDE];
    uint64_t work = read_nodes(layer, footprint, nodes, rows);
    for (int32_t y = 0; y < nodes.height; y++)
        closed[y] = (uint64_t)rows[y] & gs_span_bits(0, nodes.width);
    return work;
}

/* Swaps the two off-diagonal quarters of ever smaller squares. */
static void transpose(uint64_t words[GS_PAGE_SIDE]) {
    uint64_t mask = UINT32_MAX;
    for (int size = GS_PAGE_SIDE / 2; size; size /= 2, mask ^= mask << size) {
        for (int i = 0; i < GS_PAGE_SIDE; i = (i + size + 1) & ~size) {
            uint64_t swapped = (words[i] >> size ^ words[i + size]) & mask;
            words[i] ^= swapped << size;
            words[i + size] ^= swapped;
        }
    }
}

/* Stores SPAN lines along `axis`, of SPAN bits each, for both axes. */
static void store_lines(const gs_wide *lines, gs_axis axis, gs_lattice_bits *bits) {
    uint64_t *along = bits->lines[axis], *across = bits->lines[!axis];
    for (int i = 0; i < SPAN; i++)
        along[i] = (uint64_t)(lines[i] >> 1);
    across[0] = across[SPAN - 1] = 0;
    for (int i = 0; i < GS_PAGE_SIDE; i++) {
        across[0] |= (uint64_t)(lines[i + 1] & 1) << i;
        across[SPAN - 1] |= (uint64_t)(lines[i + 1] >> (SPAN - 1) & 1) << i;
        across[i + 1] = along[i + 1];
    }
    transpose(across + 1);
}

uint64_t gs_round_read_page(const gs_layer *layer, gs_footprint footprint, int32_t column,
                            int32_t row, gs_lattice_bits *bits) {
    gs_wide rows[SPAN];
    gs_rect nodes = {column * GS_PAGE_SIDE - 1, row * GS_PAGE_SIDE - 1, SPAN, SPAN};
    uint64_t work = read_nodes(layer, footprint, nodes, rows);
    store_lines(rows, GS_ROWS, bits);
    return work + PAGE_WORK;
}

/* The sides of cells along one line. Some are closed by one run. Others are closed in part, for so
 * many steps from their start or from their end. */
typedef struct sides {
    gs_wide closed;
    uint16_t from_start[SPAN], from_end[SPAN];
} sides;

/* Closes the side at `index` for `steps` from one end. */
static void close_part(sides *line, int32_t index, bool is_from_start, int32_t steps) {
    if ((uint32_t)index >= SPAN)
        return;
    uint16_t *part = is_from_start ? &line->from_start[index] : &line->from_end[index];
    *part = (uint16_t)gs_max(*part, steps);
    if (line->from_start[index] + line->from_end[index] > CELL)
        line->closed |= (gs_wide)1 << index;
}

/* Tells for SPAN lines of SPAN cells, from `first` on, whether both sides along `axis` are closed.
 * `first.x` is along the axis. */
static uint64_t read_sides(const gs_layer *layer, gs_footprint footprint, gs_axis axis,
                           gs_tile first, gs_wide *closed) {
    gs_body circle = circle_along(footprint, axis);
    int32_t gaps[GS_MAX_BODY] = {0}, gap_count = 0;
    for (; gap_count * CELL < circle.half_height; gap_count++)
        gaps[gap_count] = least_gap(&circle, gap_count * CELL);
    uint64_t work = (uint64_t)gap_count * GAP_WORK + PAGE_WORK;
    sides lines[SPAN + 1];
    memset(lines, 0, sizeof lines);
    run window = {first.x >> 1, ((first.x + SPAN) >> 1) + 1};
    int32_t last_line = (first.y + SPAN + gap_count) >> 1;
    for (int32_t line = ((first.y - gap_count) >> 1) - 1; line <= last_line; line++) {
        run runs[MAX_RUNS];
        size_t count =
            list_runs(layer, axis, line, window, gs_tile_of(circle.half_width) + 1, runs);
        int32_t end = gs_min(2 * line + 2 + gap_count, first.y + SPAN + 1);
        work += LINE_WORK;
        for (int32_t y = gs_max(2 * line - gap_count + 1, first.y); count && y < end; y++) {
            sides *hit = &lines[y - first.y];
            work += SKIP_WORK;
            if (hit->closed == span_bits(0, SPAN))
                continue;
            int32_t gap = gaps[lines_apart(line, y, 1, false)], whole = (gap - 1) / CELL;
            for (size_t i = 0; i < count; i++) {
                run cells = {2 * runs[i].first - whole - first.x,
                             2 * runs[i].end + whole - first.x};
                hit->closed |= span_bits(cells.first, cells.end);
                close_part(hit, cells.first - 1, false, gap - whole * CELL);
                close_part(hit, cells.end, true, gap - whole * CELL);
            }
            work += 2 * count * RUN_WORK;
        }
    }
    for (int i = 0; i < SPAN; i++)
        closed[i] = lines[i].closed & lines[i + 1].closed;
    return work;
}

uint64_t gs_cells_read_page(const gs_layer *layer, gs_footprint footprint, int32_t column,
                            int32_t row, gs_lattice_bits *bits) {
    gs_tile first = {column * GS_PAGE_SIDE - 1, row * GS_PAGE_SIDE - 1};
    gs_wide lines[SPAN];
    gs_lattice_bits other;
    uint64_t work = read_sides(layer, footprint, GS_ROWS, first, lines);
    store_lines(lines, GS_ROWS, bits);
    gs_wide any_closed = 0;
    for (int i = 0; i < SPAN; i++)
        any_closed |= lines[i];
    if (!any_closed)
        return work;
    work += read_sides(layer, footprint, GS_COLUMNS, (gs_tile){first.y, first.x}, lines);
    store_lines(lines, GS_COLUMNS, &other);
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < SPAN; i++)
            bits->lines[axis][i] &= other.lines[axis][i];
    return work;
}

gs_stretch gs_cells_free_stretch(const gs_layer *layer, gs_footprint footprint, gs_axis axis,
                                 int32_t line, gs_stretch whole) {
    gs_body circle = circle_along(footprint, axis);
    run window = {gs_tile_of(whole.low), gs_tile_of(whole.high) + 1};
    gs_stretch free = whole;
    int32_t last = gs_tile_of(line + circle.half_height - 1);
    for (int32_t tiles = gs_tile_of(line - circle.half_height); tiles <= last; tiles++) {
        run runs[MAX_RUNS];
        size_t count =
            list_runs(layer, axis, tiles, window, gs_tile_of(circle.half_width) + 1, runs);
        int32_t gap = count ? least_gap(&circle, (int32_t)gs_gap_to_tile(line, tiles)) : 0;
        for (size_t i = 0; gap && i < count; i++) {
            int32_t before = runs[i].first * GS_ONE - gap, after = runs[i].end * GS_ONE + gap;
            if (before < whole.low)
                free.low = gs_max(free.low, after);
            else
                free.high = gs_min(free.high, before);
        }
    }
    return free;
}
