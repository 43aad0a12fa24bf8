#include "daemon/secret_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool secret_file_read(secret_file *f, const char *path, problem *p) {
    FILE *file = fopen(path, "rbe");
    f->length = file ? fread(f->text, 1, sizeof f->text, file) : 0;
    int error = !file || ferror(file) ? errno : f->length == sizeof f->text ? EFBIG : 0;
    if (file)
        fclose(file);
    f->text[error ? 0 : f->length] = '\0';
    return !error ||
           problem_set(p, PROBLEM_INVALID_FIELD, "cannot read %s: %s", path, strerror(error));
}
