/* Keeps the process's resident memory near what it uses.
 *
 * malloc holds on to freed memory for the next caller, and that makes requests fast. But what small
 * blocks have left is of no use to a large one, nor what one thread's arena has to another's. So it
 * is handed back to the kernel when resident memory nears a ceiling, and after a burst of work. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#define HEAP_TIDY_SECONDS 1.0

/* Call before any thread starts; until then the others do nothing. `limit` is the budget. */
void heap_configure(size_t threads, size_t limit);

/* From any thread, before a malloc of `size` bytes and after a free. `used` is all that the budget
 * counts, and `unwritten` the part of it that may not be resident yet; both include `size`.
 *
 * A few live blocks can keep many pages resident. A large block is refused if those pages and
 * `used` together would go far past the budget. */
bool heap_admit(size_t size, size_t used, size_t unwritten);
void heap_note_free(size_t size);

/* Call every HEAP_TIDY_SECONDS, with the bytes that are in use. */
void heap_tidy(size_t used);

#endif
