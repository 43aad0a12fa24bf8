/* Tilesets: the properties, sizes and collision shapes of their tiles. A file is read once, however
 * many templates name it. */
#include <stdlib.h>

#include "format/tiled/tiled.h"
#include "support/number.h"

/* A tileset as the map numbers it. */
typedef struct tileset_use {
    uint32_t first_gid, end_gid, tileset;
} tileset_use;

static gs_vec2 anchor_of(const tiled *t, const char *alignment) {
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (strcmp(names[3 * row + column], alignment) == 0)
                return (gs_vec2){column * 0.5, row * 0.5};
    return (gs_vec2){t->isometric ? 0.5 : 0, 1};
}

/* What is assumed of one that was not read. */
static tileset default_tileset(const tiled *t) {
    return (tileset){.anchor = anchor_of(t, ""), .tile_size = t->pixels};
}

static bool read_pair(importer *in, const cJSON *node, const char *x, const char *y,
                      gs_vec2 *pair) {
    return tiled_number(in, node, x, &pair->x) && tiled_number(in, node, y, &pair->y);
}

static bool read_figures(tiled *t, importer *in, const cJSON *tile, tile_kind *kind) {
    const bool *wanted = in->options->tile_shapes;
    const cJSON *group = wanted && !*wanted ? NULL : json_member(tile, "objectgroup", cJSON_Object);
    kind->first_figure = t->figures.length / sizeof(figure);
    for (const cJSON *node = json_first_of(group, "objects"); node; node = node->next) {
        figure f = {0};
        if (!figure_read(t, in, node, &f))
            return false;
        if (figure_is_empty(&f) ||
            marks_read(t, json_member(node, "properties", JSON_ANY_TYPE)).denied)
            continue;
        buffer_append(&t->figures, &f, sizeof f);
        kind->figure_count++;
    }
    return true;
}

/* In a collection of images, a tile has its own size: that of its image, or of a part of it. */
static bool read_kind(tiled *t, importer *in, const cJSON *tile, const tileset *set, double id) {
    tile_kind kind = {.id = (uint32_t)fmin(id, GID_MASK + 1.0),
                      .marks = marks_read(t, json_member(tile, "properties", JSON_ANY_TYPE)),
                      .size = set->tile_size};
    if (!read_pair(in, json_member(tile, "image", cJSON_Object), "width", "height", &kind.size) ||
        !read_pair(in, tile, "imagewidth", "imageheight", &kind.size) ||
        !read_pair(in, tile, "width", "height", &kind.size) || !read_figures(t, in, tile, &kind))
        return false;
    const char *label = kind.marks.decided || kind.figure_count ? NULL : wall_label_of(tile);
    if (label)
        mentions_add(&t->notes.likely_labels, span_of(label));
    if (kind.size.x < 1 || kind.size.y < 1)
        kind.size = set->tile_size;
    if (kind.marks.decided || kind.marks.costs.layers || kind.figure_count ||
        kind.size.x != set->tile_size.x || kind.size.y != set->tile_size.y)
        buffer_append(&t->kinds, &kind, sizeof kind);
    return true;
}

/* Before Tiled 1.2, tiles and their properties were the members of objects, named by their ids. */
static double id_in_name(const cJSON *member) {
    double id;
    return member->string && number_read(member->string, strlen(member->string), &id) ? id : -1;
}

static bool read_kinds(tiled *t, importer *in, const cJSON *node, const tileset *set) {
    const cJSON *tiles = json_member(node, "tiles", cJSON_Array | cJSON_Object);
    for (const cJSON *tile = tiles ? tiles->child : NULL; tile; tile = tile->next) {
        double id = id_in_name(tile);
        if (!tiled_number(in, tile, "id", &id))
            return false;
        if (id < 0 && !tile->string)
            return json_source_fail(in, tile, "a tile of a tileset needs an id from 0");
        if (id >= 0 && !read_kind(t, in, tile, set, id))
            return false;
    }
    const cJSON *by_id = json_member(node, "tileproperties", cJSON_Object);
    for (const cJSON *tile = by_id ? by_id->child : NULL; tile; tile = tile->next) {
        double id = id_in_name(tile);
        if (id >= 0 && id <= GID_MASK)
            buffer_append(&t->kinds,
                          &(tile_kind){.id = (uint32_t)id,
                                       .marks = marks_read(t, tile),
                                       .size = set->tile_size},
                          sizeof(tile_kind));
    }
    return (!t->kinds.failure && !t->figures.failure) || problem_out_of_memory(in->p);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = ((const tile_kind *)a)->id, second = ((const tile_kind *)b)->id;
    return (first > second) - (first < second);
}

