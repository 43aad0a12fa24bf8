/* A radix sort, whose time is linear in the units however they stand. */
#include <string.h>

#include "core/crowd/crowd.h"

enum {
    MAX_DIGIT_BITS = 11,
    WORK_OF_AN_ITEM = 3
};

gs_keyed *gs_step_sort(gs_step *step, gs_keyed *items, uint32_t count, int bits) {
    /* Few items are not worth clearing many counters for. */
    int widest = count < 256 ? 6 : MAX_DIGIT_BITS;
    int passes = (bits + widest - 1) / widest,
        digit_bits = passes ? (bits + passes - 1) / passes : 0;
    uint32_t digits = 1U << digit_bits, starts[1 << MAX_DIGIT_BITS];
    gs_keyed *from = items, *to = items + count;
    for (int shift = 0;
         shift < bits && gs_step_spend(step, (uint64_t)count * WORK_OF_AN_ITEM + digits);
         shift += digit_bits) {
        memset(starts, 0, digits * sizeof *starts);
        for (uint32_t i = 0; i < count; i++)
            starts[from[i].key >> shift & (digits - 1)]++;
        for (uint32_t digit = 0, total = 0; digit < digits; digit++) {
            uint32_t size = starts[digit];
            starts[digit] = total;
            total += size;
        }
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & (digits - 1)]++] = from[i];
        gs_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}
