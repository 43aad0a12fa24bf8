/* Writes gridsweep's own JSON document. */
#include <gridsweep/costs.h>
#include <gridsweep/teams.h>

#include <endian.h>

#include "format/readers.h"
#include "format/writers.h"
#include "support/base64.h"
#include "support/json_writer.h"

/* The first three are for no layer, all layers and the first layer, as in the default legend. None
 * is a digit or a separator, so that no row can be taken for numbers. */
static const char SYMBOLS[] = ".#~abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

enum {
    SYMBOL_COUNT = sizeof SYMBOLS - 1,
    USUAL_SYMBOLS = 3,
    /* As text a height takes up to 13 bytes and a cost 4, so this many of each stay well within an
     * upload's limit. */
    MOST_PLAIN_HEIGHTS = 1 << 22,
    MOST_PLAIN_COSTS = 1 << 22
};

typedef struct writer {
    const gs_map *map;
    gs_rect rect;
    size_t count; /* of tiles */
    buffer *out;
} writer;

/* Gives each set of layers in use a symbol, in `symbols`, and writes the legend. False, with
 * nothing written, if there are too many. */
static bool write_legend(const writer *w, const gs_layers *tiles, char *symbols) {
    gs_layers all = (gs_layers)((1U << gs_map_describe(w->map)->layer_count) - 1);
    gs_layers sets[SYMBOL_COUNT] = {0, all, 1};
    size_t used = USUAL_SYMBOLS;
    for (size_t i = 0; i < w->count; i++) {
        if (symbols[tiles[i]])
            continue;
        size_t at = 0;
        while (at < used && sets[at] != tiles[i])
            at++;
        if (at == SYMBOL_COUNT)
            return false;
        used += at == used;
        sets[at] = tiles[i];
        symbols[tiles[i]] = SYMBOLS[at];
    }
    JSON_KEY(w->out, "legend");
    json_begin_object(w->out);
    for (size_t i = 0; i < used; i++) {
        if (symbols[sets[i]] != SYMBOLS[i])
            continue;
        json_key(w->out, (char[]){SYMBOLS[i], '\0'});
        json_layers(w->out, w->map, sets[i]);
    }
    json_end_object(w->out);
    return true;
}

/* One row a line, so that the document shows the map and differs line by line. */
static void write_rows(const writer *w, const gs_layers *tiles, const char *symbols) {
    JSON_KEY(w->out, "rows");
    json_begin_array(w->out);
    for (int32_t y = 0; y < w->rect.height; y++) {
        buffer_append_text(w->out, y ? ",\n\"" : "\n\"");
        char *row = buffer_extend(w->out, (size_t)w->rect.width);
        for (int32_t x = 0; row && x < w->rect.width; x++)
            row[x] = symbols[*tiles++];
        buffer_append_text(w->out, "\"");
    }
    buffer_append_text(w->out, "\n]");
}

static void write_packed(const writer *w, const void *bytes, size_t length) {
    buffer packed = {.allocator = w->out->allocator};
    compress_zlib(bytes, length, &packed);
    JSON_LITERAL(w->out, "\"");
    base64_append(w->out, packed.data, packed.length);
    buffer_append_text(w->out, "\"");
    end_scratch(&packed, w->out);
}

static void write_terrain(const writer *w) {
    buffer scratch = {.allocator = w->out->allocator};
    size_t set_count = (size_t)1 << gs_map_describe(w->map)->layer_count;
    gs_layers *tiles = buffer_extend(&scratch, w->count * sizeof *tiles + set_count);
    if (tiles) {
        char *symbols = memset(tiles + w->count, 0, set_count);
        gs_map_read_terrain(w->map, w->rect, tiles);
        if (write_legend(w, tiles, symbols)) {
            write_rows(w, tiles, symbols);
        } else {
            for (size_t i = 0; i < w->count; i++)
                tiles[i] = htole16(tiles[i]);
            JSON_KEY(w->out, "tiles");
            write_packed(w, tiles, w->count * sizeof *tiles);
        }
    }
    end_scratch(&scratch, w->out);
}

static void write_plain_heights(const writer *w, const int32_t *heights) {
    json_begin_array(w->out);
    for (int32_t y = 0; y < w->rect.height; y++) {
        buffer_append_text(w->out, y ? ",\n[" : "\n[");
        for (int32_t x = 0; x < w->rect.width; x++)
            json_height(w->out, *heights++);
        json_end_array(w->out);
    }
    buffer_append_text(w->out, "\n]");
}

static void write_heights(const writer *w) {
    buffer scratch = {.allocator = w->out->allocator};
    int32_t *heights = buffer_extend(&scratch, w->count * sizeof *heights);
    if (heights) {
        gs_map_read_heights(w->map, w->rect, heights);
        JSON_KEY(w->out, "heights");
        if (w->count <= MOST_PLAIN_HEIGHTS) {
            write_plain_heights(w, heights);
        } else {
            for (size_t i = 0; i < w->count; i++)
                heights[i] = (int32_t)htole32((uint32_t)heights[i]);
            write_packed(w, heights, w->count * sizeof *heights);
        }
    }
    end_scratch(&scratch, w->out);
}