/* Leaves one kind for each id, in order. */
static void sort_kinds(tiled *t, tileset *set) {
    size_t count = t->kinds.length / sizeof(tile_kind) - set->first_kind;
    if (count == 0)
        return;
    tile_kind *kinds = (tile_kind *)t->kinds.data + set->first_kind, *last = kinds;
    qsort(kinds, count, sizeof *kinds, compare_ids);
    for (const tile_kind *kind = kinds + 1; kind < kinds + count; kind++) {
        if (kind->id != last->id) {
            *++last = *kind;
            continue;
        }
        marks both = last->marks;
        marks_cover(&both, &kind->marks);
        if (kind->figure_count)
            *last = *kind;
        last->marks = both;
    }
    set->kind_count = (size_t)(last - kinds) + 1;
}

static bool has_text(const cJSON *node, const char *name, const char *text) {
    return strcmp(json_member_text(node, name, ""), text) == 0;
}

static bool read_content(tiled *t, importer *in, const cJSON *node, tileset *set) {
    const cJSON *grid = json_member(node, "grid", cJSON_Object);
    if (!read_pair(in, node, "tilewidth", "tileheight", &set->tile_size) ||
        !read_pair(in, json_member(node, "tileoffset", cJSON_Object), "x", "y", &set->offset) ||
        !read_pair(in, has_text(grid, "orientation", "isometric") ? grid : NULL, "width", "height",
                   &set->isometric_cell))
        return false;
    set->anchor = anchor_of(t, json_member_text(node, "objectalignment", ""));
    set->fills_grid = has_text(node, "tilerendersize", "grid");
    set->keeps_aspect = has_text(node, "fillmode", "preserve-aspect-fit");
    set->first_kind = t->kinds.length / sizeof(tile_kind);
    if (!read_kinds(t, in, node, set))
        return false;
    sort_kinds(t, set);
    set->is_read = true;
    return true;
}

static bool add_tileset(tiled *t, const tileset *set, uint32_t *index) {
    *index = (uint32_t)(t->tilesets.length / sizeof *set);
    buffer_append(&t->tilesets, set, sizeof *set);
    return (!t->tilesets.failure && !t->paths.failure) || problem_out_of_memory(t->in->p);
}

/* 0 if the file has not been read. */
static uint32_t find_by_path(const tiled *t, const char *path) {
    const tileset *sets = (const tileset *)t->tilesets.data;
    size_t count = t->tilesets.length / sizeof *sets;
    gs_meter_add(t->canvas.meter, count * 4 + t->paths.length / 8);
    for (uint32_t i = 1; i < count; i++)
        if (strcmp(t->paths.data + sets[i].path, path) == 0)
            return i;
    return 0;
}

static bool read_linked(tiled *t, importer *in, const char *path, uint32_t *index) {
    linked_file file;
    tileset set = default_tileset(t);
    bool is_found = linked_file_find(&file, in, path);
    *index = is_found ? find_by_path(t, file.path.data) : 0;
    if (is_found && !*index) {
        set.path = t->paths.length;
        buffer_append(&t->paths, file.path.data, file.path.length + 1);
        if (linked_file_read(&file))
            read_content(t, &file.in, file.in.json, &set);
        add_tileset(t, &set, index);
    }
    bool goes_on = !linked_file_ends_import(&file, t->in);
    /* Otherwise it matters only to tile objects, which then say so. */
    if (file.problem.code && (t->properties.count || t->cost_properties.count || t->uses_shapes))
        tiled_note_unread(t, path, &file);
    linked_file_close(&file);
    return goes_on;
}

static bool read_tileset(tiled *t, importer *in, const cJSON *node, uint32_t *index) {
    const char *path = json_member_text(node, "source", NULL);
    if (path)
        return read_linked(t, in, path, index);
    tileset set = default_tileset(t);
    return read_content(t, in, node, &set) && add_tileset(t, &set, index);
}

