/* Tiled's XML files (maps, tilesets and templates), parsed into the tree that the same file has as
 * JSON, so that one reader serves both. Only what can bear on blocking or costs is kept. The
 * members of a class are its property's own "properties". CSV and <tile> data, and the points of a
 * polygon, become hidden arrays (json_source.h). */
#ifndef FORMAT_TILED_TMX_H
#define FORMAT_TILED_TMX_H

#include "format/importer.h"

typedef struct tree_block tree_block;

bool looks_like_xml(span text);

/* Sets the importer's `json` from its source. Free `*tree` whether or not this succeeds. */
bool tmx_parse(importer *in, tree_block **tree);
void tmx_free(const importer *in, tree_block *tree);

#endif
