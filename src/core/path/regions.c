/* Builds regions from earlier ones and the pages that have changed since. */
#include "core/path/regions.h"

#include <string.h>

#include "core/invariant.h"

enum {
    MAX_PAGES_A_SIDE = GS_MAX_SIDE / GS_PAGE_SIDE,
    /* Of a layer, with those that overhang; and of a lattice with 4 x 4 nodes a tile. */
    MAX_LAYER_PAGES = GS_MAX_TILES / GS_PAGE_TILES + 2 * MAX_PAGES_A_SIDE,
    MAX_LATTICE_PAGES = 16 * MAX_LAYER_PAGES,
    JOIN_WORK = 8, /* as gs_path.work counts */
    /* For the meter. */
    METERED_PER_WORK = 4,
    PASS_PAGE = 20,
    COMPARE_PAGE = 40,
    LABEL_PAGE = 1000,
    LABEL_RUN = 8
};

/* A bit for each page of a lattice, row by row. */
typedef struct page_set {
    uint64_t words[MAX_LATTICE_PAGES / 64];
} page_set;

/* The first page of the set from `page` on; `count` or more if there is none. */
static int32_t next_page(const page_set *set, int32_t page, int32_t count) {
    for (; page < count; page = (page / 64 + 1) * 64) {
        uint64_t rest = set->words[page / 64] >> page % 64;
        if (rest)
            return page + __builtin_ctzll(rest);
    }
    return count;
}

bool gs_regions_describe(const gs_regions *regions, const gs_layer *layer, gs_footprint footprint) {
    return regions && regions->source.rows == layer->pages.rows &&
           gs_footprint_equals(regions->footprint, footprint);
}

static bool can_share(const gs_regions *a, const gs_regions *b) {
    return gs_footprint_equals(a->footprint, b->footprint) && a->source.width == b->source.width &&
           a->source.height == b->source.height;
}

/* Marks the lattice pages that read any of these tiles. A page also has the nodes round its rim. */
static void mark_readers(const gs_regions *regions, gs_rect tiles, page_set *stale) {
    gs_footprint footprint = regions->footprint;
    gs_rect read = gs_lattice_source(footprint, (gs_rect){0, 0, 1, 1});
    gs_tile pages = gs_regions_pages(regions),
            per_tile = {1 << footprint.split_x, 1 << footprint.split_y};
    int32_t left = (tiles.x - read.x - read.width + 1) * per_tile.x - 1;
    int32_t top = (tiles.y - read.y - read.height + 1) * per_tile.y - 1;
    int32_t right = (tiles.x + tiles.width - read.x) * per_tile.x;
    int32_t bottom = (tiles.y + tiles.height - read.y) * per_tile.y;
    for (int32_t y = gs_max(top, 0) >> GS_PAGE_BITS;
         y <= gs_min(bottom >> GS_PAGE_BITS, pages.y - 1); y++) {
        for (int32_t x = gs_max(left, 0) >> GS_PAGE_BITS;
             x <= gs_min(right >> GS_PAGE_BITS, pages.x - 1); x++) {
            int32_t page = y * pages.x + x;
            stale->words[page / 64] |= (uint64_t)1 << page % 64;
        }
    }
}

static void mark_changes(const gs_regions *regions, const gs_plane *before, page_set *stale,
                         gs_meter *meter) {
    uint64_t row_work = (uint64_t)before->width * COMPARE_PAGE;
    for (int32_t row = 0; row < before->height && gs_meter_add(meter, row_work); row++) {
        void *const *pages = regions->source.rows[row];
        for (int32_t column = 0; pages != before->rows[row] && column < before->width; column++) {
            const gs_layer_page *page = pages[column], *old = before->rows[row][column];
            gs_rect changed = gs_page_difference(page, old, column, row);
            if (!gs_rect_is_empty(changed))
                mark_readers(regions, changed, stale);
        }
    }
}

