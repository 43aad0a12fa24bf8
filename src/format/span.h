#ifndef FORMAT_SPAN_H
#define FORMAT_SPAN_H

#include <string.h>

/* Part of some text, with no NUL after it. */
typedef struct span {
    const char *text;
    size_t length;
} span;

/* For "%.*s", cut to a length that suits a message. */
#define SPAN_ARGUMENTS(s) (int)((s).length < 64 ? (s).length : 64), (s).text

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

#endif
