/* PGM, and its kin PBM and PPM, each plain (P1 to P3) or raw (P4 to P6). */
#include "format/mask.h"
#include "format/readers.h"
#include "format/text.h"

typedef struct image {
    importer *in;
    const char *at, *end;
    bool is_raw, is_bitmap;
    uint32_t width, height, maximum, channels;
} image;

static const char *skip_space_and_comments(const char *at) {
    while (text_is_space(*at) || *at == '#' || *at == '\f' || *at == '\v')
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    return at;
}

bool looks_like_netpbm(span source) {
    const char *magic = skip_space_and_comments(source.text);
    if ((magic[0] | 0x20) != 'p' || magic[1] < '1' || magic[1] > '6')
        return false;
    return text_is_digit(*skip_space_and_comments(magic + 2));
}

static bool read_number(image *m, const char *what, uint32_t least, uint32_t most,
                        uint32_t *number) {
    const char *start = m->at = skip_space_and_comments(m->at);
    uint64_t value = 0;
    for (; text_is_digit(*m->at) && value <= most; m->at++)
        value = value * 10 + (uint64_t)(*m->at - '0');
    *number = (uint32_t)value;
    if (start == m->end)
        return import_fail_at(m->in, start, "the image ends where %s should be", what);
    return (m->at > start && value >= least && value <= most) ||
           import_fail_at(m->in, start, "%s must be a whole number from %u to %u", what, least,
                          most);
}

static bool read_header(image *m) {
    if (!looks_like_netpbm(m->in->source))
        return import_fail_at(m->in, m->at, "a PGM image starts with P2 or P5, and then its size");
    m->at = skip_space_and_comments(m->at) + 2;
    int kind = m->at[-1] - '1';
    m->is_raw = kind >= 3;
    m->is_bitmap = kind % 3 == 0;
    m->channels = kind % 3 == 2 ? 3 : 1;
    m->maximum = 1;
    if (text_is_digit(*m->at))
        return import_fail_at(m->in, m->at,
                              "the header runs together, as when curl -d strips the newlines; "
                              "send the file with curl -T");
    return read_number(m, "the width", 1, UINT32_MAX, &m->width) &&
           read_number(m, "the height", 1, UINT32_MAX, &m->height) &&
           (m->is_bitmap || read_number(m, "the maximum value", 1, UINT16_MAX, &m->maximum)) &&
           import_set_size(m->in, m->width, m->height);
}

/* Steps to the first pixel, and holds the length against the header before tiles are allocated. */
static bool find_pixels(image *m) {
    size_t samples = (size_t)m->width * m->channels;
    size_t row = !m->is_raw         ? samples
                 : m->is_bitmap     ? (samples + 7) / 8
                 : m->maximum > 255 ? 2 * samples
                                    : samples;
    size_t needed = row * m->height;
    if (m->is_raw && *m->at == '#')
        m->at += strcspn(m->at, "\r\n");
    /* One byte of white space ends the header, but Windows programs write two. */
    if (m->is_raw && m->at < m->end)
        m->at += strncmp(m->at, "\r\n", 2) == 0 && (size_t)(m->end - m->at) >= needed + 2 ? 2 : 1;
    size_t left = (size_t)(m->end - m->at);
    /* A final newline is the most that an editor adds. */
    bool goes_on = m->is_raw && left > needed && strspn(m->at + needed, "\r\n") != left - needed;
    return (left >= needed && !goes_on) ||
           import_fail_at(m->in, m->at, "the header says %u x %u pixels, but %zu bytes follow it",
                          m->width, m->height, left);
}

/* In a bitmap, 1 is black. */
static bool read_bit(image *m, uint32_t x, uint32_t *value) {
    if (m->is_raw) {
        *value = !((uint8_t)*m->at >> (7 - x % 8) & 1);
        m->at += x % 8 == 7 || x + 1 == m->width;
        return true;
    }
    m->at = skip_space_and_comments(m->at);
    if (*m->at != '0' && *m->at != '1')
        return import_fail_at(m->in, m->at, "a pixel of a bitmap must be 0 or 1");
    *value = *m->at++ == '0';
    return true;
}

static bool read_sample(image *m, uint32_t x, uint8_t *level) {
    uint32_t value = 0;
    if (m->is_bitmap || !m->is_raw) {
        if (!(m->is_bitmap ? read_bit(m, x, &value)
                           : read_number(m, "a pixel", 0, m->maximum, &value)))
            return false;
    } else {
        value = (uint8_t)*m->at++;
        if (m->maximum > 255)
            value = value << 8 | (uint8_t)*m->at++;
        if (value > m->maximum)
            return import_fail(m->in, "a pixel is %u, but the header's maximum is %u", value,
                               m->maximum);
    }
    *level = (uint8_t)(m->maximum == 255 ? value : (value * 255 + m->maximum / 2) / m->maximum);
    return true;
}

bool read_netpbm(importer *in) {
    image m = {.in = in, .at = in->source.text, .end = span_end(in->source)};
    mask_rule rule;
    if (!mask_rule_read(in, &rule) || !read_header(&m) || !find_pixels(&m))
        return false;
    gs_layers *tiles = import_start(in, m.width, m.height);
    if (!tiles)
        return false;
    for (uint32_t y = 0; y < m.height; y++) {
        for (uint32_t x = 0; x < m.width; x++) {
            uint8_t pixel[4] = {[3] = 255};
            for (uint32_t i = 0; i < m.channels; i++)
                if (!read_sample(&m, x, &pixel[i]))
                    return false;
            if (m.channels == 1)
                pixel[1] = pixel[2] = pixel[0];
            *tiles++ = mask_blocks(rule, pixel);
        }
    }
    if (!in->options->flip_y && strstr(in->source.text, "# CREATOR: map_saver"))
        import_warn(in, "this is a ROS map, whose y points up; flip_y=true gives its coordinates");
    m.at = m.is_raw ? m.end : skip_space_and_comments(m.at);
    return m.at == m.end ||
           import_fail_at(in, m.at, "the header says %u x %u pixels, but they go on", m.width,
                          m.height);
}