/* Fills the lattice, and its frame, with one closed page. */
static bool close_lattice(gs_regions *regions, gs_meter *meter) {
    gs_plane *lattice = &regions->lattice;
    gs_lattice_bits bits;
    memset(&bits, 0xff, sizeof bits);
    const gs_lattice_page *closed =
        gs_lattice_write_page(lattice, &regions->allocator, -1, -1, &bits, false);
    for (int32_t i = 1; closed && i < lattice->width * lattice->height; i++)
        if (!gs_meter_add(meter, PASS_PAGE) ||
            !gs_plane_set(lattice, &regions->allocator, i % lattice->width, i / lattice->width,
                          closed))
            return false;
    regions->page_bytes = gs_page_size(closed);
    return closed != NULL;
}

static bool refresh_page(gs_regions *regions, const gs_layer *layer, int32_t column, int32_t row,
                         gs_meter *meter) {
    gs_lattice_bits bits;
    uint64_t work = gs_lattice_read_bits(layer, regions->footprint, column, row, &bits);
    regions->work += work / METERED_PER_WORK;
    if (!gs_meter_add(meter, work))
        return false;
    const gs_lattice_page *page = gs_lattice_page_at(&regions->lattice, column, row);
    if (memcmp(&bits, &page->bits, sizeof bits) == 0)
        return true;
    if (page != gs_lattice_page_at(&regions->lattice, -1, -1))
        regions->page_bytes -= gs_page_size(page);
    page = gs_lattice_write_page(&regions->lattice, &regions->allocator, column, row, &bits,
                                 regions->footprint.squeezes);
    regions->page_bytes += gs_page_size(page);
    return page &&
           gs_meter_add(meter, LABEL_PAGE + (uint64_t)page->first_run[GS_PAGE_MASK] * LABEL_RUN);
}

static bool copy_table(gs_regions *regions, const gs_regions *earlier) {
    regions->table_length = earlier->table_length;
    size_t size = regions->table_length * sizeof *regions->table;
    regions->table = gs_allocate(&regions->allocator, size);
    if (regions->table)
        memcpy(regions->table, earlier->table, size);
    return regions->table != NULL;
}

static bool fill(gs_regions *regions, const gs_layer *layer, const gs_regions *earlier,
                 gs_meter *meter) {
    page_set stale;
    gs_tile pages = {layer->pages.width << regions->footprint.split_x,
                     layer->pages.height << regions->footprint.split_y};
    int32_t count = pages.x * pages.y;
    GS_ASSERT(count <= MAX_LATTICE_PAGES);
    memset(&stale, earlier ? 0 : 0xff, (size_t)(count + 63) / 64 * sizeof *stale.words);
    regions->lattice = (gs_plane){NULL, pages.x + 2, pages.y + 2};
    if (earlier) {
        regions->lattice = gs_plane_share(&earlier->lattice);
        regions->page_bytes = earlier->page_bytes;
        mark_changes(regions, &earlier->source, &stale, meter);
    } else if (!close_lattice(regions, meter)) {
        return false;
    }
    regions->work = (uint64_t)count * JOIN_WORK;
    for (int32_t page = 0; (page = next_page(&stale, page, count)) < count; page++)
        if (!refresh_page(regions, layer, page % pages.x, page / pages.x, meter))
            return false;
    bool joins_alike = earlier != NULL;
    for (int32_t page = 0; joins_alike && (page = next_page(&stale, page, count)) < count; page++)
        joins_alike =
            gs_regions_join_alike(regions, earlier, (gs_tile){page % pages.x, page / pages.x});
    if (joins_alike)
        return gs_meter_add(meter, earlier->table_length) && copy_table(regions, earlier);
    return gs_regions_join_pages(regions, meter);
}

