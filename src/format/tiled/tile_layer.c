/* Tile layers, whole or in chunks, in each of their encodings. */
#include <endian.h>
#include <math.h>
#include <stdio.h>

#include "format/tiled/tiled.h"
#include "support/limits.h"

enum {
    WORK_OF_A_TILE = 3,
    WORK_OF_A_VERDICT = 60,
    FEWEST_VERDICTS = 256,
    MOST_VERDICTS = 16384,
    TILES_TO_A_VERDICT = 32,
    MOST_MIXED_LAYERS = 3 /* to warn of, so that there is room for other warnings */
};

/* A layer or a chunk, in the file's tiles, without the layer's offset. */
typedef struct patch {
    const cJSON *node;
    gs_vec2 at, size;
} patch;

/* In the map's own tiles, which may be finer than the file's. */
static gs_vec2 whole_offset(const tiled *t, const tiled_layer *layer) {
    double n = t->in->subdivide;
    return (gs_vec2){floor(layer->offset.x * n + 0.5), floor(layer->offset.y * n + 0.5)};
}

static bool read_patch(tiled *t, const tiled_layer *layer, const cJSON *node, patch *p) {
    *p = (patch){.node = node, .size = t->size};
    if (!tiled_number(t->in, node, "x", &p->at.x) || !tiled_number(t->in, node, "y", &p->at.y) ||
        !tiled_number(t->in, node, "width", &p->size.x) ||
        !tiled_number(t->in, node, "height", &p->size.y))
        return false;
    if (p->size.x < 1 || p->size.y < 1 || p->size.x != floor(p->size.x) ||
        p->size.y != floor(p->size.y) || p->at.x != floor(p->at.x) || p->at.y != floor(p->at.y))
        return json_source_fail(t->in, node,
                                "layer \"%.64s\" needs a whole position and a whole size above 0",
                                layer->name);
    return true;
}

bool tile_layer_measure(tiled *t, const tiled_layer *layer) {
    gs_vec2 offset = whole_offset(t, layer);
    for (const cJSON *chunk = json_first_of(layer->node, "chunks"); chunk; chunk = chunk->next) {
        patch p;
        if (!read_patch(t, layer, chunk, &p))
            return false;
        gs_vec2 at = {p.at.x + offset.x / t->in->subdivide, p.at.y + offset.y / t->in->subdivide};
        extent_add(&t->extent, at);
        extent_add(&t->extent, (gs_vec2){at.x + p.size.x, at.y + p.size.y});
    }
    return true;
}

/* With solid_values, solid_layers only says in which layers those values count. */
static void judge(tiled *t, const tiled_layer *layer, uint32_t gid, tile_verdict *v) {
    gs_meter_add(t->canvas.meter, WORK_OF_A_VERDICT + t->values.count + t->cost_values.count);
    tile_ref ref = tilesets_find(t, gid);
    tile_kind kind = tilesets_kind(t, ref);
    tile_costs listed = layer->scope ? selection_costs(&t->cost_values, gid) : (tile_costs){0};
    gs_layers by_value = selection_match_value(&t->values, gid) & layer->scope;
    gs_layers by_layer = gid && !listed.layers ? layer->blocks : 0;
    if (t->values.count && t->names.count) {
        by_value &= layer->blocks;
        by_layer = 0;
    }
    tile_look look = tiled_look(t, layer, &kind, &kind.marks, &listed, by_layer | by_value);
    if (!gid)
        look.costs = listed;
    *v = (tile_verdict){layer->node, gid, ref, look};
    if (look.blocks && by_layer && !look.by_shapes)
        distinct_values_add(&t->wall_ids, gid);
    if (gid && look.blocks && !look.by_shapes && tile_is_large(t, ref, &kind))
        distinct_values_add(&t->notes.large_ids, gid);
    if (gid)
        distinct_values_add(&t->notes.ids, gid);
}

