#include "support/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_open_file(int descriptor, buffer *out) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    size_t left = (size_t)status.st_size;
    if (!buffer_reserve(out, left))
        return out->failure == BUFFER_PAST_LIMIT ? EFBIG : ENOMEM;
    while (left) {
        ssize_t count = read(descriptor, out->data + out->length, left);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return errno;
        if (count > 0) {
            out->length += (size_t)count;
            left -= (size_t)count;
        }
    }
    buffer_text(out);
    return 0;
}

int whole_file_read(const char *path, buffer *out) {
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return errno;
    int error = read_open_file(descriptor, out);
    close(descriptor);
    return error;
}
