#include "support/base64.h"

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_append(buffer *out, const void *bytes, size_t length) {
    const uint8_t *in = bytes;
    char *at = buffer_extend(out, (length + 2) / 3 * 4);
    if (!at)
        return;
    for (size_t i = 0; i < length; i += 3) {
        size_t left = length - i;
        uint32_t group = (uint32_t)in[i] << 16 | (left > 1 ? (uint32_t)in[i + 1] << 8 : 0) |
                         (left > 2 ? in[i + 2] : 0);
        for (size_t k = 0; k < 4; k++)
            *at++ = (char)(k <= left ? ALPHABET[group >> (18 - 6 * k) & 63] : '=');
    }
}

bool base64_decode(buffer *out, const char *text, size_t length) {
    enum {
        FOREIGN = 64,
        SPACE,
        PADDING
    };
    uint8_t digits[256];
    memset(digits, FOREIGN, sizeof digits);
    for (size_t i = 0; i < 64; i++)
        digits[(uint8_t)ALPHABET[i]] = (uint8_t)i;
    digits[' '] = digits['\t'] = digits['\r'] = digits['\n'] = SPACE;
    digits['='] = PADDING;

    uint8_t *at = (uint8_t *)buffer_reserve(out, length / 4 * 3 + 2);
    if (!at)
        return true;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    bool padded = false;
    for (size_t i = 0; i < length; i++) {
        uint8_t digit = digits[(uint8_t)text[i]];
        if (digit == SPACE || digit == PADDING) {
            padded |= digit == PADDING;
            continue;
        }
        if (digit == FOREIGN || padded)
            return false;
        bits = bits << 6 | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *at++ = (uint8_t)(bits >> bit_count);
        }
    }
    out->length = (size_t)((char *)at - out->data);
    return bit_count != 6; /* one digit alone cannot make a byte */
}
