#include "e2e/churn.h"

#include <pthread.h>
#include <unistd.h>

#include "e2e/client.h"
#include "e2e/process.h"
#include "support/clock.h"
#include "support/random.h"
#include "support/scratch.h"

enum {
    BATCHES = 8,
    MATCHES_AT_ONCE = 20,
    TURNS = 4,
    BUILDINGS_A_TURN = 12
};

static void put_template(client *c, int side) {
    buffer text = {0};
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            buffer_append(&text, x % 23 == 0 && y % 19 == 0 ? "#" : x == y ? "~" : ".", 1);
        buffer_append(&text, "\n", 1);
    }
    client_must(c, "PUT", "/v1/maps/template", buffer_text(&text));
    buffer_free(&text);
}

/* False once the budget is spent. */
static bool play_turn(client *c, rng *r, int match, int turn, int side) {
    buffer body = {0};
    for (int i = 0; i < BUILDINGS_A_TURN; i++) {
        int32_t x = rng_between(r, 0, side - 4), y = rng_between(r, 0, side - 4);
        buffer_printf(&body, "%s{\"op\":\"place\",\"id\":\"b%d.%d\",\"rect\":[%d,%d,4,4]}",
                      i ? "," : "{\"edits\":[", turn, i, x, y);
    }
    buffer_append_text(&body, "]}");
    if (turn > 0 ||
        client_call(c, "PUT", text_of("/v1/maps/m%d?clone_of=template", match), NULL) == 201)
        client_call(c, "PATCH", text_of("/v1/maps/m%d", match), buffer_text(&body));
    buffer_free(&body);
    if (c->status != 200 && c->status != 507)
        give_up("a turn gave %d %s", c->status, c->body);
    return c->status == 200;
}

/* Matches take turns, so that their blocks lie mixed. Returns how many there may be. */
static int fill(client *c, int side) {
    rng r = {1};
    for (int first = 0;; first += MATCHES_AT_ONCE)
        for (int turn = 0; turn < TURNS; turn++)
            for (int match = first; match < first + MATCHES_AT_ONCE; match++)
                if (!play_turn(c, &r, match, turn, side))
                    return first + MATCHES_AT_ONCE;
}

static void delete_matches(client *c, int count, bool survivors) {
    for (int match = 0; match < count; match++)
        if ((match % MATCHES_AT_ONCE == 0) == survivors)
            client_call(c, "DELETE", text_of("/v1/maps/m%d", match), NULL);
}

typedef struct sender {
    pthread_t thread;
    client http;
    const char *batch;
} sender;

static void *send_batch(void *context) {
    sender *s = context;
    client_call(&s->http, "POST", "/v1/maps/m0/batch", s->batch);
    return NULL;
}

/* Returns how many were answered; the budget may refuse the others. */
static int send_batches(const process *daemon, int queries) {
    buffer batch = {0};
    for (int i = 0; i < queries; i++)
        buffer_printf(&batch, "%s{\"op\":\"sweep\",\"from\":[%d.5,1.5],\"to\":[0.5,19.5]}",
                      i ? "," : "{\"queries\":[", i % 20);
    buffer_append_text(&batch, "]}");
    const char *text = buffer_text(&batch);
    sender senders[BATCHES];
    for (sender *s = senders; s < senders + BATCHES; s++) {
        *s = (sender){.http = client_to(daemon->address), .batch = text};
        pthread_create(&s->thread, NULL, send_batch, s);
    }
    int answered = 0;
    for (sender *s = senders; s < senders + BATCHES; s++) {
        pthread_join(s->thread, NULL);
        if (s->http.status != 200 && s->http.status != 503 && s->http.status != 507)
            give_up("a batch gave %d %.300s", s->http.status, s->http.body);
        answered += s->http.status == 200;
        client_close(&s->http);
    }
    buffer_free(&batch);
    return answered;
}

churn_result churn_run(churn_plan plan) {
    process daemon = daemon_start(ARGUMENTS("--max-memory", text_of("%dM", plan.budget_mebibytes)));
    client c = client_to(daemon.address);
    churn_result result = {.budget = plan.budget_mebibytes * 1.048576};
    put_template(&c, plan.side);
    result.matches = fill(&c, plan.side);
    result.full = process_megabytes(&daemon);
    delete_matches(&c, result.matches, false);
    result.batches_answered = send_batches(&daemon, plan.queries_a_batch);
    delete_matches(&c, result.matches, true);
    for (double start = clock_seconds();; usleep(50000)) {
        result.idle = process_megabytes(&daemon);
        result.seconds_to_idle = clock_seconds() - start;
        if (result.idle <= plan.idle_target || result.seconds_to_idle > 10)
            break;
    }
    result.peak = process_peak_megabytes(&daemon);
    client_close(&c);
    daemon_stop(&daemon);
    return result;
}
