/* DetourCrowd behind a C interface, on a square with a pillar in every block of tiles. */
#ifndef BENCH_DETOUR_PEER_H
#define BENCH_DETOUR_PEER_H

#include <gridsweep/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BLOCK_SIDE = 16,
    PILLAR_START = 7,
    PILLAR_SIDE = 2
};

typedef struct detour_peer detour_peer;

/* Units have radius 0.5 and go 0.15 a step. NULL if Detour refuses anything. */
detour_peer *detour_create(int side, const gs_vec2 *at, const gs_vec2 *goals, int count);
void detour_destroy(detour_peer *peer);
void detour_step(detour_peer *peer);
gs_vec2 detour_place(detour_peer *peer, int unit);

#ifdef __cplusplus
}
#endif

#endif
