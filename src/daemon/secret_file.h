/* A small file that a setting names: a token, a key or a certificate. */
#ifndef DAEMON_SECRET_FILE_H
#define DAEMON_SECRET_FILE_H

#include "support/problem.h"

typedef struct secret_file {
    size_t length;
    char text[1 << 16]; /* ends in a NUL */
} secret_file;

/* The problem names the file, and never quotes it. */
bool secret_file_read(secret_file *f, const char *path, problem *p);

#endif
