/* An integer below 2^53 and a power of ten up to 10^22 are both exact doubles, so their quotient is
 * correctly rounded: it is what any reader makes of those digits (Clinger, 1990). */
#include "support/number.h"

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

    int count = 1;
    for (uint64_t power = 10; count < 19 && digits >= power; power *= 10)
        count++;
    *out = '-';
    out += scaled < 0;
    char *end = out + (count > places ? count : places + 1) + (places > 0);
    for (char *at = end; at > out; digits /= 10) {
        *--at = (char)('0' + digits % 10);
        if (--places == 0)
            *--at = '.';
    }
    return end;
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

/* A number as digits / 10^places. */
typedef struct decimal {
    double digits;
    int places;
} decimal;

/* False if it takes an exponent. */
static bool round_to_decimal(double value, decimal *d) {
    double size = fabs(value);
    if (!(size < powers_of_ten[ROUNDED_DIGITS]) || (size < 1e-10 && size > 0))
        return false;
    *d = (decimal){nearest_integer(value), 0};
    if (value == d->digits)
        return true;
    int places = ROUNDED_DIGITS;
    while (places > 0 && size * powers_of_ten[places] >= powers_of_ten[ROUNDED_DIGITS])
        places--;
    while (places < MAX_PLACES && size * powers_of_ten[places] < powers_of_ten[ROUNDED_DIGITS - 1])
        places++;
    *d = (decimal){nearest_integer(value * powers_of_ten[places]), places};
    return true;
}

char *number_write_rounded(char *out, double value) {
    decimal d;
    if (round_to_decimal(value, &d))
        return write_decimal(out, (int64_t)d.digits, d.places);
    return out + snprintf(out, NUMBER_MAX_TEXT, "%.*g", ROUNDED_DIGITS, value);
}

double number_rounded(double value) {
    decimal d;
    if (round_to_decimal(value, &d))
        return d.digits / powers_of_ten[d.places];
    if (!isfinite(value))
        return value;
    char text[NUMBER_MAX_TEXT + 1];
    *number_write_rounded(text, value) = '\0';
    return strtod(text, NULL);
}

static double unsnapped(int32_t snapped, double origin, double tile_size) {
    return origin + snapped * (tile_size / GS_ONE);
}

/* Of a step: the errors between which it takes gs_snap to tell whether a decimal snaps back. */
static const double surely_within = 0.499, surely_beyond = 0.501;

/* So many that the nearest decimal always snaps back. */
static int places_of_a_step(double step) {
    int places = 0;
    while (step * powers_of_ten[places] < 1.01)
        places++;
    return places;
}

/* A decimal snaps back if it is within half a step, and then so does the nearest with more places.
 * Most points need all the places that a step has, so this works down from there, with no division.
 * False if a decimal is too near that bound for rounding errors to be ruled out. */
static bool find_shortest_quickly(double world, double step, decimal *d) {
    if (!(fabs(world) < 0x1p32 * step) || step < 1e-12)
        return false;
    int places = places_of_a_step(step);
    *d = (decimal){nearest_integer(world * powers_of_ten[places]), places};
    while (places-- > 0) {
        const double scaled = world * powers_of_ten[places], digits = nearest_integer(scaled);
        const double error = fabs(digits - scaled), scaled_step = step * powers_of_ten[places];
        if (error > surely_within * scaled_step)
            return error > surely_beyond * scaled_step;
        *d = (decimal){digits, places};
    }
    return true;
}

/* False if no decimal with few enough digits snaps back. */
static bool find_shortest(int32_t snapped, double origin, double tile_size, decimal *d) {
    const double step = tile_size / GS_ONE, world = unsnapped(snapped, origin, tile_size);
    if (fabs(origin) < 0x1p32 * step && find_shortest_quickly(world, step, d))
        return true;
    for (int places = 0; places <= MAX_PLACES; places++) {
        double scaled = world * powers_of_ten[places];
        if (!(fabs(scaled) < largest_scaled))
            break;
        *d = (decimal){nearest_integer(scaled), places};
        int32_t back;
        if (fabs(d->digits - scaled) <= step * powers_of_ten[places] &&
            gs_snap(d->digits / powers_of_ten[places], origin, tile_size, &back) == GS_OK &&
            back == snapped)
            return true;
    }
    return false;
}

char *number_write_snapped(char *out, int32_t snapped, double origin, double tile_size) {
    decimal d;
    if (find_shortest(snapped, origin, tile_size, &d))
        return write_decimal(out, (int64_t)d.digits, d.places);
    return number_write_exact(out, unsnapped(snapped, origin, tile_size));
}

