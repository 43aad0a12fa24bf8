#include "support/json_numbers.h"

#include <limits.h>
#include <string.h>

#include "support/number.h"

/* A list of rays is lifted whole. Text is read at most this many times over. */
enum {
    MAX_DEPTH = 2
};

/* To cJSON, every control character is a space. */
static const char *skip_space(const char *at) {
    while ((unsigned char)(*at - 1) < ' ')
        at++;
    return at;
}

static int saturated(double value) {
    return value >= INT_MAX ? INT_MAX : value <= INT_MIN ? INT_MIN : (int)value;
}

/* Reads the array that starts at `at` into `array`, and returns its end; NULL if it is no plain
 * array of numbers or of such arrays. */
static const char *read_array(json_numbers *numbers, const char *at, const char *end, int depth,
                              cJSON *array) {
    *array = (cJSON){.type = cJSON_Array};
    at = skip_space(at + 1);
    if (*at == ']')
        return at + 1;
    for (cJSON *last = NULL;; at = skip_space(at + 1)) {
        cJSON *item = numbers->spare++;
        if (*at == '[') {
            at = depth < MAX_DEPTH ? read_array(numbers, at, end, depth + 1, item) : NULL;
        } else {
            double value = 0;
            at = number_scan(at, end, &value);
            *item =
                (cJSON){.type = cJSON_Number, .valueint = saturated(value), .valuedouble = value};
        }
        if (!at)
            return NULL;
        *(last ? &last->next : &array->child) = item;
        item->prev = last;
        array->child->prev = last = item;
        at = skip_space(at);
        if (*at != ',')
            return *at == ']' ? at + 1 : NULL;
    }
}

/* Copies up to the next array, which is not one within a string. */
static const char *copy_to_array(const char *at, char **outline) {
    char *out = *outline;
    while (*at && *at != '[') {
        if ((*out++ = *at++) != '"')
            continue;
        while (*at && *at != '"') {
            if (*at == '\\' && at[1])
                *out++ = *at++;
            *out++ = *at++;
        }
        if (*at)
            *out++ = *at++;
    }
    *outline = out;
    return at;
}

size_t json_numbers_lift(json_numbers *numbers, const char *text, size_t length, char *outline) {
    char *out = outline;
    cJSON **link = &numbers->waiting;
    *link = NULL;
    for (const char *at = text; *(at = copy_to_array(at, &out));) {
        cJSON *array = numbers->spare++;
        const char *after = read_array(numbers, at, text + length, 1, array);
        *out++ = *at++;
        if (after) {
            *out++ = ']';
            at = after;
            *link = array;
            link = &array->next;
        } else {
            numbers->spare = array;
        }
    }
    *out = '\0';
    return (size_t)(out - outline);
}

void json_numbers_graft(json_numbers *numbers, cJSON *value) {
    for (; value && numbers->waiting; value = value->next) {
        if (value->child) {
            json_numbers_graft(numbers, value->child);
        } else if (value->type == cJSON_Array) {
            value->child = numbers->waiting->child;
            numbers->waiting = numbers->waiting->next;
        }
    }
}
