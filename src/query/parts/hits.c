#include "query/parts/hits.h"

const reply_member hit_members[] = {
    {"t", SCHEMA_NUMBER, "From 0 at the start to 1 at the end.", false},
    {"point", SCHEMA_POINT, "The mover's centre at t.", false},
    {"distance", SCHEMA_NUMBER, "From the start, in world units.", false},
    {"tile", SCHEMA_TILE, "A blocking tile at the contact.", false},
    {"side", "{\"enum\":[\"left\",\"right\",\"top\",\"bottom\",\"corner\",\"inside\",\"none\"]}",
     "The part of the wall that is met; none where a line of sight comes down on a tile's top.",
     false},
    {"normal", SCHEMA_POINT, "A unit vector away from the wall; 0,0 for inside and none.", false},
    {"outside", SCHEMA_BOOLEAN, "Present when the tile is beyond the map.", true},
    {"obstacle", SCHEMA_STRING, "The id of the obstacle on the tile.", true},
    {0},
};

const reply_member sweep_members[] = {
    SWEEP_MEMBERS,
    {0},
};

void hit_write(call *c, const gs_hit *hit) {
    static const char *const sides[] = {"none",   "left",   "right", "top",
                                        "bottom", "corner", "inside"};
    const writer out = c->out;
    gs_meter_add(&c->meter, WORK_OF_A_WRITTEN_HIT);
    write_begin_object(out);
    WRITE_KEY(out, "t");
    write_rounded(out, hit->t);
    WRITE_KEY(out, "point");
    write_point(out, c->map, hit->point);
    WRITE_KEY(out, "distance");
    write_rounded(out, hit->distance);
    WRITE_KEY(out, "tile");
    write_tile(out, hit->tile);
    WRITE_KEY(out, "side");
    write_text(out, sides[hit->side]);
    WRITE_KEY(out, "normal");
    write_begin_list(out);
    write_rounded(out, hit->normal.x);
    write_rounded(out, hit->normal.y);
    write_end_list(out);
    if (hit->outside) {
        WRITE_KEY(out, "outside");
        write_flag(out, true);
    }
    if (hit->obstacle) {
        WRITE_KEY(out, "obstacle");
        write_text(out, hit->obstacle);
    }
    write_end_object(out);
}

void hit_write_verdict(call *c, gs_verdict verdict, const gs_hit *hit) {
    WRITE_KEY(c->out, "clear");
    write_flag(c->out, verdict == GS_CLEAR);
    if (verdict == GS_BLOCKED) {
        WRITE_KEY(c->out, "hit");
        hit_write(c, hit);
    }
}

bool hit_write_next(void *context, const gs_hit *hit) {
    call *c = context;
    hit_write(c, hit);
    return !c->out.out->failure && !c->meter.stopped;
}

bool tile_write_next(void *context, gs_tile tile) {
    call *c = context;
    write_tile(c->out, tile);
    return gs_meter_add(&c->meter, WORK_OF_A_WRITTEN_TILE) && !c->out.out->failure;
}
