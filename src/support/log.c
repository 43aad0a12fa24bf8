#include "support/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "support/json_writer.h"

const char *const log_level_names[] = {"info", "warning", "error", NULL};
const char *const log_format_names[] = {"text", "json", NULL};

static log_format chosen_format;
static log_level least_level;

typedef struct event {
    char time[32];
    log_level level;
    const char *message;
    const log_field *fields;
    size_t count;
} event;

void log_configure(log_format format, log_level least) {
    chosen_format = format;
    least_level = least;
}

/* A value has no bare space, so that it cannot pose as further fields. */
static void append_escaped(buffer *line, const char *text, bool is_value) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == 0x7f || (is_value && (*c == ' ' || *c > 0x7f)))
            buffer_printf(line, "\\x%02x", *c);
        else
            buffer_append(line, c, 1);
    }
}

static void write_text(buffer *line, const event *e) {
    buffer_printf(line, "%s %s: ", e->time, log_level_names[e->level]);
    append_escaped(line, e->message, false);
    for (const log_field *f = e->fields; f < e->fields + e->count; f++) {
        buffer_printf(line, " %s=", f->name);
        if (f->text)
            append_escaped(line, f->text, true);
        else
            buffer_printf(line, "%.12g", f->number);
    }
}

static void write_json(buffer *line, const event *e) {
    json_begin_object(line);
    JSON_KEY(line, "time");
    json_string(line, e->time);
    JSON_KEY(line, "level");
    json_string(line, log_level_names[e->level]);
    JSON_KEY(line, "message");
    json_string(line, e->message);
    for (const log_field *f = e->fields; f < e->fields + e->count; f++) {
        json_key(line, f->name);
        if (f->text)
            json_string(line, f->text);
        else
            json_rounded(line, f->number);
    }
    json_end_object(line);
}

static void emit(log_level level, const char *message, const log_field *fields, size_t count) {
    event e = {"", level, message, fields, count};
    struct tm utc;
    strftime(e.time, sizeof e.time, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    char storage[8192];
    buffer line = {.data = storage, .capacity = sizeof storage, .borrowed = true};
    (chosen_format == LOG_FORMAT_JSON ? write_json : write_text)(&line, &e);
    buffer_append(&line, "\n", 1);
    fwrite(line.data, 1, line.length, stderr);
    buffer_free(&line);
}

void log_write(log_level level, const char *format, ...) {
    if (level < least_level)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    emit(level, message, &(log_field){0}, 0);
}

void log_event(const char *message, const log_field *fields, size_t count) {
    emit(LOG_LEVEL_INFO, message, fields, count);
}
