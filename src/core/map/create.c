/* Building a map from arrays of tiles. */
#include <string.h>

#include "core/map/hash.h"
#include "core/map/obstacles.h"
#include "core/map/skip.h"
#include "core/map/write.h"

_Static_assert(GS_BAND_ROWS == GS_PAGE_SIDE, "a band is one row of pages");

static gs_map_def with_defaults(const gs_map_def *given) {
    gs_map_def def = *given;
    if (def.tile_size.x == 0 && def.tile_size.y == 0)
        def.tile_size = (gs_vec2){1, 1};
    /* Adding zero turns -0 into 0, which would otherwise hash differently. */
    def.origin = (gs_vec2){def.origin.x + 0.0, def.origin.y + 0.0};
    if (def.layer_count == 0) {
        def.layer_count = 2;
        def.layer_names[0] = "ground";
        def.layer_names[1] = "sight";
    }
    return def;
}

static gs_status check_axis(double tile_size, double origin) {
    if (!(tile_size >= GS_MIN_TILE_SIZE && tile_size <= GS_MAX_TILE_SIZE))
        return GS_ERROR_TILE_SIZE;
    return fabs(origin / tile_size) <= GS_MAX_ORIGIN ? GS_OK : GS_ERROR_ORIGIN;
}

gs_status gs_map_def_check(const gs_map_def *def) {
    if (!def)
        return GS_ERROR_ARGUMENT;
    gs_map_def full = with_defaults(def);
    if (full.width < 1 || full.height < 1 || full.width > GS_MAX_SIDE ||
        full.height > GS_MAX_SIDE || full.width * full.height > GS_MAX_TILES)
        return GS_ERROR_MAP_SIZE;
    if (full.layer_count < 1 || full.layer_count > GS_MAX_LAYERS)
        return GS_ERROR_LAYER;
    for (int i = 0; i < full.layer_count; i++) {
        if (!gs_name_is_valid(full.layer_names[i]))
            return GS_ERROR_NAME;
        for (int k = 0; k < i; k++)
            if (strcmp(full.layer_names[i], full.layer_names[k]) == 0)
                return GS_ERROR_LAYER;
    }
    gs_status status = check_axis(full.tile_size.x, full.origin.x);
    return status != GS_OK ? status : check_axis(full.tile_size.y, full.origin.y);
}

static uint64_t hash_shape(const gs_map_def *def) {
    uint64_t hash = gs_hash_pair(def->outside_open, def->width, def->height);
    const double frame[] = {def->tile_size.x, def->tile_size.y, def->origin.x, def->origin.y};
    for (size_t i = 0; i < sizeof frame / sizeof *frame; i++) {
        uint64_t bits;
        memcpy(&bits, &frame[i], sizeof bits);
        hash = gs_hash_mix(hash, bits);
    }
    for (int i = 0; i < def->layer_count; i++)
        hash = gs_hash_text(hash, def->layer_names[i]);
    return hash;
}

/* A map with a shape but no pages yet; NULL if out of memory. */
static gs_map *allocate_map(const gs_map_def *given, const gs_allocator *allocator) {
    gs_map_def def = with_defaults(given);
    size_t size = sizeof(gs_map);
    for (int i = 0; i < def.layer_count; i++)
        size += strlen(def.layer_names[i]) + 1;
    gs_map *map = gs_allocate(allocator, size);
    if (!map)
        return NULL;
    memset(map, 0, size);
    atomic_init(&map->references, 1);
    map->size = size;
    if (allocator)
        map->allocator = *allocator;
    map->def = def;
    map->step = (gs_vec2){def.tile_size.x / GS_ONE, def.tile_size.y / GS_ONE};
    map->shape_hash = hash_shape(&def);

    gs_plane empty = {NULL, (def.width + GS_PAGE_MASK) >> GS_PAGE_BITS,
                      (def.height + GS_PAGE_MASK) >> GS_PAGE_BITS};
    char *name = map->names;
    for (int i = 0; i < GS_MAX_LAYERS; i++) {
        map->def.layer_names[i] = NULL;
        map->layers[i].pages = empty;
        map->cost_ranges[i] = (gs_cost_range){1, 1};
        if (i < def.layer_count) {
            size_t bytes = strlen(def.layer_names[i]) + 1;
            map->def.layer_names[i] = memcpy(name, def.layer_names[i], bytes);
            name += bytes;
        }
    }
    map->heights = map->obstacles_by_place = empty;
    map->costs = (gs_plane){NULL, empty.width, empty.height * def.layer_count};
    map->obstacles_by_id = (gs_plane){NULL, GS_ID_BUCKET_SIDE, GS_ID_BUCKET_SIDE};
    return map;
}

/* Points every slot at one open page, so that wide open ground never gets pages of its own. */
static bool start_open(gs_map *map, gs_layer *layer) {
    gs_layer_page *open = gs_plane_write(&layer->pages, &map->allocator, 0, 0, sizeof *open);
    if (!open)
        return false;
    memset(open->skip, 0xff, sizeof open->skip);
    for (gs_parts p = gs_parts_of(gs_map_bounds(map)); gs_parts_next(&p);)
        if (!gs_plane_set(&layer->pages, &map->allocator, p.column, p.row, open))
            return false;
    return true;
}

static gs_rect band_at(const gs_map *map, int32_t y) {
    return (gs_rect){0, y, map->def.width, gs_min(GS_BAND_ROWS, map->def.height - y)};
}

