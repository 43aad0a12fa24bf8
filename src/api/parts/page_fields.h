/* Lists come a page at a time, in order of name. */
#ifndef API_PAGE_FIELDS_H
#define API_PAGE_FIELDS_H

#include "query/bind/field.h"
#include "query/reply.h"
#include "support/limits.h"

typedef struct page_input {
    const char *after;
    int64_t limit;
} page_input;

#define PAGE_DEFAULTS ((page_input){"", LIMIT_PAGE_ITEMS})
#define PAGE_NEXT_MEMBER                                                                           \
    {                                                                                              \
        "next", SCHEMA_OR_NULL(SCHEMA_STRING), "The `after` of the next page; null on the last.",  \
            false                                                                                  \
    }

extern const field page_fields[];

/* Closes the page's array and its object. `next` may be NULL. */
void page_finish(writer out, const char *next);

#endif
