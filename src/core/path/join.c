/* Joins the pieces that meet across the rims of pages. */
#include <string.h>

#include "core/path/regions.h"
#include "core/path/sets.h"

enum {
    LAST = GS_PAGE_SIDE - 1,
    MAX_DOORS = 3 * GS_PAGE_SIDE / 2,
    /* For the meter. */
    JOIN_PAGE = 100,
    JOIN_PIECE = 10
};

/* `piece` of the page at `place` meets `other` of the page at `other_place`, if both exist. */
static void join(gs_regions *regions, gs_tile place, uint32_t piece, gs_tile other_place,
                 uint32_t other) {
    if (!piece || !other)
        return;
    uint32_t *table = regions->table;
    int32_t width = gs_regions_pages(regions).x;
    gs_sets_join(table, table[place.y * width + place.x] + piece - 1,
                 table[other_place.y * width + other_place.x] + other - 1);
}

static const gs_lattice_page *page_at(const gs_regions *regions, gs_tile place) {
    return gs_lattice_page_at(&regions->lattice, place.x, place.y);
}

/* The pieces that meet across one edge: pairs of one on this side and one on the far side. */
typedef struct meetings {
    size_t count;
    uint8_t pieces[MAX_DOORS][2];
} meetings;

static gs_tile place_after(gs_tile place, gs_axis axis) {
    return (gs_tile){place.x + (axis == GS_COLUMNS), place.y + (axis == GS_ROWS)};
}

/* For the edge between a page's last line along `axis` and the first line of the next page. */
static void list_meetings(const gs_regions *regions, gs_tile place, gs_axis axis, meetings *m) {
    const gs_lattice_page *page = page_at(regions, place);
    const uint8_t *near = page->rim[axis][1];
    const uint8_t *far = page_at(regions, place_after(place, axis))->rim[axis][0];
    uint64_t open = ~page->bits.lines[axis][LAST + 1], beyond = ~page->bits.lines[axis][LAST + 2];
    int reach = regions->footprint.squeezes;
    m->count = 0;
    for (int shift = -reach; shift <= reach; shift++) {
        uint64_t facing = shift < 0 ? beyond << 1 : beyond >> shift;
        for (uint64_t doors = gs_run_starts(open & facing); doors; doors &= doors - 1) {
            int i = __builtin_ctzll(doors);
            const uint8_t pair[2] = {near[i], far[i + shift]};
            if (!m->count || memcmp(m->pieces[m->count - 1], pair, sizeof pair) != 0)
                memcpy(m->pieces[m->count++], pair, sizeof pair);
        }
    }
}

static void join_edge(gs_regions *regions, gs_tile place, gs_axis axis) {
    meetings m;
    list_meetings(regions, place, axis, &m);
    for (size_t i = 0; i < m.count; i++)
        join(regions, place, m.pieces[i][0], place_after(place, axis), m.pieces[i][1]);
}

static bool edges_are_alike(const gs_regions *a, const gs_regions *b, gs_tile place, gs_axis axis) {
    meetings of_a, of_b;
    list_meetings(a, place, axis, &of_a);
    list_meetings(b, place, axis, &of_b);
    return of_a.count == of_b.count &&
           memcmp(of_a.pieces, of_b.pieces, of_a.count * sizeof *of_a.pieces) == 0;
}

bool gs_regions_join_alike(const gs_regions *a, const gs_regions *b, gs_tile place) {
    const gs_lattice_page *page = page_at(a, place), *other = page_at(b, place);
    if (page == other || memcmp(page->rim, other->rim, sizeof page->rim) == 0)
        return true;
    for (int side = 0; a->footprint.squeezes && side < 2; side++)
        if (page->rim[GS_ROWS][side][0] != other->rim[GS_ROWS][side][0] ||
            page->rim[GS_ROWS][side][LAST] != other->rim[GS_ROWS][side][LAST])
            return false;
    return page->rim_piece_count == other->rim_piece_count &&
           edges_are_alike(a, b, place, GS_ROWS) && edges_are_alike(a, b, place, GS_COLUMNS) &&
           edges_are_alike(a, b, (gs_tile){place.x, place.y - 1}, GS_ROWS) &&
           edges_are_alike(a, b, (gs_tile){place.x - 1, place.y}, GS_COLUMNS);
}

static void join_lower_corners(gs_regions *regions, gs_tile place) {
    const uint8_t *bottom = page_at(regions, place)->rim[GS_ROWS][1];
    gs_tile left = {place.x - 1, place.y + 1}, right = {place.x + 1, place.y + 1};
    join(regions, place, bottom[0], left, page_at(regions, left)->rim[GS_ROWS][0][LAST]);
    join(regions, place, bottom[LAST], right, page_at(regions, right)->rim[GS_ROWS][0][0]);
}

/* Returns the table's length, and stores where each page's entries start if `table` is given. */
static uint32_t lay_out(const gs_regions *regions, uint32_t *table) {
    uint32_t length = (uint32_t)(gs_regions_pages(regions).x * gs_regions_pages(regions).y);
    for (gs_tile place = {0, 0}; place.y < gs_regions_pages(regions).y; place.y++) {
        for (place.x = 0; place.x < gs_regions_pages(regions).x; place.x++) {
            if (table)
                *table++ = length;
            length += page_at(regions, place)->rim_piece_count;
        }
    }
    return length;
}

bool gs_regions_join_pages(gs_regions *regions, gs_meter *meter) {
    uint32_t length = lay_out(regions, NULL);
    uint32_t *table = gs_allocate(&regions->allocator, length * sizeof *table);
    if (!table)
        return false;
    regions->table = table;
    regions->table_length = length;
    gs_sets_init(table, length);
    lay_out(regions, table);
    for (gs_tile place = {0, 0}; place.y < gs_regions_pages(regions).y; place.y++) {
        for (place.x = 0; place.x < gs_regions_pages(regions).x; place.x++) {
            if (!gs_meter_add(meter,
                              JOIN_PAGE +
                                  (uint64_t)page_at(regions, place)->rim_piece_count * JOIN_PIECE))
                return false;
            join_edge(regions, place, GS_ROWS);
            join_edge(regions, place, GS_COLUMNS);
            if (regions->footprint.squeezes)
                join_lower_corners(regions, place);
        }
    }
    gs_sets_flatten(table, (uint32_t)(gs_regions_pages(regions).x * gs_regions_pages(regions).y),
                    length);
    return true;
}
