/* Short random histories of a few tiny maps, played on real daemons and compared with plain arrays
 * after every step. On PostgreSQL there are two daemons, and stored maps are used through either.
 */
#include "e2e/expect.h"
#include "oracle/map_model.h"
#include "store/backend.h"
#include "support/clock.h"
#include "support/random.h"

enum {
    WIDTH = 5,
    HEIGHT = 3,
    LAYERS = 3,
    TEAMS = 3,
    NAMES = 3,
    VERSIONS_REMEMBERED = 4,
    STEPS = 60
};

static const int teams[TEAMS] = {0, 5, 31};

typedef struct known_version {
    map_model model;
    double version;
    double kept_until; /* once it is replaced */
} known_version;

typedef struct known_map {
    known_version versions[VERSIONS_REMEMBERED]; /* the latest first */
    int version_count;                           /* 0 if there is no such map */
    bool durable;
} known_map;

static rng dice;
static known_map known[NAMES];
static process daemons[2];
static client clients[2];
static int daemon_count;

static int roll(int sides) {
    return rng_between(&dice, 0, sides - 1);
}

static void start(int node) {
    daemons[node] = daemon_start(ARGUMENTS(backend_flag(), backend_place()));
    clients[node] = client_to(daemons[node].address);
}

static void stop(int node) {
    client_close(&clients[node]);
    daemon_stop(&daemons[node]);
}

/* Maps that are not durable all live on the first. */
static client *node_for(bool durable) {
    return &clients[durable ? roll(daemon_count) : 0];
}

static gs_edit random_edit(void) {
    int32_t x = roll(WIDTH), y = roll(HEIGHT);
    gs_edit edit = {.op = roll(3), .id = model_ids[roll(4)]};
    if (edit.op == GS_EDIT_REMOVE)
        return edit;
    edit.rect = (gs_rect){x, y, 1 + roll(WIDTH - x), 1 + roll(HEIGHT - y)};
    edit.sets_blocks = roll(3);
    edit.blocks = (gs_layers)roll(1 << LAYERS);
    if (edit.op == GS_EDIT_PLACE) {
        for (int i = 0; i < TEAMS; i++)
            edit.open_to |= roll(5) ? 0 : 1U << teams[i];
        return edit;
    }
    edit.sets_height = !edit.sets_blocks || !roll(4);
    edit.height = roll(3) * GS_ONE;
    if (!roll(2)) {
        edit.cost_layers = (gs_layers)(1 << roll(2));
        edit.cost = roll(3) ? 1 : (uint8_t)(2 + roll(254));
    }
    return edit;
}

static void write_edit(buffer *out, const gs_edit *edit, const char *const *layer_names) {
    static const char *const ops[] = {"fill", "place", "remove"};
    buffer_printf(out, "{\"op\":\"%s\"", ops[edit->op]);
    if (edit->op != GS_EDIT_FILL)
        buffer_printf(out, ",\"id\":\"%s\"", edit->id);
    if (edit->op != GS_EDIT_REMOVE)
        buffer_printf(out, ",\"rect\":[%d,%d,%d,%d]", edit->rect.x, edit->rect.y, edit->rect.width,
                      edit->rect.height);
    if (edit->sets_blocks) {
        buffer_append_text(out, ",\"blocks\":[");
        for (int layer = 0, written = 0; layer < LAYERS; layer++)
            if (edit->blocks >> layer & 1)
                buffer_printf(out, "%s\"%s\"", written++ ? "," : "", layer_names[layer]);
        buffer_append_text(out, "]");
    }
    if (edit->open_to) {
        buffer_append_text(out, ",\"open_to\":[");
        for (int i = 0, written = 0; i < TEAMS; i++)
            if (edit->open_to >> teams[i] & 1)
                buffer_printf(out, "%s%d", written++ ? "," : "", teams[i]);
        buffer_append_text(out, "]");
    }
    if (edit->sets_height)
        buffer_printf(out, ",\"height\":%d", edit->height / GS_ONE);
    if (edit->cost_layers)
        buffer_printf(out, ",\"cost\":{\"%s\":%d}", layer_names[edit->cost_layers >> 1],
                      edit->cost);
    buffer_append_text(out, "}");
}

