/* RFC 8949, with the little-endian typed arrays of RFC 8746. Most requests fit a small block at the
 * first try. The others are read twice: first to check and count them, so that a declared length
 * costs nothing until it is there, and then into one block. Typed arrays stay where they are. */
#include "codec/cbor_head.h"
#include "codec/codec.h"
#include "support/limits.h"
#include "support/utf8.h"

enum {
    MAX_DEPTH = 32,
    FEW_VALUES = 2048,
    LITTLE_TEXT = 16384,
    TAG_FIRST_TYPED_ARRAY = 64,
    TAG_LAST_TYPED_ARRAY = 87,
    TAG_MAP = 259, /* JavaScript's Map */
    TAG_SELF_DESCRIBED = 55799
};

typedef struct reader {
    const unsigned char *bytes;
    size_t length, at, head_at;
    problem *problem;
    size_t value_count, text_size; /* without the root, which is the first value */
    size_t value_room, text_room;
    input_value *values; /* both NULL while counting */
    char *texts;
} reader;

static bool refuse(const reader *r, const char *reason) {
    return problem_set(r->problem, PROBLEM_INVALID_CBOR, "byte %zu: %s", r->head_at, reason);
}

static bool read_head(reader *r, head *h) {
    r->head_at = r->at;
    *h = (head){.kind = HEAD_CUT_SHORT};
    const size_t left = r->length - r->at;
    const size_t size = left ? cbor_read_head(r->bytes + r->at, left, h) : 0;
    if (h->kind == HEAD_INVALID)
        return refuse(r,
                      "the CBOR is not valid here, or has a tag or simple value that is not read");
    /* Every item and every byte that a head declares takes a byte at least. */
    if (h->kind == HEAD_CUT_SHORT || (h->kind == HEAD_VALUE && h->count > left))
        return refuse(r, "the CBOR ends too soon");
    r->at += size;
    return true;
}

static bool is_text(const char *text, size_t length) {
    for (size_t at = 0, step; at < length; at += step) {
        step = text[at] & 0x80 ? utf8_character_length(text + at, length - at) : text[at] != '\0';
        if (step == 0)
            return false;
    }
    return true;
}

static bool copy_piece(reader *r, const head *piece) {
    if (piece->count >= r->text_room - r->text_size)
        return false;
    if (piece->value.kind == VALUE_TEXT && !is_text(piece->value.bytes, (size_t)piece->count))
        return refuse(r, "text must be UTF-8, and cannot hold a NUL");
    if (r->texts && piece->count)
        memcpy(r->texts + r->text_size, piece->value.bytes, (size_t)piece->count);
    r->text_size += (size_t)piece->count;
    return true;
}

/* Text is copied, to end it with a NUL. So are bytes that come in pieces. */
static bool read_string(reader *r, head *h) {
    h->value.count = (uint32_t)h->count;
    if (h->value.kind == VALUE_BYTES && !h->is_indefinite)
        return true;
    const size_t start = r->text_size;
    if (!h->is_indefinite && !copy_piece(r, h))
        return false;
    for (head piece; h->is_indefinite;) {
        if (!read_head(r, &piece))
            return false;
        if (piece.kind == HEAD_BREAK)
            break;
        if (piece.kind != HEAD_VALUE || piece.value.kind != h->value.kind || piece.is_indefinite)
            return refuse(r, "each piece of a string must be a whole string of its kind");
        if (!copy_piece(r, &piece))
            return false;
    }
    if (r->text_size == r->text_room)
        return false;
    h->value.count = (uint32_t)(r->text_size - start);
    if (r->texts) {
        h->value.text = r->texts + start;
        r->texts[r->text_size] = '\0';
    }
    r->text_size++;
    return true;
}

static bool packed_type_of(uint64_t tag, packed_type *type) {
    static const struct {
        uint8_t tag, type;
    } types[] = {{64, PACKED_U8},  {68, PACKED_U8},  {69, PACKED_U16}, {70, PACKED_U32},
                 {71, PACKED_U64}, {72, PACKED_I8},  {77, PACKED_I16}, {78, PACKED_I32},
                 {79, PACKED_I64}, {84, PACKED_F16}, {85, PACKED_F32}, {86, PACKED_F64}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = types[i].type;
        if (types[i].tag == tag)
            return true;
    }
    return false;
}

static bool read_typed_array(reader *r, head *h) {
    packed_type type;
    if (h->count < TAG_FIRST_TYPED_ARRAY || h->count > TAG_LAST_TYPED_ARRAY)
        return refuse(
            r, "the only tags that are read are those of typed arrays; send plain maps and arrays");
    if (!packed_type_of(h->count, &type))
        return refuse(r, "a typed array must be little-endian, with at most 64 bits a number");
    if (!read_head(r, h))
        return false;
    if (h->kind != HEAD_VALUE || h->value.kind != VALUE_BYTES)
        return refuse(r, "a typed array's tag must be followed by a byte string");
    if (!read_string(r, h))
        return false;
    if (h->value.count % packed_type_size(type))
        return refuse(r, "this typed array's bytes are not a whole number of its numbers");
    h->value.kind = VALUE_PACKED;
    h->value.packed_type = (uint8_t)type;
    h->value.count /= (uint32_t)packed_type_size(type);
    return true;
}