/* A linked tileset may have grown since the map was saved: ids from `end_gid` on are another's. */
static void take_note(tiled *t, tileset_use use) {
    const tileset *set = tilesets_at(t, (tile_ref){.tileset = use.tileset});
    gs_meter_add(t->canvas.meter, set->kind_count * 2);
    for (size_t i = 0; i < set->kind_count; i++) {
        const tile_kind *kind = (const tile_kind *)t->kinds.data + set->first_kind + i;
        if (use.first_gid + kind->id >= use.end_gid)
            break;
        t->has_solid_tiles |= kind->marks.blocks != 0;
        t->notes.shaped_tiles += kind->figure_count > 0;
    }
}

bool tilesets_read(tiled *t) {
    importer *in = t->in;
    tileset_use use = {0};
    tileset unknown = default_tileset(t);
    buffer_append(&t->paths, "", 1);
    if (!add_tileset(t, &unknown, &use.tileset))
        return false;
    for (const cJSON *node = json_first_of(in->json, "tilesets"); node; node = node->next) {
        double first_gid = 1, end_gid = GID_MASK + 1;
        if (!tiled_number(in, node, "firstgid", &first_gid) ||
            !tiled_number(in, node->next, "firstgid", &end_gid))
            return false;
        if (first_gid < 1 || first_gid < use.first_gid || first_gid > GID_MASK ||
            end_gid > GID_MASK + 1)
            return json_source_fail(in, node, "each firstgid must be from 1 to %u, in rising order",
                                    GID_MASK);
        use =
            (tileset_use){.first_gid = (uint32_t)first_gid, .end_gid = (uint32_t)fmax(end_gid, 0)};
        if (!read_tileset(t, in, node, &use.tileset) || !import_count(in, 1))
            return false;
        take_note(t, use);
        buffer_append(&t->uses, &use, sizeof use);
    }
    return !t->uses.failure || problem_out_of_memory(in->p);
}

bool tilesets_find_in_template(tiled *t, importer *in, uint32_t gid, tile_ref *found) {
    const cJSON *node = json_member(in->json, "tileset", cJSON_Object);
    double first_gid = 1;
    *found = (tile_ref){.flips = gid & ~GID_MASK};
    if (!tiled_number(in, node, "firstgid", &first_gid))
        return false;
    if (!node || first_gid < 1 || first_gid > (gid & GID_MASK))
        return true;
    found->id = (gid & GID_MASK) - (uint32_t)first_gid;
    return read_tileset(t, in, node, &found->tileset);
}

tile_ref tilesets_find(const tiled *t, uint32_t gid) {
    const tileset_use *uses = (const tileset_use *)t->uses.data;
    tile_ref ref = {.flips = gid & ~GID_MASK};
    size_t low = 0, high = t->uses.length / sizeof *uses;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (uses[middle].first_gid <= (gid & GID_MASK))
            low = middle + 1;
        else
            high = middle;
    }
    if (low) {
        ref.tileset = uses[low - 1].tileset;
        ref.id = (gid & GID_MASK) - uses[low - 1].first_gid;
    }
    return ref;
}

uint32_t tilesets_gid(const tiled *t, tile_ref ref) {
    const tileset_use *uses = (const tileset_use *)t->uses.data;
    size_t count = ref.tileset ? t->uses.length / sizeof *uses : 0;
    gs_meter_add(t->canvas.meter, count);
    for (size_t i = 0; i < count; i++)
        if (uses[i].tileset == ref.tileset && uses[i].first_gid + ref.id < uses[i].end_gid)
            return uses[i].first_gid + ref.id;
    return 0;
}

const tileset *tilesets_at(const tiled *t, tile_ref ref) {
    return (const tileset *)t->tilesets.data + ref.tileset;
}

tile_kind tilesets_kind(const tiled *t, tile_ref ref) {
    const tileset *set = tilesets_at(t, ref);
    const tile_kind plain = {.id = ref.id, .size = set->tile_size};
    if (set->kind_count == 0)
        return plain;
    const tile_kind *found = bsearch(&plain, (const tile_kind *)t->kinds.data + set->first_kind,
                                     set->kind_count, sizeof plain, compare_ids);
    return found ? *found : plain;
}
