#include "query/errors.h"

const error_kind error_kinds[PROBLEM_CODE_COUNT] = {
    [PROBLEM_NONE] = {500, "internal_error"},
    [PROBLEM_BAD_REQUEST] = {400, "bad_request"},
    [PROBLEM_INVALID_JSON] = {400, "invalid_json"},
    [PROBLEM_INVALID_CBOR] = {400, "invalid_cbor"},
    [PROBLEM_UNKNOWN_FIELD] = {400, "unknown_field"},
    [PROBLEM_REPEATED_FIELD] = {400, "repeated_field"},
    [PROBLEM_MISSING_FIELD] = {400, "missing_field"},
    [PROBLEM_INVALID_FIELD] = {400, "invalid_field"},
    [PROBLEM_INVALID_NAME] = {400, "invalid_name"},
    [PROBLEM_UNAUTHORIZED] = {401, "unauthorized"},
    [PROBLEM_FORBIDDEN] = {403, "forbidden"},
    [PROBLEM_NO_SUCH_ROUTE] = {404, "no_such_route"},
    [PROBLEM_NO_SUCH_MAP] = {404, "no_such_map"},
    [PROBLEM_METHOD_NOT_ALLOWED] = {405, "method_not_allowed"},
    [PROBLEM_NO_STORAGE] = {409, "no_storage"},
    [PROBLEM_VERSION_GONE] = {410, "version_gone"},
    [PROBLEM_PRECONDITION_FAILED] = {412, "precondition_failed"},
    [PROBLEM_BODY_TOO_LARGE] = {413, "body_too_large"},
    [PROBLEM_TOO_MUCH_WORK] = {413, "too_much_work"},
    [PROBLEM_REPLY_TOO_LARGE] = {413, "reply_too_large"},
    [PROBLEM_UNSUPPORTED_ENCODING] = {415, "unsupported_encoding"},
    [PROBLEM_UNREADABLE_MAP] = {422, "unreadable_map"},
    [PROBLEM_MAP_TOO_LARGE] = {422, "map_too_large"},
    [PROBLEM_DAMAGED_MAP] = {500, "damaged_map"},
    [PROBLEM_OVERLOADED] = {503, "overloaded"},
    [PROBLEM_NOT_READY] = {503, "not_ready"},
    [PROBLEM_VERSION_NOT_REACHED] = {503, "version_not_reached"},
    [PROBLEM_NEWER_FORMAT] = {503, "newer_format"},
    [PROBLEM_STORAGE_UNAVAILABLE] = {503, "storage_unavailable"},
    [PROBLEM_OUT_OF_MEMORY] = {507, "out_of_memory"},
    [PROBLEM_STORAGE_FAILED] = {507, "storage_failed"},
};

const reply_member error_members[] = {
    {"title", SCHEMA_STRING, "The status in words.", false},
    {"status", SCHEMA_INTEGER, "The HTTP status.", false},
    {"code", SCHEMA_STRING, "A stable name for the kind of error.", false},
    {"detail", SCHEMA_STRING, "What to change.", false},
    {"field", SCHEMA_STRING, "The field at fault.", true},
    {"choices", SCHEMA_ARRAY(SCHEMA_STRING), "Values for that field to choose from.", true},
    {"line", SCHEMA_INTEGER, "The line at fault, from 1.", true},
    {"column", SCHEMA_INTEGER, "The column at fault, from 1.", true},
    {0},
};

static const char *title_of(unsigned status) {
    static const error_kind titles[] = {{400, "Bad Request"},
                                        {401, "Unauthorized"},
                                        {403, "Forbidden"},
                                        {404, "Not Found"},
                                        {405, "Method Not Allowed"},
                                        {409, "Conflict"},
                                        {410, "Gone"},
                                        {412, "Precondition Failed"},
                                        {413, "Content Too Large"},
                                        {415, "Unsupported Media Type"},
                                        {422, "Unprocessable Content"},
                                        {503, "Service Unavailable"},
                                        {507, "Insufficient Storage"}};
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++)
        if (titles[i].status == status)
            return titles[i].code;
    return "Internal Server Error";
}

void errors_write(writer out, const problem *p) {
    const error_kind *kind = &error_kinds[p->code];
    write_begin_object(out);
    WRITE_KEY(out, "title");
    write_text(out, title_of(kind->status));
    WRITE_KEY(out, "status");
    write_integer(out, kind->status);
    WRITE_KEY(out, "code");
    write_text(out, kind->code);
    WRITE_KEY(out, "detail");
    write_text(out, p->detail);
    if (p->field[0]) {
        WRITE_KEY(out, "field");
        write_text(out, p->field);
    }
    if (p->choices) {
        WRITE_KEY(out, "choices");
        write_begin_list(out);
        for (const char *const *choice = p->choices; *choice; choice++)
            write_text(out, *choice);
        write_end_list(out);
    }
    if (p->line) {
        WRITE_KEY(out, "line");
        write_integer(out, (int64_t)p->line);
    }
    if (p->column) {
        WRITE_KEY(out, "column");
        write_integer(out, (int64_t)p->column);
    }
    write_end_object(out);
}

bool errors_check_reply(const buffer *reply, problem *p) {
    if (reply->failure == BUFFER_PAST_LIMIT)
        return problem_set(p, PROBLEM_REPLY_TOO_LARGE,
                           "the reply would be over %zu bytes; ask for less at a time",
                           reply->limit);
    return reply->failure == BUFFER_OK || problem_out_of_memory(p);
}
