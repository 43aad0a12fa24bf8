/* Tilesets: which tiles have a property that blocks, and where a tile object's image lies. */
#include <stdlib.h>

#include "format/tiled/tiled.h"
#include "support/number.h"

typedef struct solid_tile {
    uint32_t gid;
    gs_layers blocks;
} solid_tile;

static int compare_gids(const void *a, const void *b) {
    uint32_t first = ((const solid_tile *)a)->gid, second = ((const solid_tile *)b)->gid;
    return (first > second) - (first < second);
}

static gs_vec2 anchor_of(const tiled *t, const char *alignment) {
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (strcmp(names[3 * row + column], alignment) == 0)
                return (gs_vec2){column * 0.5, row * 0.5};
    return (gs_vec2){t->isometric ? 0.5 : 0, 1};
}

tileset tileset_default(const tiled *t) {
    return (tileset){.anchor = anchor_of(t, ""), .tile_size = t->pixels};
}

/* A linked tileset may have grown since the map was saved: ids from `end_gid` on are another's.
 * Returns whether the tile blocks. */
static bool note_tile(tiled *t, tileset_list *list, double gid, double end_gid,
                      const cJSON *properties) {
    gs_layers blocks = tiled_properties(t, properties, 0);
    if (blocks && gid >= 1 && gid < end_gid)
        buffer_append(&list->solid_tiles, &(solid_tile){(uint32_t)gid, blocks}, sizeof(solid_tile));
    return blocks != 0;
}

static bool read_content(tiled *t, importer *in, const cJSON *node, double end_gid, tileset *set,
                         tileset_list *list) {
    const cJSON *offset = json_member(node, "tileoffset", cJSON_Object);
    if (!tiled_number(in, node, "tilewidth", &set->tile_size.x) ||
        !tiled_number(in, node, "tileheight", &set->tile_size.y) ||
        !tiled_number(in, offset, "x", &set->offset.x) ||
        !tiled_number(in, offset, "y", &set->offset.y))
        return false;
    set->anchor = anchor_of(t, json_member_text(node, "objectalignment", ""));

    for (const cJSON *tile = json_first_of(node, "tiles"); tile; tile = tile->next) {
        double id = -1;
        if (!tiled_number(in, tile, "id", &id))
            return false;
        if (id < 0)
            return json_source_fail(in, tile, "a tile of a tileset needs an id from 0");
        bool blocks = note_tile(t, list, set->first_gid + id, end_gid,
                                json_member(tile, "properties", JSON_ANY_TYPE));
        t->shaped_tiles += !blocks && json_member(tile, "objectgroup", cJSON_True | cJSON_Object);
    }
    /* The form before Tiled 1.2. */
    const cJSON *by_id = json_member(node, "tileproperties", cJSON_Object);
    for (const cJSON *tile = by_id ? by_id->child : NULL; tile; tile = tile->next) {
        double id;
        if (number_read(tile->string, strlen(tile->string), &id) && id >= 0)
            note_tile(t, list, set->first_gid + id, end_gid, tile);
    }
    set->is_read = true;
    return true;
}

static bool read_linked(tiled *t, importer *in, const char *path, double end_gid, tileset *set,
                        tileset_list *list) {
    linked_file file;
    bool ok = linked_file_open(&file, in, path) &&
              read_content(t, &file.in, file.in.json, end_gid, set, list);
    /* Without a rule for properties, it matters only to tile objects, which then say so. */
    bool matters = t->properties.count || file.problem.code == PROBLEM_OUT_OF_MEMORY;
    ok = ok || !matters || tiled_note_unread(t, path, &file);
    linked_file_close(&file);
    return ok;
}

bool tilesets_read(tiled *t, importer *in, const cJSON *first, tileset_list *list) {
    list->sets = list->solid_tiles = import_buffer(in);
    double previous = 0;
    for (const cJSON *node = first; node; node = node->next) {
        double first_gid = 1, end_gid = GID_MASK + 1;
        /* A template has one tileset, as a member, and so other neighbours. */
        const cJSON *next = node->string ? NULL : node->next;
        if (!tiled_number(in, node, "firstgid", &first_gid) ||
            !tiled_number(in, next, "firstgid", &end_gid))
            return false;
        if (first_gid < 1 || first_gid < previous || first_gid > GID_MASK || end_gid > GID_MASK + 1)
            return json_source_fail(in, node, "each firstgid must be from 1 to %u, in rising order",
                                    GID_MASK);
        previous = first_gid;
        tileset set = tileset_default(t);
        set.first_gid = (uint32_t)first_gid;
        const char *path = json_member_text(node, "source", NULL);
        if (!(path ? read_linked(t, in, path, end_gid, &set, list)
                   : read_content(t, in, node, end_gid, &set, list)))
            return false;
        buffer_append(&list->sets, &set, sizeof set);
        if (!next)
            break;
    }
    if (list->sets.failure != BUFFER_OK || list->solid_tiles.failure != BUFFER_OK)
        return problem_out_of_memory(in->p);
    if (list->solid_tiles.length)
        qsort(list->solid_tiles.data, list->solid_tiles.length / sizeof(solid_tile),
              sizeof(solid_tile), compare_gids);
    return true;
}

void tilesets_free(tileset_list *list) {
    buffer_free(&list->sets);
    buffer_free(&list->solid_tiles);
}

const tileset *tilesets_find(const tileset_list *list, uint32_t gid) {
    const tileset *sets = (const tileset *)list->sets.data;
    size_t low = 0, high = list->sets.length / sizeof *sets;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sets[middle].first_gid <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &sets[low - 1] : NULL;
}

gs_layers tilesets_blocks(const tileset_list *list, uint32_t gid) {
    size_t count = list->solid_tiles.length / sizeof(solid_tile);
    const solid_tile *found = count ? bsearch(&(solid_tile){.gid = gid}, list->solid_tiles.data,
                                              count, sizeof *found, compare_gids)
                                    : NULL;
    return found ? found->blocks : 0;
}
