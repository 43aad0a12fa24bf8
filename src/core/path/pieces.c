/* Connected pieces within one page, found on runs of open nodes rather than on single nodes. */
#include <string.h>

#include "core/path/jump.h"
#include "core/path/sets.h"

enum {
    MAX_RUNS = GS_PAGE_TILES / 2,
    LAST = GS_PAGE_SIDE - 1
};

typedef struct run_table {
    uint16_t first[GS_PAGE_SIDE + 1]; /* of each row; the last is the number of runs */
    uint8_t left[MAX_RUNS], right[MAX_RUNS];
    uint32_t roots[MAX_RUNS];
    uint8_t rim_pieces[MAX_RUNS]; /* by root; 0 until it is met on the rim */
} run_table;

static void list_runs(const gs_lattice_bits *bits, run_table *runs) {
    uint16_t count = 0;
    for (int y = 0; y < GS_PAGE_SIDE; y++) {
        runs->first[y] = count;
        uint64_t open = ~bits->lines[GS_ROWS][y + 1], ends = gs_run_ends(open);
        for (uint64_t starts = gs_run_starts(open); starts;
             starts &= starts - 1, ends &= ends - 1) {
            runs->left[count] = (uint8_t)__builtin_ctzll(starts);
            runs->right[count++] = (uint8_t)__builtin_ctzll(ends);
        }
    }
    runs->first[GS_PAGE_SIDE] = count;
}

/* Runs of adjacent rows join if they overlap, or are no more than `gap` apart. */
static void join_runs(run_table *runs, int gap) {
    gs_sets_init(runs->roots, runs->first[GS_PAGE_SIDE]);
    for (int y = 1; y < GS_PAGE_SIDE; y++) {
        uint32_t above = runs->first[y - 1], below = runs->first[y];
        while (above < runs->first[y] && below < runs->first[y + 1]) {
            if (runs->left[above] <= runs->right[below] + gap &&
                runs->left[below] <= runs->right[above] + gap)
                gs_sets_join(runs->roots, above, below);
            if (runs->right[above] < runs->right[below])
                above++;
            else
                below++;
        }
    }
    gs_sets_flatten(runs->roots, 0, runs->first[GS_PAGE_SIDE]);
}

static uint8_t rim_piece(run_table *runs, uint32_t run, gs_lattice_page *page) {
    uint8_t *piece = &runs->rim_pieces[runs->roots[run]];
    if (!*piece)
        *piece = (uint8_t)++page->rim_piece_count;
    return *piece;
}

static void number_rim(run_table *runs, gs_lattice_page *page) {
    memset(runs->rim_pieces, 0, runs->first[GS_PAGE_SIDE]);
    for (int side = 0; side < 2; side++)
        for (uint32_t run = runs->first[side * LAST]; run < runs->first[side * LAST + 1]; run++)
            memset(page->rim[GS_ROWS][side] + runs->left[run], rim_piece(runs, run, page),
                   (size_t)(runs->right[run] - runs->left[run]) + 1);
    for (int y = 0; y < GS_PAGE_SIDE; y++) {
        uint64_t open = ~page->bits.lines[GS_ROWS][y + 1];
        if (open & 1)
            page->rim[GS_COLUMNS][0][y] = rim_piece(runs, runs->first[y], page);
        if (open >> LAST)
            page->rim[GS_COLUMNS][1][y] = rim_piece(runs, runs->first[y + 1] - 1U, page);
    }
}

const gs_lattice_page *gs_lattice_write_page(gs_plane *lattice, const gs_allocator *allocator,
                                             int32_t column, int32_t row,
                                             const gs_lattice_bits *bits, bool squeezes) {
    run_table runs;
    list_runs(bits, &runs);
    join_runs(&runs, squeezes);
    size_t count = runs.first[GS_PAGE_SIDE];
    gs_lattice_page *page = gs_plane_write(lattice, allocator, column + 1, row + 1,
                                           sizeof *page + count * sizeof *page->pieces);
    if (!page)
        return NULL;
    memset(page, 0, sizeof *page);
    page->bits = *bits;
    gs_jump_summarise(page, squeezes);
    memcpy(page->first_run, runs.first, sizeof page->first_run);
    number_rim(&runs, page);
    for (size_t run = 0; run < count; run++) {
        uint32_t root = runs.roots[run];
        page->pieces[run] =
            runs.rim_pieces[root] ? runs.rim_pieces[root] : (uint16_t)(GS_FIRST_ENCLOSED + root);
    }
    return page;
}