static bool read_compression(tiled *t, const tiled_layer *layer, compression *method) {
    static const char *const names[] = {[COMPRESSION_NONE] = "",
                                        [COMPRESSION_ZLIB] = "zlib",
                                        [COMPRESSION_GZIP] = "gzip",
                                        [COMPRESSION_ZSTD] = "zstd"};
    const char *name = json_member_text(layer->node, "compression", "");
    const char *encoding = json_member_text(layer->node, "encoding", "csv");
    if (strcmp(encoding, "csv") != 0 && strcmp(encoding, "base64") != 0)
        return json_source_fail(t->in, layer->node, "the encoding \"%.32s\" is not csv or base64",
                                encoding);
    for (*method = 0; *method < COUNT_OF(names); ++*method)
        if (strcmp(names[*method], name) == 0)
            return true;
    return json_source_fail(t->in, layer->node,
                            "the compression \"%.32s\" is not zlib, gzip or zstd", name);
}

/* Leaves the gids in `t->unpacked`, little-endian. */
static bool unpack(tiled *t, const tiled_layer *layer, const patch *p, compression method) {
    importer *in = t->in;
    char what[96];
    snprintf(what, sizeof what, "the data of layer \"%.64s\"", layer->name);
    size_t count = (size_t)(p->size.x * p->size.y), found = 0;
    const cJSON *data = json_member(p->node, "data", JSON_ANY_TYPE);
    if (json_is(data, cJSON_String))
        return import_unpack(in, span_of(data->valuestring), method, count * sizeof(uint32_t), what,
                             &t->unpacked) ||
               json_source_place_problem(in, p->node);

    buffer_rewind(&t->unpacked, 0);
    t->unpacked.limit = 0;
    number_cursor cursor = number_cursor_start(data);
    if (cursor.text && strlen(cursor.text) >= count)
        buffer_reserve(&t->unpacked, count * sizeof(uint32_t));
    for (double value; number_cursor_next(&cursor, &value); found++) {
        /* Some exporters write a flipped tile as a negative number. */
        cursor.failed = value < INT32_MIN || value > UINT32_MAX || value != (double)(int64_t)value;
        if (cursor.failed)
            break;
        if (found < count)
            buffer_append(&t->unpacked, &(uint32_t){htole32((uint32_t)(int64_t)value)}, 4);
    }
    if (data && cursor.failed)
        return json_source_fail(in, p->node, "in %s, item %zu is not a tile id", what, found + 1);
    if (found != count)
        return json_source_fail(in, p->node, "%s has %zu tiles, but its size is %.0f x %.0f", what,
                                found, p->size.x, p->size.y);
    return t->unpacked.failure == BUFFER_OK || problem_out_of_memory(in->p);
}

/* `cell` is in the file's tiles, and `left` and `top` are the same place on the canvas. */
static void paint_cell(tiled *t, const tiled_layer *layer, const tile_verdict *v, uint32_t flips,
                       gs_vec2 cell, int64_t left, int64_t top) {
    canvas *c = &t->canvas;
    c->layers = v->look.by_shapes ? 0 : v->look.blocks;
    c->costs = v->look.costs;
    c->painted = false;
    if (c->layers || c->costs.layers)
        paint_tiles(c, left, top, left + t->in->subdivide, top + t->in->subdivide);
    t->notes.stray_tiles += c->layers && !c->painted;
    if (!v->look.by_shapes)
        return;
    c->layers = v->look.blocks;
    c->costs.layers = 0;
    tile_ref ref = v->ref;
    ref.flips = flips;
    tile_paint_in_cell(t, ref, (gs_vec2){cell.x + layer->offset.x, cell.y + layer->offset.y});
}

static int64_t on_canvas(const tiled *t, double file_tiles, double whole_offset) {
    return (int64_t)fmin(fmax(file_tiles * t->in->subdivide + whole_offset, INT32_MIN), INT32_MAX);
}

