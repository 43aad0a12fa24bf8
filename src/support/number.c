/* An integer below 2^53 and a power of ten up to 10^22 are both exact doubles, so their quotient is
 * correctly rounded: it is what any reader makes of those digits (Clinger, 1990). */
#include "support/number.h"

#include <gridsweep/base.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum {
    MAX_PLACES = sizeof powers_of_ten / sizeof *powers_of_ten - 1,
    EXACT_DIGITS = 15,
    ROUNDED_DIGITS = 12
};
static const double largest_scaled = 0x1p51;

/* `value` is within largest_scaled of zero. */
static double nearest_integer(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

/* Writes scaled / 10^places. */
static char *write_decimal(char *out, int64_t scaled, int places) {
    uint64_t digits = scaled < 0 ? 0 - (uint64_t)scaled : (uint64_t)scaled;
    for (; places >= 4 && digits % 10000 == 0; places -= 4)
        digits /= 10000;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;

    char text[2 * NUMBER_MAX_TEXT], *end = text + NUMBER_MAX_TEXT, *first = end;
    do {
        *--first = (char)('0' + digits % 10);
        digits /= 10;
        if (--places == 0)
            *--first = '.';
    } while (digits || places >= 0);
    if (scaled < 0)
        *--first = '-';
    /* A copy of fixed size is a few moves; one of the exact size would be a call. */
    memcpy(out, first, NUMBER_MAX_TEXT);
    return out + (end - first);
}

char *number_write_integer(char *out, int64_t value) {
    return write_decimal(out, value, 0);
}

char *number_write_exact(char *out, double value) {
    for (int places = 0; places <= MAX_PLACES; places++) {
        double scaled = value * powers_of_ten[places];
        if (!(fabs(scaled) < largest_scaled))
            break;
        scaled = nearest_integer(scaled);
        if (scaled / powers_of_ten[places] == value)
            return write_decimal(out, (int64_t)scaled, places);
    }
    for (int digits = EXACT_DIGITS;; digits++) {
        int length = snprintf(out, NUMBER_MAX_TEXT, "%.*g", digits, value);
        if (digits == 17 || strtod(out, NULL) == value)
            return out + length;
    }
}

char *number_write_rounded(char *out, double value) {
    double size = fabs(value);
    if (size >= powers_of_ten[ROUNDED_DIGITS] || (size < 1e-10 && size > 0))
        return out + snprintf(out, NUMBER_MAX_TEXT, "%.*g", ROUNDED_DIGITS, value);
    int places = size > 0 ? ROUNDED_DIGITS : 0;
    while (places > 0 && size * powers_of_ten[places] >= powers_of_ten[ROUNDED_DIGITS])
        places--;
    while (size > 0 && places < MAX_PLACES &&
           size * powers_of_ten[places] < powers_of_ten[ROUNDED_DIGITS - 1])
        places++;
    return write_decimal(out, (int64_t)nearest_integer(value * powers_of_ten[places]), places);
}

char *number_write_snapped(char *out, int32_t snapped, double origin, double tile_size) {
    double step = tile_size / GS_ONE, world = origin + snapped * step;
    for (int places = 0; places <= MAX_PLACES; places++) {
        double scaled = world * powers_of_ten[places];
        if (!(fabs(scaled) < largest_scaled))
            break;
        double digits = nearest_integer(scaled);
        int32_t back;
        if (fabs(digits - scaled) <= step * powers_of_ten[places] &&
            gs_snap(digits / powers_of_ten[places], origin, tile_size, &back) == GS_OK &&
            back == snapped)
            return write_decimal(out, (int64_t)digits, places);
    }
    return number_write_exact(out, world);
}

static bool read_with_libc(const char *text, size_t length, double *value) {
    char copy[128], *end;
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    /* strtod alone would also take spaces, hexadecimal, "inf" and "nan". */
    if (strspn(copy, "0123456789+-.eE") != length)
        return false;
    *value = strtod(copy, &end);
    return end != copy && *end == '\0' && isfinite(*value);
}

bool number_read(const char *text, size_t length, double *value) {
    bool negative = length && text[0] == '-';
    int64_t digits = 0;
    int count = 0, before_point = -1;
    for (size_t i = negative; i < length; i++) {
        if (text[i] == '.' && before_point < 0)
            before_point = count;
        else if (text[i] >= '0' && text[i] <= '9' && ++count <= EXACT_DIGITS)
            digits = digits * 10 + (text[i] - '0');
        else
            return read_with_libc(text, length, value);
    }
    double size = (double)digits / powers_of_ten[before_point < 0 ? 0 : count - before_point];
    *value = negative ? -size : size;
    return count > 0;
}
