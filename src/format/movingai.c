/* The Moving AI benchmark format: lines "type octile", "height H", "width W" and "map", and then
 * the rows. */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "format/legend.h"
#include "format/readers.h"
#include "format/room.h"
#include "format/text.h"
#include "support/number.h"

enum {
    HEADER_SEARCH_LINES = 32
};

typedef enum keyword {
    KEYWORD_TYPE,
    KEYWORD_HEIGHT,
    KEYWORD_WIDTH,
    KEYWORD_MAP,
    KEYWORD_NONE
} keyword;

static const char *const KEYWORDS[] = {"type", "height", "width", "map"};

/* Splits a line such as "height 49" or "Height: 49". */
static keyword read_keyword(span line, span *value) {
    line = span_trim(line);
    size_t length = 0;
    while (length < line.length && isalpha((uint8_t)line.text[length]))
        length++;
    *value = span_trim(span_between(line.text + length, span_end(line)));
    if (value->length && (*value->text == ':' || *value->text == '='))
        *value = span_trim(span_between(value->text + 1, span_end(*value)));
    for (keyword k = 0; k < KEYWORD_NONE; k++)
        if (span_equals_any_case((span){line.text, length}, KEYWORDS[k]))
            return k == KEYWORD_MAP && value->length ? KEYWORD_NONE : k;
    return KEYWORD_NONE;
}

bool looks_like_movingai(span text) {
    unsigned seen = 0;
    span line, value;
    text = span_trim(text);
    for (int i = 0; i < HEADER_SEARCH_LINES && text_next_line(&text, &line); i++) {
        keyword k = read_keyword(line, &value);
        if (k == KEYWORD_TYPE && strncasecmp(value.text, "octile", 6) == 0)
            return true;
        seen |= k == KEYWORD_NONE ? 0 : 1U << k;
    }
    return __builtin_popcount(seen) >= 2;
}

/* Leaves `rest` at the first row. Other lines may stand above the "map" line. */
static bool read_header(importer *in, const legend *l, span *rest, double sizes[]) {
    span after = *rest, line, value;
    for (; text_next_line(&after, &line); *rest = after) {
        keyword k = read_keyword(line, &value);
        span trimmed = span_trim_end(line);
        bool has_size = sizes[KEYWORD_WIDTH] > 0 && sizes[KEYWORD_HEIGHT] > 0;
        if (k == KEYWORD_MAP && has_size) {
            *rest = after;
            break;
        }
        if (k == KEYWORD_HEIGHT || k == KEYWORD_WIDTH) {
            if (sizes[k] > 0)
                return import_fail_at(in, line.text, "the %s is given twice", KEYWORDS[k]);
            if (!number_read(value.text, value.length, &sizes[k]) || sizes[k] < 1 ||
                sizes[k] != floor(sizes[k]))
                return import_fail_at(in, value.text, "the %s must be a whole number above 0",
                                      KEYWORDS[k]);
        } else if (k == KEYWORD_NONE && trimmed.length) {
            if (legend_read_row(l, trimmed, NULL) == span_end(trimmed) ||
                (has_size && !text_is_comment(line)))
                break;
            text_warn_of_title(in, line);
        }
    }
    for (keyword k = KEYWORD_HEIGHT; k <= KEYWORD_WIDTH; k++)
        if (sizes[k] == 0)
            return import_fail_at(in, rest->text, "the header has no \"%s\" line above the rows",
                                  KEYWORDS[k]);
    return true;
}

/* Checks the rows against the header, and writes them to `tiles` if that is given. */
static bool read_rows(importer *in, const legend *l, span rest, gs_layers *tiles) {
    size_t width = (size_t)in->def.width, height = (size_t)in->def.height, count = 0;
    const char *last = span_end(span_trim_end(in->source));
    for (span line; text_next_line(&rest, &line);) {
        /* Round the grid, a blank line is a row only if it has the width and one is due. */
        bool is_outside = count == 0 || line.text >= last;
        if (span_trim_end(line).length == 0 &&
            (count == height || (is_outside && line.length != width)))
            continue;
        if (count == height)
            return import_fail_at(in, line.text, "the header says height %zu, but the rows go on",
                                  height);
        while (line.length > width && text_is_space(line.text[line.length - 1]))
            line.length--;
        const char *stop = legend_read_row(l, line, tiles ? tiles + count * width : NULL);
        if (stop != span_end(line))
            return import_fail_at(in, stop, "%s",
                                  legend_complain(l, span_between(stop, span_end(line))).text);
        if (line.length != width)
            return import_fail_at(in, line.text + (line.length < width ? line.length : width),
                                  "this row has %zu tiles, but the header says width %zu",
                                  line.length, width);
        count++;
    }
    return count == height ||
           import_fail_at(in, last, "the file ends after %zu rows, but the header says height %zu",
                          count, height);
}

bool read_movingai(importer *in) {
    if (!strpbrk(in->source.text, "\r\n"))
        return problem_at(in->p, PROBLEM_UNREADABLE_MAP, 1, 0,
                          "the file has no line breaks, as when curl -d strips the newlines; "
                          "send it with curl -T");
    legend l;
    legend_init_default(&l);
    span rows = in->source;
    double sizes[KEYWORD_NONE] = {0};
    /* The rows are checked first, so that a header alone cannot cost memory. */
    if (!read_header(in, &l, &rows, sizes) ||
        !import_set_size(in, sizes[KEYWORD_WIDTH], sizes[KEYWORD_HEIGHT]) ||
        !read_rows(in, &l, rows, NULL) || !room_for_rows(in, &l, rows, (size_t)in->def.width))
        return false;
    gs_layers *tiles = import_start(in, sizes[KEYWORD_WIDTH], sizes[KEYWORD_HEIGHT]);
    import_rule(in, "@ O T block every layer; W blocks the first");
    return tiles && read_rows(in, &l, rows, tiles);
}
