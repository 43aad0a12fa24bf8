#include "format/foreign.h"

#include <stdio.h>

#include "format/json_source.h"
#include "format/legend.h"
#include "format/text.h"
#include "support/limits.h"

#define NOT_A_MAP "not a map that gridsweep reads"
#define SAVE_AS_PNG "save it as PNG"
#define USE_ZIP "unpack it, or use zip or gzip"
#define EXPORT_A_GRID "export what blocks as CSV or PNG"

enum {
    SAMPLED_LINES = 64
};

bool foreign_refuse(importer *in, const char *verdict, const char *advice) {
    return import_fail(in,
                       "%s%s%s. It reads Tiled (TMX or JSON), LDtk, grids of numbers (CSV) or of "
                       "characters, Moving AI, PNG, PGM, its own JSON document with \"rows\", and "
                       "a zip of any of those",
                       verdict, advice ? "; " : "", advice ? advice : "");
}

bool foreign_refuse_kind(importer *in, const char *kind, const char *advice) {
    char verdict[200];
    snprintf(verdict, sizeof verdict, "the file is %s, " NOT_A_MAP, kind);
    return foreign_refuse(in, verdict, advice);
}

bool foreign_check_bytes(importer *in) {
    static const struct {
        const char *magic, *kind, *advice;
    } kinds[] = {{"\xff\xd8\xff", "a JPEG image", SAVE_AS_PNG},
                 {"GIF8", "a GIF image", SAVE_AS_PNG},
                 {"8BPS", "a Photoshop image", SAVE_AS_PNG},
                 {"%PDF-", "a PDF", NULL},
                 {"\xd0\xcf\x11\xe0", "a workbook or an office document", "save a sheet as CSV"},
                 {"PK\x03\x04", "a zip within a zip", "send the inner one"},
                 {"\x1f\x8b", "gzip within a zip or another gzip", "unpack the inner one"},
                 {"\x28\xb5\x2f\xfd", "compressed with zstd", USE_ZIP},
                 {"7z\xbc\xaf", "a 7-Zip archive", USE_ZIP},
                 {"Rar!\x1a", "a RAR archive", USE_ZIP},
                 {"[gd_scene", "a Godot scene", EXPORT_A_GRID},
                 {"%YAML", "YAML, as Unity's scenes are", EXPORT_A_GRID},
                 {"version https://git-lfs", "a Git LFS pointer", "run git lfs pull"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(in->source, kinds[i].magic))
            return foreign_refuse_kind(in, kinds[i].kind, kinds[i].advice);
    return true;
}

static bool is_attempt_at_a_document(const cJSON *root) {
    static const char *const marks[] = {"rows",    "format_version", "legend",   "tile_size",
                                        "outside", "heights",        "obstacles"};
    if (json_is(root, cJSON_Array))
        return !json_is(root->child, cJSON_Object | cJSON_NULL);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (json_member(root, marks[i], JSON_ANY_TYPE))
            return true;
    return !root->child || json_member(root, "tiles", cJSON_String);
}

/* A grid with a legend of its own is still a rectangle, and one with a slip has many tiles. */
static bool is_attempt_at_a_grid(span text) {
    legend l;
    legend_init_default(&l);
    size_t rows = 0, width = 0, even_rows = 0, tiles = 0, others = 0;
    for (span line; rows < SAMPLED_LINES && text_next_line(&text, &line);) {
        line = span_trim_end(line);
        if (line.length == 0)
            continue;
        rows++;
        even_rows += span_characters(line) == width;
        width = span_characters(line);
        for (size_t i = 0, step; i < line.length; i += step) {
            bool is_tile = legend_look_up(&l, (span){line.text + i, line.length - i}, &step) >= 0;
            tiles += is_tile && line.text[i] != ' ';
            others += !is_tile;
        }
    }
    return 3 * tiles >= others || (even_rows && 2 * even_rows >= rows);
}

void foreign_explain_refusal(importer *in) {
    const char *format = in->report->format;
    bool is_foreign = (strcmp(format, "json") == 0 && !is_attempt_at_a_document(in->json)) ||
                      (strcmp(format, "text") == 0 && !is_attempt_at_a_grid(in->source));
    if (!is_foreign)
        return;
    if (json_member(in->json, "ogmoVersion", JSON_ANY_TYPE))
        foreign_refuse_kind(in, "from Ogmo Editor", EXPORT_A_GRID);
    else if (json_member(in->json, "tilesetId", JSON_ANY_TYPE))
        foreign_refuse_kind(in, "from RPG Maker", EXPORT_A_GRID);
    else
        foreign_refuse_kind(in, in->json ? "JSON of another kind" : "text with no grid in it",
                            NULL);
}
