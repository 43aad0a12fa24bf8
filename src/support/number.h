/* Decimal text of numbers, without printf on the common paths. No text ends in a NUL. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include <gridsweep/base.h>

#define NUMBER_MAX_TEXT 40

/* Each writes at most NUMBER_MAX_TEXT bytes and returns the end. Doubles are finite. */
char *number_write_integer(char *out, int64_t value);
/* Reads back as the same double. */
char *number_write_exact(char *out, double value);
/* Twelve significant digits, for times, distances and normals. */
char *number_write_rounded(char *out, double value);
/* The shortest decimal that gs_snap takes back to `snapped`. */
char *number_write_snapped(char *out, int32_t snapped, double origin, double tile_size);

/* What the text of those last two reads back as. One that is not finite stays as it is. */
double number_rounded(double value);
double number_snapped(int32_t snapped, double origin, double tile_size);
/* The same for both coordinates of many points. `pairs` gets a gs_vec2 for each, unaligned. */
void number_snapped_points(const gs_point *points, size_t count, gs_vec2 origin, gs_vec2 tile_size,
                           void *pairs);

/* Reads all `length` bytes as a finite decimal number, with optional sign and exponent. */
bool number_read(const char *text, size_t length, double *value);

/* Reads a plain decimal, such as -12.5, from the start of the text and returns its end. NULL if
 * there is none, or it has more than 19 significant digits or 22 places. */
const char *number_scan(const char *text, const char *end, double *value);

#endif
