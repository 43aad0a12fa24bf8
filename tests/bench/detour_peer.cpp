#include "bench/detour_peer.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <vector>

struct detour_peer {
    dtNavMesh mesh;
    dtCrowd crowd;
};

namespace {

const float RADIUS = 0.5F, STEP_SECONDS = 0.05F, SPEED = 3;
const unsigned short NO_NEIGHBOUR = 0x800f;

/* The borders of the mesh's rectangles on either axis, in radii. Walls are grown by one. */
std::vector<int> cuts_of(int side) {
    std::vector<int> cuts = {1};
    for (int start = PILLAR_START; start + PILLAR_SIDE + 2 < side; start += BLOCK_SIDE) {
        cuts.push_back(2 * start - 1);
        cuts.push_back(2 * (start + PILLAR_SIDE) + 1);
    }
    cuts.push_back(2 * side - 1);
    return cuts;
}

bool build_mesh(dtNavMesh *mesh, int side) {
    const std::vector<int> cuts = cuts_of(side);
    const int lines = (int)cuts.size(), cells = lines - 1;
    std::vector<unsigned short> vertices, numbers, polygons;
    for (int z : cuts)
        for (int x : cuts)
            vertices.insert(vertices.end(), {(unsigned short)x, 0, (unsigned short)z});
    unsigned short count = 0;
    for (int i = 0; i < cells * cells; i++)
        numbers.push_back(i % cells % 2 && i / cells % 2 ? NO_NEIGHBOUR : count++);
    auto number = [&](int x, int z) {
        return x < 0 || z < 0 || x == cells || z == cells ? NO_NEIGHBOUR : numbers[z * cells + x];
    };
    auto vertex = [&](int x, int z) { return (unsigned short)(z * lines + x); };
    for (int z = 0; z < cells; z++)
        for (int x = 0; x < cells; x++)
            if (number(x, z) != NO_NEIGHBOUR)
                polygons.insert(polygons.end(),
                                {vertex(x, z), vertex(x, z + 1), vertex(x + 1, z + 1),
                                 vertex(x + 1, z), number(x - 1, z), number(x, z + 1),
                                 number(x + 1, z), number(x, z - 1)});
    const std::vector<unsigned short> flags(count, 1);
    const std::vector<unsigned char> areas(count, 0);

    dtNavMeshCreateParams params = {};
    params.verts = vertices.data();
    params.vertCount = lines * lines;
    params.polys = polygons.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = count;
    params.nvp = 4;
    params.bmax[0] = params.bmax[2] = (float)side;
    params.bmax[1] = params.walkableHeight = params.walkableClimb = 1;
    params.walkableRadius = params.cs = params.ch = RADIUS;
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&params, &data, &size) &&
           dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA));
}

bool add_unit(dtCrowd *crowd, gs_vec2 at, gs_vec2 goal) {
    dtCrowdAgentParams params = {};
    params.radius = RADIUS;
    params.height = 1;
    params.maxSpeed = SPEED;
    params.maxAcceleration = SPEED / STEP_SECONDS;
    params.collisionQueryRange = 1.5F;
    params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    const float start[] = {(float)at.x, 0, (float)at.y}, end[] = {(float)goal.x, 0, (float)goal.y};
    float target[3];
    dtPolyRef polygon = 0;
    crowd->getNavMeshQuery()->findNearestPoly(end, crowd->getQueryHalfExtents(),
                                              crowd->getFilter(0), &polygon, target);
    const int index = crowd->addAgent(start, &params);
    return index >= 0 && crowd->requestMoveTarget(index, polygon, target);
}

/* Samples 22 velocities a unit, a third of the default, which would flatter us. */
void choose_medium_quality(dtCrowd *crowd) {
    dtObstacleAvoidanceParams params = *crowd->getObstacleAvoidanceParams(0);
    params.adaptiveDivs = 5;
    params.adaptiveRings = params.adaptiveDepth = 2;
    crowd->setObstacleAvoidanceParams(0, &params);
}

} // namespace

detour_peer *detour_create(int side, const gs_vec2 *at, const gs_vec2 *goals, int count) {
    auto *peer = new detour_peer;
    bool works = build_mesh(&peer->mesh, side) && peer->crowd.init(count, RADIUS, &peer->mesh);
    if (works)
        choose_medium_quality(&peer->crowd);
    for (int i = 0; works && i < count; i++)
        works = add_unit(&peer->crowd, at[i], goals[i]);
    if (works)
        return peer;
    delete peer;
    return nullptr;
}

void detour_destroy(detour_peer *peer) {
    delete peer;
}

void detour_step(detour_peer *peer) {
    peer->crowd.update(STEP_SECONDS, nullptr);
}

gs_vec2 detour_place(detour_peer *peer, int unit) {
    const float *place = peer->crowd.getAgent(unit)->npos;
    return {place[0], place[2]};
}