static bool paint_gids(tiled *t, const tiled_layer *layer, const patch *p) {
    const canvas *c = &t->canvas;
    const uint32_t *next = (const uint32_t *)t->unpacked.data;
    tile_verdict *verdicts = (tile_verdict *)t->verdicts.data;
    const size_t last_verdict = t->verdicts.length / sizeof *verdicts - 1;
    const gs_vec2 offset = whole_offset(t, layer);
    const int64_t n = t->in->subdivide, columns = (int64_t)p->size.x, rows = (int64_t)p->size.y;
    const int64_t left = on_canvas(t, p->at.x - t->corner.x, offset.x);
    const int64_t top = on_canvas(t, p->at.y - t->corner.y, offset.y);
    /* Most maps need nothing but a tile's layers. */
    const bool is_plain = n == 1 && !t->uses_shapes && !t->cost_layers;
    for (int64_t row = 0, y = top; row < rows; row++, y += n) {
        for (int64_t column = 0, x = left; column < columns; column++, x += n) {
            uint32_t cell = le32toh(*next++), gid = cell & GID_MASK;
            tile_verdict *v = &verdicts[gid & last_verdict];
            if (v->gid != gid || v->layer != layer->node)
                judge(t, layer, gid, v);
            if (is_plain && x >= 0 && x < c->width && y >= 0 && y < c->height)
                c->tiles[y * c->width + x] |= v->look.blocks;
            else if (v->look.blocks || v->look.costs.layers)
                paint_cell(t, layer, v, cell & ~GID_MASK,
                           (gs_vec2){p->at.x + (double)column, p->at.y + (double)row}, x, y);
        }
        if (!import_count(t->in, (uint64_t)columns * WORK_OF_A_TILE))
            return false;
    }
    return true;
}

static bool paint_patch(tiled *t, const tiled_layer *layer, const cJSON *node, compression method) {
    patch p;
    if (!read_patch(t, layer, node, &p))
        return false;
    double count = p.size.x * p.size.y;
    if (count * sizeof(uint32_t) > LIMIT_MAP_BYTES)
        return problem_set(t->in->p, PROBLEM_MAP_TOO_LARGE,
                           "layer \"%.64s\" of %.0f x %.0f tiles unpacks to more than %zu MiB",
                           layer->name, p.size.x, p.size.y, LIMIT_MAP_BYTES / MIB);
    return unpack(t, layer, &p, method) && paint_gids(t, layer, &p);
}

/* A power of two, which grows with the map: a large one may use thousands of tiles. */
static bool start_verdicts(tiled *t) {
    size_t count = FEWEST_VERDICTS;
    while (count < MOST_VERDICTS && count * TILES_TO_A_VERDICT < import_tile_count(t->in))
        count *= 2;
    void *verdicts = buffer_extend(&t->verdicts, count * sizeof(tile_verdict));
    if (!verdicts)
        return problem_out_of_memory(t->in->p);
    memset(verdicts, 0, t->verdicts.length);
    return true;
}

static bool matters(const tiled *t, const tiled_layer *layer) {
    bool tiles_matter = t->has_solid_tiles || t->uses_shapes || t->cost_layers ||
                        (t->values.count && !t->names.count);
    return layer->blocks || (layer->scope && tiles_matter);
}

bool tile_layer_paint(tiled *t, const tiled_layer *layer) {
    if (!matters(t, layer))
        return true;
    compression method = COMPRESSION_NONE;
    if (!read_compression(t, layer, &method) || (!t->verdicts.length && !start_verdicts(t)))
        return false;
    gs_vec2 whole = whole_offset(t, layer);
    if (whole.x != layer->offset.x * t->in->subdivide ||
        whole.y != layer->offset.y * t->in->subdivide)
        mentions_add(&t->notes.rounded_layers, span_of(layer->name));

    t->wall_ids.count = 0;
    const cJSON *chunk = json_first_of(layer->node, "chunks");
    bool is_whole = !chunk && (json_member(layer->node, "data", JSON_ANY_TYPE) || !t->infinite);
    if (is_whole && !paint_patch(t, layer, layer->node, method))
        return false;
    for (; chunk; chunk = chunk->next)
        if (!paint_patch(t, layer, chunk, method))
            return false;
    if (distinct_values_are_few(&t->wall_ids) && t->notes.mixed_layers++ < MOST_MIXED_LAYERS)
        import_warn(t->in,
                    "the tile ids %s of \"%.64s\" all became walls; choose among them with "
                    "solid_layers and solid_values",
                    distinct_values_text(&t->wall_ids).text, layer->name);
    return true;
}
