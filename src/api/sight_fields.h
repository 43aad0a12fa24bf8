/* The fields that los and rays share. */
#ifndef API_SIGHT_FIELDS_H
#define API_SIGHT_FIELDS_H

#include "api/filter_fields.h"

/* For an input with the filter_input member `walls`. */
#define SIGHT_FIELDS(type) FILTER_FIELDS(type, walls, "sight"), IGNORE_END_FIELDS(type, walls)

#endif
