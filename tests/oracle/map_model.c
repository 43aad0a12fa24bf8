#include "oracle/map_model.h"

#include <gridsweep/costs.h>

#include <string.h>

#include "support/testing.h"

const char *const model_ids[MODEL_IDS] = {"a", "b",     "c",    "d",     "e",    "f",
                                          "g", "o2848", "o285", "o3600", "o475", "o5275"};

void model_init(map_model *m, int32_t width, int32_t height, int layer_count) {
    REQUIRE(width * height <= MODEL_TILES && layer_count <= MODEL_LAYERS, "too large a model");
    memset(m, 0, sizeof *m);
    memset(m->costs, 1, sizeof m->costs);
    m->def = (gs_map_def){width, height, .layer_count = layer_count,
                          .layer_names = {"ground", "sight", "air", "water"}};
}

static void fill_tile(map_model *m, const gs_edit *edit, int32_t tile) {
    if (edit->sets_blocks)
        m->terrain[tile] = edit->blocks;
    if (edit->sets_height)
        m->heights[tile] = edit->height;
    for (int layer = 0; layer < m->def.layer_count; layer++)
        if (edit->cost_layers >> layer & 1)
            m->costs[layer][tile] = edit->cost;
}

void model_apply(map_model *m, const gs_edit *edit) {
    if (edit->op == GS_EDIT_FILL) {
        for (int32_t y = edit->rect.y; y < edit->rect.y + edit->rect.height; y++)
            for (int32_t x = edit->rect.x; x < edit->rect.x + edit->rect.width; x++)
                fill_tile(m, edit, y * m->def.width + x);
        return;
    }
    for (int i = 0; i < MODEL_IDS; i++) {
        if (strcmp(model_ids[i], edit->id) != 0)
            continue;
        m->placed[i] = edit->op == GS_EDIT_PLACE ? *edit : (gs_edit){0};
        if (edit->op == GS_EDIT_PLACE && !edit->sets_blocks)
            m->placed[i].blocks = (gs_layers)((1 << m->def.layer_count) - 1);
    }
}

void model_open_gates(map_model *m, int team) {
    for (int i = 0; i < MODEL_IDS; i++)
        if (m->placed[i].open_to >> team & 1)
            m->placed[i] = (gs_edit){0};
}

int model_obstacle_on(const map_model *m, int layer, int32_t x, int32_t y, unsigned ignored) {
    for (int i = 0; i < MODEL_IDS; i++) {
        gs_rect r = m->placed[i].rect;
        if (x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height &&
            m->placed[i].blocks >> layer & 1 && !(ignored >> i & 1))
            return i;
    }
    return -1;
}

bool model_blocks(const map_model *m, int layer, int32_t x, int32_t y, unsigned ignored) {
    return m->terrain[y * m->def.width + x] >> layer & 1 ||
           model_obstacle_on(m, layer, x, y, ignored) >= 0;
}

const gs_map *model_to_map(const map_model *m, const gs_allocator *allocator) {
    const gs_map *map, *next;
    REQUIRE(gs_map_create(&m->def, m->terrain, m->heights, allocator, &map) == GS_OK, "create");
    for (int layer = 0; layer < m->def.layer_count; layer++) {
        gs_rect all = {0, 0, m->def.width, m->def.height};
        REQUIRE(gs_map_set_costs(map, layer, all, m->costs[layer], &next) == GS_OK, "costs");
        gs_map_release(map);
        map = next;
    }
    gs_edit places[MODEL_IDS];
    size_t count = 0;
    for (int i = MODEL_IDS - 1; i >= 0; i--)
        if (m->placed[i].id)
            places[count++] = m->placed[i];
    REQUIRE(gs_map_edit(map, places, count, &next, NULL) == GS_OK, "obstacles");
    gs_map_release(map);
    return next;
}