/* Writes the member "edits", and makes them in `model`. */
static void add_random_edits(buffer *out, map_model *model) {
    buffer_append_text(out, "\"edits\":[");
    for (int i = 0, count = 1 + roll(3); i < count; i++) {
        gs_edit edit = random_edit();
        model_apply(model, &edit);
        buffer_append_text(out, i ? "," : "");
        write_edit(out, &edit, model->def.layer_names);
    }
    buffer_append_text(out, "],");
}

/* Ends the batch that `body` starts with two queries for each tile, as one team sees one layer: a
 * sweep that stays on it, and a step to the next tile, which costs the mean of the two. */
static void check_tiles(client *c, const char *target, buffer *body, const map_model *model) {
    static map_model seen;
    int layer = roll(LAYERS), team = teams[roll(TEAMS)];
    seen = *model;
    model_open_gates(&seen, team);
    const char *filter = text_of("\"layer\":\"%s\",\"team\":%d", seen.def.layer_names[layer], team);
    buffer_append_text(body, "\"queries\":[");
    for (int tile = 0; tile < WIDTH * HEIGHT; tile++) {
        int x = tile % WIDTH, y = tile / WIDTH;
        buffer_printf(body, "%s{\"op\":\"sweep\",\"from_tile\":[%d,%d],\"to_tile\":[%d,%d],%s},",
                      tile ? "," : "", x, y, x, y, filter);
        buffer_printf(
            body,
            "{\"op\":\"path\",\"mode\":\"grid\",\"from_tile\":[%d,%d],\"to_tile\":[%d,%d],%s}", x,
            y, x ? x - 1 : 1, y, filter);
    }
    buffer_append_text(body, "]}");
    client_must(c, "POST", target, buffer_text(body));
    for (int tile = 0; tile < WIDTH * HEIGHT; tile++) {
        int x = tile % WIDTH, y = tile / WIDTH, next_x = x ? x - 1 : 1;
        bool blocks = model_blocks(&seen, layer, x, y, 0);
        const cJSON *clear = client_json(c, text_of("results.%d.clear", 2 * tile));
        REQUIRE(cJSON_IsBool(clear) && cJSON_IsFalse(clear) == blocks, "tile %d,%d of %s: %.900s",
                x, y, target, body->data);
        if (blocks || model_blocks(&seen, layer, next_x, y, 0))
            continue;
        double cost = client_number(c, text_of("results.%d.cost", 2 * tile + 1));
        double wanted = (seen.costs[layer][tile] + seen.costs[layer][y * WIDTH + next_x]) / 2.0;
        REQUIRE(cost > wanted * 0.999 && cost < wanted * 1.001,
                "the step from %d,%d costs %g, not %g", x, y, cost, wanted);
    }
    buffer_free(body);
}

static buffer begin_batch(void) {
    buffer body = {0};
    buffer_append_text(&body, "{");
    return body;
}

static void check_checksum(client *c, const map_model *model) {
    const gs_map *fresh = model_to_map(model, NULL);
    ck_assert_str_eq(strchr(client_header(c, "ETag"), '-'),
                     text_of("-%016jx\"", (uintmax_t)gs_map_checksum(fresh)));
    gs_map_release(fresh);
}

/* After a write that was sent at `sent_at`. */
static void remember(known_map *map, client *c, const map_model *model, double sent_at) {
    known_version *versions = map->versions;
    double version = client_number(c, "version");
    ck_assert(version > versions[0].version);
    check_checksum(c, model);
    versions[0].kept_until = sent_at + STORAGE_HISTORY_SECONDS;
    memmove(versions + 1, versions, (VERSIONS_REMEMBERED - 1) * sizeof *versions);
    versions[0].model = *model;
    versions[0].version = version;
    map->version_count += map->version_count < VERSIONS_REMEMBERED;
}

