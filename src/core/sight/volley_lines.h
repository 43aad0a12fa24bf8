/* For volley_avx2.c: takes the lines of a batch that walls leave clear, and finds their heights. */
#include "core/sweep/lanes_avx2.h"

#include "core/sight/tops.h"
#include "core/sight/volley.h"
#include "core/sweep/lanes.h"

enum {
    POOL = 128,
    MOST_CROSSINGS = 1024,   /* of one line, so that its rounded times stay within the doubt */
    POOL_CROSSINGS = 1 << 15 /* of all, so that the meter is asked often */
};

typedef uint32_t column[POOL + LANES];

/* Once a line is in the pool, its end `a` is the lower. */
typedef struct lines {
    _Alignas(ints) column ax, ay, bx, by;
    const int32_t *a_ground[POOL + LANES], *b_ground[POOL + LANES];
    column ray; /* its index in the batch */
    size_t count;
} lines;

KERNEL ints distance(ints a, ints b) {
    return (ints)_mm256_abs_epi32((__m256i)(a - b));
}

/* Of the lines of a grid whose squares are 2^bits steps wide. */
KERNEL ints crossings_of(const ends *e, int bits) {
    return distance(e->ax >> bits, e->bx >> bits) + distance(e->ay >> bits, e->by >> bits);
}

KERNEL mask has_lanes(unsigned lanes) {
    return equal(all(lanes) >> lane_numbers() & 1, all(1));
}

/* Which pages are missing cannot be predicted, so they are read as zeros without a branch. */
KERNEL const gs_height_page *page_at(const gs_plane *heights, uint32_t page_x, uint32_t page_y) {
    static void *const no_pages[GS_MAX_SIDE / GS_PAGE_SIDE];
    static const gs_height_page level;
    void *const *row = heights->rows[page_y];
    const gs_height_page *page = (row ? row : no_pages)[page_x];
    return page ? page : &level;
}

/* The lanes that lie within the map, end on no grid line, and are not near a diagonal. */
KERNEL unsigned walkable_lanes(const gs_map *map, const ends *e) {
    const ints across = distance(e->ax, e->bx), down = distance(e->ay, e->by);
    const ints fraction = smaller(smaller(e->ax & GS_FRACTION_MASK, e->ay & GS_FRACTION_MASK),
                                  smaller(e->bx & GS_FRACTION_MASK, e->by & GS_FRACTION_MASK));
    return both_within(e->ax, e->bx, map->def.width) & both_within(e->ay, e->by, map->def.height) &
           bits_of(less(all(0), fraction) &
                   less((across + down) >> GS_DIAGONAL_BITS, distance(across, down)));
}

KERNEL unsigned clear_lanes(const uint8_t *verdicts) {
    return bits_of(is_zero((ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)verdicts))));
}

KERNEL uint32_t sum_of_lanes(ints value) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128((__m256i)value),
                                _mm256_extracti128_si256((__m256i)value, 1));
    sum = _mm_add_epi32(sum, _mm_srli_si128(sum, 8));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_si128(sum, 4)));
}

/* Heights are too large for the caches, so each is asked for well before it is read. */
KERNEL void locate_ground(const gs_plane *heights, ints x, ints y, const int32_t **tops) {
    places at;
    find_places(&at, x >> GS_FRACTION_BITS, y >> GS_FRACTION_BITS);
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        tops[i] = page_at(heights, at.page_x[i], at.page_y[i])->heights + at.cell[i];
        gs_prefetch(tops[i]);
    }
}

/* Takes a poolful of the rays from `next` to `end`, and counts their work. Returns the next. */
KERNEL size_t take_lines(gs_batch *batch, gs_lifts lifts, lines *l, size_t next, size_t end) {
    size_t count = 0;
    uint32_t total = 0;
    const gs_plane heights = batch->view.map->heights;
    const size_t first = next;
    end = end - first < POOL ? end : first + POOL;
    uint32_t room[4 * POOL];
    const void *snapped = snap_rays(batch, first, end - first, room);
    for (; next < end && total < POOL_CROSSINGS; next += LANES) {
        const unsigned clear = clear_lanes(batch->verdicts + next);
        if (!clear)
            continue;
        const ends e = read_ends(snapped, next - first);
        const ints crossings = crossings_of(&e, GS_FRACTION_BITS);
        const unsigned lanes = clear & walkable_lanes(batch->view.map, &e) &
                               bits_of(less(crossings, all(MOST_CROSSINGS)));
        const packing keep = packing_of(lanes);
        const ints taken = (ints)has_lanes(lanes);
        pack(l->ax + count, keep, e.ax & taken);
        pack(l->ay + count, keep, e.ay & taken);
        pack(l->bx + count, keep, e.bx & taken);
        pack(l->by + count, keep, e.by & taken);
        locate_ground(&heights, load(l->ax + count), load(l->ay + count), l->a_ground + count);
        locate_ground(&heights, load(l->bx + count), load(l->by + count), l->b_ground + count);
        store(l->ray + count, (ints)keep + (uint32_t)next);
        count += (size_t)__builtin_popcount(lanes);
        total += sum_of_lanes(crossings & taken);
        for (unsigned rest = clear & ~lanes; rest; rest &= rest - 1)
            gs_volley_settle(batch, lifts, next + (size_t)__builtin_ctz(rest), false);
        if (gs_view_has_stopped(&batch->view))
            break;
    }
    for (size_t i = count; i < count + LANES; i++)
        l->a_ground[i] = l->b_ground[i] = &batch->view.map->height_ceiling; /* for idle lanes */
    l->count = count;
    gs_meter_add(batch->view.filter->meter, gs_tops_work(count, total));
    return next;
}
