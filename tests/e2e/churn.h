/* A history that strands freed memory: fill the budget with matches, delete 19 of every 20, send 8
 * large batches at once, and delete the rest. */
#ifndef TESTS_CHURN_H
#define TESTS_CHURN_H

typedef struct churn_plan {
    int budget_mebibytes, queries_a_batch;
    int side;           /* of the map; on a small one a match is made of small blocks */
    double idle_target; /* MB; the wait for it ends after 10 s */
} churn_plan;

/* Resident memory is in MB. */
typedef struct churn_result {
    int matches, batches_answered;
    double budget, full, peak, idle, seconds_to_idle;
} churn_result;

churn_result churn_run(churn_plan plan);

#endif
