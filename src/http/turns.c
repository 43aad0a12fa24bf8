#include "http/turns.h"

#include "support/clock.h"

/* A turn passes to one that has run this many times less. Turns thus grow longer as requests do. */
#define LEAD_THAT_ENDS_A_TURN 1.5

void turns_init(turns *t, size_t at_once) {
    *t = (turns){.free_turns = at_once};
    pthread_mutex_init(&t->mutex, NULL);
}

void turns_destroy(turns *t) {
    pthread_mutex_destroy(&t->mutex);
}

size_t turns_count(turns *t) {
    pthread_mutex_lock(&t->mutex);
    size_t takers = t->takers;
    pthread_mutex_unlock(&t->mutex);
    return takers;
}

static turn_taker *next_in_line(const turns *t) {
    turn_taker *least = LIST_FIRST(&t->waiting);
    for (turn_taker *other = least; other; other = LIST_NEXT(other, link))
        if (other->seconds_run <= least->seconds_run)
            least = other;
    return least;
}

static void give_turn(turn_taker *waiter) {
    LIST_REMOVE(waiter, link);
    waiter->has_turn = true;
    pthread_cond_signal(&waiter->called);
}

static void line_up(turns *t, turn_taker *taker) {
    taker->is_resting = false;
    taker->has_turn = t->free_turns > 0;
    if (taker->has_turn)
        t->free_turns--;
    else
        LIST_INSERT_HEAD(&t->waiting, taker, link);
}

static void step_aside(turns *t, turn_taker *taker) {
    if (taker->is_resting)
        return;
    if (!taker->has_turn)
        LIST_REMOVE(taker, link);
    else if (LIST_EMPTY(&t->waiting))
        t->free_turns++;
    else
        give_turn(next_in_line(t));
    taker->has_turn = false;
    taker->is_resting = true;
}

bool turns_join(turns *t, turn_taker *taker, double seconds_run) {
    pthread_mutex_lock(&t->mutex);
    bool has_room = t->takers < MOST_LONG_REQUESTS;
    if (has_room) {
        t->takers++;
        *taker = (turn_taker){.seconds_run = seconds_run};
        clock_condition_init(&taker->called);
        line_up(t, taker);
    }
    pthread_mutex_unlock(&t->mutex);
    return has_room;
}

void turns_leave(turns *t, turn_taker *taker) {
    pthread_mutex_lock(&t->mutex);
    t->takers--;
    step_aside(t, taker);
    pthread_mutex_unlock(&t->mutex);
    pthread_cond_destroy(&taker->called);
}

void turns_rest(turns *t, turn_taker *taker) {
    pthread_mutex_lock(&t->mutex);
    step_aside(t, taker);
    pthread_mutex_unlock(&t->mutex);
}

bool turns_await(turns *t, turn_taker *taker, double seconds_run, double deadline) {
    pthread_mutex_lock(&t->mutex);
    taker->seconds_run = seconds_run;
    if (taker->is_resting)
        line_up(t, taker);
    turn_taker *next = taker->has_turn ? next_in_line(t) : NULL;
    if (next && next->seconds_run * LEAD_THAT_ENDS_A_TURN < seconds_run) {
        give_turn(next);
        taker->has_turn = false;
        LIST_INSERT_HEAD(&t->waiting, taker, link);
    }
    while (!taker->has_turn && clock_wait_until(&taker->called, &t->mutex, deadline))
        continue;
    bool has_turn = taker->has_turn;
    pthread_mutex_unlock(&t->mutex);
    return has_turn;
}
