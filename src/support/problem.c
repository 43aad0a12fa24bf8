#include "support/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool problem_set(problem *p, problem_code code, const char *format, ...) {
    *p = (problem){.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->detail, sizeof p->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_in_field(problem *p, problem_code code, const char *field, const char *format, ...) {
    *p = (problem){.code = code};
    snprintf(p->field, sizeof p->field, "%s", field);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->detail, sizeof p->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_at(problem *p, problem_code code, size_t line, size_t column, const char *format,
                ...) {
    *p = (problem){.code = code, .line = line, .column = column};
    int used = column
                   ? snprintf(p->detail, sizeof p->detail, "line %zu, column %zu: ", line, column)
                   : snprintf(p->detail, sizeof p->detail, "line %zu: ", line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->detail + used, sizeof p->detail - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_out_of_memory(problem *p) {
    return problem_set(p, PROBLEM_OUT_OF_MEMORY,
                       "this would exceed the memory budget; delete maps or raise --max-memory");
}

bool problem_too_much_work(problem *p) {
    return problem_set(p, PROBLEM_TOO_MUCH_WORK,
                       "this request takes more work than --max-work allows; split it");
}

bool problem_within(problem *p, const char *list, size_t index) {
    problem inner = *p;
    if (strcmp(inner.field, list) == 0) /* an entry of a column has no name of its own */
        inner.field[0] = 0;
    snprintf(p->field, sizeof p->field, "%s[%zu]%s%.64s", list, index, inner.field[0] ? "." : "",
             inner.field);
    snprintf(p->detail, sizeof p->detail, "%s[%zu]: %.600s", list, index, inner.detail);
    return false;
}

bool problem_inside(problem *p, const char *object) {
    problem inner = *p;
    snprintf(p->field, sizeof p->field, "%s%s%.64s", object, inner.field[0] ? "." : "",
             inner.field);
    snprintf(p->detail, sizeof p->detail, "%s: %.600s", object, inner.detail);
    return false;
}