double number_snapped(int32_t snapped, double origin, double tile_size) {
    decimal d;
    if (find_shortest(snapped, origin, tile_size, &d))
        return d.digits / powers_of_ten[d.places];
    return unsnapped(snapped, origin, tile_size);
}

/* Within a step there is at most one decimal with a place fewer than the step has. If there is one,
 * any that is shorter still is the same number. So a value takes two tries and no loop. */
typedef struct axis {
    double origin, tile_size, step;
    double fine, coarse;   /* the powers of ten of those two */
    double within, beyond; /* for errors in the last coarse place */
} axis;

static axis axis_of(double origin, double tile_size) {
    axis a = {origin, tile_size, tile_size / GS_ONE, 1, 1, .within = -1, .beyond = INFINITY};
    int places = a.step >= 1e-12 && fabs(origin) < 0x1p31 * a.step ? places_of_a_step(a.step) : 0;
    if (!places || a.step * powers_of_ten[places - 1] > 0.99)
        return a; /* for which every value is in doubt */
    a.fine = powers_of_ten[places];
    a.coarse = powers_of_ten[places - 1];
    a.within = surely_within * a.step * a.coarse;
    a.beyond = surely_beyond * a.step * a.coarse;
    return a;
}

static inline double snapped_on(const axis *a, int32_t snapped) {
    const double world = a->origin + snapped * a->step, scaled = world * a->coarse;
    const double shorter = nearest_integer(scaled), error = fabs(shorter - scaled);
    const bool is_within = error <= a->within, is_beyond = error > a->beyond;
    if (is_within == is_beyond)
        return number_snapped(snapped, a->origin, a->tile_size);
    const double digits[] = {nearest_integer(world * a->fine), 10 * shorter};
    return digits[is_within] / a->fine;
}

void number_snapped_points(const gs_point *points, size_t count, gs_vec2 origin, gs_vec2 tile_size,
                           void *pairs) {
    const axis x = axis_of(origin.x, tile_size.x), y = axis_of(origin.y, tile_size.y);
    for (size_t i = 0; i < count; i++) {
        gs_vec2 pair = {snapped_on(&x, points[i].x), snapped_on(&y, points[i].y)};
        memcpy((char *)pairs + i * sizeof pair, &pair, sizeof pair);
    }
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

/* digits / 10^places for digits that no double holds. The quotient by 5^places is taken to 62 bits
 * or more, the last of which tells of any remainder, so that converting it rounds correctly. */
static double long_quotient(uint64_t digits, int places) {
    uint64_t divisor = (uint64_t)(powers_of_ten[places] / (double)(1 << places));
    int shift = __builtin_clzll(digits) + 62 - __builtin_clzll(divisor);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (unsigned __int128)quotient * divisor != dividend;
    return (double)(int64_t)quotient / (double)((uint64_t)1 << shift) / (double)(1 << places);
}

/* Whether four bytes are all digits, and if so their value. */
static inline bool read_four_digits(const char *text, uint32_t *value) {
    const unsigned char *at = (const unsigned char *)text;
    uint32_t bytes = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    uint32_t digits = bytes ^ 0x30303030, pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff;
    *value = (pairs & 0xff) * 100 + (pairs >> 16);
    return !((digits | (digits + 0x06060606)) & 0xf0f0f0f0);
}

static inline const char *scan_digits(const char *at, const char *end, uint64_t *digits) {
    const uint64_t most = 1000000000000000000;
    uint64_t sum = *digits;
    for (uint32_t four; end - at >= 4 && read_four_digits(at, &four) && sum < most / 1000; at += 4)
        sum = sum * 10000 + four;
    for (; at < end && (unsigned char)(*at - '0') < 10; at++) {
        if (sum >= most)
            return NULL;
        sum = sum * 10 + (unsigned char)(*at - '0');
    }
    *digits = sum;
    return at;
}

const char *number_scan(const char *text, const char *end, double *value) {
    bool negative = text < end && *text == '-';
    uint64_t digits = 0;
    text += negative;
    const char *point = scan_digits(text, end, &digits), *after = point;
    if (!point || point == text || point - text > MAX_PLACES)
        return NULL;
    if (point < end && *point == '.')
        after = scan_digits(++point, end, &digits);
    if (!after || after - point > MAX_PLACES)
        return NULL;
    int places = (int)(after - point);
    double size = digits >> 53 && places ? long_quotient(digits, places)
                                         : (double)digits / powers_of_ten[places];
    *value = negative ? -size : size;
    return after;
}

bool number_read(const char *text, size_t length, double *value) {
    return number_scan(text, text + length, value) == text + length ||
           read_with_libc(text, length, value);
}
