/* How PUT, PATCH, describe and list tell of a map. */
#ifndef API_DESCRIPTION_H
#define API_DESCRIPTION_H

#include "query/reply.h"
#include "query/writer.h"
#include "store/map_version.h"

extern const reply_member description_members[], obstacle_members[];

/* Appends members to the open object. */
void description_write(writer out, const char *name, const map_version *s);

/* Room for any description. A write reserves it first, so that its reply cannot fail after it. */
#define DESCRIPTION_MAX_BYTES 5120

#endif
