#include "core/flow/identity.h"

#include <string.h>

#include "core/map/hash.h"

/* Hashes the words, and writes or compares them if it has somewhere to. */
typedef struct sink {
    size_t length;
    uint64_t hash;
    uint64_t *written;
    const uint64_t *expected;
    size_t expected_length;
    bool differs;
} sink;

static void put(sink *s, uint64_t word) {
    if (s->expected)
        s->differs |= s->length >= s->expected_length || s->expected[s->length] != word;
    else if (s->written)
        s->written[s->length] = word;
    else
        s->hash = gs_hash_mix(s->hash, word);
    s->length++;
}

static void put_pair(sink *s, int32_t a, int32_t b) {
    put(s, (uint64_t)(uint32_t)a << 32 | (uint32_t)b);
}

/* No obstacle has an id beyond GS_MAX_NAME, so what follows that cannot matter. */
static void put_id(sink *s, const char *id) {
    uint64_t word = id != NULL;
    for (size_t i = 0; id && id[i] && i <= GS_MAX_NAME; i++) {
        if (word >> 56) {
            put(s, word);
            word = 1;
        }
        word = word << 8 | (unsigned char)id[i];
    }
    put(s, word);
    put(s, 0);
}

static void put_goal(sink *s, const gs_goal *goal) {
    put(s, (uint64_t)goal->kind);
    if (goal->kind == GS_GOAL_POINT) {
        put_pair(s, goal->point.x, goal->point.y);
        return;
    }
    if (goal->kind == GS_GOAL_RECT) {
        put_pair(s, goal->rect.x, goal->rect.y);
        put_pair(s, goal->rect.width, goal->rect.height);
    }
    put_id(s, goal->obstacle);
}

/* A query that is not valid gives words that no valid one does. */
static void put_query(sink *s, const gs_flow_query *query) {
    const gs_goals *goals = &query->goals;
    const gs_filter *filter = &query->filter;
    uint64_t range;
    memcpy(&range, &goals->range, sizeof range);
    put(s, range);
    put_pair(s, goals->in_sight, goals->in_sight ? goals->sight_layer : 0);
    put_pair(s, (int32_t)query->body.shape, query->ignore_costs);
    put_pair(s, query->body.half_width, query->body.half_height);
    put_pair(s, filter->layer, (int32_t)filter->corners);
    put_pair(s, filter->ignore_start, filter->ignore_end);
    put(s, filter->ignore_count);
    for (size_t i = 0; filter->ignore && i < filter->ignore_count && i < GS_MAX_IGNORED; i++)
        put_id(s, filter->ignore[i]);
    put(s, goals->count);
    for (size_t i = 0; goals->list && i < goals->count && i < GS_MAX_GOALS; i++)
        put_goal(s, &goals->list[i]);
}

size_t gs_identity_write(const gs_flow_query *query, uint64_t *words) {
    sink s = {0};
    s.written = words;
    put_query(&s, query);
    return s.length;
}

bool gs_identity_matches(const gs_flow_query *query, const uint64_t *words, size_t length) {
    sink s = {.expected = words, .expected_length = length};
    put_query(&s, query);
    return !s.differs && s.length == length;
}

uint64_t gs_flow_key(const gs_flow_query *query) {
    sink s = {0};
    if (query)
        put_query(&s, query);
    return s.hash;
}
