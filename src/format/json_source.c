#include "format/json_source.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "format/text.h"
#include "support/limits.h"
#include "support/number.h"

enum {
    SHORTEST_HIDDEN_ARRAY = 24, /* in bytes */
    HIDDEN_MARK = '\x01'        /* stands for the first comma of a hidden array */
};

/* Just past the string that starts at `at`. */
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* Past the numbers and commas that follow the '[' at `at`, counting the commas. It stops early at
 * a comma out of place, so that cJSON gets to report it. */
static const char *skip_numbers(const char *at, size_t *commas) {
    for (*commas = 0;; ++*commas) {
        for (at++; text_is_space(*at);)
            at++;
        const char *start = at;
        while (text_is_digit(*at) || *at == '-' || *at == '.' || *at == '+' || (*at | 0x20) == 'e')
            at++;
        if (at == start)
            return NULL;
        while (text_is_space(*at))
            at++;
        if (*at != ',')
            return at;
    }
}

/* Changes three bytes of each long array in a copy, so every value keeps its place. */
static void hide_number_arrays(span source, buffer *copy) {
    for (const char *at = source.text; *(at += strcspn(at, "[\""));) {
        if (*at == '"') {
            at = skip_string(at);
            continue;
        }
        size_t commas;
        const char *start = at++, *end = skip_numbers(start, &commas);
        if (!end || *end != ']' || (commas < 4 || end - start < SHORTEST_HIDDEN_ARRAY))
            continue;
        if (copy->length == 0)
            buffer_append(copy, source.text, source.length);
        if (!buffer_text(copy))
            return;
        copy->data[start - source.text] = copy->data[end - source.text] = '"';
        copy->data[strchr(start, ',') - source.text] = HIDDEN_MARK;
        at = end;
    }
}

static void mark_hidden_arrays(cJSON *first) {
    for (cJSON *value = first; value; value = value->next) {
        if (json_is(value, cJSON_String) && strchr(value->valuestring, HIDDEN_MARK))
            value->type = cJSON_Raw;
        mark_hidden_arrays(value->child);
    }
}

bool json_source_parse(importer *in, json_source *storage) {
    storage->text = import_buffer(in);
    hide_number_arrays(in->source, &storage->text);
    if (storage->text.failure != BUFFER_OK)
        return problem_out_of_memory(in->p);
    in->json_text = in->source;
    if (storage->text.length)
        in->json_text.text = storage->text.data;

    if (!json_parse(&storage->document, in->json_text.text, in->json_text.length, LIMIT_MAP_VALUES,
                    in->options->scratch_allocator, in->p)) {
        if (in->p->code == PROBLEM_INVALID_JSON)
            in->p->code = PROBLEM_UNREADABLE_MAP;
        else if (in->p->code == PROBLEM_BODY_TOO_LARGE)
            in->p->code = PROBLEM_MAP_TOO_LARGE;
        return false;
    }
    in->json = storage->document.root;
    if (storage->text.length)
        mark_hidden_arrays((cJSON *)in->json);
    return true;
}

void json_source_free(json_source *storage) {
    json_free(&storage->document);
    buffer_free(&storage->text);
}

/* The start of the next key or value. cJSON takes every control character for white space. */
static const char *next_token(const char *at) {
    while (*at && ((uint8_t)*at <= ' ' || strchr(",:]}", *at)))
        at++;
    return at;
}

static const char *skip_token(const char *at) {
    if (*at == '"')
        return skip_string(at);
    return *at == '[' || *at == '{' ? at + 1 : at + strcspn(at, ",]}");
}

/* Walks tree and text together, as cJSON keeps no positions. */
static bool walk_to(const cJSON *first, const cJSON *wanted, const char **at) {
    for (const cJSON *value = first; value; value = value->next) {
        if (value->string)
            *at = skip_token(next_token(*at));
        *at = next_token(*at);
        if (value == wanted)
            return true;
        *at = skip_token(*at);
        if (walk_to(value->child, wanted, at))
            return true;
    }
    return false;
}

const char *json_source_find(const importer *in, const cJSON *value) {
    const char *at = in->json_text.text;
    /* A tree that was made from XML has no text, and keeps each position instead. */
    if (!at)
        return in->source.text + (value ? value->valueint : 0);
    return in->source.text + (walk_to(in->json, value, &at) ? at - in->json_text.text : 0);
}

bool json_source_fail(importer *in, const cJSON *value, const char *format, ...) {
    char detail[sizeof in->p->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    import_fail_at(in, json_source_find(in, value), "%s", detail);
    if (value && value->string)
        snprintf(in->p->field, sizeof in->p->field, "%s", value->string);
    return false;
}

bool json_source_place_problem(importer *in, const cJSON *value) {
    problem cause = *in->p;
    return cause.code == PROBLEM_UNREADABLE_MAP && json_source_fail(in, value, "%s", cause.detail);
}

const cJSON *json_member(const cJSON *object, const char *name, int types) {
    if (!json_is(object, cJSON_Object))
        return NULL;
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    return json_is(member, types) ? member : NULL;
}

const char *json_member_text(const cJSON *object, const char *name, const char *fallback) {
    const cJSON *member = json_member(object, name, cJSON_String);
    return member ? member->valuestring : fallback;
}

double json_member_number(const cJSON *object, const char *name, double fallback) {
    const cJSON *member = json_member(object, name, cJSON_Number);
    return member ? member->valuedouble : fallback;
}

const cJSON *json_first_of(const cJSON *object, const char *name) {
    const cJSON *array = json_member(object, name, cJSON_Array);
    return array ? array->child : NULL;
}

number_cursor number_cursor_start(const cJSON *array) {
    if (json_is(array, cJSON_Raw))
        return (number_cursor){.text = array->valuestring};
    if (json_is(array, cJSON_Array))
        return (number_cursor){.item = array->child};
    return (number_cursor){.failed = true};
}

bool number_cursor_next(number_cursor *cursor, double *value) {
    if (cursor->item) {
        *value = cursor->item->valuedouble;
        cursor->failed = !json_is(cursor->item, cJSON_Number) || !isfinite(*value);
        cursor->item = cursor->failed ? NULL : cursor->item->next;
        return !cursor->failed;
    }
    if (!cursor->text)
        return false;
    const char *end = cursor->text;
    while (*end && *end != ',' && *end != HIDDEN_MARK)
        end++;
    span number = span_trim(span_between(cursor->text, end));
    cursor->failed = !number_read(number.text, number.length, value);
    cursor->text = *end && !cursor->failed ? end + 1 : NULL;
    return !cursor->failed;
}
