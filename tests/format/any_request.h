/* What must hold whatever request the API is given; see any_file.h. */
#ifndef TESTS_ANY_REQUEST_H
#define TESTS_ANY_REQUEST_H

#include <stddef.h>

/* The bytes are "METHOD target", header lines, a blank line and the body, with LF line ends. They
 * go to a fresh service that holds the map "m". Aborts unless the reply is well formed, a refusal
 * leaves the map as it was, and all memory is given back. */
void try_any_request(const void *bytes, size_t length);

#endif