const gs_regions *gs_regions_derive(const gs_allocator *allocator, const gs_layer *layer,
                                    gs_footprint footprint, const gs_regions *earlier,
                                    uint64_t *work, gs_meter *meter) {
    if (gs_regions_describe(earlier, layer, footprint))
        return gs_regions_retain(earlier);
    gs_regions *regions = gs_allocate(allocator, sizeof *regions);
    if (!regions)
        return NULL;
    *regions = (gs_regions){
        .footprint = footprint, .source = gs_plane_share(&layer->pages), .allocator = *allocator};
    atomic_init(&regions->references, 1);
    if (earlier && !can_share(regions, earlier))
        earlier = NULL;
    regions->cells = earlier ? gs_regions_retain(earlier->cells) : NULL;
    if (fill(regions, layer, earlier, meter)) {
        *work += regions->work;
        return regions;
    }
    gs_regions_release(regions);
    return NULL;
}

const gs_regions *gs_regions_derive_whole(const gs_allocator *allocator, const gs_layer *layer,
                                          gs_footprint footprint, const gs_regions *earlier,
                                          gs_meter *meter) {
    uint64_t work = 0;
    const gs_regions *derived =
        gs_regions_derive(allocator, layer, footprint, earlier, &work, meter);
    if (!derived || derived == earlier || !gs_footprint_needs_cells(footprint))
        return derived;
    gs_regions *fresh = (gs_regions *)derived;
    const gs_regions *old_cells = fresh->cells;
    fresh->cells = gs_regions_derive(allocator, layer, gs_footprint_of_cells(footprint), old_cells,
                                     &fresh->work, meter);
    gs_regions_release(old_cells);
    if (fresh->cells)
        return fresh;
    gs_regions_release(fresh);
    return NULL;
}

uint64_t gs_regions_work(const gs_regions *regions) {
    return regions ? regions->work : 0;
}

size_t gs_regions_bytes(const gs_regions *regions) {
    if (!regions)
        return 0;
    size_t slots = (size_t)regions->lattice.width * (size_t)regions->lattice.height;
    return sizeof *regions + regions->table_length * sizeof *regions->table +
           slots * sizeof(void *) + regions->page_bytes + gs_regions_bytes(regions->cells);
}

const gs_regions *gs_regions_retain(const gs_regions *regions) {
    if (regions)
        atomic_fetch_add_explicit(&((gs_regions *)regions)->references, 1, memory_order_relaxed);
    return regions;
}

void gs_regions_release(const gs_regions *regions) {
    gs_regions *last = (gs_regions *)regions;
    if (!last || atomic_fetch_sub_explicit(&last->references, 1, memory_order_acq_rel) != 1)
        return;
    gs_allocator allocator = last->allocator;
    gs_regions_release(last->cells);
    gs_plane_release(&last->lattice, &allocator);
    gs_plane_release(&last->source, &allocator);
    gs_release(&allocator, last->table, last->table_length * sizeof *last->table);
    gs_release(&allocator, last, sizeof *last);
}

gs_region gs_region_at(const gs_regions *regions, gs_tile node) {
    int32_t column = node.x >> GS_PAGE_BITS, row = node.y >> GS_PAGE_BITS;
    int32_t x = node.x & GS_PAGE_MASK, y = node.y & GS_PAGE_MASK;
    const gs_lattice_page *page = gs_lattice_page_at(&regions->lattice, column, row);
    uint64_t open = ~page->bits.lines[GS_ROWS][y + 1];
    if (!(open >> x & 1))
        return GS_NO_REGION;
    int run = __builtin_popcountll(gs_run_starts(open) << (GS_PAGE_MASK - x)) - 1;
    return gs_region_of_piece(regions, column, row, page->pieces[page->first_run[y] + run]);
}

bool gs_region_enters(const gs_regions *regions, gs_region region, int32_t column, int32_t row) {
    const gs_lattice_page *page = gs_lattice_page_at(&regions->lattice, column, row);
    for (uint32_t piece = 1; piece <= page->rim_piece_count; piece++)
        if (gs_region_of_piece(regions, column, row, piece) == region)
            return true;
    gs_region first_enclosed = gs_region_of_piece(regions, column, row, GS_FIRST_ENCLOSED);
    return region - first_enclosed < GS_PAGE_TILES - GS_FIRST_ENCLOSED;
}
