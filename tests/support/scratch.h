/* Temporary files, and failures outside Check. Benchmarks use these too. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <stddef.h>

/* Prints the message and exits with a failure, which Check counts as the test's. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Formatted text that stays valid for the next 63 calls on this thread. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* This process's own folder, made on first use and removed when it exits. */
const char *scratch_folder(void);
/* Writes a file there, making one level of folder if need be, and returns its path as text_of does.
 */
const char *scratch_write(const char *name, const char *text);

/* The whole file with a NUL after it, for the caller to free. `length` may be NULL. */
char *file_contents(const char *path, size_t *length);

#endif
