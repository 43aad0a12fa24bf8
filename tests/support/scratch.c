#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

const char *text_of(const char *format, ...) {
    static _Thread_local char texts[64][2048];
    static _Thread_local unsigned next;
    char *text = texts[next++ % 64];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof *texts, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof *texts)
        give_up("text_of: %d bytes are too many", length);
    return text;
}

static char folder[256];
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void) {
    if (folder_owner == getpid())
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    if (folder_owner == getpid())
        return folder;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/gridsweep-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        give_up("cannot make %s: %s", folder, strerror(errno));
    folder_owner = getpid();
    atexit(remove_folder);
    return folder;
}

const char *scratch_write(const char *name, const char *text) {
    const char *slash = strchr(name, '/'), *path = text_of("%s/%s", scratch_folder(), name);
    if (slash)
        mkdir(text_of("%s/%.*s", scratch_folder(), (int)(slash - name), name), 0700);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        give_up("cannot write %s", path);
    return path;
}

char *file_contents(const char *path, size_t *length) {
    char *text = NULL, block[65536];
    size_t size = 0, count;
    FILE *file = fopen(path, "rb"), *copy = open_memstream(&text, &size);
    if (!file || !copy)
        give_up("cannot read %s: %s", path, strerror(errno));
    while ((count = fread(block, 1, sizeof block, file)) > 0)
        fwrite(block, 1, count, copy);
    fclose(file);
    fclose(copy);
    if (length)
        *length = size;
    return text;
}
