/* Resident memory through a history that strands what is freed. */
#include <stdio.h>

#include "bench/bench.h"
#include "e2e/churn.h"

int main(void) {
    static const int sides[] = {512, 64};
    printf("With --max-memory 512M: fill, delete 19 of 20, send 8 batches of 99,000 at once\n");
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        churn_result r = churn_run((churn_plan){512, 99000, sides[i], 100});
        printf("  %d matches of %d x %d took %.0f MB\n", r.matches, sides[i], sides[i], r.full);
        bench_at_least("batches answered", r.batches_answered, 1);
        bench_at_most(text_of("the peak of %.0f MB over the budget", r.peak), r.peak / r.budget,
                      1.2);
        bench_at_most(text_of("MB after %.1f s idle", r.seconds_to_idle), r.idle, 100);
    }
    return 0;
}
