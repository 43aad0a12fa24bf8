/* A store on the storage under test (backend.h), and short ways to use it. */
#ifndef TESTS_STORE_FIXTURE_H
#define TESTS_STORE_FIXTURE_H

#include "store/backend.h"
#include "store/store.h"

extern budget memory;
extern store *maps;
extern problem trouble; /* of the last call that failed */

void open_store(void);
void set_up_store(void);
/* Also checks that all memory came back. */
void close_store(void);
void restart_store(void);

/* Leaves the result's numbers in `write`. */
bool write_map(const char *name, map_write *write, problem *p);
map_write put_drawn(const char *name, const char *rows, write_kind kind, bool durable);
/* The map's numbers, or zero with `trouble` set. */
map_version state_at(const char *name, wanted_version wanted);
map_version state_of(const char *name);

/* Each returns the new version, or 0. */
uint64_t put_small(const char *name, bool durable);
uint64_t edit_map(const char *name, const gs_edit *edits, size_t count, problem *p);
uint64_t place_at(const char *name, const char *id, int32_t x);

#endif
