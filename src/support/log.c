#include "support/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "support/buffer.h"

void log_write(log_level level, const char *format, ...) {
    static const char *const names[] = {"info", "warning", "error"};
    char message[1024], stamp[32], storage[4 * sizeof message + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct tm utc;
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));

    buffer line = {.data = storage, .capacity = sizeof storage, .borrowed = true};
    buffer_printf(&line, "%s %s: ", stamp, names[level]);
    for (const char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            buffer_printf(&line, "\\x%02x", (unsigned)*c);
        else
            buffer_append(&line, c, 1);
    }
    buffer_append(&line, "\n", 1);
    fwrite(line.data, 1, line.length, stderr);
    buffer_free(&line);
}
