/* The levels of an LDtk project, in all its worlds. A level that was saved apart is its own only
 * level. */
#ifndef FORMAT_LDTK_LEVELS_H
#define FORMAT_LDTK_LEVELS_H

#include "format/importer.h"

typedef struct ldtk_level {
    const cJSON *node, *world;
    char label[260]; /* for the `level` option: "Cave", or among several worlds "North.Cave" */
} ldtk_level;

/* Start from {0}. */
bool ldtk_next_level(const cJSON *root, ldtk_level *level);
size_t ldtk_level_count(const cJSON *root);

/* The level that the options name, or the only one; or NULL. */
const cJSON *ldtk_choose_level(importer *in);

#endif
