/* Short random histories on small, crowded maps, compared with a plain model after every step. */
#include <gridsweep/costs.h>
#include <gridsweep/sharing.h>
#include <gridsweep/teams.h>

#include <string.h>

#include "support/counting_allocator.h"
#include "support/map_checks.h"
#include "support/random.h"
#include "support/testing.h"

enum {
    STEPS = 10,
    TEAMS = 2,
    SITE = 6 /* most edits fall within this many tiles of the map's last corner */
};

static const int teams[TEAMS] = {0, GS_MAX_TEAMS - 1};

/* Those that pass 64 have a page's border in the site. */
static const struct shape {
    int32_t width, height, histories;
} shapes[] = {{3, 1, 1000}, {4, 3, 800}, {6, 6, 300}, {67, 2, 80}, {2, 67, 80}, {67, 67, 6}};

typedef struct version {
    const gs_map *map;
    map_model model;
} version;

typedef struct history {
    int seed, step;
    rng r;
    counting_allocator counter;
    version now, kept; /* an older one, or a clone that went its own way */
    const gs_map *views[TEAMS];
    double parting; /* the chance that an edit may treat layers unlike */
} history;

static void require_same(const history *h, const char *what, const char *where) {
    REQUIRE(!what, "history %d, step %d: %s differs in %s", h->seed, h->step, what, where);
}

static void pick_span(rng *r, int32_t size, int32_t *first, int32_t *length) {
    *first = rng_between(r, size > SITE && rng_chance(r, 0.8) ? size - SITE : 0, size - 1);
    *length = rng_between(r, 1, size - *first);
}

static gs_edit random_edit(history *h) {
    rng *r = &h->r;
    const gs_map_def *def = &h->now.model.def;
    int all = (1 << def->layer_count) - 1;
    gs_edit edit = {.op = rng_chance(r, 0.3) ? GS_EDIT_PLACE : rng_between(r, 0, 2)};
    edit.id = model_ids[rng_between(r, h->seed % 2 ? 0 : MODEL_IDS - 4, MODEL_IDS - 1)];
    pick_span(r, def->width, &edit.rect.x, &edit.rect.width);
    pick_span(r, def->height, &edit.rect.y, &edit.rect.height);
    edit.sets_blocks = rng_chance(r, 0.7);
    edit.blocks = (gs_layers)(rng_chance(r, h->parting) ? rng_between(r, 0, all)
                                                        : all * rng_between(r, 0, 1));
    for (int i = 0; edit.op == GS_EDIT_PLACE && i < TEAMS; i++)
        edit.open_to |= (uint32_t)rng_chance(r, 0.3) << teams[i];
    if (edit.op != GS_EDIT_FILL)
        return edit;
    edit.sets_height = rng_chance(r, 0.3);
    edit.height = rng_between(r, -1, 1) * GS_ONE;
    edit.cost_layers = (gs_layers)(rng_chance(r, 0.5) ? rng_between(r, 1, all) : 0);
    edit.cost = (uint8_t)(rng_chance(r, 0.5) ? 1 : rng_between(r, 1, GS_MAX_COST));
    return edit;
}

static void replace(const gs_map **held, const gs_map *map) {
    gs_map_release(*held);
    *held = map;
}

/* Now and then the allocator refuses once, which must change nothing. */
static void risk_refusal(history *h) {
    h->counter.countdown = rng_chance(&h->r, 0.1) ? (size_t)rng_between(&h->r, 1, 20) : 0;
}

static void edit(history *h) {
    gs_edit edits[5];
    size_t count = (size_t)(rng_chance(&h->r, 0.6) ? 1 : rng_between(&h->r, 2, 5));
    for (size_t i = 0; i < count; i++)
        edits[i] = random_edit(h);
    const gs_map *edited;
    risk_refusal(h);
    gs_status status = gs_map_edit(h->now.map, edits, count, &edited, NULL);
    h->counter.countdown = 0;
    if (status == GS_ERROR_MEMORY)
        return;
    REQUIRE(status == GS_OK, "history %d: %s", h->seed, gs_status_text(status));
    replace(&h->now.map, edited);
    for (size_t i = 0; i < count; i++)
        model_apply(&h->now.model, &edits[i]);
}

