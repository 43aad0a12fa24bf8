#include "format/text.h"

#include <strings.h>

#include "support/limits.h"

typedef struct encoding {
    size_t unit; /* in bytes */
    bool big_endian;
} encoding;

static uint32_t read_unit(const char *at, encoding e) {
    uint32_t value = 0;
    for (size_t i = 0; i < e.unit; i++)
        value = value << 8 | (uint8_t)at[e.big_endian ? i : e.unit - 1 - i];
    return value;
}

/* By a byte order mark, or else by a start that is ASCII in that encoding. */
static encoding detect_encoding(span text) {
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (text.length < 2 * wide[i].unit)
            continue;
        uint32_t first = read_unit(text.text, wide[i]);
        uint32_t second = read_unit(text.text + wide[i].unit, wide[i]);
        if (first == 0xfeff || (first && first < 0x80 && second && second < 0x80))
            return wide[i];
    }
    return (encoding){1, false};
}

static void append_utf8(buffer *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t following = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t *at = buffer_extend(out, following + 1);
    if (!at)
        return;
    for (size_t i = following; i > 0; i--, code >>= 6)
        at[i] = (uint8_t)(0x80 | (code & 0x3f));
    at[0] = (uint8_t)(leads[following] | code);
}

/* False at a unit that is cut short or stands for no character. */
static bool convert(span text, encoding e, buffer *out) {
    size_t i = 0;
    for (; i + e.unit <= text.length; i += e.unit) {
        uint32_t code = read_unit(text.text + i, e);
        if (e.unit == 2 && code >> 10 == 0xd800 >> 10 && i + 4 <= text.length) {
            i += 2;
            uint32_t low = read_unit(text.text + i, e);
            if (low >> 10 != 0xdc00 >> 10)
                return false;
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        }
        if (code > 0x10ffff || code >> 11 == 0xd800 >> 11)
            return false;
        append_utf8(out, code);
    }
    return i == text.length;
}

bool text_decode(importer *in, span *text, buffer *storage) {
    encoding e = detect_encoding(*text);
    if (e.unit > 1) {
        if (!convert(*text, e, storage))
            return import_fail(in, "the file starts as UTF-%zu but is not that throughout",
                               e.unit * 8);
        if (!buffer_text(storage))
            return problem_out_of_memory(in->p);
        *text = (span){storage->data, storage->length};
    }
    while (strncmp(text->text, "\xef\xbb\xbf", 3) == 0)
        *text = span_between(text->text + 3, span_end(*text));
    return true;
}

bool text_next_line(span *rest, span *line) {
    if (rest->length == 0)
        return false;
    /* The source holds no NUL but its last, so this stops at the end at the latest. */
    size_t length = strcspn(rest->text, "\r\n");
    *line = (span){rest->text, length < rest->length ? length : rest->length};
    const char *next = span_end(*line), *end = span_end(*rest);
    /* CR CR LF is what CRLF becomes when it is written in text mode on Windows. */
    if (next < end)
        next += strncmp(next, "\r\r\n", 3) == 0 ? 3 : strncmp(next, "\r\n", 2) == 0 ? 2 : 1;
    *rest = span_between(next < end ? next : end, end);
    return true;
}

span span_trim_end(span s) {
    while (s.length && text_is_space(s.text[s.length - 1]))
        s.length--;
    return s;
}

span span_trim(span s) {
    while (s.length && text_is_space(*s.text))
        s = (span){s.text + 1, s.length - 1};
    return span_trim_end(s);
}

bool spans_equal_any_case(span a, span b) {
    return a.length == b.length && strncasecmp(a.text, b.text, a.length) == 0;
}

bool span_equals_any_case(span s, const char *word) {
    return spans_equal_any_case(s, span_of(word));
}

size_t span_characters(span s) {
    size_t count = 0;
    for (size_t i = 0; i < s.length; i++)
        count += (s.text[i] & 0xc0) != 0x80;
    return count;
}

bool text_is_comment(span line) {
    static const char *const marks[] = {"# ", "//", "; ", "% ", "-- "};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_starts_with(line, marks[i]))
            return true;
    return false;
}

void text_warn_of_title(importer *in, span line) {
    size_t number = 0, column;
    /* Finding the line costs the text before it, so only do so while it will be shown. */
    if (in->report->warning_count < COUNT_OF(in->report->warnings))
        import_locate(in, line.text, &number, &column);
    import_warn(in, "line %zu cannot be a row and was skipped: %.*s", number, SPAN_ARGUMENTS(line));
}

bool text_check_newlines(importer *in) {
    if (in->options->newlines_intact || strpbrk(in->source.text, "\r\n"))
        return true;
    return problem_at(in->p, PROBLEM_UNREADABLE_MAP, 1, 0,
                      "the map is one line with no line break, as when curl -d strips the "
                      "newlines; send the file with curl -T, or end a one-row map with a newline");
}
