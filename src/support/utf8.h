#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include <stddef.h>

/* The length of the well-formed character that starts `text`, or 0. `available` is at least 1. */
size_t utf8_character_length(const char *text, size_t available);

#endif
