/* JSON as a map's source.
 *
 * cJSON spends 64 bytes on each number, which for a grid is thirty times the text. So long arrays
 * of numbers are hidden from it as strings, and come out as nodes of type cJSON_Raw. Read any
 * array of numbers with a number_cursor, which takes both kinds. */
#ifndef FORMAT_JSON_SOURCE_H
#define FORMAT_JSON_SOURCE_H

#include "format/importer.h"

typedef struct json_source {
    json_document document;
    buffer text;
} json_source;

/* Sets the importer's `json` from its source. Free `storage` whether or not this succeeds. */
bool json_source_parse(importer *in, json_source *storage);
void json_source_free(json_source *storage);

/* Where a value starts in the importer's source. */
const char *json_source_find(const importer *in, const cJSON *value);
/* As import_fail_at, at `value`; a member's name becomes the problem's field. */
bool json_source_fail(importer *in, const cJSON *value, const char *format, ...) PRINTF_LIKE(3);
/* Gives the problem that import_fail set the place of `value`. Returns false. */
bool json_source_place_problem(importer *in, const cJSON *value);

/* Each gives NULL or the fallback for a member that is absent or of another type. */
const cJSON *json_member(const cJSON *object, const char *name, int types);
const char *json_member_text(const cJSON *object, const char *name, const char *fallback);
double json_member_number(const cJSON *object, const char *name, double fallback);

/* The first item of an array member, for a loop along `next`; NULL if there is none. */
const cJSON *json_first_of(const cJSON *object, const char *name);

#define JSON_ANY_TYPE 0xff
#define JSON_NUMBER_ARRAY (cJSON_Array | cJSON_Raw)

typedef struct number_cursor {
    const cJSON *item;
    const char *text;
    bool failed; /* it stopped at something that is not a finite number */
} number_cursor;

number_cursor number_cursor_start(const cJSON *array);
bool number_cursor_next(number_cursor *cursor, double *value);

#endif
