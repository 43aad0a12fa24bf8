/* Many moves, a batch at a time. Most are whole and in the open, which a few rows of bits show. The
 * others are made last, so that the map round them is on its way meanwhile. */
#include <gridsweep/move.h>

#include "core/body/cast.h"
#include "core/prefetch.h"

enum {
    MOVES_A_BATCH = 64
};

static const gs_body *body_of(const gs_motions *motions, size_t index) {
    static const gs_body point = {0};
    return motions->bodies ? &motions->bodies[motions->shares_body ? 0 : index] : &point;
}

/* NULL beyond the map. */
static const gs_layer_page *page_holding(const gs_view *view, gs_tile tile) {
    return gs_map_contains(view->map, tile.x, tile.y)
               ? gs_layer_page_at(view->layer, tile.x, tile.y)
               : NULL;
}

static void prefetch_row(const gs_view *view, gs_tile tile) {
    const gs_layer_page *page = page_holding(view, tile);
    if (page)
        gs_prefetch(&page->rows[tile.y & GS_PAGE_MASK]);
}

static void prefetch_surroundings(const gs_view *view, gs_tile tile) {
    const gs_layer_page *page = page_holding(view, tile);
    if (!page)
        return;
    gs_prefetch(&page->columns[tile.x & GS_PAGE_MASK]);
    for (int32_t y = tile.y - 1; y <= tile.y + 1; y++)
        gs_prefetch(&page->skip[gs_page_cell(tile.x, y)]);
}

static bool is_box_or_circle(const gs_body *body) {
    return body->shape != GS_SHAPE_POINT && gs_body_status(body) == GS_OK;
}

/* Ends the moves that are free, lists the others, and returns how many those are. Ends that are out
 * of range are not in the open. */
static size_t end_free_moves(const gs_view *view, const gs_motions *motions, size_t first,
                             size_t end, gs_move_end *restrict ends, size_t *restrict others) {
    const gs_point *from = motions->from, *to = motions->to;
    const gs_body *body = body_of(motions, first);
    const bool has_own_body = motions->bodies && !motions->shares_body;
    const bool may_be_free = !motions->max_distances && (has_own_body || is_box_or_circle(body));
    size_t count = 0;
    for (size_t i = first; i < end; i++, body += has_own_body) {
        ends[i] = (gs_move_end){.position = to[i]};
        if (!may_be_free || (has_own_body && !is_box_or_circle(body)) ||
            !gs_is_plainly_open(view, gs_tiles_on_way(body, from[i], to[i])))
            others[count++] = i;
    }
    return count;
}

/* The mover has only its view so far. */
static gs_status move_one(gs_mover *mover, const gs_motions *motions, size_t index,
                          gs_move_end *end) {
    gs_motion motion = {.from = motions->from[index],
                        .to = motions->to[index],
                        .response = motions->response,
                        .skin = motions->skin,
                        .max_distance = motions->max_distances ? motions->max_distances[index] : 0};
    if (!(motion.max_distance >= 0))
        return GS_ERROR_SIZE;
    gs_status status = gs_mover_set(mover, body_of(motions, index), motion.from, motion.to);
    if (status != GS_OK)
        return status;
    gs_moved moved;
    gs_mover_move(mover, &motion, &moved);
    *end = (gs_move_end){moved.position, (uint8_t)moved.contact_count, moved.pushed_out,
                         moved.stuck, 0};
    return GS_OK;
}

static gs_status move_batch(gs_mover *mover, const gs_motions *motions, size_t first, size_t end,
                            gs_move_end *ends, size_t *failed) {
    const gs_view *view = &mover->view;
    size_t others[MOVES_A_BATCH];
    for (size_t i = first; i < end; i++)
        prefetch_row(view, gs_tile_holding(motions->from[i]));
    const size_t other_count = end_free_moves(view, motions, first, end, ends, others);
    for (size_t i = 0; i < other_count; i++)
        prefetch_surroundings(view, gs_tile_holding(motions->from[others[i]]));
    gs_mover_spend(mover, (end - first - other_count) * (GS_WORK_OF_A_MOVE + GS_WORK_OF_A_CAST));
    for (size_t i = 0; i < other_count && !gs_mover_has_stopped(mover); i++) {
        gs_status status = move_one(mover, motions, others[i], &ends[others[i]]);
        if (status != GS_OK) {
            if (failed)
                *failed = others[i];
            return status;
        }
    }
    return gs_mover_status(mover);
}

gs_status gs_moves(const gs_map *map, const gs_motions *motions, const gs_filter *filter,
                   gs_move_end *ends, size_t *failed) {
    if (failed)
        *failed = motions ? motions->count : 0;
    if (!motions || (motions->count && (!motions->from || !motions->to || !ends)))
        return GS_ERROR_ARGUMENT;
    gs_mover mover;
    gs_status status = gs_manner_status(motions->response, motions->skin);
    if (status == GS_OK)
        status = gs_view_init(&mover.view, map, filter);
    for (size_t first = 0; status == GS_OK && first < motions->count; first += MOVES_A_BATCH) {
        size_t end =
            motions->count - first < MOVES_A_BATCH ? motions->count : first + MOVES_A_BATCH;
        status = move_batch(&mover, motions, first, end, ends, failed);
    }
    return status == GS_OK ? gs_mover_status(&mover) : status;
}
