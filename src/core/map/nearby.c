#include "core/map/nearby.h"

#include <stdlib.h>
#include <string.h>

#define TOP_BITS 0x80808080U

enum {
    ENTRY_BYTES = sizeof(gs_gaps) + sizeof(gs_obstacle_key) + sizeof(uint32_t) + sizeof(gs_layers),
    TESTED_AT_ONCE = 32,
    DRAWN_BETWEEN_LOOKS = 16, /* at whether anything is left to draw on */
    DRAW_WORK = 10,
    COPY_WORK = 4,
    SORT_WORK = 200 /* for each obstacle */
};

/* A list that is being written. */
typedef struct new_list {
    size_t count; /* so far */
    gs_gaps *gaps;
    gs_obstacle_key *keys;
    uint32_t *open_to;
    gs_layers *blocks;
} new_list;

static new_list lay_out(void *page, size_t length) {
    uint32_t *words = page;
    return (new_list){0, words, words + length, words + 2 * length,
                      (gs_layers *)(words + 3 * length)};
}

gs_nearby gs_nearby_at(const gs_map *map, int32_t column, int32_t row) {
    const void *page = gs_plane_page(&map->obstacles_by_place, column, row);
    if (!page)
        return (gs_nearby){0};
    size_t count = gs_page_size(page) / ENTRY_BYTES;
    new_list arrays = lay_out((void *)page, count);
    return (gs_nearby){count, arrays.gaps, arrays.keys, arrays.open_to, arrays.blocks};
}

static gs_gaps pack_gaps(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    return (gs_gaps)(left | top << 8 | right << 16 | bottom << 24);
}

static gs_gaps gaps_of(gs_rect part) {
    int32_t x = part.x & GS_PAGE_MASK, y = part.y & GS_PAGE_MASK;
    GS_ASSERT(!gs_rect_is_empty(part));
    GS_ASSERT(x + part.width <= GS_PAGE_SIDE && y + part.height <= GS_PAGE_SIDE);
    return pack_gaps(x, y, GS_PAGE_SIDE - x - part.width, GS_PAGE_SIDE - y - part.height);
}

/* Relative to the page. */
static gs_rect rect_of(gs_gaps gaps) {
    int32_t left = (uint8_t)gaps, top = (uint8_t)(gaps >> 8);
    int32_t right = (uint8_t)(gaps >> 16), bottom = (uint8_t)(gaps >> 24);
    return (gs_rect){left, top, GS_PAGE_SIDE - left - right, GS_PAGE_SIDE - top - bottom};
}

gs_probe gs_probe_for(gs_rect part, int layer) {
    gs_rect r = rect_of(gaps_of(part));
    gs_gaps widest =
        pack_gaps(r.x + r.width - 1, r.y + r.height - 1, GS_PAGE_MASK - r.x, GS_PAGE_MASK - r.y);
    return (gs_probe){widest | TOP_BITS, (gs_layers)(1U << layer)};
}

/* One subtraction compares all four gaps: a byte keeps its top bit unless the gap is wider. */
static unsigned meets(const gs_nearby *list, size_t i, gs_probe probe) {
    unsigned overlaps = ((probe.widest_gaps - list->gaps[i]) & TOP_BITS) == TOP_BITS;
    unsigned blocks = (list->blocks[i] & probe.layers) != 0;
    return overlaps & blocks;
}

static bool any_meets(const gs_nearby *list, size_t first, gs_probe probe) {
    unsigned any = 0;
    for (size_t i = 0; i < TESTED_AT_ONCE; i++)
        any |= meets(list, first + i, probe);
    return any;
}

size_t gs_nearby_next(const gs_nearby *list, size_t from, gs_probe probe) {
    size_t i = from;
    while (i < list->count) {
        if (i % TESTED_AT_ONCE == 0 && list->count - i >= TESTED_AT_ONCE &&
            !any_meets(list, i, probe))
            i += TESTED_AT_ONCE;
        else if (meets(list, i, probe))
            break;
        else
            i++;
    }
    return i;
}

bool gs_nearby_is_absent(const gs_nearby *list, size_t position, const gs_absent *absent) {
    uint32_t found = list->open_to[position] & absent->teams;
    for (size_t i = 0; i < absent->key_count; i++)
        found |= absent->keys[i] == list->keys[position];
    return found;
}

static bool is_full(const uint64_t *rows, gs_rect part) {
    uint64_t common = UINT64_MAX, span = gs_span_bits(part.x, part.width);
    for (int32_t y = part.y; y < part.y + part.height; y++)
        common &= rows[y];
    return (common & span) == span;
}

void gs_nearby_draw(const gs_nearby *list, int layer, gs_rect part, const gs_absent *absent,
                    uint64_t *rows, gs_meter *meter) {
    gs_probe probe = gs_probe_for(part, layer);
    part = rect_of(gaps_of(part));
    uint64_t work = 0;
    size_t i = 0, drawn = 0;
    for (; (i = gs_nearby_next(list, i, probe)) < list->count; i++) {
        work += DRAW_WORK + absent->key_count / 4;
        if (gs_nearby_is_absent(list, i, absent))
            continue;
        gs_rect covered = gs_rect_intersection(rect_of(list->gaps[i]), part);
        gs_rows_set(rows, covered);
        work += (uint64_t)covered.height / 2;
        if (++drawn % DRAWN_BETWEEN_LOOKS == 0 && is_full(rows, part))
            break;
    }
    gs_meter_add(meter, work + gs_nearby_scan_work(i));
}

static void count_crowding(gs_obstacle_totals *totals, size_t count, int sign) {
    for (int n = 0; count >> n; n++)
        totals->crowded_pages[n] = (uint16_t)(totals->crowded_pages[n] + sign);
}

