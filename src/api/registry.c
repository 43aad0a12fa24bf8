#include "api/registry.h"

#define QUERY(name) extern const query query_##name;
#define ROUTES(name) extern const route routes_##name[];
#include "registry.inc"
#undef QUERY
#undef ROUTES

#define QUERY(name) &query_##name,
#define ROUTES(name)
const query *const all_queries[] = {
#include "registry.inc" // NOLINT(readability-duplicate-include)
    NULL};
#undef QUERY
#undef ROUTES

#define QUERY(name)
#define ROUTES(name) routes_##name,
const route *const all_route_lists[] = {
#include "registry.inc" // NOLINT(readability-duplicate-include)
    NULL};

const query *query_named(const char *name) {
    const query *const *q = all_queries;
    while (*q && ((*q)->name[0] != name[0] || strcmp((*q)->name, name) != 0))
        q++;
    return *q;
}
