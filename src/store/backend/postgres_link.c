#include "store/backend/postgres_link.h"

#include <endian.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

/* How long the server may be silent. Longer than lock_timeout, so that a lock is not a loss. */
#define SILENCE_SECONDS 8.0
#define QUICK_CONNECT_SECONDS 1.0

/* A commit must reach the disk whatever the server's default, and a daemon that froze while it held
 * a map's lock must lose it. */
static const char session_settings[] =
    "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '30s';"
    "SET default_transaction_isolation = 'read committed';"
    "SELECT set_config('synchronous_commit', 'on', false)"
    "  WHERE current_setting('synchronous_commit') = 'off'";

void sql_add_bytes(sql_arguments *arguments, const void *bytes, size_t length) {
    arguments->values[arguments->count] = bytes;
    arguments->lengths[arguments->count++] = (int)length;
}

void sql_add_text(sql_arguments *arguments, const char *text) {
    sql_add_bytes(arguments, text, strlen(text));
}

sql_arguments sql_with_text(const char *first) {
    sql_arguments arguments = {0};
    sql_add_text(&arguments, first);
    return arguments;
}

void sql_add_number(sql_arguments *arguments, uint64_t number) {
    arguments->numbers[arguments->count] = htobe64(number);
    sql_add_bytes(arguments, NULL, sizeof number);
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

bool link_is_alive(const PGconn *link) {
    PGTransactionStatusType status = PQtransactionStatus(link);
    return status != PQTRANS_UNKNOWN && status != PQTRANS_ACTIVE;
}

bool link_receive(PGconn *link, double seconds, problem *p) {
    poll(&(struct pollfd){PQsocket(link), POLLIN, 0}, 1, (int)(seconds * 1000));
    return PQconsumeInput(link) || unavailable(p, PQerrorMessage(link));
}

/* Counts its own polls and not the clock, so that a pause of this process is not taken for silence.
 */
static bool await_socket(const PGconn *link, short events, double seconds,
                         const atomic_bool *give_up) {
    double step = give_up ? GIVE_UP_POLL_SECONDS : seconds;
    for (int polls = (int)(seconds / step); polls > 0 && !(give_up && *give_up); polls--)
        if (poll(&(struct pollfd){PQsocket(link), events, 0}, 1, (int)(step * 1000)) != 0)
            return true;
    return false;
}

static bool await_result(PGconn *link, const atomic_bool *give_up, problem *p) {
    for (int unsent; (unsent = PQflush(link)) != 0 || PQisBusy(link);) {
        short events = unsent ? POLLIN | POLLOUT : POLLIN;
        if (unsent >= 0 && !await_socket(link, events, SILENCE_SECONDS, give_up))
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
static PGresult *collect(PGconn *link, int sent, const atomic_bool *give_up, problem *p) {
    PGresult *last = NULL;
    bool good = sent || unavailable(p, PQerrorMessage(link));
    while (sent) {
        problem later;
        bool arrived = await_result(link, give_up, good ? p : &later);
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

static const int all_binary[MAX_ARGUMENTS] = {1, 1, 1, 1, 1, 1, 1, 1};

static void list_values(const sql_arguments *arguments, const char *values[MAX_ARGUMENTS]) {
    for (int i = 0; i < arguments->count; i++)
        values[i] =
            arguments->values[i] ? arguments->values[i] : (const char *)&arguments->numbers[i];
}

PGresult *link_query(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p) {
    static const sql_arguments none = {0};
    if (!arguments)
        arguments = &none;
    const char *values[MAX_ARGUMENTS] = {0};
    list_values(arguments, values);
    int sent = PQsendQueryParams(link, sql, arguments->count, NULL, values, arguments->lengths,
                                 all_binary, true);
    return collect(link, sent, NULL, p);
}

PGresult *link_query_prepared(PGconn *link, const char *statement, const sql_arguments *arguments,
                              const atomic_bool *give_up, problem *p) {
    const char *values[MAX_ARGUMENTS] = {0};
    list_values(arguments, values);
    int sent = PQsendQueryPrepared(link, statement, arguments->count, values, arguments->lengths,
                                   all_binary, true);
    return collect(link, sent, give_up, p);
}

static bool discard(PGresult *result) {
    PQclear(result);
    return result != NULL;
}

bool link_execute(PGconn *link, const char *sql, const sql_arguments *arguments, problem *p) {
    return discard(link_query(link, sql, arguments, p));
}

bool link_execute_script(PGconn *link, const char *sql, problem *p) {
    return discard(collect(link, PQsendQuery(link, sql), NULL, p));
}

static PGconn *call_connect(PGconn *(*connect)(const char *const *, const char *const *, int),
                            const char *url) {
    /* The URL comes last, so it overrides the others. */
    const char *const names[] = {"connect_timeout", "fallback_application_name",
                                 "target_session_attrs", "dbname", NULL};
    const char *const values[] = {"3", "gridsweepd", "read-write", url, NULL};
    return connect(names, values, true);
}

static PGconn *connect_unless(const atomic_bool *give_up, const char *url) {
    PGconn *link = call_connect(PQconnectStartParams, url);
    PostgresPollingStatusType status =
        PQstatus(link) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
    while (status == PGRES_POLLING_READING || status == PGRES_POLLING_WRITING) {
        short events = status == PGRES_POLLING_READING ? POLLIN : POLLOUT;
        if (!await_socket(link, events, QUICK_CONNECT_SECONDS, give_up)) {
            PQfinish(link);
            /* Only the blocking call goes on to a URL's next host when one does not answer. */
            return *give_up ? NULL : call_connect(PQconnectdbParams, url);
        }
        status = PQconnectPoll(link);
    }
    return link;
}

PGconn *link_open_prepared(const char *url, const char *script, const atomic_bool *give_up,
                           problem *p) {
    PGconn *link = give_up ? connect_unless(give_up, url) : call_connect(PQconnectdbParams, url);
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    if (PQstatus(link) != CONNECTION_OK || PQsetnonblocking(link, true) != 0)
        unavailable(p, link ? PQerrorMessage(link) : "it does not answer");
    else if (discard(collect(link, PQsendQuery(link, session_settings), give_up, p)) &&
             (!script || discard(collect(link, PQsendQuery(link, script), give_up, p))))
        return link;
    PQfinish(link);
    return NULL;
}

PGconn *link_open(const char *url, problem *p) {
    return link_open_prepared(url, NULL, NULL, p);
}

PGconn *link_open_listening(const char *url, const char *channel, problem *p) {
    char script[128];
    snprintf(script, sizeof script, "SET synchronous_commit = off; LISTEN %s", channel);
    return link_open_prepared(url, script, NULL, p);
}
