/* One request's way through libmicrohttpd's callbacks. The context of each is the loop. */
#ifndef HTTP_TRANSFER_H
#define HTTP_TRANSFER_H

#include "http/loop.h"

/* With the request line: returns the request's state. */
void *transfer_begin(void *context, const char *target, struct MHD_Connection *link);

/* With the head, each piece of the body, the body's end, and after a worker has finished. */
enum MHD_Result transfer_advance(void *context, struct MHD_Connection *link, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *length, void **state);

/* Once the reply is sent or the connection is lost. */
void transfer_end(void *context, struct MHD_Connection *link, void **state,
                  enum MHD_RequestTerminationCode reason);

/* Ends the connection's request, if it has one. The library does not report the end of every
 * request that it began: not of one whose query string overfills the connection's buffer. */
void transfer_release(loop *l, connection *c);

#endif
