#include "soak/player.h"

#include <math.h>
#include <stdlib.h>

#include "oracle/point_oracle.h"
#include "support/clock.h"
#include "support/scratch.h"

enum {
    REACH = 12, /* of a segment, in tiles */
    PACKED_RAYS = 2048,
    DISTINCT_RAYS = 16, /* the oracle is slow */
    SWEEPS_A_BATCH = 8
};

typedef struct segment {
    double x0, y0, x1, y1;
} segment;

char *soak_rows(const grid *g) {
    char *rows = calloc((size_t)(g->def.width + 1) * (size_t)g->def.height + 1, 1), *at = rows;
    for (int y = 0; y < g->def.height; y++) {
        for (int x = 0; x < g->def.width; x++)
            *at++ = grid_blocks(g, 0, x, y) ? '#' : '.';
        *at++ = '\n';
    }
    return rows;
}

static const char *match_path(const player *p, const char *rest) {
    return text_of("/v1/maps/match-%d%s", p->number, rest);
}

static void insist(const player *p, const client *c, bool holds, const char *what) {
    if (!holds)
        give_up("player %d, request %ju: %s: %d %.400s", p->number, (uintmax_t)p->requests, what,
                c->status, c->body);
}

static uint64_t version_of(const client *c) {
    return strtoull(client_header(c, "Gridsweep-Version"), NULL, 10);
}

static client *ask(player *p, const char *method, const char *target, const char *headers,
                   const void *body, size_t length) {
    client *c = &p->connections[p->requests++ % PLAYER_CONNECTIONS];
    double start = clock_seconds();
    client_send(c, method, target, headers, body, length);
    float seconds = (float)(clock_seconds() - start);
    buffer_append(&p->latencies, &seconds, sizeof seconds);
    insist(p, c, c->status / 100 == 2, target);
    return c;
}

static client *ask_match(player *p, const char *method, const char *rest, const char *text) {
    client *c = ask(p, method, match_path(p, rest), NULL, text, text ? strlen(text) : 0);
    insist(p, c, version_of(c) == p->version, "not the latest version");
    return c;
}

/* Quarters of a tile, so that many meet corners and run along faces. */
static segment any_segment(player *p) {
    double x = rng_between(&p->random, 0, 4 * SOAK_MAP_SIDE) / 4.0;
    double y = rng_between(&p->random, 0, 4 * SOAK_MAP_SIDE) / 4.0;
    return (segment){x, y, x + rng_between(&p->random, -4 * REACH, 4 * REACH) / 4.0,
                     y + rng_between(&p->random, -4 * REACH, 4 * REACH) / 4.0};
}

static bool is_blocked(const player *p, segment s, gs_hit *hit) {
    return oracle_blocked(&p->match, point_at(s.x0, s.y0), point_at(s.x1, s.y1), &(gs_filter){0},
                          hit);
}

static void check_sweep(player *p, client *c, const char *prefix, segment s) {
    gs_hit hit;
    bool blocked = is_blocked(p, s, &hit);
    const cJSON *clear = client_json(c, text_of("%sclear", prefix));
    insist(p, c, blocked ? cJSON_IsFalse(clear) : cJSON_IsTrue(clear), "wrong verdict");
    insist(p, c, !blocked || fabs(client_number(c, text_of("%shit.t", prefix)) - hit.t) < 1e-9,
           "wrong hit");
    p->answers++;
}

static const char *ends_of(segment s) {
    return text_of("from=%g,%g&to=%g,%g", s.x0, s.y0, s.x1, s.y1);
}

static void sweep(player *p) {
    segment s = any_segment(p);
    check_sweep(p, ask_match(p, "GET", text_of("/sweep?%s", ends_of(s)), NULL), "", s);
}

static void cast_rays(player *p) {
    float rays[PACKED_RAYS][4];
    bool blocked[DISTINCT_RAYS];
    for (int i = 0; i < DISTINCT_RAYS; i++) {
        segment s = any_segment(p);
        blocked[i] = is_blocked(p, s, NULL);
        for (int copy = i; copy < PACKED_RAYS; copy += DISTINCT_RAYS)
            memcpy(rays[copy], (float[]){(float)s.x0, (float)s.y0, (float)s.x1, (float)s.y1},
                   sizeof *rays);
    }
    client *c = ask(p, "POST", match_path(p, "/rays?layer=ground"),
                    "Content-Type: application/octet-stream\r\n", rays, sizeof rays);
    insist(p, c, c->length == PACKED_RAYS, "wrong count of rays");
    for (int i = 0; i < PACKED_RAYS; i++)
        insist(p, c, c->body[i] == blocked[i % DISTINCT_RAYS], "wrong ray");
    p->answers += DISTINCT_RAYS;
}

static void find_path(player *p) {
    segment s;
    do
        s = any_segment(p);
    while (is_blocked(p, (segment){s.x0, s.y0, s.x0, s.y0}, NULL));
    client *c = ask_match(p, "GET", text_of("/path?%s", ends_of(s)), NULL);
    bool direct = strcmp(client_string(c, "status"), "direct") == 0;
    insist(p, c, direct == !is_blocked(p, s, NULL), "wrong status");
    const cJSON *points = client_json(c, "points");
    for (const cJSON *a = points ? points->child : NULL; a && a->next; a = a->next) {
        const cJSON *b = a->next;
        segment leg = {a->child->valuedouble, a->child->next->valuedouble, b->child->valuedouble,
                       b->child->next->valuedouble};
        insist(p, c, !is_blocked(p, leg, NULL), "a leg is blocked");
    }
    p->answers++;
}

