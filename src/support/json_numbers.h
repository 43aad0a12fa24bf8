/* Most of a tick is arrays of numbers, and cJSON spends 130 ns on each number, chiefly in strtod.
 * So those arrays are lifted out of the text and built here as cJSON would build them. cJSON parses
 * the outline that remains, in which each has become [], and they are then grafted into its tree.
 * Whatever is unusual or wrong is left in the outline, so cJSON alone decides what is valid. */
#ifndef SUPPORT_JSON_NUMBERS_H
#define SUPPORT_JSON_NUMBERS_H

#include <cjson/cJSON.h>
#include <stddef.h>

typedef struct json_numbers {
    cJSON *spare;   /* the next unused node */
    cJSON *waiting; /* the arrays still to be grafted, in order */
} json_numbers;

/* `text` has its only NUL at `length`, and `outline` is as large. `numbers->spare` has a node for
 * each value of the text, and one more. Returns the outline's length. */
size_t json_numbers_lift(json_numbers *numbers, const char *text, size_t length, char *outline);

/* `value` is the root of the parsed outline. */
void json_numbers_graft(json_numbers *numbers, cJSON *value);

#endif
