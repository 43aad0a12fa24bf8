/* Text as editors save it: its encoding, and its lines. */
#ifndef FORMAT_TEXT_H
#define FORMAT_TEXT_H

#include "format/importer.h"

/* Makes `*text` UTF-8 without a byte order mark. UTF-16 and UTF-32 are converted into `storage`;
 * otherwise the result lies within the original. Either way a NUL follows it. */
bool text_decode(importer *in, span *text, buffer *storage);

/* Takes the first line off `rest`, if there is one. A line ends in LF, CRLF or CR. */
bool text_next_line(span *rest, span *line);

static inline bool text_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool text_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline const char *span_end(span s) {
    return s.text + s.length;
}

static inline span span_between(const char *start, const char *end) {
    return (span){start, (size_t)(end - start)};
}

static inline bool span_starts_with(span s, const char *start) {
    return s.length >= strlen(start) && memcmp(s.text, start, strlen(start)) == 0;
}

/* Each takes white space off. */
span span_trim_end(span s);
span span_trim(span s);

bool spans_equal_any_case(span a, span b);
bool span_equals_any_case(span s, const char *word);
size_t span_characters(span s);

/* Whether a line starts as comments do, in a way that no row of a grid would. */
bool text_is_comment(span line);
/* Reports that a line above the grid was passed over. */
void text_warn_of_title(importer *in, span line);
/* Refuses a source that is one line with no end, unless the options vouch for it. */
bool text_check_newlines(importer *in);

#endif
