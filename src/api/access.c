#include "api/access.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "api/route.h"

bool token_read(token *t, const char *text, size_t length, problem *p) {
    while (length && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    if (length == 0 || length > TOKEN_MAX_LENGTH)
        return problem_set(p, PROBLEM_INVALID_FIELD, "a token must have 1 to %d characters",
                           TOKEN_MAX_LENGTH);
    bool fits_a_header = text[0] != ' ' && text[length - 1] != ' ';
    for (size_t i = 0; i < length; i++)
        fits_a_header &= text[i] >= ' ' && text[i] <= '~';
    if (!fits_a_header)
        return problem_set(
            p, PROBLEM_INVALID_FIELD,
            "a token must be one line of printable ASCII, with no space at its ends");
    *t = (token){.length = length};
    memcpy(t->text, text, length);
    return true;
}

/* The time taken depends only on `length`, which the sender knows. */
static bool token_matches(const token *t, const char *text, size_t length) {
    if (length == 0 || length > TOKEN_MAX_LENGTH)
        return false;
    unsigned char difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned char)(t->text[i] ^ text[i]);
    return (difference | (t->length ^ length)) == 0;
}

bool access_set_tokens(access_rules *rules, const token_pair *tokens, problem *p) {
    if (token_matches(&tokens->write, tokens->read.text, tokens->read.length))
        return problem_set(p, PROBLEM_INVALID_FIELD,
                           "the read token must differ from the write token");
    token_pair *current = rules->tokens;
    if (current && memcmp(&current->write, &tokens->write, sizeof(token)) == 0 &&
        memcmp(&current->read, &tokens->read, sizeof(token)) == 0)
        return true;
    token_pair *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return problem_out_of_memory(p);
    *fresh = (token_pair){tokens->write, tokens->read, current};
    rules->tokens = fresh;
    return true;
}

static bool is_origin(const char *text, size_t length) {
    const char *end = text + length, *host = memmem(text, length, "://", 3);
    if (!host || host == text || (host += 3) == end)
        return false;
    for (const char *c = text; c < end; c++)
        if (!isalnum((unsigned char)*c) && !strchr(c < host ? "+-.:/" : "-._:[]", *c))
            return false;
    return true;
}

/* Browsers leave a scheme's own port out of Origin. */
static size_t length_without_usual_port(const char *origin, size_t length) {
    const char *port = strncasecmp(origin, "https:", 6) == 0  ? ":443"
                       : strncasecmp(origin, "http:", 5) == 0 ? ":80"
                                                              : "";
    size_t kept = length - strlen(port);
    return memcmp(origin + kept, port, strlen(port)) == 0 ? kept : length;
}

bool access_allow_origins(access_rules *rules, const char *list, problem *p) {
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ", ");
        if (!(length == 1 && *list == '*') && !is_origin(list, length))
            return problem_set(p, PROBLEM_INVALID_FIELD,
                               "'%.*s' is not an origin, such as https://game.example:8443 with no "
                               "path, or *",
                               (int)length, list);
        size_t kept = length_without_usual_port(list, length);
        char *copy = buffer_extend(&rules->origins, kept + 1);
        if (!copy)
            return problem_out_of_memory(p);
        for (size_t i = 0; i < kept; i++)
            copy[i] = (char)tolower((unsigned char)list[i]);
        copy[kept] = '\0';
    }
    return true;
}

void access_free(access_rules *rules) {
    for (token_pair *pair = rules->tokens, *next; pair; pair = next) {
        next = pair->replaced;
        free(pair);
    }
    rules->tokens = NULL;
    buffer_free(&rules->origins);
}

/* Returns whether the request comes from an origin that CORS allows. */
static bool share_with_origin(exchange *x, const buffer *origins) {
    if (!origins->length)
        return false;
    exchange_add_header(x, "Vary", "Origin");
    const char *origin = x->request.origin, *end = origins->data + origins->length;
    for (const char *allowed = origins->data; origin && allowed < end;
         allowed += strlen(allowed) + 1) {
        if (*allowed != '*' && strcmp(allowed, origin) != 0)
            continue;
        exchange_add_header(x, "Access-Control-Allow-Origin", allowed);
        exchange_add_header(x, "Access-Control-Expose-Headers",
                            "ETag, Gridsweep-Version, Retry-After");
        return true;
    }
    return false;
}

