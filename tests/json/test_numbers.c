/* The quick ways of reading numbers give just what strtod and cJSON alone would. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/buffer.h"
#include "support/json_reader.h"
#include "support/number.h"
#include "support/random.h"
#include "support/testing.h"

static bool same_double(double a, double b) {
    return a == b && !signbit(a) == !signbit(b);
}

static void check_number(const char *text) {
    double value;
    REQUIRE(number_read(text, strlen(text), &value) && same_double(value, strtod(text, NULL)),
            "%s reads as %.17g", text, value);
}

START_TEST(decimals_round_as_strtod_rounds) {
    rng r = {81};
    char text[80];
    for (int i = 0; i < 200000; i++) {
        double value = ldexp(rng_unit(&r) - 0.5, rng_between(&r, -30, 66));
        snprintf(text, sizeof text, "%.*g", rng_between(&r, 1, 21), value);
        check_number(text);
        /* As near as so many places come to halfway between two doubles, or exactly there. */
        long double halfway = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, "%.*Lf",
                 (int)fmax(rng_between(&r, 16, 19) - log10(fabs(value)), 0), halfway);
        check_number(text);
    }
    check_number("-0");
    check_number("999999999999999999.9");
    check_number("18446744073709551616");
}
END_TEST

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_tree(const cJSON *a, const cJSON *b) {
    const cJSON *first = a, *last = NULL;
    for (; a && b; last = a, a = a->next, b = b->next)
        if (a->type != b->type || !same_double(a->valuedouble, b->valuedouble) ||
            a->valueint != b->valueint || !same_text(a->string, b->string) ||
            !same_text(a->valuestring, b->valuestring) || (last && a->prev != last) ||
            !same_tree(a->child, b->child))
            return false;
    return a == b && (!first || !first->prev || first->prev == last);
}

static void add_value(rng *r, buffer *out, int depth) {
    static const char *const leaves[] = {
        "0",   "-1.5", "3000000000", "0.30000000000000004", "7.",       "01",   "2e3",
        "-.5", "null", "\"[1]\"",    "\"\\\"[2]\"",         "\"\\\\\"", "1e999"};
    int32_t kind = rng_between(r, depth ? 0 : 5, depth < 4 ? 9 : 4);
    buffer_append_text(out, rng_chance(r, 0.1) ? " \n" : "");
    if (kind < 5) {
        buffer_append_text(out, leaves[rng_between(r, 0, kind ? 3 : 12)]);
        return;
    }
    buffer_append_text(out, kind == 9 ? "{" : "[");
    for (int left = rng_between(r, 0, 4); left-- > 0; buffer_append_text(out, left ? "," : " ")) {
        buffer_append_text(out, kind == 9 ? "\"[]\":" : "");
        add_value(r, out, depth + 1);
    }
    buffer_append_text(out, kind == 9 ? "}" : "]");
}

START_TEST(lifting_arrays_changes_no_tree_and_no_verdict) {
    static const char damage[] = "[]{},\"\\.-e1 \x01";
    rng r = {82};
    int valid = 0, rounds = 60000;
    for (int i = 0; i < rounds; i++) {
        buffer text = {0};
        add_value(&r, &text, 0);
        for (int n = i % 3; n > 0; n--)
            text.data[rng_next(&r) % text.length] = damage[rng_next(&r) % strlen(damage)];
        cJSON *expected =
            cJSON_ParseWithLengthOpts(buffer_text(&text), text.length + 1, NULL, true);
        json_document document;
        problem p;
        json_parse(&document, text.data, text.length, SIZE_MAX, NULL, &p);
        REQUIRE(same_tree(document.root, expected), "%s", text.data);
        valid += expected != NULL;
        json_free(&document);
        cJSON_Delete(expected);
        buffer_free(&text);
    }
    ck_assert(valid > rounds / 3 && valid < rounds * 2 / 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, decimals_round_as_strtod_rounds);
    tcase_add_test(tests, lifting_arrays_changes_no_tree_and_no_verdict);
}
