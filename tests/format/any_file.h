/* What must hold whatever bytes are imported. The fuzzers and the replay of their corpus share it.
 */
#ifndef TESTS_ANY_FILE_H
#define TESTS_ANY_FILE_H

#include <stddef.h>

/* Reads the bytes as `format` and as whatever is detected, with and without options. Aborts unless
 * each gives a map that exports and reads back, or a problem; and gives all memory back. */
void try_any_file(const char *format, const void *bytes, size_t length);

#endif
