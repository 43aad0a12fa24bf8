/* A glance's planes of a word a row, and their way to and from the bitmap and the map.
 *
 * The including file defines LANES, the types `words` and `reals`, which have a row in each lane,
 * and the operations on them. Rows are counted from the top of the viewer's bounds, and columns
 * from the start of the bitmap's byte that has their left edge. */
#include "core/sight/bitmap.h"
#include "core/sight/glance.h"

enum {
    MOST_ROWS = 60,
    PLANE_ROWS = MOST_ROWS + 4
};

typedef struct sheet {
    _Alignas(words) uint64_t known[PLANE_ROWS]; /* the bitmap's words */
    uint64_t wanted[PLANE_ROWS];
    uint64_t casting[PLANE_ROWS]; /* the walls whose shadows may matter */
    uint64_t exposed[PLANE_ROWS]; /* the tiles that are open, or have an open one before them */
    uint64_t walls_before[PLANE_ROWS];
    /* These two start at LANES, as they are also read a row up and a row down. */
    uint64_t walls[LANES + 2 * PLANE_ROWS], hidden[LANES + PLANE_ROWS];
} sheet;

typedef struct frame {
    int32_t left, height;
    uint64_t columns; /* of the bounds */
    gs_point eye;
    uint8_t *bytes;
    ptrdiff_t stride;
    int32_t safe_rows; /* those with a whole word before the bitmap ends */
} frame;

KERNEL words load(const void *from) {
    words value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void store(uint64_t *to, words value) {
    memcpy(to, &value, sizeof value);
}

KERNEL int32_t highest_bit(uint64_t bits) {
    return GS_WORD_BITS - 1 - __builtin_clzll(bits);
}

/* False unless the bounds fit a sheet, lie within the bitmap, and have the eye strictly inside. */
KERNEL bool set_frame(frame *f, const gs_glance *g) {
    const gs_rect bounds = g->bounds, rect = g->bitmap->rect;
    const int32_t x = bounds.x - rect.x, y = bounds.y - rect.y, first = x & (CHAR_BIT - 1);
    const int64_t eye_x = g->eye.x - (int64_t)bounds.x * GS_ONE;
    const int64_t eye_y = g->eye.y - (int64_t)bounds.y * GS_ONE;
    if ((x | y | (rect.width - x - bounds.width) | (rect.height - y - bounds.height) |
         (GS_WORD_BITS - 1 - first - bounds.width) | (MOST_ROWS - bounds.height)) < 0 ||
        (uint64_t)(eye_x - 1) >= (uint64_t)bounds.width * GS_ONE - 1 ||
        (uint64_t)(eye_y - 1) >= (uint64_t)bounds.height * GS_ONE - 1)
        return false;
    f->left = bounds.x - first;
    f->height = bounds.height;
    f->columns = (gs_bit(bounds.width) - 1) << first;
    f->eye = (gs_point){(int32_t)eye_x + first * GS_ONE, (int32_t)eye_y};
    f->stride = (ptrdiff_t)(((size_t)rect.width + CHAR_BIT - 1) / CHAR_BIT);
    const ptrdiff_t skipped = y * f->stride + (x - first) / CHAR_BIT;
    f->bytes = g->bitmap->bits + skipped;
    const ptrdiff_t room = rect.height * f->stride - skipped - (ptrdiff_t)sizeof(uint64_t);
    f->safe_rows = (f->height + LANES - 1) & -LANES;
    while (f->safe_rows > 0 && (f->safe_rows - 1) * f->stride > room)
        f->safe_rows--;
    return true;
}

KERNEL int32_t bytes_in_row(const frame *f) {
    return highest_bit(f->columns) / CHAR_BIT + 1;
}

/* A last vector's lanes beyond the bounds count as known. */
KERNEL void read_bitmap(sheet *s, const frame *f) {
    ptrdiff_t y = 0;
    for (; y + LANES <= f->safe_rows; y += LANES)
        store(s->known + y, read_rows(f->bytes + y * f->stride, f->stride));
    for (; y < f->height; y++)
        s->known[y] = y < f->safe_rows ? gs_read_word(f->bytes + y * f->stride)
                                       : gs_read_bytes(f->bytes + y * f->stride, bytes_in_row(f));
    store(s->known + f->height, ~(words){0});
}

/* The words of short rows overlap. Written from the top down, each mends what the last one spoilt.
 */
KERNEL void write_bitmap(const sheet *s, const frame *f, gs_span rows) {
    const ptrdiff_t end = gs_min(rows.last + 1, f->safe_rows);
    ptrdiff_t y = rows.first;
    for (; y < end; y++)
        gs_write_word(f->bytes + y * f->stride, s->known[y] | s->wanted[y]);
    for (; y <= rows.last; y++)
        for (int32_t i = 0; i < bytes_in_row(f); i++)
            f->bytes[y * f->stride + i] |= (uint8_t)(s->wanted[y] >> i * CHAR_BIT);
}

/* Past the last row of a page, this copies the page's next member. */
KERNEL void copy_walls(uint64_t *to, const gs_layer *layer, const frame *f, int32_t top) {
    _Static_assert(sizeof(gs_layer_page) >=
                       offsetof(gs_layer_page, rows) + (GS_PAGE_SIDE + PLANE_ROWS) * sizeof *to,
                   "a page has room after its rows");
    const int32_t column = f->left >> GS_PAGE_BITS, shift = f->left & GS_PAGE_MASK;
    void *const *pages = layer->pages.rows[top >> GS_PAGE_BITS];
    const size_t first = offsetof(gs_layer_page, rows) + (size_t)(top & GS_PAGE_MASK) * sizeof *to;
    const char *left = (const char *)pages[gs_max(column, 0)] + first;
    const char *right = (const char *)pages[gs_min(column + 1, layer->pages.width - 1)] + first;
    for (size_t y = 0; y < (size_t)f->height; y += LANES) {
        const words low = load(left + y * sizeof *to), high = load(right + y * sizeof *to);
        store(to + y, low >> shift | high << 1 << (GS_PAGE_MASK - shift));
    }
}

/* Beyond the bounds, the plane holds anything. */
KERNEL void read_walls(sheet *s, const frame *f, const gs_glance *g) {
    const int32_t top = g->bounds.y, in_first_page = GS_PAGE_SIDE - (top & GS_PAGE_MASK);
    store(s->walls, (words){0});
    store(s->walls + LANES + ((f->height + LANES - 1) & -LANES), (words){0});
    copy_walls(s->walls + LANES, g->layer, f, top);
    if (in_first_page < f->height)
        copy_walls(s->walls + LANES + in_first_page, g->layer, f, top + in_first_page);
}
