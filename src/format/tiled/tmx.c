#include "format/tiled/tmx.h"

#include <expat.h>
#include <stdio.h>

#include "format/foreign.h"
#include "format/json_source.h"
#include "format/sized_memory.h"
#include "format/text.h"
#include "support/limits.h"
#include "support/number.h"
#include "support/utf8.h"

enum {
    MAX_DEPTH = 128,
    BLOCK_BYTES = 16384
};

struct tree_block {
    tree_block *next;
    cJSON nodes[];
};

typedef enum treatment {
    AS_ITEM,   /* an object in the parent's list */
    AS_MEMBER, /* an object */
    AS_PARENT, /* its attributes and children are the parent's own */
    AS_TRUE,
    AS_POINTS,
    AS_CELL
} treatment;

typedef struct element_rule {
    const char *parent, *element;
    treatment treatment;
    const char *member, *type;
} element_rule;

/* A <group> counts as a <map> here, and a <chunk> as <data>. Other elements are passed over. */
static const element_rule RULES[] = {
    {"data", "tile", AS_CELL, NULL, NULL},
    {"data", "chunk", AS_ITEM, "chunks", NULL},
    {"objectgroup", "object", AS_ITEM, "objects", NULL},
    {"object", "ellipse", AS_TRUE, "ellipse", NULL},
    {"object", "capsule", AS_TRUE, "capsule", NULL},
    {"object", "point", AS_TRUE, "point", NULL},
    {"object", "text", AS_TRUE, "text", NULL},
    {"object", "polygon", AS_POINTS, "polygon", NULL},
    {"object", "polyline", AS_POINTS, "polyline", NULL},
    {NULL, "properties", AS_PARENT, NULL, NULL},
    {"properties", "property", AS_ITEM, "properties", NULL},
    {"map", "tileset", AS_ITEM, "tilesets", NULL},
    {"map", "layer", AS_ITEM, "layers", "tilelayer"},
    {"map", "objectgroup", AS_ITEM, "layers", "objectgroup"},
    {"map", "imagelayer", AS_ITEM, "layers", "imagelayer"},
    {"map", "group", AS_ITEM, "layers", "group"},
    {"layer", "data", AS_PARENT, NULL, NULL},
    {"tileset", "tile", AS_ITEM, "tiles", NULL},
    {"tile", "objectgroup", AS_MEMBER, "objectgroup", NULL},
    {"tile", "image", AS_MEMBER, "image", NULL},
    {"tileset", "grid", AS_MEMBER, "grid", NULL},
    {"tileset", "tileoffset", AS_MEMBER, "tileoffset", NULL},
    {"template", "tileset", AS_MEMBER, "tileset", NULL},
    {"template", "object", AS_MEMBER, "object", NULL},
};

static const char *const NUMBER_ATTRIBUTES[] = {
    "x",       "y",       "width",    "height",    "id",         "gid",      "rotation",
    "offsetx", "offsety", "firstgid", "tilewidth", "tileheight", "infinite", NULL};
static const char *const TEXT_ATTRIBUTES[] = {
    "name",        "value",           "source",         "template", "encoding", "compression",
    "orientation", "objectalignment", "tilerendersize", "fillmode", NULL};

typedef struct open_element {
    const char *role; /* its name in RULES; NULL if its content is passed over */
    cJSON *node;
} open_element;

typedef struct parser {
    importer *in;
    XML_Parser xml;
    const char *start; /* of what expat reads */
    bool failed;
    tree_block **tree;
    char *room;
    size_t room_left, node_count;
    open_element open[MAX_DEPTH + 1];
    size_t depth;
    buffer data; /* of the <data> or <chunk> that is open */
} parser;

/* expat's memory functions take no context. */
static _Thread_local const gs_allocator *xml_allocator;

static void *xml_allocate(size_t size) {
    return sized_allocate(xml_allocator, size);
}

static void *xml_resize(void *memory, size_t size) {
    return sized_resize(xml_allocator, memory, size);
}

static void xml_release(void *memory) {
    sized_release(xml_allocator, memory);
}

static const char *position(const parser *p) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    int64_t index = XML_GetCurrentByteIndex64(p->xml);
#else
    XML_Index index = XML_GetCurrentByteIndex(p->xml);
#endif
    return p->start + (index > 0 ? index : 0);
}

/* Takes the result of a function that set the problem. expat may still call a handler or two. */
static void stop(parser *p, bool ok) {
    p->failed = !ok;
    XML_StopParser(p->xml, XML_FALSE);
}

static void *take(parser *p, size_t size) {
    size = (size + _Alignof(cJSON) - 1) / _Alignof(cJSON) * _Alignof(cJSON);
    if (size > p->room_left) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        tree_block *block = sized_allocate(p->in->options->scratch_allocator, sizeof *block + room);
        if (!block) {
            stop(p, problem_out_of_memory(p->in->p));
            return NULL;
        }
        block->next = *p->tree;
        *p->tree = block;
        p->room = (char *)block->nodes;
        p->room_left = room;
    }
    p->room_left -= size;
    p->room += size;
    return p->room - size;
}

