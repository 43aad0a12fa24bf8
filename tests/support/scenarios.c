#include "support/scenarios.h"

#include <stdio.h>
#include <stdlib.h>

scenario_list scenarios_read(const char *path) {
    scenario_list list = {0};
    FILE *file = fopen(path, "r");
    char line[256];
    while (file && fgets(line, sizeof line, file)) {
        scenario s;
        if (sscanf(line, "%*d %*s %*d %*d %d %d %d %d %lf", &s.from.x, &s.from.y, &s.to.x, &s.to.y,
                   &s.length) != 5)
            continue;
        scenario *items = realloc(list.items, (list.count + 1) * sizeof s);
        if (!items)
            abort();
        list.items = items;
        list.items[list.count++] = s;
    }
    if (file)
        fclose(file);
    return list;
}

gs_path_query scenario_query(const scenario *s, gs_path_mode mode) {
    gs_path_query query = {.mode = mode};
    if (gs_tile_centre(s->from, &query.from) != GS_OK || gs_tile_centre(s->to, &query.to) != GS_OK)
        abort();
    return query;
}
