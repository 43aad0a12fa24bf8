#include "core/map/plane.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#include "core/invariant.h"
#include "core/prefetch.h"

/* Precedes every root, row and page. */
typedef struct node_header {
    alignas(max_align_t) atomic_size_t references;
    size_t size;
} node_header;

/* The number of pointer levels under a node. */
enum {
    DEPTH_PAGE,
    DEPTH_ROW,
    DEPTH_ROOT
};

static node_header *header_of(const void *node) {
    return (node_header *)node - 1;
}

size_t gs_page_size(const void *page) {
    return page ? header_of(page)->size : 0;
}

static void *node_retain(const void *node) {
    if (node)
        atomic_fetch_add_explicit(&header_of(node)->references, 1, memory_order_relaxed);
    return (void *)node;
}

/* Atomic steps wait for each other, so without this their cache misses would too. */
static void prefetch_children(void *const *node, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (node[i])
            gs_prefetch(header_of(node[i]));
}

static void node_release(void *node, int depth, const gs_allocator *allocator) {
    if (!node)
        return;
    node_header *header = header_of(node);
    size_t references = atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel);
    GS_ASSERT(references > 0);
    if (references != 1)
        return;
    size_t children = depth > DEPTH_PAGE ? header->size / sizeof(void *) : 0;
    prefetch_children(node, children);
    for (size_t i = 0; i < children; i++)
        if (((void **)node)[i])
            node_release(((void **)node)[i], depth - 1, allocator);
    gs_release(allocator, header, sizeof *header + header->size);
}

static bool is_shared(const void *node) {
    return atomic_load_explicit(&header_of(node)->references, memory_order_acquire) != 1;
}

/* Trades a reference to `node` for an unshared node of `size` bytes. On NULL it is kept. */
static void *node_unshare(void *node, size_t size, int depth, const gs_allocator *allocator) {
    size_t old_size = gs_page_size(node);
    if (node && old_size == size && !is_shared(node))
        return node;

    node_header *header = gs_allocate(allocator, sizeof *header + size);
    if (!header)
        return NULL;
    atomic_init(&header->references, 1);
    header->size = size;
    void *copy = header + 1;
    size_t kept = old_size < size ? old_size : size;
    if (node)
        memcpy(copy, node, kept);
    memset((char *)copy + kept, 0, size - kept);
    size_t children = depth > DEPTH_PAGE ? kept / sizeof(void *) : 0;
    prefetch_children(copy, children);
    for (size_t i = 0; i < children; i++)
        node_retain(((void **)copy)[i]);
    node_release(node, depth, allocator);
    return copy;
}

static void **unshared_row(gs_plane *plane, const gs_allocator *allocator, int32_t row) {
    GS_ASSERT(row >= 0 && row < plane->height);
    void ***rows =
        node_unshare(plane->rows, (size_t)plane->height * sizeof(void *), DEPTH_ROOT, allocator);
    if (!rows)
        return NULL;
    plane->rows = rows;
    void **pages =
        node_unshare(rows[row], (size_t)plane->width * sizeof(void *), DEPTH_ROW, allocator);
    if (pages)
        rows[row] = pages;
    return pages;
}

void *gs_page_create(const gs_allocator *allocator, size_t size) {
    return node_unshare(NULL, size, DEPTH_PAGE, allocator);
}

const void *gs_page_retain(const void *page) {
    return node_retain(page);
}

void gs_page_release(const void *page, const gs_allocator *allocator) {
    node_release((void *)page, DEPTH_PAGE, allocator);
}

gs_plane gs_plane_share(const gs_plane *plane) {
    node_retain(plane->rows);
    return *plane;
}

void gs_plane_release(gs_plane *plane, const gs_allocator *allocator) {
    node_release(plane->rows, DEPTH_ROOT, allocator);
    plane->rows = NULL;
}

void *gs_plane_write(gs_plane *plane, const gs_allocator *allocator, int32_t column, int32_t row,
                     size_t size) {
    GS_ASSERT(column >= 0 && column < plane->width && size > 0);
    void **pages = unshared_row(plane, allocator, row);
    void *page = pages ? node_unshare(pages[column], size, DEPTH_PAGE, allocator) : NULL;
    if (page)
        pages[column] = page;
    return page;
}

bool gs_plane_shares(const gs_plane *plane, int32_t column, int32_t row) {
    return is_shared(plane->rows) || is_shared(plane->rows[row]) ||
           is_shared(plane->rows[row][column]);
}

static bool is_bare(void *const *node) {
    for (size_t i = 0; i < gs_page_size(node) / sizeof(void *); i++)
        if (node[i])
            return false;
    return true;
}

bool gs_plane_set(gs_plane *plane, const gs_allocator *allocator, int32_t column, int32_t row,
                  const void *page) {
    GS_ASSERT(column >= 0 && column < plane->width);
    if (gs_plane_page(plane, column, row) == page)
        return true;
    void **pages = unshared_row(plane, allocator, row);
    if (!pages)
        return false;
    void *old = pages[column];
    pages[column] = node_retain(page);
    node_release(old, DEPTH_PAGE, allocator);
    if (page || !is_bare(pages))
        return true;
    node_release(pages, DEPTH_ROW, allocator);
    plane->rows[row] = NULL;
    if (is_bare((void **)plane->rows))
        gs_plane_release(plane, allocator);
    return true;
}

size_t gs_page_bytes(const void *page) {
    return page ? sizeof(node_header) + gs_page_size(page) : 0;
}

size_t gs_plane_tree_bytes_beside(const gs_plane *plane, const gs_plane *other) {
    if (!plane->rows || plane->rows == other->rows)
        return 0;
    size_t bytes = sizeof(node_header) + (size_t)plane->height * sizeof(void *);
    for (int32_t row = 0; row < plane->height; row++)
        if (plane->rows[row] && plane->rows[row] != gs_plane_row(other, row))
            bytes += sizeof(node_header) + (size_t)plane->width * sizeof(void *);
    return bytes;
}
