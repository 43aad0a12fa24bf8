/* cc first_sweep.c $(pkg-config --cflags --libs gridsweep) && ./a.out */
#include <gridsweep/sweep.h>

#include <stdio.h>

int main(void) {
    const gs_layers tiles[] = {0, 1, 0, /* a wall on the first layer */
                               0, 0, 0};
    const gs_map *map;
    gs_status status =
        gs_map_create(&(gs_map_def){.width = 3, .height = 2}, tiles, NULL, NULL, &map);
    if (status != GS_OK) {
        fprintf(stderr, "%s\n", gs_status_text(status));
        return 1;
    }
    gs_point from, to;
    gs_tile_centre((gs_tile){0, 0}, &from);
    gs_tile_centre((gs_tile){2, 1}, &to);
    gs_hit hit;
    if (gs_sweep(map, from, to, &(gs_filter){0}, &hit) == GS_BLOCKED)
        printf("blocked by tile %d,%d at t = %g\n", hit.tile.x, hit.tile.y, hit.t);
    else
        puts("clear");
    gs_map_release(map);
    return 0;
}