/* Applies it to the player's copy, and returns its JSON. */
static const char *next_edit(player *p) {
    gs_rect rect = {rng_between(&p->random, 0, SOAK_MAP_SIDE - 4),
                    rng_between(&p->random, 0, SOAK_MAP_SIDE - 4), rng_between(&p->random, 1, 4),
                    rng_between(&p->random, 1, 4)};
    bool builds = rng_chance(&p->random, 0.2);
    grid_fill(&p->match, rect, builds);
    p->version++;
    p->edits++;
    return text_of("\"edits\":[{\"op\":\"fill\",\"rect\":[%d,%d,%d,%d],\"blocks\":[%s]}]", rect.x,
                   rect.y, rect.width, rect.height, builds ? "\"ground\"" : "");
}

static void edit(player *p) {
    ask_match(p, "PATCH", "", text_of("{%s}", next_edit(p)));
}

static void tick(player *p) {
    segment segments[SWEEPS_A_BATCH];
    const char *queries = "";
    for (int i = 0; i < SWEEPS_A_BATCH; i++) {
        segment s = segments[i] = any_segment(p);
        queries = text_of("%s%s{\"op\":\"sweep\",\"from\":[%g,%g],\"to\":[%g,%g]}", queries,
                          i ? "," : "", s.x0, s.y0, s.x1, s.y1);
    }
    client *c =
        ask_match(p, "POST", "/batch", text_of("{%s,\"queries\":[%s]}", next_edit(p), queries));
    for (int i = 0; i < SWEEPS_A_BATCH; i++)
        check_sweep(p, c, text_of("results.%d.", i), segments[i]);
}

static void move_camp(player *p) {
    p->camp = (gs_tile){rng_between(&p->random, 0, SOAK_MAP_SIDE - 1),
                        rng_between(&p->random, 0, SOAK_MAP_SIDE - 1)};
    const char *body =
        text_of("{\"edits\":[{\"op\":\"place\",\"id\":\"%d\",\"rect\":[%d,%d,1,1]}]}", p->number,
                p->camp.x, p->camp.y);
    ask(p, "PATCH", "/v1/maps/commons", NULL, body, strlen(body));
    p->commons_edits++;
}

static void check_match(player *p, client *c) {
    char *rows = soak_rows(&p->match);
    insist(p, c, strcmp(c->body, rows) == 0 && version_of(c) == p->version, "an edit is lost");
    free(rows);
}

static void start_match(player *p) {
    p->durable = p->number % 2;
    client *c = ask(p, "PUT", match_path(p, text_of("?clone_of=template&durable=%d", p->durable)),
                    NULL, NULL, 0);
    insist(p, c, version_of(c) > p->version, "the version went back");
    p->version = version_of(c);
    memcpy(p->match.tiles, p->template->tiles, sizeof(gs_layers) * SOAK_MAP_SIDE * SOAK_MAP_SIDE);
    p->clones++;
}

static void restart_match(player *p) {
    check_match(p, ask_match(p, "GET", "/export?format=text", NULL));
    if (rng_chance(&p->random, 0.5))
        ask(p, "DELETE", match_path(p, ""), NULL, NULL, 0);
    start_match(p);
}

void player_join(player *p, int number, const grid *template, const char *address) {
    *p = (player){.number = number,
                  .template = template,
                  .random = {(uint64_t)number + 1},
                  .match = grid_new(SOAK_MAP_SIDE, SOAK_MAP_SIDE)};
    for (int i = 0; i < PLAYER_CONNECTIONS; i++)
        p->connections[i] = client_to(address);
    start_match(p);
    move_camp(p);
    while (p->requests < PLAYER_CONNECTIONS)
        sweep(p);
}

void player_act(player *p) {
    static const struct {
        int in_a_thousand;
        void (*act)(player *p);
    } mix[] = {{700, sweep}, {60, cast_rays}, {80, find_path},   {60, edit},
               {75, tick},   {20, move_camp}, {5, restart_match}};
    size_t chosen = 0;
    for (int roll = rng_between(&p->random, 0, 999); roll >= mix[chosen].in_a_thousand; chosen++)
        roll -= mix[chosen].in_a_thousand;
    mix[chosen].act(p);
}

void player_check_maps(player *p, client *c, bool restarted) {
    client_get(c, match_path(p, "/export?format=text"));
    if (p->durable || !restarted)
        check_match(p, c);
    client_get(c, "/v1/maps/commons/obstacles");
    insist(p, c,
           client_number(c, text_of("obstacles.%d.rect.0", p->number)) == p->camp.x &&
               client_number(c, text_of("obstacles.%d.rect.1", p->number)) == p->camp.y,
           "an edit of the commons is lost");
}

void player_disconnect(player *p) {
    for (int i = 0; i < PLAYER_CONNECTIONS; i++)
        client_close(&p->connections[i]);
}

void player_free(player *p) {
    grid_free(&p->match);
    buffer_free(&p->latencies);
}
