#include "bench/random_request.h"

#include <math.h>

#include "bench/hard_maps.h"
#include "support/json_writer.h"

typedef struct maker {
    rng r;
    const gs_map_def *def;
    buffer *out;
    gs_vec2 centre; /* of the field's points, in tiles */
    double spread, snap;
} maker;

static double between_powers(rng *r, double low, double high) {
    return low * pow(high / low, rng_unit(r));
}

static void reroll(rng *r, recipe *changed, size_t index) {
    const field *f = changed->query ? &changed->query->fields[index] : NULL;
    changed->seeds[index] = !f || f->required || rng_chance(r, 0.4) ? rng_next(r) : 0;
}

static size_t field_count(const query *q) {
    size_t count = 0;
    while (q && q->fields[count].name)
        count++;
    return q ? count : 1;
}

recipe recipe_new(rng *r, const query *q) {
    recipe fresh = {q, rng_between(r, 0, HARD_MAP_COUNT - 1),
                    .entries = (int)between_powers(r, 1, 4000)};
    for (size_t i = 0; i < field_count(q); i++)
        reroll(r, &fresh, i);
    return fresh;
}

void recipe_mutate(rng *r, recipe *changed) {
    const recipe other = recipe_new(r, changed->query);
    if (rng_chance(r, 0.15))
        changed->map = other.map;
    else if (rng_chance(r, 0.1))
        changed->entries = other.entries;
    else
        reroll(r, changed, rng_next(r) % field_count(changed->query));
}

static double coordinate(maker *m, double centre, double tile_size) {
    double tiles = centre + (rng_unit(&m->r) - 0.5) * m->spread;
    return round(tiles / m->snap) * m->snap * tile_size;
}

static void write_coordinates(maker *m, int points) {
    json_begin_array(m->out);
    for (int i = 0; i < points; i++) {
        json_rounded(m->out, coordinate(m, m->centre.x, m->def->tile_size.x));
        json_rounded(m->out, coordinate(m, m->centre.y, m->def->tile_size.y));
    }
    json_end_array(m->out);
}

static void write_any_rect(maker *m) {
    int32_t width = (int32_t)between_powers(&m->r, 1, fmin(m->spread + 1, m->def->width));
    int32_t height = (int32_t)between_powers(&m->r, 1, fmin(m->spread + 1, m->def->height));
    json_rect(m->out, (gs_rect){rng_between(&m->r, 0, m->def->width - width),
                                rng_between(&m->r, 0, m->def->height - height), width, height});
}

static void write_number(maker *m, const field *f, double size) {
    const bool is_bounded = f->min != 0 || f->max != 0;
    double number = is_bounded ? fmax(f->min, fmin(f->max, size)) : size;
    json_rounded(m->out, f->kind == FIELD_INTEGER ? floor(number) : number);
}

/* The lists whose items no table describes, by the name of their field. */
static void write_item(maker *m, const char *list, int index) {
    const bool is_bare = strcmp(list, "rays") == 0 || strcmp(list, "points") == 0;
    if (is_bare) {
        write_coordinates(m, *list == 'r' ? 2 : 1);
        return;
    }
    const bool is_a_viewer = strcmp(list, "viewers") == 0, is_a_rect = !is_a_viewer && index % 2;
    json_begin_object(m->out);
    json_key(m->out, is_a_viewer ? "at" : is_a_rect ? "to_rect" : "to");
    if (is_a_rect)
        write_any_rect(m);
    else
        write_coordinates(m, 1);
    json_end_object(m->out);
}