static access_verdict answer_preflight(exchange *x) {
    exchange_add_header(x, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    exchange_add_header(x, "Access-Control-Allow-Headers",
                        "Authorization, Content-Type, Content-Encoding, If-Match, If-None-Match");
    exchange_add_header(x, "Access-Control-Max-Age", "7200");
    return ACCESS_PREFLIGHT;
}

/* Another site can point a name of its own at this machine, and its pages then count as ours. */
static bool names_this_machine(const access_rules *rules, const char *host) {
    size_t length = (size_t)(strchrnul(host, *host == '[' ? ']' : ':') - host);
    char name[sizeof rules->own_host];
    if (length >= sizeof name)
        return false;
    memcpy(name, host, length);
    name[length] = '\0';
    if (strcmp(name, "127.0.0.1") == 0 || strcasecmp(name, "localhost") == 0 ||
        strcmp(name, "[::1") == 0)
        return true;
    uint8_t address[4];
    const char *dot = strrchr(name, '.');
    return (inet_pton(AF_INET, name, address) == 1 && address[0] == 127) ||
           (dot && strcasecmp(dot, ".localhost") == 0) ||
           (length && strcasecmp(name, rules->own_host) == 0);
}

/* An image or script tag sends no Origin, but the browser says whose page it is on. */
static bool is_from_another_site(const request *r) {
    if (r->origin) {
        const char *authority = strstr(r->origin, "://");
        return !authority || !r->host || strcasecmp(authority + 3, r->host) != 0;
    }
    return r->fetch_site && strcmp(r->fetch_site, "same-origin") != 0 &&
           !(r->fetch_mode && strcmp(r->fetch_mode, "navigate") == 0);
}

static bool check_anonymous(exchange *x, const access_rules *rules, bool origin_is_allowed) {
    const request *r = &x->request;
    if (!rules->any_host && r->host && !names_this_machine(rules, r->host))
        return problem_set(&x->problem, PROBLEM_FORBIDDEN,
                           "with no token the Host must be localhost or a loopback address; set "
                           "--token-file, or --allow-anonymous");
    return origin_is_allowed || !is_from_another_site(r) ||
           problem_set(&x->problem, PROBLEM_FORBIDDEN,
                       "a page from another site may not call this daemon; allow its origin with "
                       "--cors-origin");
}

static bool check_token(exchange *x, const token_pair *tokens) {
    static const char scheme[] = "Bearer ";
    const char *text = x->request.authorization;
    if (!text || strncasecmp(text, scheme, strlen(scheme)) != 0) {
        exchange_add_header(x, "WWW-Authenticate", "Bearer");
        return problem_set(&x->problem, PROBLEM_UNAUTHORIZED,
                           "send a token, as in Authorization: Bearer TOKEN");
    }
    for (text += strlen(scheme); *text == ' ';)
        text++;
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    bool writes = token_matches(&tokens->write, text, length);
    bool reads = token_matches(&tokens->read, text, length);
    x->read_only = !writes;
    if (writes || reads)
        return !x->route || x->route->access != ACCESS_WRITE || access_check_write(x);
    exchange_add_header(x, "WWW-Authenticate", "Bearer error=\"invalid_token\"");
    return problem_set(&x->problem, PROBLEM_UNAUTHORIZED, "the token is not valid");
}

access_verdict access_judge(exchange *x) {
    const access_rules *rules = x->service->access;
    if (!rules)
        return ACCESS_GRANTED;
    bool origin_is_allowed = share_with_origin(x, &rules->origins);
    if (origin_is_allowed && strcmp(x->request.method, "OPTIONS") == 0)
        return answer_preflight(x);
    if (x->route && x->route->access == ACCESS_PUBLIC)
        return ACCESS_GRANTED;
    const token_pair *tokens = rules->tokens;
    bool granted = tokens ? check_token(x, tokens) : check_anonymous(x, rules, origin_is_allowed);
    return granted ? ACCESS_GRANTED : ACCESS_REFUSED;
}

bool access_check_write(exchange *x) {
    return !x->read_only ||
           problem_set(&x->problem, PROBLEM_FORBIDDEN, "changing a map takes the write token");
}
