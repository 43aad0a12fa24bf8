#ifndef SUPPORT_WHOLE_FILE_H
#define SUPPORT_WHOLE_FILE_H

#include "support/buffer.h"

/* Appends a regular file to `out`, with a NUL after it. Returns 0 or an errno value: EFBIG past the
 * buffer's limit, ENOMEM if its allocator refuses, EINVAL for a pipe or device. */
int whole_file_read(const char *path, buffer *out);

#endif
