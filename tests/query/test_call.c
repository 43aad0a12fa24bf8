/* How a call and its host agree to stop. */
#include "query/call.h"
#include "support/testing.h"

enum {
    MUCH_WORK = 10 * WORK_OF_A_MILLISECOND
};

static int questions;

static bool refuse_once(call *c, uint64_t expected_work) {
    (void)c, (void)expected_work;
    return questions++ > 0;
}

/* A host remembers only its last answer as the reason. */
START_TEST(a_host_that_has_said_no_is_not_asked_again) {
    call c = {.host = &(query_host){.may_go_on = refuse_once}, .most_work = UINT64_MAX};
    questions = 0;
    call_begin(&c);
    ck_assert(!call_expect(&c, MUCH_WORK));
    ck_assert(!call_expect(&c, MUCH_WORK));
    ck_assert(!gs_meter_add(&c.building_meter, MUCH_WORK));
    ck_assert_int_eq(questions, 1);

    ck_assert_int_eq(call_settle(&c, 0, QUERY_ANSWERED), QUERY_STOPPED);
    ck_assert(call_expect(&c, MUCH_WORK));
    call_end(&c);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_host_that_has_said_no_is_not_asked_again);
}