/* `name` must be static. As in cJSON, a first child's `prev` is the last child. */
static cJSON *add(parser *p, cJSON *parent, const char *name, int type) {
    if (++p->node_count > LIMIT_MAP_VALUES)
        stop(p, problem_set(p->in->p, PROBLEM_MAP_TOO_LARGE, "the XML holds more than %zu values",
                            LIMIT_MAP_VALUES));
    cJSON *node = p->failed ? NULL : take(p, sizeof *node);
    if (!node)
        return NULL;
    *node = (cJSON){
        .type = type, .string = (char *)name, .valueint = (int)(position(p) - p->in->source.text)};
    if (!parent)
        return node;
    if (parent->child)
        parent->child->prev->next = node;
    else
        parent->child = node;
    parent->child->prev = node;
    return node;
}

static cJSON *add_text(parser *p, cJSON *parent, const char *name, int type, span text) {
    char *copy = take(p, text.length + 1);
    cJSON *node = copy ? add(p, parent, name, type) : NULL;
    if (node) {
        node->valuestring = memcpy(copy, text.text, text.length);
        copy[text.length] = '\0';
    }
    return node;
}

static const char *listed(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* A number that is not one stays text, for the reader to complain of. */
static void add_attributes(parser *p, cJSON *node, const char **attributes) {
    for (; *attributes; attributes += 2) {
        const char *as_number = listed(NUMBER_ATTRIBUTES, attributes[0]);
        const char *name = as_number ? as_number : listed(TEXT_ATTRIBUTES, attributes[0]);
        span value = span_of(attributes[1]), trimmed = span_trim(value);
        double number;
        if (!name || json_member(node, name, JSON_ANY_TYPE))
            continue;
        if (as_number && number_read(trimmed.text, trimmed.length, &number)) {
            cJSON *member = add(p, node, name, cJSON_Number);
            if (member)
                member->valuedouble = number;
        } else {
            add_text(p, node, name, cJSON_String, value);
        }
    }
}

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : fallback;
}

/* Turns "0,0 5,1" into "0,0,5,1". */
static void add_points(parser *p, cJSON *object, const char *name, const char *points) {
    cJSON *node = add_text(p, object, name, cJSON_Raw, span_trim(span_of(points)));
    for (char *c = node ? node->valuestring : ""; *c; c++)
        if (*c == ' ' && c[-1] != ',' && c[1] != ' ' && c[1] != ',')
            *c = ',';
}

/* Returns the node that the element's own attributes and children go to, if any. */
static cJSON *apply(parser *p, const element_rule *rule, cJSON *parent, const char **attributes) {
    if (rule->treatment == AS_PARENT)
        return parent;
    if (rule->treatment == AS_CELL) {
        buffer_append(&p->data, ",",
                      span_trim_end((span){p->data.data, p->data.length}).length > 0);
        buffer_append_text(&p->data, attribute(attributes, "gid", "0"));
        return NULL;
    }
    cJSON *existing = (cJSON *)json_member(parent, rule->member, JSON_ANY_TYPE);
    if (rule->treatment == AS_ITEM) {
        cJSON *list = existing ? existing : add(p, parent, rule->member, cJSON_Array);
        return list ? add(p, list, NULL, cJSON_Object) : NULL;
    }
    if (existing)
        return NULL;
    if (rule->treatment == AS_MEMBER)
        return add(p, parent, rule->member, cJSON_Object);
    if (rule->treatment == AS_POINTS)
        add_points(p, parent, rule->member, attribute(attributes, "points", ""));
    else
        add(p, parent, rule->member, cJSON_True);
    return NULL;
}

static const element_rule *find_rule(const char *role, const char *name) {
    if (!role)
        return NULL;
    for (const element_rule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++)
        if (strcmp(rule->element, name) == 0 && (!rule->parent || strcmp(rule->parent, role) == 0))
            return rule;
    return NULL;
}

static open_element open_root(parser *p, const char *name) {
    const char *role = listed((const char *const[]){"map", "tileset", "template", NULL}, name);
    if (!role) {
        char kind[100];
        snprintf(kind, sizeof kind, "XML that starts with <%.64s>", name);
        stop(p, foreign_refuse_kind(p->in, kind, NULL));
        return (open_element){0};
    }
    cJSON *root = add(p, NULL, NULL, cJSON_Object);
    p->in->json = root;
    add_text(p, root, "type", cJSON_String, span_of(role));
    return (open_element){role, root};
}

static open_element open_child(parser *p, const char *name, const char **attributes) {
    const open_element *parent = &p->open[p->depth];
    const element_rule *rule = find_rule(parent->role, name);
    cJSON *node = rule ? apply(p, rule, parent->node, attributes) : NULL;
    if (!node)
        return (open_element){0};
    const char *type = rule->type;
    if (strcmp(name, "object") == 0 || strcmp(name, "tile") == 0)
        type = attribute(attributes, "type", attribute(attributes, "class", NULL));
    if (type)
        add_text(p, node, "type", cJSON_String, span_of(type));
    const char *role = strcmp(name, "group") == 0   ? "map"
                       : strcmp(name, "chunk") == 0 ? "data"
                                                    : rule->element;
    return (open_element){role, node};
}