static bool write_band(gs_map *map, int index, gs_rect band, const gs_layers *tiles) {
    gs_layer *layer = &map->layers[index];
    for (gs_parts p = gs_parts_of(band); gs_parts_next(&p);) {
        gs_page_bits bits = {0};
        memset(bits.rows, 0xff, sizeof bits.rows);
        for (int32_t y = 0; y < p.part.height; y++) {
            uint64_t word = 0;
            for (int32_t x = 0; tiles && x < p.part.width; x++)
                word |= (uint64_t)(tiles[y * band.width + p.part.x + x] >> index & 1) << x;
            bits.terrain[y] = word;
            bits.rows[y] = word | ~gs_span_bits(0, p.part.width);
        }
        if (!gs_write_bits(map, layer, p.column, p.row, &bits))
            return false;
        int32_t overhang = GS_PAGE_TILES - p.part.width * p.part.height;
        layer->blocked_count -= overhang;
    }
    return true;
}

/* A layer is only built once it differs from all earlier ones; until then it follows the first that
 * it is like, its leader. This starts the layers that `tiles` sets apart. */
static void split_layers(gs_map *map, int *leaders, const gs_layers *tiles, int32_t count) {
    for (int layer = map->def.layer_count - 1; layer > 0; layer--) {
        gs_layers differing = 0;
        for (int32_t i = 0; leaders[layer] != layer && i < count; i++) {
            bool blocks = tiles[i] >> layer & 1;
            differing |= blocks ? (gs_layers)~tiles[i] : tiles[i];
        }
        int old = leaders[layer], leader = old;
        while (leaders[leader] != old || differing >> leader & 1)
            leader++;
        leaders[layer] = leader;
        if (leader == layer && old != layer)
            gs_layer_share(map, layer, old);
    }
}

static gs_status build_layers(gs_map *map, const gs_map_source *source) {
    int leaders[GS_MAX_LAYERS] = {0};
    if (!start_open(map, &map->layers[0]))
        return GS_ERROR_MEMORY;
    for (int32_t y = 0; y < map->def.height; y += GS_BAND_ROWS) {
        gs_rect band = band_at(map, y);
        const gs_layers *tiles =
            source->tiles ? source->tiles(source->context, y, band.height) : NULL;
        if (tiles)
            split_layers(map, leaders, tiles, band.width * band.height);
        else if (source->tiles)
            return GS_ERROR_ARGUMENT;
        for (int layer = 0; layer < map->def.layer_count; layer++)
            if (leaders[layer] == layer && !write_band(map, layer, band, tiles))
                return GS_ERROR_MEMORY;
    }
    for (int layer = 0; layer < map->def.layer_count; layer++) {
        if (leaders[layer] != layer)
            gs_layer_share(map, layer, leaders[layer]);
        else if (!gs_skip_build(map, &map->layers[layer]) ||
                 gs_layer_share_places(map, layer, NULL, NULL) != GS_OK)
            return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

static gs_status build_heights(gs_map *map, const gs_map_source *source) {
    for (int32_t top = 0; source->heights && top < map->def.height; top += GS_BAND_ROWS) {
        gs_rect band = band_at(map, top);
        const int32_t *heights = source->heights(source->context, top, band.height);
        if (!heights)
            return GS_ERROR_ARGUMENT;
        for (int32_t i = 0; i < band.width * band.height; i++)
            if (!gs_steps_in_range(heights[i]))
                return GS_ERROR_COORDINATE;
        for (gs_parts p = gs_parts_of(band); gs_parts_next(&p);)
            for (int32_t y = 0; y < band.height; y++)
                if (!gs_write_heights(map, p.part.x, top + y, &heights[y * band.width + p.part.x],
                                      p.part.width))
                    return GS_ERROR_MEMORY;
    }
    return GS_OK;
}

gs_status gs_map_create_from(const gs_map_def *def, const gs_map_source *source,
                             const gs_allocator *allocator, const gs_map **map) {
    if (!def || !source || !map)
        return GS_ERROR_ARGUMENT;
    gs_status status = gs_map_def_check(def);
    if (status != GS_OK)
        return status;
    gs_map *built = allocate_map(def, allocator);
    if (!built)
        return GS_ERROR_MEMORY;
    status = build_layers(built, source);
    if (status == GS_OK)
        status = build_heights(built, source);
    return gs_map_hand_out(built, status, map);
}

typedef struct arrays {
    const gs_layers *tiles;
    const int32_t *heights;
    int32_t width;
} arrays;

static const gs_layers *tiles_of(void *context, int32_t y, int32_t rows) {
    (void)rows;
    const arrays *whole = context;
    return &whole->tiles[y * whole->width];
}

static const int32_t *heights_of(void *context, int32_t y, int32_t rows) {
    (void)rows;
    const arrays *whole = context;
    return &whole->heights[y * whole->width];
}

gs_status gs_map_create(const gs_map_def *def, const gs_layers *tiles, const int32_t *heights,
                        const gs_allocator *allocator, const gs_map **map) {
    arrays whole = {tiles, heights, def ? def->width : 0};
    gs_map_source source = {tiles ? tiles_of : NULL, heights ? heights_of : NULL, &whole, {0}};
    return gs_map_create_from(def, &source, allocator, map);
}
