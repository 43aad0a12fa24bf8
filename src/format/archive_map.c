#include "format/archive_map.h"

#include "format/choices.h"
#include "format/foreign.h"
#include "format/text.h"
#include "support/limits.h"

/* Only the files of the highest rank in a zip count: beside a Tiled map, a picture is art. */
typedef enum rank {
    RANK_NONE,
    RANK_PICTURE,
    RANK_TEXT,
    RANK_GRID,
    RANK_EDITED
} rank;

static const struct {
    const char *ending;
    rank rank;
} ENDINGS[] = {{".tmx", RANK_EDITED}, {".tmj", RANK_EDITED}, {".ldtk", RANK_EDITED},
               {".ldtkl", RANK_GRID}, {".csv", RANK_GRID},   {".tsv", RANK_GRID},
               {".map", RANK_GRID},   {".pgm", RANK_GRID},   {".pbm", RANK_GRID},
               {".ppm", RANK_GRID},   {".txt", RANK_TEXT},   {".png", RANK_PICTURE}};

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && span_equals_any_case(span_of(path + length - tail), ending);
}

static bool holds(const buffer *content, const char *word) {
    return memmem(content->data, content->length, word, strlen(word)) != NULL;
}

/* Maps, tilesets and much else end in .json or .xml, so those are told by their words. */
static bool rank_by_content(importer *in, archive *a, size_t file, rank *found) {
    buffer content = import_buffer(in);
    bool is_read = archive_read(in, a, file, &content) && import_count(in, 2 * content.length);
    if (is_read && (holds(&content, "\"jsonVersion\"") || holds(&content, "<map ") ||
                    (holds(&content, "\"tilewidth\"") && holds(&content, "\"layers\""))))
        *found = RANK_EDITED;
    else if (is_read && (holds(&content, "\"rows\"") || holds(&content, "\"format_version\"")))
        *found = RANK_GRID;
    buffer_free(&content);
    return is_read;
}

static bool rank_file(importer *in, archive *a, size_t file, rank *found) {
    const char *path = archive_path(a, file);
    *found = RANK_NONE;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_with(path, ENDINGS[i].ending))
            *found = ENDINGS[i].rank;
    return !(ends_with(path, ".json") || ends_with(path, ".xml")) ||
           rank_by_content(in, a, file, found);
}

static bool is_office_file(const archive *a) {
    for (size_t file = 0; file < archive_file_count(a); file++)
        if (strcmp(archive_path(a, file), "[Content_Types].xml") == 0 ||
            strcmp(archive_path(a, file), "META-INF/manifest.xml") == 0)
            return true;
    return false;
}

/* Fills `maps` with the numbers of the files of the highest rank. */
static bool list_maps(importer *in, archive *a, buffer *maps) {
    rank best = RANK_PICTURE;
    for (size_t file = 0; file < archive_file_count(a); file++) {
        rank found = RANK_EDITED;
        if (archive_file_count(a) > 1 && !rank_file(in, a, file, &found))
            return false;
        if (found > best) {
            best = found;
            maps->length = 0;
        }
        if (found == best)
            buffer_append(maps, &file, sizeof file);
    }
    return maps->failure == BUFFER_OK || problem_out_of_memory(in->p);
}

/* A name alone will do, or any end of the path that follows a '/'. */
static bool is_named(const char *path, const char *name) {
    return !name || (ends_with(path, name) && strlen(path) > strlen(name) &&
                     path[strlen(path) - strlen(name) - 1] == '/');
}

static bool pick(importer *in, const archive *a, const size_t *maps, size_t count, size_t *file) {
    const char *wanted = in->options->file;
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_named(archive_path(a, maps[i]), wanted)) {
            *file = maps[i];
            matches++;
        }
    }
    if (matches == 1)
        return true;
    if (count == 0 && !wanted)
        return foreign_refuse(in, "no file in the zip is a map that gridsweep reads", NULL);
    choices found = choices_start(in);
    for (size_t i = 0; i < count; i++)
        choices_add(in, &found, span_of(archive_path(a, maps[i])));
    if (wanted && !matches)
        import_fail(in, "the zip has no file \"%.200s\". Maps found: %s", wanted,
                    mentions_text(&found.named));
    else
        import_fail(in, "the zip holds %zu maps; choose one with file=PATH. Maps found: %s", count,
                    mentions_text(&found.named));
    return choices_offer(in, "file", &found);
}

bool archive_choose_map(importer *in, archive *a, size_t *file) {
    if (is_office_file(a))
        return foreign_refuse_kind(in, "a workbook or an office document", "save a sheet as CSV");
    if (in->options->file && archive_find(in, a, "", in->options->file, file))
        return true;
    *in->p = (problem){0};
    buffer maps = import_buffer(in);
    bool is_chosen = list_maps(in, a, &maps) &&
                     pick(in, a, (const size_t *)maps.data, maps.length / sizeof(size_t), file);
    buffer_free(&maps);
    return is_chosen;
}
