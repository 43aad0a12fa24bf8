#include "format/source.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/archive_map.h"
#include "format/foreign.h"
#include "format/text.h"
#include "format/tiled/tmx.h"
#include "support/limits.h"
#include "support/whole_file.h"

enum {
    WORK_OF_A_TEXT_BYTE = 10,
    WORK_OF_A_LINK = 5000
};

static bool gunzip(importer *in, source_storage *kept) {
    if (!span_starts_with(in->source, "\x1f\x8b"))
        return true;
    buffer *out = &kept->gunzipped;
    *out = import_buffer(in);
    out->limit = LIMIT_MAP_BYTES;
    if (!decompress(COMPRESSION_GZIP, in->source.text, in->source.length, out))
        return import_fail(in, "the gzip file is damaged or cut short; send it with curl -T");
    if (out->failure == BUFFER_PAST_LIMIT)
        return problem_set(in->p, PROBLEM_MAP_TOO_LARGE,
                           "the gzip file unpacks to more than %zu MiB", LIMIT_MAP_BYTES / MIB);
    in->source = (span){buffer_text(out), out->length};
    return (in->source.text || problem_out_of_memory(in->p)) &&
           import_count(in, out->length * WORK_OF_AN_UNPACKED_BYTE);
}

/* Makes the file that is in `kept` the source, and the folder of its `path` the directory. */
static bool adopt_file(importer *in, source_storage *kept, const char *path) {
    const char *slash = strrchr(path, '/');
    kept->directory = import_buffer(in);
    buffer_append(&kept->directory, path, slash ? (size_t)(slash - path) : 0);
    in->directory = buffer_text(&kept->directory);
    in->source = (span){buffer_text(&kept->file), kept->file.length};
    return (in->directory && in->source.text) || problem_out_of_memory(in->p);
}

bool source_unpack(importer *in, source_storage *kept) {
    if (!gunzip(in, kept))
        return false;
    if (!looks_like_zip(in->source))
        return !in->options->file || problem_in_field(in->p, PROBLEM_INVALID_FIELD, "file",
                                                      "file applies only to a zip; leave it out");
    size_t entry;
    kept->file = import_buffer(in);
    if (!archive_open(in, &kept->archive) || !archive_choose_map(in, kept->archive, &entry))
        return false;
    in->archive = kept->archive;
    if (!archive_read(in, in->archive, entry, &kept->file))
        return false;
    in->zipped_path = archive_path(in->archive, entry);
    return adopt_file(in, kept, in->zipped_path);
}

void source_name_in_refusal(const importer *in) {
    if (!in->zipped_path || in->p->code != PROBLEM_UNREADABLE_MAP || in->p->choices)
        return;
    bool was_guessed = !in->options->file && archive_file_count(in->archive) > 1;
    char named[sizeof in->p->detail];
    int length = snprintf(named, sizeof named, "in \"%s\" of the zip%s: %s", in->zipped_path,
                          was_guessed ? " (file=PATH picks another)" : "", in->p->detail);
    /* The complaint matters more than the name. */
    if (length < (int)sizeof named)
        memcpy(in->p->detail, named, (size_t)length + 1);
}

bool source_decode(importer *in, source_storage *kept) {
    kept->decoded = import_buffer(in);
    if (!import_count(in, in->source.length * WORK_OF_A_TEXT_BYTE) ||
        !text_decode(in, &in->source, &kept->decoded))
        return false;
    if (memchr(in->source.text, '\0', in->source.length))
        return foreign_refuse_kind(in, "binary (it has a NUL byte)", NULL);
    return span_trim(in->source).length ||
           import_fail(in, "the map is empty; send a file with curl -T FILE");
}

void source_free(const importer *in, source_storage *kept) {
    tmx_free(in, kept->tree);
    json_source_free(&kept->json);
    buffer_free(&kept->decoded);
    archive_close(kept->archive);
    buffer_free(&kept->gunzipped);
    buffer_free(&kept->directory);
    buffer_free(&kept->file);
}

/* A title such as "[Level 1]" above a grid is not JSON. */
bool looks_like_json(span text) {
    text = span_trim(text);
    if (*text.text != '{' && *text.text != '[')
        return false;
    char next = *span_trim(span_between(text.text + 1, span_end(text))).text;
    char last = span_end(text)[-1];
    return last == '}' || last == ']' || text_is_digit(next) || strchr("\"[{", next);
}

static bool refuse_error(importer *in, int error) {
    return error == ENOMEM ? problem_out_of_memory(in->p) : import_fail(in, "%s", strerror(error));
}

/* Only the folder is resolved: the files that a symbolic link refers to lie beside the link. */
static bool find_on_disk(linked_file *file, const char *directory, const char *path) {
    buffer *whole = &file->path;
    buffer_printf(whole, "%s/%s", *path == '/' ? "" : directory, path);
    if (!buffer_text(whole))
        return problem_out_of_memory(file->in.p);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char folder[PATH_MAX];
    whole->data[whole->length - strlen(name)] = '\0';
    if (!realpath(whole->data, folder))
        return refuse_error(&file->in, errno);
    buffer_rewind(whole, 0);
    buffer_printf(whole, "%s/%s", folder, name);
    return true;
}

bool linked_file_find(linked_file *file, const importer *parent, const char *path) {
    importer *in = &file->in;
    *file = (linked_file){.in = {.options = parent->options,
                                 .report = parent->report,
                                 .p = &file->problem,
                                 .archive = parent->archive},
                          .path = import_buffer(parent)};
    if (!import_count(in, WORK_OF_A_LINK))
        return false;
    if (!parent->directory)
        return import_fail(in, "an upload cannot refer to other files");
    if (!(in->archive ? archive_find(in, in->archive, parent->directory, path, &file->entry)
                      : find_on_disk(file, parent->directory, path)))
        return false;
    if (in->archive)
        buffer_append_text(&file->path, archive_path(in->archive, file->entry));
    return buffer_text(&file->path) || problem_out_of_memory(in->p);
}

static bool read_from_disk(importer *in, const char *path, buffer *content) {
    content->limit = LIMIT_MAP_BYTES;
    int error = whole_file_read(path, content);
    return !error || refuse_error(in, error);
}

bool linked_file_read(linked_file *file) {
    importer *in = &file->in;
    source_storage *kept = &file->kept;
    kept->file = import_buffer(in);
    if (!(in->archive ? archive_read(in, in->archive, file->entry, &kept->file)
                      : read_from_disk(in, file->path.data, &kept->file)) ||
        !adopt_file(in, kept, file->path.data) || !source_decode(in, kept))
        return false;
    return looks_like_xml(in->source) ? tmx_parse(in, &kept->tree)
                                      : json_source_parse(in, &kept->json);
}

bool linked_file_ends_import(const linked_file *file, importer *parent) {
    if (file->problem.code != PROBLEM_NONE && file->problem.code != PROBLEM_UNREADABLE_MAP)
        *parent->p = file->problem;
    return parent->p->code != PROBLEM_NONE;
}

void linked_file_close(linked_file *file) {
    source_free(&file->in, &file->kept);
    buffer_free(&file->path);
}
