#include "format/source.h"

#include <errno.h>

#include "format/text.h"
#include "format/tiled/tmx.h"
#include "support/limits.h"
#include "support/whole_file.h"

bool source_unzip(importer *in, source_storage *kept) {
    if (!span_starts_with(in->source, "\x1f\x8b"))
        return true;
    buffer *out = &kept->unzipped;
    *out = import_buffer(in);
    out->limit = LIMIT_MAP_BYTES;
    if (!decompress(COMPRESSION_GZIP, in->source.text, in->source.length, out))
        return import_fail(in, "the gzip file is damaged or cut short; send it with curl -T");
    if (out->failure == BUFFER_PAST_LIMIT)
        return problem_set(in->p, PROBLEM_MAP_TOO_LARGE,
                           "the gzip file unpacks to more than %zu MiB", LIMIT_MAP_BYTES / MIB);
    in->source = (span){buffer_text(out), out->length};
    return in->source.text || problem_out_of_memory(in->p);
}

bool source_decode(importer *in, source_storage *kept) {
    kept->decoded = import_buffer(in);
    if (!text_decode(in, &in->source, &kept->decoded))
        return false;
    const char *nul = memchr(in->source.text, '\0', in->source.length);
    if (nul)
        return import_fail_at(in, nul, "a NUL byte: the file is neither text, PNG nor PGM");
    return span_trim(in->source).length ||
           import_fail(in, "the map is empty; send a file with curl -T FILE");
}

void source_free(const importer *in, source_storage *kept) {
    tmx_free(in, kept->tree);
    json_source_free(&kept->json);
    buffer_free(&kept->decoded);
    buffer_free(&kept->unzipped);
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

/* Leaves the file's own directory in its options, for the files that it refers to in turn. */
static bool read_linked(linked_file *file, const char *directory, const char *path) {
    importer *in = &file->in;
    file->directory = file->kept.file = import_buffer(in);
    file->kept.file.limit = LIMIT_MAP_BYTES;
    buffer_printf(&file->directory, "%s/%s", *path == '/' ? "" : directory, path);
    if (!buffer_text(&file->directory))
        return problem_out_of_memory(in->p);
    int error = whole_file_read(file->directory.data, &file->kept.file);
    if (error == ENOMEM)
        return problem_out_of_memory(in->p);
    if (error)
        return import_fail(in, "%s", strerror(error));
    *strrchr(file->directory.data, '/') = '\0';
    file->options.directory = file->directory.data;
    in->source = (span){file->kept.file.data, file->kept.file.length};
    return true;
}

bool linked_file_open(linked_file *file, const importer *parent, const char *path) {
    *file = (linked_file){.options = *parent->options};
    importer *in = &file->in;
    *in = (importer){.options = &file->options, .report = parent->report, .p = &file->problem};
    if (!parent->options->directory)
        return import_fail(in, "an upload cannot refer to other files");
    if (!read_linked(file, parent->options->directory, path) || !source_decode(in, &file->kept))
        return false;
    return looks_like_xml(in->source) ? tmx_parse(in, &file->kept.tree)
                                      : json_source_parse(in, &file->kept.json);
}

void linked_file_close(linked_file *file) {
    source_free(&file->in, &file->kept);
    buffer_free(&file->directory);
}
