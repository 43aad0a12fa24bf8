/* Base64 with the standard alphabet (RFC 4648). */
#ifndef SUPPORT_BASE64_H
#define SUPPORT_BASE64_H

#include "support/buffer.h"

/* Appends the text of `bytes`, padded with '='. */
void base64_append(buffer *out, const void *bytes, size_t length);

/* Appends the bytes that `text` stands for. White space is passed over and padding is optional.
 * False if the text is not base64; a failure of `out` is left for the caller to see. */
bool base64_decode(buffer *out, const char *text, size_t length);

#endif
