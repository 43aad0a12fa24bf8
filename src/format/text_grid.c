/* A grid of characters, one line a row.
 *
 * A space is an open tile, which makes two things doubtful: lines of spaces round the grid, and
 * spaces at the ends of rows. They count as tiles where the grid is a rectangle with them, and does
 * not plainly draw open ground with another character. */
#include "format/legend.h"
#include "format/readers.h"
#include "format/room.h"
#include "format/text.h"

static bool is_blank(span line) {
    return span_trim_end(line).length == 0;
}

static bool is_all_tiles(const legend *l, span line) {
    return legend_read_row(l, line, NULL) == span_end(line);
}

/* The first line that holds nothing but tiles; its length is 0 if there is none. */
static span first_clean_row(const legend *l, span rest) {
    for (span line; text_next_line(&rest, &line);)
        if (!is_blank(line) && is_all_tiles(l, span_trim_end(line)))
            return line;
    return (span){rest.text, 0};
}

/* A row with a slip in it must be reported and not skipped. So a title has another length than the
 * rows, several characters that are not tiles, no more dots than those, and no whole row at its
 * start. */
static bool is_title(const legend *l, span line, span row) {
    size_t characters = span_characters(line), width = span_trim_end(row).length;
    if (row.length == 0 || characters == row.length || characters == width)
        return false;
    size_t foreign = 0, dots = 0;
    for (size_t i = 0, step; i < line.length; i += step) {
        foreign += legend_look_up(l, (span){line.text + i, line.length - i}, &step) < 0;
        dots += line.text[i] == '.';
    }
    size_t leading_tiles = (size_t)(legend_read_row(l, line, NULL) - line.text);
    return foreign >= 2 && foreign >= dots && (leading_tiles < width || text_is_comment(line));
}

/* From the first row to the last, without titles and blank lines. */
static span find_rows(importer *in, const legend *l) {
    span clean = first_clean_row(l, in->source), rest = in->source, line;
    const char *start = NULL, *end = NULL;
    bool above_clean_row = true;
    while (text_next_line(&rest, &line)) {
        above_clean_row &= line.text != clean.text;
        if (is_blank(line))
            continue;
        if (!start && above_clean_row && is_title(l, span_trim_end(line), clean)) {
            text_warn_of_title(in, line);
            continue;
        }
        start = start ? start : line.text;
        end = span_end(line);
    }
    return start ? span_between(start, end) : rest;
}

typedef struct survey {
    size_t height, width, trimmed_width; /* widths are the first row's */
    bool even, even_trimmed, has_inner_spaces, has_other_open;
} survey;

static survey survey_rows(span rows) {
    survey s = {.even = true, .even_trimmed = true};
    s.has_other_open = memchr(rows.text, '.', rows.length) || memchr(rows.text, '0', rows.length);
    for (span line; text_next_line(&rows, &line); s.height++) {
        span trimmed = span_trim_end(line);
        if (s.height == 0) {
            s.width = line.length;
            s.trimmed_width = trimmed.length;
        }
        s.even &= line.length == s.width && !memchr(line.text, '\t', line.length);
        s.even_trimmed &= trimmed.length == s.trimmed_width;
        s.has_inner_spaces |= memchr(trimmed.text, ' ', trimmed.length) != NULL;
    }
    return s;
}

/* Adds the lines just above and below `rows` that are `width` spaces each. */
static span with_rows_of_spaces(span source, span rows, size_t width) {
    const char *run = NULL, *end = span_end(rows);
    for (span line; text_next_line(&source, &line);) {
        bool is_row = line.length == width && strspn(line.text, " ") >= width;
        if (line.text < rows.text)
            run = !is_row ? NULL : run ? run : line.text;
        else if (line.text > span_end(rows) && !is_row)
            break;
        else if (line.text > span_end(rows))
            end = span_end(line);
    }
    return span_between(run ? run : rows.text, end);
}

static bool check_rows(importer *in, const legend *l, span rows, size_t width, bool trim) {
    for (span line; text_next_line(&rows, &line);) {
        line = trim ? span_trim_end(line) : line;
        const char *stop = legend_read_row(l, line, NULL);
        if (stop != span_end(line))
            return import_fail_at(in, stop, "%s",
                                  legend_complain(l, span_between(stop, span_end(line))).text);
        if (line.length == 0)
            return import_fail_at(in, line.text, "a blank line divides the grid; remove it");
        if (line.length != width)
            return import_fail_at(in, line.text + (line.length < width ? line.length : width),
                                  "this row has %zu tiles and the first has %zu; all rows must "
                                  "be as long",
                                  line.length, width);
    }
    return true;
}

bool read_text_grid(importer *in) {
    legend l;
    legend_init_default(&l);
    span rows = find_rows(in, &l);
    survey s = survey_rows(rows);
    bool spaces_are_stray = s.has_other_open && !s.has_inner_spaces && s.trimmed_width < s.width;
    bool trim = s.even_trimmed && (!s.even || spaces_are_stray);
    if (s.even && (s.has_inner_spaces || !s.even_trimmed)) {
        rows = with_rows_of_spaces(in->source, rows, s.width);
        s = survey_rows(rows);
    }
    size_t width = trim ? s.trimmed_width : s.width;
    if (!text_check_newlines(in) || !check_rows(in, &l, rows, width, trim))
        return false;
    if (trim)
        import_warn(in, "white space at the ends of rows was ignored");
    else if (s.even_trimmed && s.trimmed_width < width)
        import_warn(in, "every row ends in a space, which was read as an open tile");
    if (s.has_inner_spaces && s.has_other_open && !in->options->format)
        import_warn(in, "spaces within rows were read as open tiles; remove them if they only part "
                        "the tiles");

    if (!import_set_size(in, (double)width, (double)s.height) ||
        !room_for_rows(in, &l, rows, width))
        return false;
    gs_layers *tiles = import_start(in, (double)width, (double)s.height);
    if (!tiles)
        return false;
    for (span line; text_next_line(&rows, &line); tiles += width)
        legend_read_row(&l, (span){line.text, width}, tiles);
    import_rule(in, LEGEND_DEFAULT_RULE);
    return true;
}
