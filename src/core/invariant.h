/* Checks of the library's own invariants. Tests and fuzzers are built with GS_CHECKED; in any other
 * build a condition is compiled but never run. They are not for a caller's input, which gets a
 * status. */
#ifndef GS_CORE_INVARIANT_H
#define GS_CORE_INVARIANT_H

#ifdef GS_CHECKED
#include <assert.h>
#define GS_ASSERT(condition) assert(condition)
#else
#define GS_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
