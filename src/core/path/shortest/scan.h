/* How cone.c reads walls. Nodes, lines and coordinates are mirrored so that `u` and `v` both rise.
 *
 * The plane is cut into bands along `u`, within which walls are the same. Band 2j + 1 has the walls
 * of line j. Band 2j is where the margins of lines j - 1 and j overlap, and has the walls of both;
 * a point has no margin, and skips it. */
#ifndef GS_CORE_SCAN_H
#define GS_CORE_SCAN_H

#include "core/path/shortest/cone.h"

#define SPECIALISED __attribute__((always_inline)) static inline

enum {
    WORD_WORK = 2
};

/* What a scan knows. The first four members are constants in the copies of the code for a point. */
typedef struct scan {
    gs_axis axis;
    int32_t flip_u; /* 0, or -1 to mirror: a node's index is XORed with it */
    bool has_margin, has_open_edge;
    int32_t flip_v;
    gs_plane lattice;
    gs_scanner *scanner;
    gs_outline *outline;
    int64_t root_u, root_v, margin_u, margin_v;
    int32_t first_node, last_node, first_line, last_line;
} scan;

static inline int64_t mirrored(const gs_outline *outline, gs_point point, gs_axis axis, int sign) {
    return ((int64_t)(axis == GS_ROWS ? point.x : point.y) - outline->shift[axis]) * sign;
}

SPECIALISED scan scan_for(gs_scanner *scanner, const gs_cone *cone, gs_axis axis, int sign_u,
                          bool is_plain) {
    gs_outline *outline = &scanner->outline;
    bool has_margin = !is_plain && outline->margin[axis];
    int sign_v = cone->quadrant.sign_v;
    return (scan){.axis = axis,
                  .flip_u = -(sign_u < 0),
                  .has_margin = has_margin,
                  .has_open_edge = !is_plain && outline->layer,
                  .lattice = outline->lattice,
                  .flip_v = -(sign_v < 0),
                  .scanner = scanner,
                  .outline = outline,
                  .root_u = mirrored(outline, cone->root, axis, sign_u),
                  .root_v = mirrored(outline, cone->root, !axis, sign_v),
                  .margin_u = has_margin ? outline->margin[axis] : 0,
                  .margin_v = has_margin ? outline->margin[!axis] : 0,
                  .first_node = sign_u > 0 ? outline->first[axis] : ~outline->last[axis],
                  .last_node = sign_u > 0 ? outline->last[axis] : ~outline->first[axis],
                  .first_line = sign_v > 0 ? outline->first[!axis] : ~outline->last[!axis],
                  .last_line = sign_v > 0 ? outline->last[!axis] : ~outline->first[!axis]};
}

static inline int64_t band_start(int32_t band, int64_t margin) {
    return gs_tile_start(band >> 1) + (band & 1 ? margin : -margin);
}

/* Has the sign of gs_slope_excess. Only a root far beyond an open edge needs its width. */
SPECIALISED int64_t excess(const scan *s, gs_slope slope, int64_t u, int64_t v) {
    if (!s->has_open_edge)
        return u * slope.v - v * slope.u;
    gs_wide wide = gs_slope_excess(slope, u, v);
    return (wide > 0) - (wide < 0);
}

SPECIALISED uint64_t line_word(const scan *s, int32_t index, int32_t line) {
    index ^= s->flip_u;
    line ^= s->flip_v;
    return s->has_open_edge ? gs_outline_word(s->outline, s->axis, index, line)
                            : gs_lattice_word(&s->lattice, s->axis, index, line);
}

SPECIALISED uint64_t band_word(const scan *s, int32_t index, int32_t band) {
    uint64_t word = line_word(s, index, band >> 1);
    return s->has_margin ? word | line_word(s, index, (band - 1) >> 1) : word;
}

SPECIALISED uint64_t from_node_on(const scan *s, uint64_t word, int32_t node) {
    return s->flip_u ? word << (node & GS_PAGE_MASK) : word >> (node & GS_PAGE_MASK);
}

SPECIALISED int32_t first_bit(const scan *s, uint64_t word) {
    return s->flip_u ? __builtin_clzll(word) : __builtin_ctzll(word);
}

/* The band's first node from `node` on that is closed, or else open; after `last` if none is. */
SPECIALISED int32_t find(const scan *s, int32_t band, int32_t node, int32_t last, bool closed) {
    for (; node <= last; node = (node | GS_PAGE_MASK) + 1) {
        uint64_t word = band_word(s, node >> GS_PAGE_BITS, band);
        word = from_node_on(s, closed ? word : ~word, node);
        if (word)
            return node + first_bit(s, word);
        s->outline->work += WORD_WORK;
    }
    return node;
}

SPECIALISED bool is_closed(const scan *s, int32_t node, int32_t line) {
    return line_word(s, node >> GS_PAGE_BITS, line) >> ((node ^ s->flip_u) & GS_PAGE_MASK) & 1;
}

#endif
