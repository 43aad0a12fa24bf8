#include "core/crowd/crowd.h"

#include <string.h>

enum {
    MAX_ROUNDS = 8,
    WORK_OF_A_STEP = 500,
    WORK_OF_A_REPORT = 8
};

/* Two units that each go at most this many radii cannot pass through each other unseen. */
static const float LONGEST_STRIDE = 0.7501F;

gs_status gs_crowd_create(const gs_allocator *allocator, gs_crowd **crowd) {
    if (!crowd)
        return GS_ERROR_ARGUMENT;
    *crowd = gs_allocate(allocator, sizeof **crowd);
    if (!*crowd)
        return GS_ERROR_MEMORY;
    **crowd = (gs_crowd){.allocator = allocator ? *allocator : (gs_allocator){0}};
    (*crowd)->shelf.allocator = &(*crowd)->allocator;
    return GS_OK;
}

void gs_crowd_trim(gs_crowd *crowd, size_t bytes) {
    if (!crowd)
        return;
    for (gs_buffer *buffer = crowd->buffers; buffer < crowd->buffers + GS_BUFFER_COUNT; buffer++) {
        if (buffer->size <= bytes) {
            bytes -= buffer->size;
            continue;
        }
        gs_release(&crowd->allocator, buffer->memory, buffer->size);
        *buffer = (gs_buffer){0};
    }
    gs_shelf_trim(&crowd->shelf, bytes);
}

void gs_crowd_destroy(gs_crowd *crowd) {
    if (!crowd)
        return;
    gs_allocator allocator = crowd->allocator;
    gs_crowd_trim(crowd, 0);
    gs_release(&allocator, crowd, sizeof *crowd);
}

void *gs_step_reserve(gs_step *step, gs_buffer_use use, size_t size, size_t kept) {
    gs_buffer *buffer = &step->crowd->buffers[use];
    if (buffer->memory && size <= buffer->size)
        return buffer->memory;
    size += kept / 2 + 64;
    void *memory = gs_allocate(&step->crowd->allocator, size);
    if (!memory) {
        step->status = GS_ERROR_MEMORY;
        return NULL;
    }
    if (buffer->memory && kept)
        memcpy(memory, buffer->memory, kept);
    gs_release(&step->crowd->allocator, buffer->memory, buffer->size);
    *buffer = (gs_buffer){memory, size};
    return memory;
}

/* A step that is long for some unit's size is made in several rounds. */
static int divide_into_rounds(gs_step *step) {
    float most = 0;
    for (uint32_t i = 0; i < step->count; i++)
        most = gs_greater(most, step->units[i].speed / step->units[i].radius);
    int rounds = 1 + (int)gs_lesser(most / LONGEST_STRIDE, MAX_ROUNDS - 1);
    for (uint32_t i = 0; rounds > 1 && i < step->count; i++)
        step->units[i].speed /= (float)rounds;
    return rounds;
}

static void run_round(gs_step *step) {
    static void (*const stages[])(gs_step *) = {
        gs_step_find_walls, gs_step_aim,   gs_step_find_pairs, gs_step_gather,
        gs_step_steer,      gs_step_press, gs_step_move};
    for (size_t i = 0; i < sizeof stages / sizeof *stages && gs_step_spend(step, 0); i++)
        stages[i](step);
}

/* The last to arrive says so only once the jostling is over, so that a game which stops stepping
 * when all have arrived leaves no overlap, and one which goes on sees nothing move. */
static bool must_withhold_arrival(const gs_step *step) {
    for (uint32_t i = 0; step->has_pushed && i < step->count; i++)
        if (step->units[i].round.walks)
            return false;
    return step->has_pushed;
}

static gs_unit_status report(gs_unit *unit, bool withholds) {
    gs_unit_state *state = &unit->state;
    if (unit->is_stuck)
        return GS_UNIT_NO_WAY;
    if (unit->group == GS_NO_GROUP)
        return GS_UNIT_ARRIVED;
    if (state->phase == GS_PHASE_RESTING && !state->has_reported) {
        state->has_reported = !withholds || state->impatience == GS_MAX_IMPATIENCE;
        state->impatience =
            state->has_reported ? 0 : (uint8_t)(state->impatience + (state->coast % 4 == 0));
    }
    if (state->has_no_way)
        return GS_UNIT_NO_WAY;
    return state->phase == GS_PHASE_RESTING && state->has_reported ? GS_UNIT_ARRIVED
                                                                   : GS_UNIT_MOVING;
}

static void write_out(gs_step *step, gs_stepped *stepped) {
    bool withholds = must_withhold_arrival(step);
    for (uint32_t i = 0; i < step->count; i++) {
        gs_unit *unit = &step->units[i];
        stepped->status[i] = (uint8_t)report(unit, withholds);
        stepped->at[i] = unit->at;
        stepped->state[i] = gs_state_pack(&unit->state);
    }
}

static gs_status check(const gs_army *army, const gs_stepped *stepped) {
    if (army->count > GS_MAX_UNITS || army->order_count > GS_MAX_ORDERS)
        return GS_ERROR_SIZE;
    const gs_crowd_source *source = army->source;
    if (source && !(source->view && source->flow && source->regions))
        return GS_ERROR_ARGUMENT;
    bool has_columns = army->at && army->radius && army->max_distance && stepped->at &&
                       stepped->state && stepped->status;
    return (army->count && !has_columns) || (army->order_count && !army->orders) ? GS_ERROR_ARGUMENT
                                                                                 : GS_OK;
}

gs_status gs_crowd_step(gs_crowd *crowd, const gs_map *map, const gs_army *army,
                        gs_stepped *stepped) {
    if (!crowd || !map || !army || !stepped)
        return GS_ERROR_ARGUMENT;
    stepped->fault = (gs_army_fault){0};
    double longer = fmax(map->step.x, map->step.y);
    gs_step step = {.crowd = crowd,
                    .map = map,
                    .army = army,
                    .source =
                        army->source ? *army->source : gs_shelf_source(&crowd->shelf, army->meter),
                    .filter = {.layer = army->layer, .meter = army->meter},
                    .status = check(army, stepped),
                    .scale = {(float)(map->step.x / longer), (float)(map->step.y / longer)},
                    .inverse_scale = {(float)(longer / map->step.x), (float)(longer / map->step.y)},
                    .steps_per_unit = 1 / longer,
                    .count = (uint32_t)army->count};
    if (gs_step_spend(&step, WORK_OF_A_STEP))
        gs_step_muster(&step, &stepped->fault);
    for (int rounds = step.status == GS_OK && step.count ? divide_into_rounds(&step) : 0;
         rounds > 0; rounds--)
        run_round(&step);
    if (gs_step_spend(&step, (uint64_t)step.count * WORK_OF_A_REPORT))
        write_out(&step, stepped);
    gs_step_dismiss(&step);
    return step.status;
}
