/* What a small map should hold after edits, in plain arrays that share nothing with the library. */
#ifndef TESTS_MAP_MODEL_H
#define TESTS_MAP_MODEL_H

#include <gridsweep/edit.h>

enum {
    MODEL_TILES = 70 * 70,
    MODEL_LAYERS = 4,
    MODEL_IDS = 12
};

/* In strcmp's order. Some fall into one of the library's hash buckets. */
extern const char *const model_ids[MODEL_IDS];

typedef struct map_model {
    gs_map_def def;
    gs_layers terrain[MODEL_TILES];
    int32_t heights[MODEL_TILES];
    uint8_t costs[MODEL_LAYERS][MODEL_TILES];
    gs_edit placed[MODEL_IDS]; /* with no id where there is none, and otherwise with `blocks` */
} map_model;

/* Open and flat, with costs of 1. */
void model_init(map_model *m, int32_t width, int32_t height, int layer_count);
void model_apply(map_model *m, const gs_edit *edit);
/* Removes the obstacles that are open to `team`. */
void model_open_gates(map_model *m, int team);

/* The first obstacle that blocks the tile and has no bit in `ignored`, or -1. */
int model_obstacle_on(const map_model *m, int layer, int32_t x, int32_t y, unsigned ignored);
bool model_blocks(const map_model *m, int layer, int32_t x, int32_t y, unsigned ignored);

/* The same map with no history, as when it is loaded. */
const gs_map *model_to_map(const map_model *m, const gs_allocator *allocator);

#endif
