/* Who may do what: bearer tokens or, with none, the checks that keep other sites' pages out. */
#ifndef API_ACCESS_H
#define API_ACCESS_H

#include "api/exchange.h"

#define TOKEN_MAX_LENGTH 512

typedef struct token {
    size_t length;               /* 0 if there is none */
    char text[TOKEN_MAX_LENGTH]; /* padded with zeros */
} token;

typedef struct token_pair {
    token write, read;
    struct token_pair *replaced;
} token_pair;

typedef struct access_rules {
    /* NULL for anonymous access. Requests read it with no lock or count, so a replaced pair is
     * kept until the end. */
    _Atomic(token_pair *) tokens;
    bool any_host;
    char own_host[256]; /* a name that is as good as localhost */
    buffer origins;     /* allowed by CORS; each ends in a NUL */
} access_rules;

/* `text` is a token file's content. The problem never quotes it. */
bool token_read(token *t, const char *text, size_t length, problem *p);

/* From one thread at a time, also while requests run. */
bool access_set_tokens(access_rules *rules, const token_pair *tokens, problem *p);
/* `list` has origins or "*", separated by commas or spaces. */
bool access_allow_origins(access_rules *rules, const char *list, problem *p);
void access_free(access_rules *rules);

typedef enum access_verdict {
    ACCESS_GRANTED,
    ACCESS_REFUSED,  /* with the problem set */
    ACCESS_PREFLIGHT /* a browser's question, which the headers added have answered */
} access_verdict;

/* Judges a request after routing, whether or not that found a route, and adds any CORS headers. */
access_verdict access_judge(exchange *x);
/* False, with the problem, for a request that only showed the read token. */
bool access_check_write(exchange *x);

#endif
