/* One line an event on standard error. Control characters in a message are escaped. */
#ifndef SUPPORT_LOG_H
#define SUPPORT_LOG_H

#include "support/problem.h"

typedef enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
} log_level;

void log_write(log_level level, const char *format, ...) PRINTF_LIKE(2);

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)

#endif
