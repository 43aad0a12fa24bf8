#include "store/backend/postgres_link.h"

#include <endian.h>
#include <poll.h>
#include <string.h>

/* How long the server may be silent. Longer than lock_timeout, so that a lock is not a loss. */
#define SILENCE_MILLISECONDS 8000

/* A commit must reach the disk whatever the server's default, and a daemon that froze while it held
 * a map's lock must lose it. */
static const char session_settings[] =
    "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '30s';"
    "SELECT set_config('synchronous_commit', 'on', false)"
    "  WHERE current_setting('synchronous_commit') = 'off'";

void sql_add_bytes(sql_arguments *arguments, const void *bytes, size_t length) {
    arguments->values[arguments->count] = bytes;
    arguments->lengths[arguments->count++] = (int)length;
}

void sql_add_text(sql_arguments *arguments, const char *text) {
    sql_add_bytes(arguments, text, strlen(text));
}

void sql_add_number(sql_arguments *arguments, uint64_t number) {
    arguments->numbers[arguments->count] = htobe64(number);
    sql_add_bytes(arguments, &arguments->numbers[arguments->count], sizeof number);
}

uint64_t sql_number(const PGresult *result, int row, int column) {
    uint64_t number = 0;
    if (PQgetlength(result, row, column) == sizeof number)
        memcpy(&number, PQgetvalue(result, row, column), sizeof number);
    return be64toh(number);
}

static bool unavailable(problem *p, const char *reason) {
    return problem_set(p, PROBLEM_STORAGE_UNAVAILABLE, "the database is unavailable: %.*s",
                       (int)strcspn(reason, "\n"), reason);
}

bool link_check_url(const char *url, problem *p) {
    /* With a bare @ or / in a password, libpq takes the rest for a host, and names it in errors. */
    const char *scheme_end = strstr(url, "://"), *at = strrchr(url, '@');
    bool misread = scheme_end && at && at != strpbrk(scheme_end + 3, "@/");
    PQconninfoOption *parsed = misread ? NULL : PQconninfoParse(url, NULL);
    PQconninfoFree(parsed);
    return parsed || problem_set(p, PROBLEM_INVALID_FIELD,
                                 "it must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
                                 "any @, / or %% within a part written as %%40, %%2F or %%25");
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

PGconn *link_open(const char *url, problem *p) {
    /* The URL comes last, so it overrides the others. */
    const char *const names[] = {"connect_timeout", "fallback_application_name",
                                 "target_session_attrs", "dbname", NULL};
    const char *const values[] = {"3", "gridsweepd", "read-write", url, NULL};
    PGconn *link = PQconnectdbParams(names, values, true);
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    if (PQstatus(link) != CONNECTION_OK || PQsetnonblocking(link, true) != 0)
        unavailable(p, PQerrorMessage(link));
    else if (link_execute_script(link, session_settings, p))
        return link;
    PQfinish(link);
    return NULL;
}

bool link_is_alive(const PGconn *link) {
    PGTransactionStatusType status = PQtransactionStatus(link);
    return status != PQTRANS_UNKNOWN && status != PQTRANS_ACTIVE;
}

bool link_receive(PGconn *link, double seconds, problem *p) {
    poll(&(struct pollfd){PQsocket(link), POLLIN, 0}, 1, (int)(seconds * 1000));
    return PQconsumeInput(link) || unavailable(p, PQerrorMessage(link));
}

static bool await_result(PGconn *link, problem *p) {
    for (int unsent; (unsent = PQflush(link)) != 0 || PQisBusy(link);) {
        struct pollfd wait = {PQsocket(link), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        if (unsent >= 0 && poll(&wait, 1, SILENCE_MILLISECONDS) == 0)
            return unavailable(p, "it does not answer");
        if (unsent < 0 || !PQconsumeInput(link))
            return unavailable(p, PQerrorMessage(link));
    }
    return true;
}

static bool check_result(const PGresult *result, problem *p) {
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
        return true;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state && strcmp(state, "53100") == 0)
        return problem_set(p, PROBLEM_STORAGE_FAILED, "the database's disk is full");
    return unavailable(p, PQresultErrorMessage(result));
}

/* Reads every result of what was sent, and returns the last unless one failed. */
static PGresult *collect(PGconn *link, int sent, problem *p) {
    PGresult *last = NULL;
    bool good = sent || unavailable(p, PQerrorMessage(link));
    while (sent) {
        problem later;
        bool arrived = await_result(link, good ? p : &later);
        good = good && arrived;
        PGresult *next = arrived ? PQgetResult(link) : NULL;
        if (!next)
            break;
        PQclear(last);
        last = next;
        good = good && check_result(last, p);
    }
    if (good)
        return last;
    PQclear(last);
    return NULL;
}

PGresult *link_query(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p) {
    static const int binary[MAX_ARGUMENTS] = {1, 1, 1, 1, 1, 1, 1, 1};
    static const sql_arguments none = {0};
    if (!arguments)
        arguments = &none;
    return collect(link,
                   PQsendQueryParams(link, sql, arguments->count, NULL, arguments->values,
                                     arguments->lengths, binary, true),
                   p);
}

static bool discard(PGresult *result) {
    PQclear(result);
    return result != NULL;
}

bool link_execute(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p) {
    return discard(link_query(link, sql, arguments, p));
}

bool link_execute_script(PGconn *link, const char *sql, problem *p) {
    return discard(collect(link, PQsendQuery(link, sql), p));
}
