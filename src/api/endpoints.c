#include "api/endpoints.h"

#include <stdio.h>

#include "api/query_routes.h"
#include "api/router.h"

static void add(buffer *items, const route *r, const query *q) {
    endpoint e = {r, q, ""};
    if (q)
        snprintf(e.path, sizeof e.path, "%s/%s", q->needs_no_map ? "/v1" : MAP_PATH, q->name);
    else
        snprintf(e.path, sizeof e.path, "%s", r->path);
    buffer_append(items, &e, sizeof e);
}

bool endpoints_list(endpoint_list *list) {
    buffer items = {0};
    for (const query *const *q = all_queries; *q; q++) {
        if (!(*q)->needs_a_body)
            add(&items, &query_get_route, *q);
        add(&items, &query_post_route, *q);
    }
    for (const route *const *routes = all_route_lists; *routes; routes++)
        for (const route *r = *routes; r->method; r++)
            if (!route_is_of_the_viewer(r) || strcmp(r->path, "/") == 0)
                add(&items, r, NULL);
    if (items.failure)
        buffer_free(&items);
    *list = (endpoint_list){(endpoint *)items.data, items.length / sizeof(endpoint)};
    return list->items != NULL;
}

static bool serves(const endpoint *e, const exchange *x) {
    if (e->query != x->query)
        return false;
    return e->route == x->route ||
           (x->route && route_is_of_the_viewer(x->route) && route_is_of_the_viewer(e->route));
}

size_t endpoints_find(const endpoint_list *list, const exchange *x) {
    size_t i = 0;
    while (i < list->count && !serves(&list->items[i], x))
        i++;
    return i;
}
