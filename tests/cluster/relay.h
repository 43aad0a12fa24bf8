/* Stands between a daemon and the test's PostgreSQL, and can cut one connection at its COMMIT or
 * stop them all. */
#ifndef TESTS_RELAY_H
#define TESTS_RELAY_H

#include <stdatomic.h>

typedef enum relay_fault {
    RELAY_FAITHFUL,
    RELAY_LOSE_COMMIT,
    RELAY_LOSE_REPLY
} relay_fault;

/* Returns to RELAY_FAITHFUL once it has struck. */
extern _Atomic relay_fault next_fault;

/* While set, nothing passes and nothing closes, as with a server that hangs. */
extern atomic_bool relay_hangs;
/* Sets that, once, before passing on a message with this text. */
extern const char *_Atomic relay_hangs_at;

/* Starts the relay, which lasts as long as the process, and returns `url` changed to go through it.
 */
const char *relay_start(const char *url);

#endif
