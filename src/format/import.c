/* Tells the format from the bytes, runs its reader and builds the map. */
#include <gridsweep/costs.h>

#include "format/readers.h"
#include "format/room.h"
#include "format/source.h"
#include "format/text.h"
#include "format/tiled/tmx.h"
#include "support/limits.h"

enum {
    TAKES_LAYERS = 1,
    TAKES_SOLID_LAYERS = 2,
    TAKES_SOLID_PROPERTY = 4,
    TAKES_SOLID_VALUES = 8,
    TAKES_LEVEL = 16,
    TAKES_BRIGHTNESS = 32
};

typedef enum syntax {
    SYNTAX_BINARY = 1,
    SYNTAX_TEXT = 2,
    SYNTAX_JSON = 4,
    SYNTAX_XML = 8
} syntax;

typedef struct reader {
    const char *name;
    bool (*read)(importer *in);
    unsigned syntaxes, options;
} reader;

static const reader READERS[] = {
    {"json", read_document, SYNTAX_JSON, 0},
    {"text", read_text_grid, SYNTAX_TEXT, TAKES_LAYERS},
    {"movingai", read_movingai, SYNTAX_TEXT, TAKES_LAYERS},
    {"numbers", read_numbers, SYNTAX_TEXT | SYNTAX_JSON, TAKES_LAYERS | TAKES_SOLID_VALUES},
    {"tiled", read_tiled, SYNTAX_XML | SYNTAX_JSON,
     TAKES_LAYERS | TAKES_SOLID_LAYERS | TAKES_SOLID_PROPERTY | TAKES_SOLID_VALUES},
    {"ldtk", read_ldtk, SYNTAX_JSON,
     TAKES_LAYERS | TAKES_SOLID_LAYERS | TAKES_SOLID_VALUES | TAKES_LEVEL},
    {"png", read_png, SYNTAX_BINARY, TAKES_LAYERS | TAKES_BRIGHTNESS},
    {"pgm", read_netpbm, SYNTAX_BINARY | SYNTAX_TEXT, TAKES_LAYERS | TAKES_BRIGHTNESS},
};

static const reader *reader_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (strcmp(READERS[i].name, name) == 0)
            return &READERS[i];
    return NULL;
}

static bool refuse_format_name(importer *in) {
    mentions names = {0};
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        mentions_add(&names, span_of(READERS[i].name));
    return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "format", "format must be one of %s",
                            names.text);
}

/* Names the files that people are likeliest to try in vain. */
static bool check_not_foreign(importer *in) {
    static const struct {
        const char *magic, *advice;
    } kinds[] = {{"\xff\xd8\xff", "a JPEG image; save it as PNG"},
                 {"GIF8", "a GIF image; save it as PNG"},
                 {"PK\x03\x04", "a ZIP archive or a workbook; unpack it, or save it as CSV"},
                 {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(in->source, kinds[i].magic))
            return import_fail(in, "the file is %s", kinds[i].advice);
    return true;
}

/* Brings the source into the form that a reader of one of the `allowed` syntaxes takes. Returns the
 * syntax, or 0. */
static syntax prepare(importer *in, source_storage *kept, unsigned allowed) {
    if (!source_unzip(in, kept) || !check_not_foreign(in))
        return 0;
    bool is_image = looks_like_png(in->source) || looks_like_netpbm(in->source);
    if (allowed == SYNTAX_BINARY || (allowed & SYNTAX_BINARY && is_image))
        return SYNTAX_BINARY;
    if (!source_decode(in, kept))
        return 0;
    bool is_json = allowed & SYNTAX_JSON && looks_like_json(in->source);
    if (allowed & SYNTAX_XML && !is_json &&
        (!(allowed & SYNTAX_TEXT) || looks_like_xml(in->source)))
        return tmx_parse(in, &kept->tree) ? SYNTAX_XML : 0;
    if (is_json || !(allowed & SYNTAX_TEXT))
        return json_source_parse(in, &kept->json) ? SYNTAX_JSON : 0;
    return SYNTAX_TEXT;
}

static const char *detect(const importer *in, syntax found) {
    if (found == SYNTAX_XML || looks_like_tiled(in->json))
        return "tiled";
    if (looks_like_ldtk(in->json))
        return "ldtk";
    if (found == SYNTAX_JSON)
        return json_is(in->json, cJSON_Array) && json_is(in->json->child, JSON_NUMBER_ARRAY)
                   ? "numbers"
                   : "json";
    if (looks_like_netpbm(in->source))
        return "pgm";
    if (found == SYNTAX_BINARY)
        return "png";
    if (looks_like_movingai(in->source))
        return "movingai";
    return looks_like_numbers(in->source) ? "numbers" : "text";
}

/* NULL after a failure. */
static const reader *choose_reader(importer *in, source_storage *kept) {
    const reader *named = in->options->format ? reader_named(in->options->format) : NULL;
    if (in->options->format && !named) {
        refuse_format_name(in);
        return NULL;
    }
    syntax found = prepare(in, kept, named ? named->syntaxes : ~0U);
    if (!found)
        return NULL;
    return named ? named : reader_named(detect(in, found));
}

static bool check_options_apply(importer *in, const reader *r) {
    const import_options *o = in->options;
    const struct {
        const char *name;
        bool given;
        unsigned flag;
    } options[] = {{"layers", o->layers, TAKES_LAYERS},
                   {"solid_layers", o->solid_layers, TAKES_SOLID_LAYERS},
                   {"solid_property", o->solid_property, TAKES_SOLID_PROPERTY},
                   {"solid_values", o->solid_values, TAKES_SOLID_VALUES},
                   {"level", o->level, TAKES_LEVEL},
                   {"threshold", o->threshold, TAKES_BRIGHTNESS},
                   {"invert", o->invert, TAKES_BRIGHTNESS}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].given && !(r->options & options[i].flag))
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, options[i].name,
                                    "%s does not apply to the format \"%s\"; leave it out",
                                    options[i].name, r->name);
    return true;
}