/* Loads both versions anew and lets them share, as a daemon does when it starts. */
static void restart(history *h) {
    gs_sharing *sharing;
    REQUIRE(gs_sharing_create(&h->counter.allocator, &sharing) == GS_OK, "no memory");
    for (int i = 0; i < 2; i++) {
        version *v = i ? &h->now : &h->kept;
        const gs_map *loaded = model_to_map(&v->model, &h->counter.allocator), *shared;
        REQUIRE(gs_sharing_add(sharing, loaded, &shared) == GS_OK, "no memory");
        replace(&v->map, shared);
        gs_map_release(loaded);
    }
    gs_sharing_destroy(sharing);
}

static void take_step(history *h) {
    static version other;
    int choice = rng_between(&h->r, 0, 19);
    if (choice == 0) {
        restart(h);
    } else if (choice == 1) {
        gs_map_release(h->kept.map);
        h->kept = h->now;
        gs_map_retain(h->kept.map);
    } else if (choice == 2) {
        other = h->kept;
        h->kept = h->now;
        h->now = other;
    } else {
        edit(h);
    }
}

static void check_map(history *h, const gs_map *map, const map_model *m, bool is_view) {
    const char *where = is_view ? "a team's view" : "the map";
    require_same(h, map_differs(map, m, !is_view), where);
    const gs_map *fresh = model_to_map(m, NULL);
    require_same(h, gs_map_checksum(map) != gs_map_checksum(fresh) ? "the checksum" : NULL, where);
    gs_map_release(fresh);
    int layer = rng_between(&h->r, 0, m->def.layer_count - 1);
    unsigned listed = rng_chance(&h->r, 0.2) ? 0 : (unsigned)rng_next(&h->r);
    require_same(h, ignoring_differs(map, m, layer, listed, rng_between(&h->r, -1, MODEL_IDS - 1)),
                 where);
}

/* The earlier view is of any age, and now and then another team's. */
static void check_view(history *h) {
    static map_model opened;
    int i = rng_between(&h->r, 0, TEAMS - 1);
    const gs_map *view, *earlier = h->views[rng_chance(&h->r, 0.9) ? i : TEAMS - 1 - i];
    risk_refusal(h);
    gs_status status = gs_map_for_team(h->now.map, teams[i], earlier, NULL, &view);
    h->counter.countdown = 0;
    if (status == GS_ERROR_MEMORY)
        return;
    REQUIRE(status == GS_OK && gs_map_is_for_team(view, h->now.map, teams[i]), "history %d",
            h->seed);
    replace(&h->views[i], view);
    if (view == h->now.map) {
        REQUIRE(!(gs_map_gate_teams(view) >> teams[i] & 1), "history %d keeps a gate", h->seed);
        return;
    }
    REQUIRE(gs_map_team_bytes(view) < h->counter.bytes, "history %d miscounts a view", h->seed);
    opened = h->now.model;
    model_open_gates(&opened, teams[i]);
    check_map(h, view, &opened, true);
}

static void run_history(history *h, struct shape shape, int seed) {
    h->seed = seed;
    h->r = (rng){(uint64_t)seed};
    h->parting = rng_chance(&h->r, 0.5) ? 0.2 : 0.8;
    counting_allocator_init(&h->counter);
    map_model *m = &h->now.model;
    model_init(m, shape.width, shape.height, rng_between(&h->r, 1, MODEL_LAYERS));
    for (int n = rng_between(&h->r, 0, 3); n > 0; n--) {
        gs_edit first = random_edit(h);
        model_apply(m, &first);
    }
    h->now.map = model_to_map(m, &h->counter.allocator);
    h->kept = h->now;
    gs_map_retain(h->kept.map);
    for (h->step = 0; h->step < STEPS; h->step++) {
        take_step(h);
        check_map(h, h->now.map, m, false);
        check_view(h);
    }
    require_same(h, map_differs(h->kept.map, &h->kept.model, true), "the other version");
    gs_map_release(h->now.map);
    gs_map_release(h->kept.map);
    for (int i = 0; i < TEAMS; i++)
        replace(&h->views[i], NULL);
    REQUIRE(h->counter.bytes == 0, "history %d leaks", seed);
}

START_TEST(every_history_gives_the_models_map) {
    static history h;
    int count = shapes[_i].histories / (is_sampling() ? 6 : 1);
    for (int n = 0; n < count; n++)
        run_history(&h, shapes[_i], _i * 1000000 + n);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_history_gives_the_models_map, 0,
                        sizeof shapes / sizeof *shapes);
}
