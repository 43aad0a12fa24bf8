#include "format/build.h"

#include <gridsweep/costs.h>

#include "format/room.h"

enum {
    WORK_OF_A_TILE = 8
};

/* Lets the options override the file, and blames whichever of the two gave a bad value. */
static bool settle_frame(importer *in) {
    const import_options *o = in->options;
    gs_map_def *def = &in->def;
    if (o->tile_size)
        def->tile_size = *o->tile_size;
    def->origin.x += in->origin_tiles.x * def->tile_size.x;
    def->origin.y += in->origin_tiles.y * def->tile_size.y;
    def->tile_size.x /= in->subdivide;
    def->tile_size.y /= in->subdivide;
    if (o->origin)
        def->origin = *o->origin;
    if (o->outside_open)
        def->outside_open = *o->outside_open;

    /* The library would take a size of 0,0 for the default. */
    gs_status status = def->tile_size.x == 0 ? GS_ERROR_TILE_SIZE : gs_map_def_check(def);
    if (status == GS_OK)
        return true;
    bool is_origin = status == GS_ERROR_ORIGIN;
    bool from_option = (is_origin ? o->origin : o->tile_size) != NULL;
    return problem_in_field(in->p, from_option ? PROBLEM_INVALID_FIELD : PROBLEM_UNREADABLE_MAP,
                            is_origin ? "origin" : "tile_size", "%s", gs_status_text(status));
}

static bool check_built(importer *in, gs_status status) {
    if (status == GS_ERROR_MEMORY)
        return problem_out_of_memory(in->p);
    problem_code code =
        status == GS_ERROR_OBSTACLE_LIMIT ? PROBLEM_MAP_TOO_LARGE : PROBLEM_UNREADABLE_MAP;
    return status == GS_OK || problem_set(in->p, code, "%s", gs_status_text(status));
}

static const gs_map *with_obstacles(importer *in, const gs_map *terrain) {
    const gs_edit *edits = (const gs_edit *)in->obstacles.data;
    size_t count = in->obstacles.length / sizeof *edits;
    const gs_map *map = NULL;
    if (!check_built(in,
                     gs_map_edit_metered(terrain, edits, count, in->options->meter, &map, NULL)))
        return NULL;
    if (gs_map_obstacle_count(map) == count)
        return map;
    gs_map_release(map);
    problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "obstacles",
                     "two obstacles have the same id; give each its own");
    return NULL;
}

/* Trades `*map` for one with the importer's costs on `layer`. */
static gs_status add_costs(importer *in, int layer, const gs_map **map) {
    const uint8_t *costs = (const uint8_t *)in->costs[layer].data;
    const int32_t width = in->def.width;
    for (int32_t y = 0; y < in->def.height; y += GS_BAND_ROWS) {
        int32_t rows = in->def.height - y < GS_BAND_ROWS ? in->def.height - y : GS_BAND_ROWS;
        if (!gs_meter_add(in->options->meter, (uint64_t)width * (uint64_t)rows))
            return GS_ERROR_STOPPED;
        const gs_map *next;
        gs_status status =
            gs_map_set_costs(*map, layer, (gs_rect){0, y, width, rows}, &costs[y * width], &next);
        if (status != GS_OK)
            return status;
        gs_map_release(*map);
        *map = next;
    }
    return GS_OK;
}

static const gs_map *build(importer *in) {
    const gs_map *terrain = NULL;
    gs_status status =
        gs_map_create(&in->def, (const gs_layers *)in->tiles.data,
                      (const int32_t *)in->heights.data, in->options->map_allocator, &terrain);
    for (int layer = 0; status == GS_OK && layer < in->def.layer_count; layer++)
        if (in->costs[layer].length)
            status = add_costs(in, layer, &terrain);
    if (!check_built(in, status)) {
        gs_map_release(terrain);
        return NULL;
    }
    if (in->obstacles.length == 0)
        return terrain;
    const gs_map *map = with_obstacles(in, terrain);
    gs_map_release(terrain);
    return map;
}

const gs_map *build_map(importer *in) {
    bool may_build = settle_frame(in) && import_count(in, import_tile_count(in) * WORK_OF_A_TILE) &&
                     room_for_map(in);
    return may_build ? build(in) : NULL;
}
