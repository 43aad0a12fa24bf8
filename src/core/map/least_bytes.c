/* A page of a layer with a wall in it is shared only with layers that are alike there, and a page
 * of heights that is not flat with nothing. Counting those gives most of a map's size. */
#include "core/map/map.h"

/* The layers that differ from `layer` somewhere in `part`. */
static gs_layers layers_differing(const gs_layers *tiles, int32_t width, gs_rect part, int layer) {
    gs_layers differing = 0;
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        const gs_layers *row = &tiles[y * width + part.x];
        for (int32_t x = 0; x < part.width; x++)
            differing |= row[x] >> layer & 1 ? (gs_layers)~row[x] : row[x];
    }
    return differing;
}

static gs_layers layers_walled(const gs_layers *tiles, int32_t width, gs_rect part) {
    gs_layers walled = 0;
    for (int32_t y = part.y; y < part.y + part.height; y++)
        for (int32_t x = part.x; x < part.x + part.width; x++)
            walled |= tiles[y * width + x];
    return walled;
}

static size_t count_layer_pages(const gs_map_def *def, const gs_layers *tiles, gs_rect part) {
    size_t count = 0;
    unsigned uncounted = layers_walled(tiles, def->width, part);
    for (int layer = 0; layer < (def->layer_count ? def->layer_count : 2); layer++) {
        if (uncounted >> layer & 1) {
            count++;
            uncounted &= layers_differing(tiles, def->width, part, layer);
        }
    }
    return count;
}

static bool is_flat(const int32_t *heights, int32_t width, gs_rect part) {
    for (int32_t y = part.y; y < part.y + part.height; y++)
        for (int32_t x = part.x; x < part.x + part.width; x++)
            if (heights[y * width + x])
                return false;
    return true;
}

size_t gs_map_least_bytes(const gs_map_def *def, const gs_layers *tiles, const int32_t *heights) {
    if (gs_map_def_check(def) != GS_OK)
        return 0;
    uint64_t bytes = 0;
    for (gs_parts p = gs_parts_of((gs_rect){0, 0, def->width, def->height}); gs_parts_next(&p);) {
        if (tiles)
            bytes += count_layer_pages(def, tiles, p.part) * sizeof(gs_layer_page);
        if (heights && !is_flat(heights, def->width, p.part))
            bytes += sizeof(gs_height_page);
    }
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}
