/* The packed reply to rays with hits=true. docs/http.md documents it. */
#ifndef API_RAY_RECORDS_H
#define API_RAY_RECORDS_H

#include <gridsweep/sweep.h>

#include "support/buffer.h"

/* Appends one record a ray; `hits` is read only for blocked ones. */
void ray_records_write(buffer *out, const gs_map *map, const uint8_t *verdicts, const gs_hit *hits,
                       size_t count);

#define RAY_RECORD_SIZE 64

#endif
