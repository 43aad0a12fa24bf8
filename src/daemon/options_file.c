#include "daemon/options_file.h"

#include "format/text.h"
#include "support/limits.h"
#include "support/whole_file.h"

#define MOST_BYTES (64 * KIB)

static const field fields[] = {UPLOAD_OPTION_FIELDS, {0}};

/* Leaves UTF-8 in `text`, however an editor saved the file. */
static bool read_text(const char *path, buffer *text, problem *p) {
    buffer bytes = {.limit = MOST_BYTES}, decoded = {0};
    int error = whole_file_read(path, &bytes);
    span content = {bytes.data, bytes.length};
    bool is_read = error ? problem_set(p, PROBLEM_INVALID_FIELD, "%s", strerror(error))
                         : text_decode(&(importer){.p = p}, &content, &decoded);
    if (is_read && memchr(content.text, '\0', content.length))
        is_read = problem_set(p, PROBLEM_INVALID_FIELD, "it is not text");
    if (is_read)
        buffer_append(text, content.text, content.length);
    buffer_free(&bytes);
    buffer_free(&decoded);
    return is_read && (buffer_text(text) || problem_out_of_memory(p));
}

/* Ends `part` of the file's own text with a NUL. */
static char *cut_out(span part) {
    char *text = (char *)part.text;
    text[part.length] = '\0';
    return text;
}

static bool bind_line(binder *b, span line) {
    const char *sign = memchr(line.text, '=', line.length);
    if (!sign)
        return problem_set(b->problem, PROBLEM_INVALID_FIELD, "expected name = value");
    span name = span_trim(span_between(line.text, sign));
    span value = span_trim(span_between(sign + 1, span_end(line)));
    if (value.length >= 2 && value.text[0] == '"' && span_end(value)[-1] == '"')
        value = (span){value.text + 1, value.length - 2};
    input_value member = {.kind = VALUE_UNTYPED,
                          .count = (uint32_t)value.length,
                          .name = cut_out(name),
                          .untyped = cut_out(value)};
    return bind_object(b, &(input_value){.kind = VALUE_OBJECT, .count = 1, .first = &member}, NULL);
}

bool options_file_read(options_file *file, const char *path, problem *p) {
    if (!read_text(path, &file->text, p))
        return false;
    binder b = {.fields = fields, .input = &file->options, .problem = p};
    span rest = {file->text.data, file->text.length}, line;
    for (size_t number = 1; text_next_line(&rest, &line); number++) {
        line = span_trim(line);
        if (line.length == 0 || *line.text == '#' || *line.text == ';' || bind_line(&b, line))
            continue;
        problem cause = *p;
        return problem_at(p, cause.code, number, 0, "%s", cause.detail);
    }
    return true;
}

void options_file_free(options_file *file) {
    buffer_free(&file->text);
}
