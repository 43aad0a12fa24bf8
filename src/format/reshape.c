#include "format/reshape.h"

#include <math.h>

enum {
    GRID_COUNT = 2 + GS_MAX_LAYERS,
    WORK_OF_A_CLIFF_TILE = 3
};

/* Tiles, heights or costs. Those that the file lacks are empty. */
typedef struct tile_grid {
    buffer *items;
    size_t item_size;
} tile_grid;

static tile_grid grid_at(importer *in, int index) {
    if (index == 0)
        return (tile_grid){&in->tiles, sizeof(gs_layers)};
    return index == 1 ? (tile_grid){&in->heights, sizeof(int32_t)}
                      : (tile_grid){&in->costs[index - 2], 1};
}

static int32_t lowest_beside(const int32_t *height, int32_t x, int32_t y, const gs_map_def *def) {
    int32_t beside[] = {height[-(x > 0)], height[x + 1 < def->width],
                        height[y > 0 ? -def->width : 0],
                        height[y + 1 < def->height ? def->width : 0]};
    int32_t lowest = beside[0];
    for (int i = 1; i < 4; i++)
        lowest = beside[i] < lowest ? beside[i] : lowest;
    return lowest;
}

/* Heights were rounded to the nearest step, so 0.1 and 0.4 may lie a step more than 0.3 apart. */
static bool block_cliffs(importer *in, double max_step) {
    if (in->heights.length == 0) {
        import_warn(in, "max_step did nothing, as the document has no heights");
        return true;
    }
    const int64_t most = (int64_t)ceil(fmin(max_step, 2.0 * GS_MAX_COORDINATE) * GS_ONE);
    const int32_t *height = (const int32_t *)in->heights.data;
    gs_layers *tile = (gs_layers *)in->tiles.data;
    for (int32_t y = 0; y < in->def.height; y++) {
        if (!import_count(in, (uint64_t)in->def.width * WORK_OF_A_CLIFF_TILE))
            return false;
        for (int32_t x = 0; x < in->def.width; x++, height++, tile++)
            if ((int64_t)*height - lowest_beside(height, x, y, &in->def) > most)
                *tile |= 1;
    }
    import_rule(in, "; tiles more than %g above one beside them block %s", max_step,
                in->layer_names[0]);
    return true;
}

static bool flip_grid(importer *in, tile_grid g) {
    size_t row = (size_t)in->def.width * g.item_size;
    char *top = g.items->data, *bottom = top + g.items->length - row;
    for (; top < bottom; top += row, bottom -= row) {
        if (!import_count(in, row))
            return false;
        for (size_t i = 0; i < row; i++) {
            char kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    }
    return true;
}

static bool flip(importer *in) {
    for (int i = 0; i < GRID_COUNT; i++)
        if (grid_at(in, i).items->length && !flip_grid(in, grid_at(in, i)))
            return false;
    gs_edit *edits = (gs_edit *)in->obstacles.data;
    for (size_t i = 0; i < in->obstacles.length / sizeof *edits; i++)
        edits[i].rect.y = in->def.height - edits[i].rect.y - edits[i].rect.height;
    return true;
}

static bool subdivide_grid(importer *in, tile_grid g, size_t n) {
    size_t row = (size_t)in->def.width * g.item_size, fine_row = row * n;
    buffer fine = import_buffer(in);
    char *to = buffer_extend(&fine, g.items->length * n * n);
    if (!to)
        return problem_out_of_memory(in->p);
    const char *from = g.items->data;
    bool goes_on = true;
    for (int32_t y = 0; y < in->def.height && goes_on; y++) {
        for (const char *end = from + row; from < end; from += g.item_size)
            for (size_t copy = 0; copy < n; copy++, to += g.item_size)
                memcpy(to, from, g.item_size);
        for (size_t copy = 1; copy < n; copy++, to += fine_row)
            memcpy(to, to - fine_row, fine_row);
        goes_on = import_count(in, fine_row * n);
    }
    buffer_free(g.items);
    *g.items = fine;
    return goes_on;
}

static bool subdivide(importer *in, int32_t n) {
    for (int i = 0; i < GRID_COUNT; i++)
        if (grid_at(in, i).items->length && !subdivide_grid(in, grid_at(in, i), (size_t)n))
            return false;
    gs_edit *edits = (gs_edit *)in->obstacles.data;
    for (size_t i = 0; i < in->obstacles.length / sizeof *edits; i++) {
        gs_rect r = edits[i].rect;
        edits[i].rect = (gs_rect){r.x * n, r.y * n, r.width * n, r.height * n};
    }
    in->def.width *= n;
    in->def.height *= n;
    return true;
}

bool reshape(importer *in) {
    const import_options *o = in->options;
    return (!o->max_step || block_cliffs(in, *o->max_step)) && (!o->flip_y || flip(in)) &&
           (in->subdivide == 1 || in->reader_subdivides || subdivide(in, in->subdivide));
}
