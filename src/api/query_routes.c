#include "api/query_routes.h"

#include "api/encodings.h"
#include "api/pace.h"
#include "support/limits.h"

static outcome handle(exchange *x) {
    if (x->request.body.length || encodings_body_is_raw(x)) {
        outcome read = encodings_decode_body(x);
        if (read != OUTCOME_DONE)
            return read;
    }
    const query_input input = {&x->parameters, .body = x->body.root};
    return pace_outcome(x, query_answer(&x->call, x->query, input));
}

const route query_get_route = {.method = "GET", .map_use = MAP_READ, .handle = handle};
const route query_post_route = {
    .method = "POST", .map_use = MAP_READ, .body_limit = LIMIT_QUERY_BYTES, .handle = handle};