static bool name_layers(importer *in) {
    const char *names = in->options->layers ? in->options->layers : "ground,sight";
    for (int index = 0; names; index++) {
        const char *end = strchrnul(names, ',');
        const char *complaint = import_name_layer(in, index, span_between(names, end));
        if (complaint)
            return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "layers", "%s", complaint);
        names = *end ? end + 1 : NULL;
    }
    return true;
}

/* Lets the options override the file, and blames whichever of the two gave a bad value. */
static bool settle_frame(importer *in) {
    const import_options *o = in->options;
    gs_map_def *def = &in->def;
    if (o->tile_size)
        def->tile_size = *o->tile_size;
    def->origin.x += in->origin_tiles.x * def->tile_size.x;
    def->origin.y += in->origin_tiles.y * def->tile_size.y;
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

const gs_map *format_import(const char *bytes, size_t length, const import_options *options,
                            import_report *report, problem *p) {
    *report = (import_report){0};
    *p = (problem){0};
    importer in = {.options = options,
                   .report = report,
                   .p = p,
                   .source = {length ? bytes : "", length},
                   .def.tile_size = {1, 1}};
    in.tiles = in.heights = in.obstacles = import_buffer(&in);
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        in.costs[layer] = import_buffer(&in);
    source_storage kept = {0};

    const gs_map *map = NULL;
    const reader *r = choose_reader(&in, &kept);
    if (r) {
        report->format = r->name;
        if (check_options_apply(&in, r) && name_layers(&in) && r->read(&in) && settle_frame(&in) &&
            room_for_map(&in))
            map = build(&in);
    }
    source_free(&in, &kept);
    buffer_free(&in.tiles);
    buffer_free(&in.heights);
    buffer_free(&in.obstacles);
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        buffer_free(&in.costs[layer]);
    return map;
}

const gs_map *format_import_document(const char *text, size_t length, problem *p) {
    importer in = {.options = &(import_options){0},
                   .report = &(import_report){0},
                   .p = p,
                   .source = {text, length},
                   .def.tile_size = {1, 1}};
    json_source kept = {0};
    const gs_map *map = NULL;
    if (json_source_parse(&in, &kept) && name_layers(&in) && read_document(&in) &&
        settle_frame(&in) && room_for_map(&in))
        map = build(&in);
    json_source_free(&kept);
    buffer_free(&in.tiles);
    buffer_free(&in.heights);
    buffer_free(&in.obstacles);
    for (int layer = 0; layer < GS_MAX_LAYERS; layer++)
        buffer_free(&in.costs[layer]);
    return map;
}
