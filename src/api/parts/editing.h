/* Carries out the list of edits of a PATCH or a batch, against the pinned map. */
#ifndef API_EDITING_H
#define API_EDITING_H

#include "api/exchange.h"

/* Applies `items` to the map's name, all or none, and pins the result. */
outcome editing_apply(exchange *x, const input_value *items);

/* Makes the call run on the map that `items` would make. Nothing else sees that map. */
outcome editing_try(exchange *x, const input_value *items);

#endif