static void on_start(void *context, const char *name, const char **attributes) {
    parser *p = context;
    if (!p->failed && p->depth == MAX_DEPTH)
        stop(p,
             import_fail_at(p->in, position(p), "the XML is nested more than %d deep", MAX_DEPTH));
    if (p->failed)
        return;
    open_element element = p->depth ? open_child(p, name, attributes) : open_root(p, name);
    if (element.node)
        add_attributes(p, element.node, attributes);
    p->open[++p->depth] = element;
}

static bool is_in_data(const parser *p) {
    return !p->failed && p->open[p->depth].role && strcmp(p->open[p->depth].role, "data") == 0;
}

static void on_text(void *context, const char *text, int length) {
    parser *p = context;
    span piece = {text, (size_t)length};
    if (is_in_data(p) && span_trim_end(piece).length)
        buffer_append(&p->data, piece.text, piece.length);
    else if (is_in_data(p) && p->data.length && !text_is_space(p->data.data[p->data.length - 1]))
        buffer_append(&p->data, " ", 1);
}

static void close_data(parser *p, bool is_chunk) {
    cJSON *node = p->open[p->depth].node;
    const cJSON *layer = is_chunk ? p->open[p->depth - 1].node : node;
    bool is_base64 = strcmp(json_member_text(layer, "encoding", ""), "base64") == 0;
    span text = span_trim((span){buffer_text(&p->data), p->data.length});
    if (!text.text)
        stop(p, problem_out_of_memory(p->in->p));
    else if (text.length && !json_member(node, "data", JSON_ANY_TYPE))
        add_text(p, node, "data", is_base64 ? cJSON_String : cJSON_Raw,
                 (span){text.text, text.length - (span_end(text)[-1] == ',')});
    p->data.length = 0;
}

static void on_end(void *context, const char *name) {
    parser *p = context;
    if (is_in_data(p))
        close_data(p, strcmp(name, "chunk") == 0);
    p->depth -= !p->failed;
}

/* Entities and default attributes can multiply a file's size, and Tiled writes neither. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations) {
    (void)name, (void)system, (void)public;
    parser *p = context;
    if (has_declarations)
        stop(p, import_fail_at(p->in, position(p),
                               "the DOCTYPE declares entities or the like; remove it"));
}

bool looks_like_xml(span text) {
    text = span_trim(text);
    return *text.text == '<' && (span_end(text)[-1] == '>' || span_starts_with(text, "<?xml") ||
                                 span_starts_with(text, "<map"));
}

/* The declaration is not trusted: editors change a file's encoding and leave it as it was. */
static const char *encoding_of(span text) {
    for (size_t i = 0, step; i < text.length; i += step) {
        step = text.text[i] & 0x80 ? utf8_character_length(text.text + i, text.length - i) : 1;
        if (step == 0)
            return "ISO-8859-1";
    }
    return "UTF-8";
}

bool tmx_parse(importer *in, tree_block **tree) {
    static const XML_Memory_Handling_Suite memory = {xml_allocate, xml_resize, xml_release};
    if (in->source.length > LIMIT_MAP_BYTES)
        return problem_set(in->p, PROBLEM_MAP_TOO_LARGE, "the XML is larger than %zu MiB",
                           LIMIT_MAP_BYTES / MIB);
    span text = span_trim(in->source);
    xml_allocator = in->options->scratch_allocator;
    parser p = {.in = in, .start = text.text, .tree = tree, .data = import_buffer(in)};
    p.xml = XML_ParserCreate_MM(encoding_of(text), &memory, NULL);
    if (!p.xml)
        return problem_out_of_memory(in->p);
    XML_SetUserData(p.xml, &p);
    XML_SetElementHandler(p.xml, on_start, on_end);
    XML_SetCharacterDataHandler(p.xml, on_text);
    XML_SetStartDoctypeDeclHandler(p.xml, on_doctype);

    /* In one piece: expat reads a token again for each piece that it spans. */
    if (XML_Parse(p.xml, text.text, (int)text.length, XML_TRUE) != XML_STATUS_OK && !p.failed) {
        enum XML_Error error = XML_GetErrorCode(p.xml);
        p.failed = true;
        if (error == XML_ERROR_NO_MEMORY)
            problem_out_of_memory(in->p);
        else
            import_fail_at(in, position(&p), "the XML is broken: %s",
                           error == XML_ERROR_NO_ELEMENTS ? "it ends too soon"
                                                          : XML_ErrorString(error));
    }
    XML_ParserFree(p.xml);
    buffer_free(&p.data);
    return !p.failed;
}

void tmx_free(const importer *in, tree_block *tree) {
    while (tree) {
        tree_block *next = tree->next;
        sized_release(in->options->scratch_allocator, tree);
        tree = next;
    }
}
