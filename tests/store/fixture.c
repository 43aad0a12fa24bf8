#include "store/fixture.h"

#include "support/grid.h"
#include "support/limits.h"
#include "support/testing.h"

budget memory;
store *maps;
problem trouble;

void open_store(void) {
    storage *database = backend_open(&trouble);
    maps = database ? store_open(&memory, database, &trouble) : NULL;
    REQUIRE(maps, "%s", trouble.detail);
}

void set_up_store(void) {
    budget_init(&memory, 256 * MIB);
    open_store();
}

void close_store(void) {
    store_close(maps);
    maps = NULL;
    ck_assert_uint_eq(memory.used, 0);
}

void restart_store(void) {
    close_store();
    open_store();
}

bool write_map(const char *name, map_write *write, problem *p) {
    bool written = store_write(maps, name, write, p);
    map_version_release(&write->result);
    return written;
}

map_write put_drawn(const char *name, const char *rows, write_kind kind, bool durable) {
    grid g = grid_drawn(rows);
    g.heights[0] = 3;
    map_write write = {.kind = kind, .durable = durable};
    ck_assert_int_eq(gs_map_create(&g.def, g.tiles, g.heights, &memory.maps, &write.map), GS_OK);
    REQUIRE(write_map(name, &write, &trouble), "%s", trouble.detail);
    gs_map_release(write.map);
    grid_free(&g);
    return write;
}

uint64_t put_small(const char *name, bool durable) {
    return put_drawn(name, "......../.~#...../........", WRITE_PUT, durable).result.version;
}

map_version state_at(const char *name, wanted_version wanted) {
    map_version s;
    if (!store_pin_blocking(maps, name, wanted, &s, &trouble))
        return (map_version){0};
    ck_assert(s.checksum == gs_map_checksum(s.map));
    map_version_release(&s);
    return s;
}

map_version state_of(const char *name) {
    return state_at(name, ANY_VERSION);
}

uint64_t edit_map(const char *name, const gs_edit *edits, size_t count, problem *p) {
    map_version s;
    if (!store_pin_blocking(maps, name, ANY_VERSION, &s, p))
        return 0;
    map_write write = {.kind = WRITE_EDIT, .map = s.map, .edits = edits, .edit_count = count};
    bool written = write_map(name, &write, p);
    map_version_release(&s);
    return written ? write.result.version : 0;
}

uint64_t place_at(const char *name, const char *id, int32_t x) {
    return edit_map(name, &(gs_edit){.op = GS_EDIT_PLACE, .rect = {x, 0, 1, 1}, .id = id}, 1,
                    &trouble);
}
