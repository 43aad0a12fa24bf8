/* A copy-on-write grid of pages: the storage under everything in a map.
 *
 * A plane is a tree of three reference-counted levels: a root, one node for each row of pages, and
 * the pages. Sharing a plane takes one reference. Writing a page copies the page, its row and the
 * root, each only if it is still shared, so other holders never see a change. A null pointer at any
 * level stands for pages that do not exist. */
#ifndef GS_CORE_PLANE_H
#define GS_CORE_PLANE_H

#include <gridsweep/base.h>

#include "core/fixed.h"

#define GS_PAGE_BITS 6
#define GS_PAGE_SIDE (1 << GS_PAGE_BITS)
#define GS_PAGE_MASK (GS_PAGE_SIDE - 1)
#define GS_PAGE_TILES (GS_PAGE_SIDE * GS_PAGE_SIDE)

typedef struct gs_plane {
    void ***rows;
    int32_t width, height; /* in pages */
} gs_plane;

/* NULL if the row has no page. */
static inline void *const *gs_plane_row(const gs_plane *plane, int32_t row) {
    return plane->rows ? plane->rows[row] : NULL;
}

static inline const void *gs_plane_page(const gs_plane *plane, int32_t column, int32_t row) {
    return plane->rows && plane->rows[row] ? plane->rows[row][column] : NULL;
}

/* Returns a second holder of the same pages. */
gs_plane gs_plane_share(const gs_plane *plane);
void gs_plane_release(gs_plane *plane, const gs_allocator *allocator);

/* Returns the page for writing, resized to `size` bytes with any new ones zero; NULL if out of
 * memory, which leaves the plane's content as it was. */
void *gs_plane_write(gs_plane *plane, const gs_allocator *allocator, int32_t column, int32_t row,
                     size_t size);

/* Whether writing the page, which exists, would have to copy anything. */
bool gs_plane_shares(const gs_plane *plane, int32_t column, int32_t row);

/* Makes the slot share `page`, which is NULL or from a plane of the same allocator. A row or root
 * that is left without pages is given up. */
bool gs_plane_set(gs_plane *plane, const gs_allocator *allocator, int32_t column, int32_t row,
                  const void *page);

/* The bytes of the root and rows of `plane` that `other`, which has the same size, does not share.
 */
size_t gs_plane_tree_bytes_beside(const gs_plane *plane, const gs_plane *other);
/* What a page takes of its allocator; 0 for NULL. */
size_t gs_page_bytes(const void *page);

/* A page of zeros in no plane, with one reference; NULL if out of memory. */
void *gs_page_create(const gs_allocator *allocator, size_t size);
/* For a holder of a page that is no plane. Both allow NULL. */
const void *gs_page_retain(const void *page);
void gs_page_release(const void *page, const gs_allocator *allocator);

/* In bytes; 0 for NULL. */
size_t gs_page_size(const void *page);

/* Where a tile is in a page's row-major array. */
static inline int32_t gs_page_cell(int32_t x, int32_t y) {
    return (y & GS_PAGE_MASK) << GS_PAGE_BITS | (x & GS_PAGE_MASK);
}

/* The tiles of a page. */
static inline gs_rect gs_page_rect(int32_t column, int32_t row) {
    return (gs_rect){column * GS_PAGE_SIDE, row * GS_PAGE_SIDE, GS_PAGE_SIDE, GS_PAGE_SIDE};
}

/* Visits a rectangle of tiles page by page:
 *     for (gs_parts p = gs_parts_of(rect); gs_parts_next(&p);) use(p.column, p.row, p.part); */
typedef struct gs_parts {
    gs_rect whole, part;
    int32_t column, row;
} gs_parts;

/* `rect` is not empty and has no negative tile. */
static inline gs_parts gs_parts_of(gs_rect rect) {
    return (gs_parts){
        .whole = rect, .column = (rect.x >> GS_PAGE_BITS) - 1, .row = rect.y >> GS_PAGE_BITS};
}

static inline bool gs_parts_next(gs_parts *parts) {
    if (++parts->column * GS_PAGE_SIDE >= parts->whole.x + parts->whole.width) {
        parts->column = parts->whole.x >> GS_PAGE_BITS;
        if (++parts->row * GS_PAGE_SIDE >= parts->whole.y + parts->whole.height)
            return false;
    }
    parts->part = gs_rect_intersection(parts->whole, gs_page_rect(parts->column, parts->row));
    return true;
}

#endif
