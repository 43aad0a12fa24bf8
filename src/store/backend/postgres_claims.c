/* Claims (storage.h), one row a name. A row outlives its map, so that a daemon which was away still
 * learns that its copy was replaced; it goes when nobody has renewed it for an hour. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "store/backend/postgres.h"
#include "support/clock.h"

#define MICROSECONDS(time) "(extract(epoch FROM " time ") * 1e6)::bigint"
/* A new claim wins even if the clock has gone back, unless it was held up on its way here. */
#define IS_NEW "($5::bigint = 1 AND excluded.stamp > " MICROSECONDS("now() - interval '0.5 s'") ")"
#define WINS "(" IS_NEW " OR excluded.stamp > old.stamp)"

/* $1 and $2 list names and stamps, $3 is the holder, $4 this node, $5 whether the claims are new,
 * and $6 the channel. Node 0 stands for no daemon in particular. */
// clang-format off
const char postgres_make_claims[] =
    "WITH asked AS ("
    "  SELECT * FROM unnest(string_to_array($1, ' '), string_to_array($2, ' ')::bigint[])"
    "    WITH ORDINALITY AS asked (name, stamp, place)),"
    "made AS ("
    "  INSERT INTO gridsweep_claims AS old SELECT name, $3::bigint, stamp, NULL, now() FROM asked"
    "  ON CONFLICT (name) DO UPDATE SET"
    "    node = CASE WHEN " WINS " THEN excluded.node ELSE old.node END,"
    "    stamp = greatest(excluded.stamp, old.stamp + " IS_NEW "::int),"
    "    taken_over_at = CASE WHEN " WINS " AND old.node NOT IN (0, $4::bigint)"
    "      THEN now() ELSE old.taken_over_at END,"
    "    renewed_at = now()"
    "  RETURNING *)"
    "SELECT node, made.stamp, " MICROSECONDS("now() - taken_over_at") ","
    "  CASE WHEN taken_over_at = now()"
    "    THEN pg_notify($6, concat_ws(' ', $4::bigint, made.stamp, name))::text END "
    "FROM made JOIN asked USING (name) ORDER BY place";
// clang-format on

static uint64_t stamp_now(storage *self) {
    return (uint64_t)((clock_seconds() + ((postgres_storage *)self)->clock_offset) * 1e6);
}

static sql_arguments arguments_for(const postgres_storage *s, const char *names, const char *stamps,
                                   uint64_t holder, bool are_new) {
    sql_arguments arguments = sql_with_text(names);
    sql_add_text(&arguments, stamps);
    sql_add_number(&arguments, holder);
    sql_add_number(&arguments, s->node);
    sql_add_number(&arguments, are_new);
    sql_add_text(&arguments, s->claims_channel);
    return arguments;
}

static bool make(storage *self, const char *name, bool held_here, uint64_t *stamp,
                 double *since_takeover, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    char stamp_text[24];
    snprintf(stamp_text, sizeof stamp_text, "%" PRIu64, *stamp);
    uint64_t holder = held_here ? s->node : 0;
    sql_arguments arguments = arguments_for(s, name, stamp_text, holder, true);
    PGresult *rows = pool_query_unless(&s->pool, &self->silent, "make_claims", &arguments, p);
    if (!rows)
        return false;
    bool won = sql_number(rows, 0, 0) == holder;
    if (won)
        *stamp = sql_number(rows, 0, 1);
    *since_takeover =
        PQgetisnull(rows, 0, 2) ? INFINITY : fmax(0, (double)(int64_t)sql_number(rows, 0, 2) / 1e6);
    PQclear(rows);
    return won || problem_set(p, PROBLEM_NOT_READY, "another daemon has made a later one");
}

static bool lose_link(postgres_storage *s) {
    PQfinish(s->claims_link);
    s->claims_link = NULL;
    return false;
}

static bool renew(storage *self, storage_claim *claims, size_t count, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    buffer names = {0}, stamps = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&names, "%s%s", i ? " " : "", claims[i].name);
        buffer_printf(&stamps, "%s%" PRIu64, i ? " " : "", claims[i].stamp);
    }
    PGresult *rows = NULL;
    if (buffer_text(&names) && buffer_text(&stamps)) {
        sql_arguments arguments = arguments_for(s, names.data, stamps.data, s->node, false);
        rows = link_query(s->claims_link, postgres_make_claims, &arguments, p);
    } else {
        problem_out_of_memory(p);
    }
    for (int row = 0; row < PQntuples(rows); row++)
        claims[row].lost = sql_number(rows, row, 0) != s->node;
    PQclear(rows);
    buffer_free(&names);
    buffer_free(&stamps);
    return rows || lose_link(s);
}

static bool drop_abandoned(storage *self, problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    return link_execute(s->claims_link,
                        "DELETE FROM gridsweep_claims WHERE renewed_at < now() - interval '1 hour'",
                        NULL, p) ||
           lose_link(s);
}

/* The server sends the notifications that it has before it ends a reply. */
static bool hear(storage *self, storage_claim_visitor *visit, void *context, bool *missed,
                 problem *p) {
    postgres_storage *s = (postgres_storage *)self;
    *missed = !s->claims_link;
    if (*missed)
        s->claims_link = link_open_listening(s->url, s->claims_channel, p);
    double asked_at = clock_seconds();
    PGresult *rows = s->claims_link
                         ? link_query(s->claims_link, "SELECT " MICROSECONDS("now()"), NULL, p)
                         : NULL;
    if (!rows)
        return lose_link(s);
    /* The server read its clock between the asking and now. Only bounds are taken from that, so a
     * slow reply does not spoil what a quick one has shown. */
    double server_time = (double)sql_number(rows, 0, 0) / 1e6;
    s->clock_offset =
        fmin(fmax(s->clock_offset, server_time - clock_seconds()), server_time - asked_at);
    PQclear(rows);
    for (PGnotify *note; (note = PQnotifies(s->claims_link)) != NULL; PQfreemem(note)) {
        char *payload = note->extra;
        uint64_t node = (uint64_t)strtoll(payload, &payload, 10);
        uint64_t stamp = (uint64_t)strtoll(payload, &payload, 10);
        if (node != s->node && *payload == ' ')
            visit(context, payload + 1, stamp);
    }
    return true;
}

const storage_claims postgres_claims = {.stamp_now = stamp_now,
                                        .make = make,
                                        .hear = hear,
                                        .renew = renew,
                                        .drop_abandoned = drop_abandoned};