/* Makes `page`, which may be NULL, the fork's list. */
static bool set_list(gs_map *map, int32_t column, int32_t row, const void *page) {
    count_crowding(&map->obstacles, gs_nearby_at(map, column, row).count, -1);
    count_crowding(&map->obstacles, gs_page_size(page) / ENTRY_BYTES, 1);
    return gs_plane_set(&map->obstacles_by_place, &map->allocator, column, row, page);
}

/* Gives the fork a list of `length` entries, yet to be written. */
static bool start_list(gs_map *map, int32_t column, int32_t row, size_t length, new_list *list) {
    GS_ASSERT(length > 0 && length <= GS_MAX_OBSTACLES_NEARBY);
    void *page = gs_page_create(&map->allocator, length * ENTRY_BYTES);
    if (!page)
        return false;
    *list = lay_out(page, length);
    bool is_set = set_list(map, column, row, page);
    gs_page_release(page, &map->allocator);
    return is_set;
}

static void append(new_list *list, gs_gaps gaps, gs_obstacle_key key, uint32_t open_to,
                   gs_layers blocks) {
    list->gaps[list->count] = gaps;
    list->keys[list->count] = key;
    list->open_to[list->count] = open_to;
    list->blocks[list->count++] = blocks;
}

static void append_from(new_list *list, const gs_nearby *old, size_t i) {
    append(list, old->gaps[i], old->keys[i], old->open_to[i], old->blocks[i]);
}

static int compare_touched(const void *a, const void *b) {
    return strcmp(((const gs_touched *)a)->obstacle->id, ((const gs_touched *)b)->obstacle->id);
}

/* Leaves in `touched` those that are in the page in `map`, once each and in order of id. */
static size_t keep_present(const gs_map *map, gs_rect page, gs_touched *touched, size_t count) {
    size_t kept = 0;
    bool in_order = true;
    for (size_t i = 0; i < count; i++) {
        gs_touched one = {touched[i].key, gs_obstacle_of(map, touched[i].key)};
        if (!one.obstacle || gs_rect_is_empty(gs_rect_intersection(one.obstacle->rect, page)))
            continue;
        in_order = in_order && (!kept || compare_touched(&touched[kept - 1], &one) <= 0);
        touched[kept++] = one;
    }
    if (!in_order)
        qsort(touched, kept, sizeof *touched, compare_touched);
    size_t distinct = 0;
    for (size_t i = 0; i < kept; i++)
        if (!distinct || touched[distinct - 1].key != touched[i].key)
            touched[distinct++] = touched[i];
    return distinct;
}

/* How many of the list, which is `map`'s, have an id below `id`. */
static size_t count_below(const gs_map *map, const gs_nearby *list, const char *id) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(gs_obstacle_of(map, list->keys[middle])->id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets a bit of `stale` for each entry of `old` that was touched, and returns how many. */
static size_t mark_stale(const gs_map *before, const gs_nearby *old, const gs_touched *touched,
                         size_t touched_count, uint64_t *stale) {
    size_t count = 0;
    for (size_t i = 0; i < touched_count; i++) {
        const gs_obstacle *obstacle = gs_obstacle_of(before, touched[i].key);
        size_t at = obstacle ? count_below(before, old, obstacle->id) : old->count;
        if (at >= old->count || old->keys[at] != touched[i].key || stale[at / 64] >> at % 64 & 1)
            continue;
        stale[at / 64] |= (uint64_t)1 << at % 64;
        count++;
    }
    return count;
}

bool gs_nearby_update(gs_map *map, const gs_map *before, int32_t column, int32_t row,
                      gs_touched *touched, size_t touched_count, gs_meter *meter) {
    gs_rect page = gs_page_rect(column, row);
    gs_nearby old = gs_nearby_at(before, column, row);
    gs_meter_add(meter, old.count * COPY_WORK + (uint64_t)touched_count * SORT_WORK);
    uint64_t stale[GS_MAX_OBSTACLES_NEARBY / 64] = {0};
    size_t kept = old.count - mark_stale(before, &old, touched, touched_count, stale);
    size_t added = keep_present(map, page, touched, touched_count);
    if (kept + added == 0)
        return set_list(map, column, row, NULL);
    new_list list;
    if (!start_list(map, column, row, kept + added, &list))
        return false;

    size_t next = 0;
    for (size_t i = 0; i <= added; i++) {
        const gs_obstacle *obstacle = i < added ? touched[i].obstacle : NULL;
        size_t end = obstacle ? count_below(before, &old, obstacle->id) : old.count;
        for (; next < end && next < old.count; next++)
            if (!(stale[next / 64] >> next % 64 & 1))
                append_from(&list, &old, next);
        if (obstacle)
            append(&list, gaps_of(gs_rect_intersection(obstacle->rect, page)), touched[i].key,
                   obstacle->open_to, obstacle->blocks);
    }
    GS_ASSERT(list.count == kept + added);
    return true;
}

bool gs_nearby_copy_without(gs_map *map, const gs_map *source, int32_t column, int32_t row,
                            uint32_t teams) {
    gs_nearby all = gs_nearby_at(source, column, row);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        kept += !(all.open_to[i] & teams);
    if (kept == all.count)
        return set_list(map, column, row, gs_plane_page(&source->obstacles_by_place, column, row));
    if (kept == 0)
        return set_list(map, column, row, NULL);
    new_list list;
    if (!start_list(map, column, row, kept, &list))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (!(all.open_to[i] & teams))
            append_from(&list, &all, i);
    return true;
}
