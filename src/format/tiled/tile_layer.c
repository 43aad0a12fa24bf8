/* Tile layers, whole or in chunks, in each of their encodings. */
#include <endian.h>
#include <math.h>
#include <stdio.h>

#include "format/tiled/tiled.h"
#include "support/limits.h"

enum {
    WORK_OF_TILE = 8
};

/* A layer or a chunk, in the file's tiles, with the layer's offset applied. */
typedef struct patch {
    const cJSON *node;
    gs_vec2 at, size;
} patch;

static gs_vec2 whole_offset(const tiled_layer *layer) {
    return (gs_vec2){floor(layer->offset.x + 0.5), floor(layer->offset.y + 0.5)};
}

static bool read_patch(tiled *t, const tiled_layer *layer, const cJSON *node, patch *p) {
    *p = (patch){.node = node, .size = {t->canvas.width, t->canvas.height}};
    if (!tiled_number(t->in, node, "x", &p->at.x) || !tiled_number(t->in, node, "y", &p->at.y) ||
        !tiled_number(t->in, node, "width", &p->size.x) ||
        !tiled_number(t->in, node, "height", &p->size.y))
        return false;
    if (p->size.x < 1 || p->size.y < 1 || p->size.x != floor(p->size.x) ||
        p->size.y != floor(p->size.y) || p->at.x != floor(p->at.x) || p->at.y != floor(p->at.y))
        return json_source_fail(t->in, node,
                                "layer \"%.64s\" needs a whole position and a whole size above 0",
                                layer->name);
    gs_vec2 offset = whole_offset(layer);
    p->at = (gs_vec2){p->at.x + offset.x, p->at.y + offset.y};
    return true;
}

bool tile_layer_measure(tiled *t, const tiled_layer *layer, gs_vec2 *low, gs_vec2 *high) {
    for (const cJSON *chunk = json_first_of(layer->node, "chunks"); chunk; chunk = chunk->next) {
        patch p;
        if (!read_patch(t, layer, chunk, &p))
            return false;
        *low = (gs_vec2){fmin(low->x, p.at.x), fmin(low->y, p.at.y)};
        *high = (gs_vec2){fmax(high->x, p.at.x + p.size.x), fmax(high->y, p.at.y + p.size.y)};
    }
    return true;
}

/* With solid_values, solid_layers only says in which layers those values count. */
static gs_layers tile_blocks(tiled *t, const tiled_layer *layer, uint32_t gid) {
    tile_verdict *v = &t->verdicts[gid % COUNT_OF(t->verdicts)];
    if (v->gid != gid) {
        *v = (tile_verdict){gid, selection_match_value(&t->values, gid),
                            tilesets_blocks(&t->tilesets, gid)};
        t->canvas.work += t->values.count;
    }
    if (t->values.count && t->names.count)
        return (layer->blocks & v->by_value) | v->by_property;
    return (gid ? layer->blocks : 0) | v->by_value | v->by_property;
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

static void paint_gids(tiled *t, const tiled_layer *layer, const patch *p) {
    const canvas *c = &t->canvas;
    const uint32_t *gid = (const uint32_t *)t->unpacked.data;
    int64_t left = (int64_t)fmin(fmax(p->at.x - t->corner.x, INT32_MIN), INT32_MAX);
    int64_t top = (int64_t)fmin(fmax(p->at.y - t->corner.y, INT32_MIN), INT32_MAX);
    int64_t right = left + (int64_t)p->size.x, bottom = top + (int64_t)p->size.y;
    for (int64_t y = top; y < bottom; y++) {
        for (int64_t x = left; x < right; x++) {
            gs_layers blocks = tile_blocks(t, layer, le32toh(*gid++) & GID_MASK);
            if (x >= 0 && x < c->width && y >= 0 && y < c->height)
                c->tiles[y * c->width + x] |= blocks;
            else
                t->stray_tiles += blocks != 0;
        }
    }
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
    if (!tiled_afford(t, (uint64_t)count * WORK_OF_TILE) || !unpack(t, layer, &p, method))
        return false;
    paint_gids(t, layer, &p);
    return true;
}

bool tile_layer_paint(tiled *t, const tiled_layer *layer) {
    if (!layer->blocks && !t->tilesets.solid_tiles.length && (!t->values.count || t->names.count))
        return true;
    compression method = COMPRESSION_NONE;
    if (!read_compression(t, layer, &method))
        return false;
    gs_vec2 whole = whole_offset(layer);
    if (whole.x != layer->offset.x || whole.y != layer->offset.y)
        import_warn(t->in, "the offset of layer \"%.64s\" was rounded to %.0f, %.0f whole tiles",
                    layer->name, whole.x, whole.y);

    const cJSON *chunk = json_first_of(layer->node, "chunks");
    if (!chunk && (json_member(layer->node, "data", JSON_ANY_TYPE) || !t->infinite))
        return paint_patch(t, layer, layer->node, method);
    for (; chunk; chunk = chunk->next)
        if (!paint_patch(t, layer, chunk, method))
            return false;
    return true;
}