static void put(int name, int original) {
    static map_model model;
    known_map *map = &known[name];
    map->durable = name != 0;
    const char *target = text_of("/v1/maps/m%d?durable=%s", name, map->durable ? "true" : "false");
    double sent_at = clock_seconds();
    client *c;
    if (known[original].version_count) {
        model = known[original].versions[0].model;
        c = node_for(map->durable && known[original].durable);
        client_must(c, "PUT", text_of("%s&clone_of=m%d", target, original), NULL);
    } else {
        model_init(&model, WIDTH, HEIGHT, LAYERS);
        c = node_for(map->durable);
        client_must(c, "PUT", text_of("%s&layers=ground,sight,air", target),
                    ".....\n.....\n.....\n");
    }
    remember(map, c, &model, sent_at);
}

static void edit(int name) {
    static map_model model;
    model = known[name].versions[0].model;
    client *c = node_for(known[name].durable);
    buffer body = begin_batch();
    add_random_edits(&body, &model);
    double sent_at = clock_seconds();
    check_tiles(c, text_of("/v1/maps/m%d/batch", name), &body, &model);
    remember(&known[name], c, &model, sent_at);
}

/* On the current version or an older one, and perhaps as a dry run. */
static void ask(int name, int age, bool dry_run) {
    static map_model model;
    const known_version *asked = &known[name].versions[age];
    model = asked->model;
    client *c = node_for(known[name].durable);
    client_get(c, text_of("/v1/maps/m%d?at_version=%.0f", name, asked->version));
    if (age && clock_seconds() > asked->kept_until - 0.5)
        return; /* The machine is so slow that it may go, or have gone. */
    EXPECT(c, 200, text_of("{'version':%.0f}", asked->version));
    check_checksum(c, &model);
    buffer body = begin_batch();
    if (dry_run) {
        buffer_append_text(&body, "\"dry_run\":true,");
        add_random_edits(&body, &model);
    }
    check_tiles(c, text_of("/v1/maps/m%d/batch?at_version=%.0f", name, asked->version), &body,
                &model);
    ck_assert(client_number(c, "version") == asked->version);
}

static void delete_map(int name) {
    client *c = node_for(known[name].durable);
    client_must(c, "DELETE", text_of("/v1/maps/m%d", name), NULL);
    known[name].version_count = 0;
    for (int node = 0; node < daemon_count; node++)
        while (client_get(&clients[node], text_of("/v1/maps/m%d", name)) != 404)
            REQUIRE(&clients[node] != c, "the deleted map still answers");
}

static void restart(void) {
    int node = roll(daemon_count);
    stop(node);
    start(node);
    for (int name = 0; name < NAMES; name++) {
        known_map *map = &known[name];
        if (!map->durable && node == 0)
            map->version_count = 0;
        else if (map->version_count && !backend_is_postgres())
            map->version_count = 1;
    }
}

static void take_step(void) {
    int name = roll(NAMES), kind = roll(20), count = known[name].version_count;
    if (!count || kind < 2)
        put(name, roll(NAMES));
    else if (kind < 11)
        edit(name);
    else if (kind < 18)
        ask(name, roll(count), roll(2));
    else if (kind < 19)
        delete_map(name);
    else
        restart();
}

START_TEST(daemons_agree_with_plain_arrays) {
    dice = (rng){(uint64_t)_i};
    daemon_count = backend_is_postgres() ? 2 : 1;
    for (int node = 0; node < daemon_count; node++)
        start(node);
    for (int step = 0; step < STEPS; step++) {
        take_step();
        int name = roll(NAMES);
        if (known[name].version_count)
            ask(name, 0, false);
        else
            EXPECT_GET(clients, text_of("/v1/maps/m%d", name), 404, "{}");
    }
    for (int node = 0; node < daemon_count; node++)
        stop(node);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, daemons_agree_with_plain_arrays, 0,
                        is_sampling() || backend_is_postgres() ? 3 : 12);
}
