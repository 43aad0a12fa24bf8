#include "http/head.h"

#include <stdlib.h>
#include <strings.h>

#include "support/limits.h"

#define LIST_SEPARATORS ", \t"

/* MHD_RF_HEAD_ONLY_RESPONSE and a version that has it. The library that is loaded may be newer than
 * the header. */
#define HEAD_ONLY_FLAG (1 << 4)
#define HEAD_ONLY_VERSION "1.0"

typedef struct head {
    request request;
    const char *content_length, *content_encoding, *content_range, *transfer_encoding, *expect;
    const char *repeated; /* the name of a header that must not come twice, and did */
    bool has_spaced_name, has_split_list;
} head;

#define HEADER(name, member, is_list)                                                              \
    { name, sizeof(name) - 1, offsetof(head, member), is_list }

static const struct wanted_header {
    const char *name;
    size_t length, offset;
    bool is_list; /* its lines count as one, joined by commas */
} wanted_headers[] = {
    HEADER("Host", request.host, false),
    HEADER("Accept", request.accept, true),
    HEADER("Authorization", request.authorization, false),
    HEADER("Content-Length", content_length, false),
    HEADER("Content-Type", request.content_type, false),
    HEADER("Content-Encoding", content_encoding, true),
    HEADER("Content-Range", content_range, false),
    HEADER("Transfer-Encoding", transfer_encoding, false),
    HEADER("Expect", expect, true),
    HEADER("If-Match", request.condition.if_match, true),
    HEADER("If-None-Match", request.condition.if_none_match, true),
    HEADER("Origin", request.origin, false),
    HEADER("Sec-Fetch-Site", request.fetch_site, false),
    HEADER("Sec-Fetch-Mode", request.fetch_mode, false),
};

static const char **slot_of(head *h, const struct wanted_header *wanted) {
    return (const char **)((char *)h + wanted->offset);
}

static enum MHD_Result read_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   size_t length, const char *value, size_t value_length) {
    (void)kind;
    (void)value_length;
    head *h = context;
    h->has_spaced_name |= length && (name[length - 1] == ' ' || name[length - 1] == '\t');
    for (size_t i = 0; i < COUNT_OF(wanted_headers); i++) {
        const struct wanted_header *wanted = &wanted_headers[i];
        if (length != wanted->length || strcasecmp(name, wanted->name) != 0)
            continue;
        const char **slot = slot_of(h, wanted);
        if (!*slot)
            *slot = value;
        else if (wanted->is_list)
            h->has_split_list = true;
        else
            h->repeated = wanted->name;
        break;
    }
    return MHD_YES;
}

typedef struct joiner {
    const char *name;
    char *start, *end;
} joiner;

static enum MHD_Result measure_line(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    (void)name;
    *(size_t *)context += strlen(value) + sizeof ", ";
    return MHD_YES;
}

static enum MHD_Result join_line(void *context, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    (void)kind;
    joiner *j = context;
    if (strcasecmp(name, j->name) == 0)
        j->end = stpcpy(j->end == j->start ? j->end : stpcpy(j->end, ", "), value);
    return MHD_YES;
}

static bool join_lists(struct MHD_Connection *link, head *h, char **joined, problem *p) {
    size_t size = 1;
    MHD_get_connection_values(link, MHD_HEADER_KIND, measure_line, &size);
    char *room = *joined = malloc(size);
    if (!room)
        return problem_out_of_memory(p);
    for (size_t i = 0; i < COUNT_OF(wanted_headers); i++) {
        const char **slot = slot_of(h, &wanted_headers[i]);
        if (!wanted_headers[i].is_list || !*slot)
            continue;
        joiner j = {wanted_headers[i].name, room, room};
        MHD_get_connection_values(link, MHD_HEADER_KIND, join_line, &j);
        *slot = room;
        room = j.end + 1;
    }
    return true;
}

/* The library lets these pass, though a proxy might read the body's end elsewhere. */
static bool check_framing(const head *h, problem *p) {
    if (h->has_spaced_name)
        return problem_set(p, PROBLEM_BAD_REQUEST, "no space may stand before a header's colon");
    if (h->repeated)
        return problem_set(p, PROBLEM_BAD_REQUEST, "the %s header is given more than once",
                           h->repeated);
    if (h->transfer_encoding &&
        (h->content_length || strcasecmp(h->transfer_encoding, "chunked") != 0))
        return problem_set(p, PROBLEM_BAD_REQUEST,
                           "send either Content-Length or Transfer-Encoding: chunked");
    if (h->content_range && strcmp(h->request.method, "PUT") == 0)
        return problem_set(p, PROBLEM_BAD_REQUEST,
                           "an upload cannot be resumed or sent in parts; send the whole map "
                           "without Content-Range");
    return true;
}

static bool is_token(const char *text, size_t length, const char *token) {
    return length == strlen(token) && strncasecmp(text, token, length) == 0;
}

static bool read_codings(const char *list, exchange *x) {
    for (size_t length; *(list += strspn(list, LIST_SEPARATORS)); list += length) {
        length = strcspn(list, LIST_SEPARATORS);
        if (is_token(list, length, "identity"))
            continue;
        bool is_gzip = is_token(list, length, "gzip") || is_token(list, length, "x-gzip");
        if (!is_gzip || x->request.is_gzipped) {
            exchange_add_header(x, "Accept-Encoding", "gzip");
            return problem_set(&x->problem, PROBLEM_UNSUPPORTED_ENCODING,
                               "Content-Encoding must be gzip, once, or absent");
        }
        x->request.is_gzipped = true;
    }
    return true;
}

bool head_read(struct MHD_Connection *link, exchange *x, framing *body, char **joined) {
    head h = {.request = x->request};
    MHD_get_connection_values_n(link, MHD_HEADER_KIND, read_header, &h);
    bool is_whole = !h.has_split_list || join_lists(link, &h, joined, &x->problem);
    x->request = h.request;
    *body = (framing){.declared = h.content_length ? strtoull(h.content_length, NULL, 10) : 0,
                      .awaits_consent = h.expect != NULL};
    bool has_body = body->declared || h.transfer_encoding;
    return is_whole && check_framing(&h, &x->problem) &&
           (!h.content_encoding || !has_body || read_codings(h.content_encoding, x));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the library gives the signature.
static ssize_t read_nothing(void *context, uint64_t position, char *bytes, size_t room) {
    (void)context;
    (void)position;
    (void)bytes;
    (void)room;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

/* A 304 may give no length but that of the body it stands for. Before version 1 the library leaves
 * the length out only of a reply that ends its connection. */
static struct MHD_Response *make_reply_without_length(void) {
    bool keeps_connection = strverscmp(MHD_get_version(), HEAD_ONLY_VERSION) >= 0;
    struct MHD_Response *reply = MHD_create_response_from_callback(
        keeps_connection ? 0 : MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (reply)
        MHD_set_response_options(
            reply, keeps_connection ? HEAD_ONLY_FLAG : MHD_RF_HTTP_1_0_COMPATIBLE_STRICT,
            MHD_RO_END);
    return reply;
}

struct MHD_Response *head_make_reply(const response *r) {
    struct MHD_Response *reply =
        r->status == MHD_HTTP_NOT_MODIFIED && !r->body.length
            ? make_reply_without_length()
            : MHD_create_response_from_buffer(r->body.length, r->body.data, MHD_RESPMEM_PERSISTENT);
    for (size_t i = 0; reply && i < r->header_count; i++)
        MHD_add_response_header(reply, r->headers[i].name, r->headers[i].value);
    return reply;
}
