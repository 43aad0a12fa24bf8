/* What a unit remembers from one step to the next, and how that packs into its 32 bits.
 *
 * Clients store these numbers, so the layout may only grow into values that are not written today.
 * Any value unpacks to something harmless: at worst the unit strays until it next plans. */
#ifndef GS_CORE_CROWD_STATE_H
#define GS_CORE_CROWD_STATE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    GS_MAX_COAST = 15,
    GS_MAX_IMPATIENCE = 31,
    GS_SECOND_TRY = 28, /* the impatience of an attacker that has been at rest before */
    GS_NOTCHES = 32,    /* to a full turn, for detours */
    GS_MAX_REST_CODE = 63,
    GS_BEARINGS = 4096
};

typedef enum gs_phase {
    GS_PHASE_FRESH,   /* has no plan */
    GS_PHASE_BEARING, /* follows a flow; `plan` is its bearing */
    GS_PHASE_DIRECT,  /* heads for the goal whose index is `plan` */
    GS_PHASE_RESTING  /* has arrived at that goal */
} gs_phase;

typedef struct gs_unit_state {
    uint16_t plan;
    uint8_t phase;
    uint8_t coast;      /* steps until it plans again */
    uint8_t impatience; /* grows while it gets nowhere */
    int8_t detour;     /* on the move: notches by which it turns from its way, to go round others */
    uint8_t rest_code; /* at rest: how far from the goal it stopped, or 0 if in range */
    uint8_t holders;   /* at rest: how many mates next to it were in range, up to 3 */
    bool has_no_way;
    bool yields;       /* on the move: backs out of a deadlock */
    bool has_reported; /* at rest: its status has said so */
} gs_unit_state;

static inline gs_unit_state gs_state_unpack(uint32_t bits) {
    gs_unit_state state = {.phase = bits & 3,
                           .has_no_way = bits >> 2 & 1,
                           .coast = bits >> 4 & GS_MAX_COAST,
                           .impatience = bits >> 8 & GS_MAX_IMPATIENCE,
                           .plan = (uint16_t)(bits >> 20)};
    int shared = (int)(bits >> 13 & 63);
    if (state.phase == GS_PHASE_RESTING) {
        state.has_reported = bits >> 3 & 1;
        state.rest_code = (uint8_t)shared;
        state.holders = (uint8_t)(state.plan >> 10);
        state.plan &= 1023;
    } else {
        state.yields = bits >> 3 & 1;
        state.detour = (int8_t)((shared ^ 32) - 32);
    }
    return state;
}

static inline uint32_t gs_state_pack(const gs_unit_state *state) {
    bool rests = state->phase == GS_PHASE_RESTING;
    uint32_t flag = rests ? state->has_reported : state->yields;
    uint32_t shared = rests ? state->rest_code : (uint32_t)state->detour & 63;
    return state->phase | (uint32_t)state->has_no_way << 2 | flag << 3 |
           (uint32_t)state->coast << 4 | (uint32_t)state->impatience << 8 | shared << 13 |
           (uint32_t)state->plan << 20 | (uint32_t)state->holders << 30;
}

#endif