static bool read_item(reader *r, head *h, int depth);

/* Reads an item and, in an object, its key before it. A break ends the reading there. */
static bool read_member(reader *r, const head *parent, head *item, int depth) {
    const char *name = NULL;
    if (parent->value.kind == VALUE_OBJECT) {
        if (!read_item(r, item, depth))
            return false;
        if (item->kind == HEAD_BREAK && parent->is_indefinite)
            return true;
        if (item->kind != HEAD_VALUE || item->value.kind != VALUE_TEXT)
            return refuse(r, "a map's keys must be text");
        name = item->value.text;
    }
    if (!read_item(r, item, depth))
        return false;
    item->value.name = name;
    bool may_break = parent->is_indefinite && parent->value.kind == VALUE_LIST;
    return item->kind != HEAD_BREAK || may_break || refuse(r, "a break stands where a value must");
}

static bool read_members(reader *r, head *h, int depth) {
    if (depth == MAX_DEPTH)
        return refuse(r, "the CBOR is nested more than 32 deep");
    const input_value **link = &h->value.first;
    for (uint64_t i = 0; h->is_indefinite || i < h->count; i++) {
        head item;
        if (!read_member(r, h, &item, depth + 1))
            return false;
        if (item.kind == HEAD_BREAK)
            break;
        if (++r->value_count >= r->value_room)
            return problem_set(r->problem, PROBLEM_BODY_TOO_LARGE,
                               "the CBOR holds more than %zu values; a typed array counts as one",
                               LIMIT_QUERY_VALUES);
        /* As JavaScript has it in JSON: such a member is absent, and such an item is null. */
        if (item.kind == HEAD_UNDEFINED && h->value.kind == VALUE_OBJECT)
            continue;
        h->value.count++;
        if (r->values) {
            input_value *stored = &r->values[r->value_count];
            *stored = item.value;
            *link = stored;
            link = &stored->next;
        }
    }
    return true;
}

static bool read_item(reader *r, head *h, int depth) {
    do {
        if (!read_head(r, h))
            return false;
    } while (h->kind == HEAD_TAG && (h->count == TAG_MAP || h->count == TAG_SELF_DESCRIBED));
    if (h->kind == HEAD_TAG)
        return read_typed_array(r, h);
    if (h->value.kind == VALUE_TEXT || h->value.kind == VALUE_BYTES)
        return read_string(r, h);
    if (h->value.kind == VALUE_LIST || h->value.kind == VALUE_OBJECT)
        return read_members(r, h, depth);
    return true;
}

static bool read_root(reader *r) {
    head root;
    if (!read_item(r, &root, 0))
        return false;
    if (root.kind == HEAD_BREAK)
        return refuse(r, "a break stands where a value must");
    if (r->values)
        r->values[0] = root.value;
    r->head_at = r->at;
    return r->at == r->length || refuse(r, "more follows the end of the CBOR");
}

/* Also false, with no useful problem, if the room is not enough. */
static bool read_into_block(decoded *result, reader r, size_t value_room, size_t text_room,
                            const gs_allocator *allocator) {
    const size_t size = value_room * sizeof(input_value) + text_room;
    r.values = gs_allocate(allocator, size);
    if (!r.values)
        return problem_out_of_memory(r.problem);
    *result = (decoded){r.values, r.values, size, allocator};
    r.texts = (char *)(r.values + value_room);
    r.value_room = value_room;
    r.text_room = text_room;
    if (read_root(&r))
        return true;
    decoded_free(result);
    return false;
}

bool cbor_decode_if_few(decoded *result, const char *bytes, size_t length,
                        const gs_allocator *allocator) {
    *result = (decoded){0};
    problem ignored;
    const reader r = {(const unsigned char *)bytes, length, .problem = &ignored};
    return read_into_block(result, r, length < FEW_VALUES ? length + 1 : FEW_VALUES,
                           length < LITTLE_TEXT ? length : LITTLE_TEXT, allocator);
}

bool cbor_decode(decoded *result, const char *bytes, size_t length, const gs_allocator *allocator,
                 problem *p) {
    if (cbor_decode_if_few(result, bytes, length, allocator))
        return true;
    const reader start = {(const unsigned char *)bytes, length, .problem = p,
                          .value_room = LIMIT_QUERY_VALUES, .text_room = SIZE_MAX};
    reader counter = start;
    return read_root(&counter) &&
           read_into_block(result, start, counter.value_count + 1, counter.text_size, allocator);
}
