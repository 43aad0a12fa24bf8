/* Tells the format from the bytes, runs its reader and builds the map. */
#include <stdio.h>

#include "format/json_source.h"
#include "format/readers.h"
#include "format/text.h"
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
    SYNTAX_BINARY,
    SYNTAX_TEXT,
    SYNTAX_JSON,
    SYNTAX_TEXT_OR_JSON
} syntax;

typedef struct reader {
    const char *name;
    bool (*read)(importer *in);
    syntax syntax;
    unsigned options;
} reader;

static const reader READERS[] = {
    {"json", read_document, SYNTAX_JSON, 0},
    {"text", read_text_grid, SYNTAX_TEXT, TAKES_LAYERS},
    {"movingai", read_movingai, SYNTAX_TEXT, TAKES_LAYERS},
    {"numbers", read_numbers, SYNTAX_TEXT_OR_JSON, TAKES_LAYERS | TAKES_SOLID_VALUES},
};

/* What the source points into, once it is no longer the caller's bytes. */
typedef struct storage {
    buffer unzipped, decoded;
    json_source json;
} storage;

static const reader *reader_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (strcmp(READERS[i].name, name) == 0)
            return &READERS[i];
    return NULL;
}

static bool refuse_format_name(importer *in) {
    name_list names = {0};
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        name_list_add(&names, span_of(READERS[i].name));
    return problem_in_field(in->p, PROBLEM_INVALID_FIELD, "format", "format must be one of %s",
                            names.text);
}

static bool starts_with(span source, const char *magic) {
    return strncmp(source.text, magic, strlen(magic)) == 0;
}

static bool unzip(importer *in, buffer *out) {
    if (!starts_with(in->source, "\x1f\x8b"))
        return true;
    out->limit = LIMIT_MAP_BYTES;
    if (!decompress(COMPRESSION_GZIP, in->source.text, in->source.length, out))
        return import_fail(in, "the gzip file is damaged or cut short");
    if (out->failure == BUFFER_PAST_LIMIT)
        return problem_set(in->p, PROBLEM_MAP_TOO_LARGE,
                           "the gzip file unpacks to more than %zu MiB", LIMIT_MAP_BYTES / MIB);
    in->source = (span){buffer_text(out), out->length};
    return in->source.text || problem_out_of_memory(in->p);
}

static bool decode_text(importer *in, buffer *decoded) {
    if (!text_decode(in, &in->source, decoded))
        return false;
    const char *nul = memchr(in->source.text, '\0', in->source.length);
    if (nul)
        return import_fail_at(in, nul, "a NUL byte: the file is neither text, PNG nor PGM");
    return span_trim(in->source).length ||
           import_fail(in, "the map is empty; send a file with curl -T FILE");
}

/* A title such as "[Level 1]" or "{draft}" is not JSON. */
static bool looks_like_json(span text) {
    text = span_trim(text);
    if (*text.text != '{' && *text.text != '[')
        return false;
    char next = *span_trim(span_between(text.text + 1, span_end(text))).text;
    char last = span_end(text)[-1];
    return last == '}' || last == ']' || text_is_digit(next) || strchr("\"[{", next);
}

static const char *detect_json(const cJSON *root) {
    if (json_is(root, cJSON_Array) && json_is(root->child, JSON_NUMBER_ARRAY))
        return "numbers";
    return "json";
}

static const char *detect_text(span text) {
    if (looks_like_movingai(text))
        return "movingai";
    return looks_like_numbers(text) ? "numbers" : "text";
}

/* Brings the source into the form that its reader takes, and returns that reader; or NULL. */
static const reader *prepare(importer *in, storage *kept) {
    const reader *chosen = in->options->format ? reader_named(in->options->format) : NULL;
    if (in->options->format && !chosen) {
        refuse_format_name(in);
        return NULL;
    }
    if (!unzip(in, &kept->unzipped))
        return NULL;
    if (chosen && chosen->syntax == SYNTAX_BINARY)
        return chosen;
    if (!decode_text(in, &kept->decoded))
        return NULL;

    syntax expected = chosen ? chosen->syntax : SYNTAX_TEXT_OR_JSON;
    bool is_json =
        expected == SYNTAX_JSON || (expected == SYNTAX_TEXT_OR_JSON && looks_like_json(in->source));
    if (is_json && !json_source_parse(in, &kept->json))
        return NULL;
    return chosen ? chosen
                  : reader_named(is_json ? detect_json(in->json) : detect_text(in->source));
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
    uint64_t area = 0;
    for (size_t i = 0; i < count; i++)
        area += (uint64_t)edits[i].rect.width * (uint64_t)edits[i].rect.height;
    if (in->options->work_limit && area > in->options->work_limit) {
        problem_in_field(in->p, PROBLEM_MAP_TOO_LARGE, "obstacles",
                         "the obstacles cover more than %llu tiles in all",
                         (unsigned long long)in->options->work_limit);
        return NULL;
    }
    const gs_map *map = NULL;
    if (!check_built(in, gs_map_edit(terrain, edits, count, &map, NULL)))
        return NULL;
    if (gs_map_obstacle_count(map) == count)
        return map;
    gs_map_release(map);
    problem_in_field(in->p, PROBLEM_UNREADABLE_MAP, "obstacles",
                     "two obstacles have the same id; give each its own");
    return NULL;
}

static const gs_map *build(importer *in) {
    const gs_map *terrain = NULL;
    if (!check_built(in, gs_map_create(&in->def, (const gs_layers *)in->tiles.data,
                                       (const int32_t *)in->heights.data,
                                       in->options->map_allocator, &terrain)))
        return NULL;
    if (in->obstacles.length == 0)
        return terrain;
    const gs_map *map = with_obstacles(in, terrain);
    gs_map_release(terrain);
    return map;
}

const gs_map *format_import(const char *bytes, size_t length, const import_options *options,
                            import_report *report, problem *p) {
    *report = (import_report){0};
    importer in = {.options = options,
                   .report = report,
                   .p = p,
                   .source = {length ? bytes : "", length},
                   .def.tile_size = {1, 1}};
    in.tiles = in.heights = in.obstacles = import_buffer(&in);
    storage kept = {.unzipped = import_buffer(&in), .decoded = import_buffer(&in)};

    const gs_map *map = NULL;
    const reader *r = prepare(&in, &kept);
    if (r) {
        report->format = r->name;
        if (check_options_apply(&in, r) && name_layers(&in) && r->read(&in) && settle_frame(&in))
            map = build(&in);
    }
    json_source_free(&kept.json);
    buffer_free(&kept.unzipped);
    buffer_free(&kept.decoded);
    buffer_free(&in.tiles);
    buffer_free(&in.heights);
    buffer_free(&in.obstacles);
    return map;
}
