/* The work on one block's prices, which each kind of processor has its own build of. All builds
 * take the same steps on whole numbers, so they give the same prices and count the same work. */
#ifndef GS_CORE_FLOW_KERNEL_H
#define GS_CORE_FLOW_KERNEL_H

#include "core/flow/graph.h"

/* Prices are kept in 32 bits until a way is too dear for that. Each kind has a value for a node
 * with no way and for a step that is not allowed; two of those can be added without overflow. */
#define GS_NARROW_NONE ((uint32_t)INT32_MAX)
#define GS_WIDE_NONE ((uint64_t)INT64_MAX)

/* A side and its opposite differ in the lowest bit. */
typedef enum gs_block_side {
    GS_BLOCK_TOP,
    GS_BLOCK_BOTTOM,
    GS_BLOCK_LEFT,
    GS_BLOCK_RIGHT
} gs_block_side;

static inline int gs_rim_cell(gs_block_side side, int along) {
    int line = side & 1 ? GS_BLOCK_PITCH : 0;
    return side < GS_BLOCK_LEFT ? line * GS_BLOCK_SIDE + along : along * GS_BLOCK_SIDE + line;
}

/* The eight steps from a node, clockwise from that towards higher x, as the bits of a set. */
typedef uint8_t gs_move_set;
enum {
    GS_MOVE_RIGHT = 1 << 0,
    GS_MOVE_DOWN_RIGHT = 1 << 1,
    GS_MOVE_DOWN = 1 << 2,
    GS_MOVE_DOWN_LEFT = 1 << 3,
    GS_MOVE_LEFT = 1 << 4,
    GS_MOVE_UP_LEFT = 1 << 5,
    GS_MOVE_UP = 1 << 6,
    GS_MOVE_UP_RIGHT = 1 << 7,
    GS_STRAIGHT_MOVES = 0x55,
    GS_DIAGONAL_MOVES = 0xaa
};

/* A block's prices, row by row, are aligned to this. */
#define GS_PRICES_ALIGNMENT 64

typedef struct gs_flow_kernel {
    /* Lowers prices until no step within the block lowers any. It is quickest if the low ones are
     * on side `entry`. Returns the work that it took. */
    uint64_t (*settle)(void *prices, const gs_plot *plot, gs_block_side entry);
    /* Both are of the nodes with a way. Without any they are NONE and 0. */
    gs_price (*lowest)(const void *prices), (*highest)(const void *prices);
    /* Lowers the rim of the block beyond `side` to this one's. Returns a bit for each node of it
     * that has changed, and the lowest of their prices in `*lowest`. */
    unsigned (*pass_rim)(const void *prices, gs_block_side side, void *beyond, gs_price *lowest);
    /* For each node: the steps within the block that start a way no dearer than its price. */
    void (*find_moves)(const void *prices, const gs_plot *plot, gs_move_set *moves);
} gs_flow_kernel;

extern const gs_flow_kernel gs_flow_kernel_narrow, gs_flow_kernel_wide;
#ifdef __x86_64__
extern const gs_flow_kernel gs_flow_kernel_narrow_avx2;
#endif

#endif
