/* Why something failed, in words for the user. The API turns a code into an HTTP status. */
#ifndef SUPPORT_PROBLEM_H
#define SUPPORT_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>

typedef enum problem_code {
    PROBLEM_NONE,
    PROBLEM_BAD_REQUEST,
    PROBLEM_INVALID_JSON,
    PROBLEM_INVALID_CBOR,
    PROBLEM_UNKNOWN_FIELD,
    PROBLEM_REPEATED_FIELD,
    PROBLEM_MISSING_FIELD,
    PROBLEM_INVALID_FIELD,
    PROBLEM_INVALID_NAME,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_FORBIDDEN,
    PROBLEM_NO_SUCH_ROUTE,
    PROBLEM_NO_SUCH_MAP,
    PROBLEM_METHOD_NOT_ALLOWED,
    PROBLEM_NO_STORAGE,
    PROBLEM_VERSION_GONE,
    PROBLEM_PRECONDITION_FAILED,
    PROBLEM_BODY_TOO_LARGE,
    PROBLEM_TOO_MUCH_WORK,
    PROBLEM_REPLY_TOO_LARGE,
    PROBLEM_UNSUPPORTED_ENCODING,
    PROBLEM_UNREADABLE_MAP,
    PROBLEM_MAP_TOO_LARGE,
    PROBLEM_DAMAGED_MAP,
    PROBLEM_OVERLOADED,
    PROBLEM_NOT_READY,
    PROBLEM_VERSION_NOT_REACHED,
    PROBLEM_NEWER_FORMAT,
    PROBLEM_STORAGE_UNAVAILABLE,
    PROBLEM_OUT_OF_MEMORY,
    PROBLEM_STORAGE_FAILED,
    PROBLEM_CODE_COUNT
} problem_code;

/* `detail` and `field` may quote any bytes that a user sent: escape them wherever they go. */
typedef struct problem {
    problem_code code;
    size_t line, column; /* from 1; 0 if there is none */
    char field[96];      /* such as "edits[2].rect"; empty if there is none */
    char detail[640];
    /* NULL, or values for `field` to choose from, ending in NULL. The problem does not own them. */
    const char *const *choices;
} problem;

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Each replaces the whole problem and returns false, so that a failure reads `return problem_...`.
 */
bool problem_set(problem *p, problem_code code, const char *format, ...) PRINTF_LIKE(3);
bool problem_in_field(problem *p, problem_code code, const char *field, const char *format, ...)
    PRINTF_LIKE(4);
/* The detail starts with the line and, unless it is 0, the column. */
bool problem_at(problem *p, problem_code code, size_t line, size_t column, const char *format, ...)
    PRINTF_LIKE(5);
bool problem_out_of_memory(problem *p);
bool problem_too_much_work(problem *p);

/* Says which element of a list the problem is in: "rect" becomes "edits[2].rect". Returns false. */
bool problem_within(problem *p, const char *list, size_t index);
/* The same for a member of an object: "at" becomes "viewers.at". */
bool problem_inside(problem *p, const char *object);

#endif
