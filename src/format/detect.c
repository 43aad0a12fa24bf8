#include "format/detect.h"

#include "format/choices.h"
#include "format/foreign.h"
#include "format/readers.h"
#include "format/text.h"
#include "format/tiled/tmx.h"
#include "support/limits.h"

enum {
    TAKES_LAYERS = 1,
    TAKES_SOLID_LAYERS = 2,
    TAKES_TILED_OPTIONS = 4,
    TAKES_VALUES = 8,
    TAKES_LEVEL = 16,
    TAKES_BRIGHTNESS = 32,
    TAKES_MAX_STEP = 64
};

enum {
    WORK_OF_AN_IMAGE_BYTE = 5
};

typedef enum syntax {
    SYNTAX_BINARY = 1,
    SYNTAX_TEXT = 2,
    SYNTAX_JSON = 4,
    SYNTAX_XML = 8
} syntax;

typedef struct reader {
    const char *name;
    map_reader *read;
    unsigned syntaxes, options;
} reader;

static const reader READERS[] = {
    {"json", read_document, SYNTAX_JSON, TAKES_MAX_STEP},
    {"text", read_text_grid, SYNTAX_TEXT, TAKES_LAYERS},
    {"movingai", read_movingai, SYNTAX_TEXT, TAKES_LAYERS},
    {"numbers", read_numbers, SYNTAX_TEXT | SYNTAX_JSON, TAKES_LAYERS | TAKES_VALUES},
    {"tiled", read_tiled, SYNTAX_XML | SYNTAX_JSON,
     TAKES_LAYERS | TAKES_SOLID_LAYERS | TAKES_TILED_OPTIONS | TAKES_VALUES},
    {"ldtk", read_ldtk, SYNTAX_JSON,
     TAKES_LAYERS | TAKES_SOLID_LAYERS | TAKES_VALUES | TAKES_LEVEL},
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
    choices names = choices_start(in);
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        choices_add(in, &names, span_of(READERS[i].name));
    problem_set(in->p, PROBLEM_INVALID_FIELD, "format must be one of %s", names.named.text);
    return choices_offer(in, "format", &names);
}

/* Brings the source into the form that a reader of one of the `allowed` syntaxes takes. Returns the
 * syntax, or 0. */
static syntax prepare(importer *in, source_storage *kept, unsigned allowed) {
    if (!source_unpack(in, kept) || !foreign_check_bytes(in))
        return 0;
    bool is_image = looks_like_png(in->source) || looks_like_netpbm(in->source);
    if (allowed == SYNTAX_BINARY || (allowed & SYNTAX_BINARY && is_image))
        return import_count(in, in->source.length * WORK_OF_AN_IMAGE_BYTE) ? SYNTAX_BINARY : 0;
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
                   {"solid_property", o->solid_property, TAKES_TILED_OPTIONS},
                   {"solid_values", o->solid_values, TAKES_VALUES},
                   {"cost_values", o->cost_values, TAKES_VALUES},
                   {"cost_property", o->cost_property, TAKES_TILED_OPTIONS},
                   {"only_layers", o->only_layers, TAKES_TILED_OPTIONS},
                   {"tile_shapes", o->tile_shapes, TAKES_TILED_OPTIONS},
                   {"max_step", o->max_step, TAKES_MAX_STEP},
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

map_reader *detect_reader(importer *in, source_storage *kept) {
    const reader *r = choose_reader(in, kept);
    if (!r)
        return NULL;
    in->report->format = r->name;
    return check_options_apply(in, r) ? r->read : NULL;
}
