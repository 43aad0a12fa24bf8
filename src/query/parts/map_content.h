/* The part of a map's description that its content alone decides. */
#ifndef QUERY_MAP_CONTENT_H
#define QUERY_MAP_CONTENT_H

#include "query/writer.h"

/* Appends members to the open object. */
void map_content_write(writer out, const gs_map *map);

#endif