static void write_plain_costs(const writer *w, const uint8_t *costs) {
    json_begin_array(w->out);
    for (int32_t y = 0; y < w->rect.height; y++) {
        buffer_append_text(w->out, y ? ",\n[" : "\n[");
        for (int32_t x = 0; x < w->rect.width; x++)
            json_integer(w->out, *costs++);
        json_end_array(w->out);
    }
    buffer_append_text(w->out, "\n]");
}

static void write_costs(const writer *w, gs_layers layers) {
    const gs_map_def *def = gs_map_describe(w->map);
    bool is_plain = w->count * (size_t)__builtin_popcount(layers) <= MOST_PLAIN_COSTS;
    buffer scratch = {.allocator = w->out->allocator};
    uint8_t *costs = buffer_extend(&scratch, w->count);
    JSON_KEY(w->out, "costs");
    json_begin_object(w->out);
    for (int layer = 0; costs && layer < def->layer_count; layer++) {
        if (!(layers >> layer & 1))
            continue;
        gs_map_read_costs(w->map, layer, w->rect, costs);
        json_key(w->out, def->layer_names[layer]);
        if (is_plain)
            write_plain_costs(w, costs);
        else
            write_packed(w, costs, w->count);
    }
    json_end_object(w->out);
    end_scratch(&scratch, w->out);
}

static void write_open_to(buffer *out, uint32_t teams) {
    JSON_KEY(out, "open_to");
    json_begin_array(out);
    for (; teams; teams &= teams - 1)
        json_integer(out, __builtin_ctz(teams));
    json_end_array(out);
}

/* Cuts a run of tiles to `length` tiles from `from`, and counts it from there. */
static void clip(int32_t *start, int32_t *size, int32_t from, int32_t length) {
    int32_t end = *start + *size - from;
    *start = *start > from ? *start - from : 0;
    *size = (end < length ? end : length) - *start;
}

static void write_obstacle(const writer *w, const gs_obstacle *obstacle) {
    gs_rect rect = obstacle->rect;
    clip(&rect.x, &rect.width, w->rect.x, w->rect.width);
    clip(&rect.y, &rect.height, w->rect.y, w->rect.height);
    if (rect.width <= 0 || rect.height <= 0)
        return;
    json_begin_object(w->out);
    JSON_KEY(w->out, "id");
    json_string(w->out, obstacle->id);
    JSON_KEY(w->out, "rect");
    json_rect(w->out, rect);
    JSON_KEY(w->out, "blocks");
    json_layers(w->out, w->map, obstacle->blocks);
    if (obstacle->open_to)
        write_open_to(w->out, obstacle->open_to);
    json_end_object(w->out);
}

static void write_obstacles(const writer *w) {
    buffer scratch = {.allocator = w->out->allocator};
    size_t count = gs_map_obstacle_count(w->map);
    const gs_obstacle **obstacles = buffer_extend(&scratch, count * sizeof(const gs_obstacle *));
    JSON_KEY(w->out, "obstacles");
    json_begin_array(w->out);
    gs_map_list_obstacles(w->map, obstacles);
    for (size_t i = 0; obstacles && i < count; i++)
        write_obstacle(w, obstacles[i]);
    json_end_array(w->out);
    end_scratch(&scratch, w->out);
}

void write_document(const gs_map *map, const export_options *options, buffer *out) {
    const gs_map_def *def = gs_map_describe(map);
    gs_rect rect = options->rect;
    writer w = {map, rect, (size_t)rect.width * (size_t)rect.height, out};
    gs_layers costly = gs_map_costly_layers(map);
    buffer_append_text(out, "{");
    JSON_KEY(out, "format_version");
    json_integer(out, costly || gs_map_gate_teams(map) ? DOCUMENT_VERSION : FIRST_DOCUMENT_VERSION);
    JSON_KEY(out, "width");
    json_integer(out, rect.width);
    JSON_KEY(out, "height");
    json_integer(out, rect.height);
    JSON_KEY(out, "tile_size");
    json_pair(out, def->tile_size);
    JSON_KEY(out, "origin");
    json_pair(out, (gs_vec2){def->origin.x + rect.x * def->tile_size.x,
                             def->origin.y + rect.y * def->tile_size.y});
    JSON_KEY(out, "outside");
    json_string(out, def->outside_open ? "open" : "blocked");
    JSON_KEY(out, "layers");
    json_layers(out, map, (gs_layers)((1U << def->layer_count) - 1));
    write_terrain(&w);
    if (gs_map_has_heights(map))
        write_heights(&w);
    if (costly)
        write_costs(&w, costly);
    write_obstacles(&w);
    buffer_append_text(out, "}\n");
}