static void write_single(maker *m, const field *f, double size, int entries) {
    size_t choices = 0;
    switch (f->kind) {
    case FIELD_FLAG:
        json_bool(m->out, true);
        break;
    case FIELD_POINT:
        write_coordinates(m, 1);
        break;
    case FIELD_RECT:
        write_any_rect(m);
        break;
    case FIELD_CHOICE:
        while (f->choices[choices])
            choices++;
        json_string(m->out, f->choices[rng_next(&m->r) % (choices ? choices : 1)]);
        break;
    case FIELD_LAYER:
        json_string(m->out, "ground");
        break;
    case FIELD_NAME:
    case FIELD_TEXT:
        json_string(m->out, rng_chance(&m->r, 0.5) ? "cover" : "o0");
        break;
    case FIELD_NAMES:
    case FIELD_LAYERS:
        JSON_LITERAL(m->out, "[\"cover\"");
        for (int i = (int)fmin(size, 63); i > 0; i--)
            buffer_printf(m->out, ",\"o%d\"", i - 1);
        json_end_array(m->out);
        break;
    case FIELD_LIST:
    case FIELD_VALUE:
        json_begin_array(m->out);
        for (int i = 0; i < (strcmp(f->name, "orders") ? entries : 1 + entries % 8); i++)
            write_item(m, f->name, i);
        json_end_array(m->out);
        break;
    default:
        if (f->count)
            json_begin_array(m->out);
        for (size_t i = 0; i < (f->count ? f->count : 1); i++)
            write_number(m, f,
                         f->kind == FIELD_INTEGER && f->most_entries ? rng_between(&m->r, 0, 1)
                                                                     : size);
        if (f->count)
            json_end_array(m->out);
    }
}

static maker maker_for(uint64_t seed, const gs_map *map, buffer *out) {
    static const double snaps[] = {1, 0.5, 0x1p-16};
    maker m = {.r = {seed}, .def = gs_map_describe(map), .out = out};
    const double reach = rng_chance(&m.r, 0.1) ? 20 : 1;
    m.centre = (gs_vec2){rng_unit(&m.r) * m.def->width * reach, rng_unit(&m.r) * m.def->height};
    m.spread = between_powers(&m.r, 0.01, m.def->width);
    m.snap = snaps[rng_between(&m.r, 0, 2)];
    return m;
}

static void write_edits(maker *m, int count) {
    static const char *const effects[] = {
        "\"fill\",\"blocks\":[]", "\"fill\",\"blocks\":[\"sight\"]", "\"fill\",\"height\":2",
        "\"fill\",\"cost\":{\"ground\":3}"};
    const int ids = (int)between_powers(&m->r, 1, 8000);
    const double share_placed = rng_between(&m->r, 0, 2) / 2.0;
    json_begin_array(m->out);
    for (int i = 0; i < count; i++) {
        JSON_LITERAL(m->out, "{\"op\":");
        if (rng_chance(&m->r, share_placed))
            buffer_printf(m->out, "\"place\",\"id\":\"o%d\"", i % ids);
        else
            buffer_append_text(m->out, effects[rng_between(&m->r, 0, 3)]);
        JSON_KEY(m->out, "rect");
        write_any_rect(m);
        json_end_object(m->out);
    }
    json_end_array(m->out);
}

static void write_field(maker *m, const field *f, int entries) {
    const double size = between_powers(&m->r, 0.1, 1000);
    const bool is_a_list = f->most_entries && (f->kind == FIELD_POINT || rng_chance(&m->r, 0.5));
    json_key(m->out, f->name);
    if (is_a_list)
        json_begin_array(m->out);
    for (int i = 0; i < (is_a_list ? entries : 1); i++)
        write_single(m, f, size, entries);
    if (is_a_list)
        json_end_array(m->out);
}

void recipe_write(const recipe *asked, const gs_map *map, buffer *out) {
    if (!asked->query) {
        maker m = maker_for(asked->seeds[0], map, out);
        write_edits(&m, asked->entries);
        return;
    }
    json_begin_object(out);
    for (size_t i = 0; i < field_count(asked->query); i++) {
        maker m = maker_for(asked->seeds[i], map, out);
        if (asked->seeds[i])
            write_field(&m, &asked->query->fields[i], asked->entries);
    }
    json_end_object(out);
}
