/* The target is split before it is decoded, so that %2F and %00 cannot change what it names. */
#include "api/router.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "api/query_routes.h"

#define MAPS_PREFIX "/v1/maps/"
#define LENGTH_OF(literal) (sizeof(literal) - 1)

#define ROUTES(name) extern const route routes_##name[];
#include "routes.inc"
#undef ROUTES

#define ROUTES(name) routes_##name,
const route *const all_route_lists[] = {
#include "routes.inc" // NOLINT(readability-duplicate-include)
    NULL};

static int hex_digit(char c) {
    return isdigit((unsigned char)c)    ? c - '0'
           : isxdigit((unsigned char)c) ? (c | 0x20) - 'a' + 10
                                        : -1;
}

/* Decodes in place and returns the length, or -1. A '+' is a space, as forms write it, unless it is
 * the sign of an exponent. */
static ptrdiff_t decode(char *text) {
    char *to = text + strcspn(text, "%+");
    for (const char *from = to; *from; from++) {
        char c = *from;
        if (c == '%') {
            int high = hex_digit(from[1]), low = high < 0 ? -1 : hex_digit(from[2]);
            if (low < 0 || high + low == 0)
                return -1;
            c = (char)(high * 16 + low);
            from += 2;
        } else if (c == '+' &&
                   !(to - text >= 2 && (to[-1] | 0x20) == 'e' && isdigit((unsigned char)to[-2]))) {
            c = ' ';
        }
        *to++ = c;
    }
    *to = '\0';
    return to - text;
}

/* Ends `text` at the first `separator`, and returns what followed it; or its end. */
static char *cut(char *text, char separator) {
    char *at = strchrnul(text, separator);
    if (*at)
        *at++ = '\0';
    return at;
}

const field version_fields[] = {
    {"min_version", FIELD_INTEGER, offsetof(wanted_version, at_least),
     "Wait briefly for this version or a later one.", .min = 0, .max = 0x1p53},
    {"at_version", FIELD_INTEGER, offsetof(wanted_version, exactly),
     "Answer on this version, which may be one that was replaced lately.", .min = 1, .max = 0x1p53},
    {0},
};

static bool names_a_version(const char *name) {
    const field *f = version_fields;
    while (f->name && (f->name[0] != name[0] || strcmp(f->name, name) != 0))
        f++;
    return f->name != NULL;
}

/* Generated clients send a list as from=70&from=45. The item is moved up behind the one before it,
 * over its own name. */
static bool extend_list(exchange *x, const input_value *item) {
    const field *fields = x->query ? x->query->fields : x->route->fields;
    if (!x->parameters.count || !fields)
        return false;
    input_value *list = &x->parameter_storage[x->parameters.count - 1];
    if (strcmp(list->name, item->name) != 0 || !list->count || strchr(item->untyped, ',') ||
        !field_is_a_list(fields, item->name))
        return false;
    list->untyped[list->count++] = ',';
    memmove(list->untyped + list->count, item->untyped, item->count + 1);
    list->count += item->count;
    return true;
}

static bool add_parameter(exchange *x, input_value parameter) {
    if (extend_list(x, &parameter))
        return true;
    if (x->parameters.count == MAX_PARAMETERS)
        return problem_set(&x->problem, PROBLEM_BAD_REQUEST,
                           "the query string has more than %d fields", MAX_PARAMETERS);
    input_value *added = &x->parameter_storage[x->parameters.count++];
    *added = parameter;
    if (added == x->parameter_storage)
        x->parameters.first = added;
    else
        added[-1].next = added;
    return true;
}

static bool split_parameters(exchange *x, char *text) {
    binder b = {.fields = version_fields, .input = &x->wanted_version, .problem = &x->problem};
    bool reads_map = x->map_name && x->route->access == ACCESS_READ;
    while (*text) {
        char *name = text;
        text = cut(text, '&');
        if (!*name)
            continue;
        char *given = cut(name, '=');
        ptrdiff_t length = decode(given);
        if (length < 0 || decode(name) < 0)
            return problem_set(&x->problem, PROBLEM_BAD_REQUEST,
                               "the query string has %%00 or a %% without two hexadecimal digits");
        const input_value found = {VALUE_UNTYPED, .count = (uint32_t)length, .name = name,
                                   .untyped = given};
        bool is_a_version = reads_map && names_a_version(name);
        if (is_a_version ? !bind_object(&b, &(input_value){VALUE_OBJECT, .first = &found}, NULL)
                         : !add_parameter(x, found))
            return false;
    }
    return true;
}

/* Takes `candidate` if it has the request's method; otherwise notes its own as allowed. */
static bool offer(exchange *x, const route *candidate) {
    const char *method = strcmp(x->request.method, "HEAD") == 0 ? "GET" : x->request.method;
    if (strcmp(candidate->method, method) == 0) {
        x->route = candidate;
        return true;
    }
    char *allow = x->response.allow, *end = allow + strlen(allow);
    const char *names = strcmp(candidate->method, "GET") == 0 ? "GET, HEAD" : candidate->method;
    stpcpy(stpcpy(end, end == allow ? "" : ", "), names);
    return false;
}

/* `rest` is the path, or what follows the map's name in it. */
static bool find_route(exchange *x, const char *rest) {
    const char *prefix = x->map_name ? "/" : "/v1/";
    const query *q =
        strncmp(rest, prefix, strlen(prefix)) == 0 ? query_named(rest + strlen(prefix)) : NULL;
    if (q && q->needs_no_map == !x->map_name) {
        x->query = q;
        return offer(x, &query_post_route) || (!q->needs_a_body && offer(x, &query_get_route));
    }
    size_t skipped = x->map_name ? LENGTH_OF(MAP_PATH) : 0;
    for (const route *const *list = all_route_lists; *list; list++)
        for (const route *r = *list; r->method; r++)
            if (strncmp(r->path, MAP_PATH, skipped) == 0 && strcmp(r->path + skipped, rest) == 0 &&
                offer(x, r))
                return true;
    return false;
}

static bool refuse_route(exchange *x) {
    if (x->response.allow[0]) {
        exchange_add_header(x, "Allow", x->response.allow);
        return problem_set(&x->problem, PROBLEM_METHOD_NOT_ALLOWED, "this path takes %s",
                           x->response.allow);
    }
    buffer names = {0};
    for (const query *const *q = all_queries; *q; q++)
        if (!(*q)->needs_no_map)
            buffer_printf(&names, "%s%s", names.length ? ", " : "", (*q)->name);
    const char *text = buffer_text(&names);
    problem_set(&x->problem, PROBLEM_NO_SUCH_ROUTE,
                "no such route; a query is " MAP_PATH "/ and one of %s", text ? text : "");
    buffer_free(&names);
    return false;
}

bool router_resolve(exchange *x) {
    char *path = x->request.target, *query_string = cut(path, '?'), *name = NULL;
    /* Proxies send the whole URL. */
    if (path[0] != '/' && strstr(path, "://"))
        path = strchrnul(strstr(path, "://") + 3, '/');
    if (strncmp(path, MAPS_PREFIX, LENGTH_OF(MAPS_PREFIX)) == 0) {
        x->map_name = name = path + LENGTH_OF(MAPS_PREFIX);
        path = strchrnul(name, '/');
    }
    if (!find_route(x, path))
        return refuse_route(x);
    if (name) {
        *path = '\0';
        if (decode(name) < 0 || !gs_name_is_valid(name))
            return problem_in_field(&x->problem, PROBLEM_INVALID_NAME, "map", "%s",
                                    gs_status_text(GS_ERROR_NAME));
    }
    return split_parameters(x, query_string);
}
