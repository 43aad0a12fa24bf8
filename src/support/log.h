/* One line an event on standard error, as text or JSON. Control characters are escaped. */
#ifndef SUPPORT_LOG_H
#define SUPPORT_LOG_H

#include "support/problem.h"

typedef enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
} log_level;

typedef enum log_format {
    LOG_FORMAT_TEXT,
    LOG_FORMAT_JSON
} log_format;

/* Both end in NULL. */
extern const char *const log_level_names[];
extern const char *const log_format_names[];

/* Call before any thread starts. */
void log_configure(log_format format, log_level least);

void log_write(log_level level, const char *format, ...) PRINTF_LIKE(2);

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)

typedef struct log_field {
    const char *name;
    const char *text; /* NULL for a number */
    double number;
} log_field;

/* An event at level info with values of its own. It is written whatever the least level. */
void log_event(const char *message, const log_field *fields, size_t count);

#endif
