/* Which encodings a request and its reply have, and undoing those of the body. */
#ifndef API_ENCODINGS_H
#define API_ENCODINGS_H

#include "api/exchange.h"

/* Whether a Content-Type or Accept header, which may be NULL, has `media_type` first. */
bool media_type_is(const char *header, const char *media_type);

/* Whether the body is the bare bytes of one field of its query. */
bool encodings_body_is_raw(const exchange *x);

/* Gives the call its writer, and the reply its media type. */
void encodings_choose_reply(exchange *x);

/* Undoes any Content-Encoding, and puts a NUL after the body. */
outcome encodings_unpack_body(exchange *x);

/* Unpacks the body and decodes it into `x->body`, unless that is done. */
outcome encodings_decode_body(exchange *x);

#endif
