#include "format/choices.h"

#include <stdio.h>

#include "format/text.h"

enum {
    MOST_CHOICES = 4096,
    LONGEST_CHOICE = 1024
};

void choices_add(const importer *in, choices *c, span value) {
    mentions_add(&c->named, value);
    if (c->count == MOST_CHOICES || value.length == 0 || value.length > LONGEST_CHOICE ||
        !gs_meter_add(in->options->meter, c->texts.length / 4))
        return;
    char entry[LONGEST_CHOICE + 2] = "";
    memcpy(entry + 1, value.text, value.length);
    if (c->count == 0)
        buffer_append(&c->texts, "", 1);
    if (c->texts.failure || memmem(c->texts.data, c->texts.length, entry, value.length + 2))
        return;
    buffer_append(&c->texts, entry + 1, value.length + 1);
    c->count++;
}

void choices_add_item(const importer *in, choices *c, span name) {
    if (memchr(name.text, ',', name.length))
        mentions_add(&c->named, name);
    else
        choices_add(in, c, span_trim(name));
}

/* NULL if there is no memory. */
static const char *const *copy_list(const choices *c, arena *memory) {
    size_t pointer_bytes = (c->count + 1) * sizeof(char *);
    void *block = arena_allocate(memory, pointer_bytes + c->texts.length, 1);
    if (!block)
        return NULL;
    const char **list = block;
    const char *text = memcpy((char *)block + pointer_bytes, c->texts.data, c->texts.length);
    for (size_t i = 0; i < c->count; i++) {
        text += strlen(text) + 1;
        list[i] = text;
    }
    list[c->count] = NULL;
    return list;
}

bool choices_offer(importer *in, const char *option, choices *c) {
    snprintf(in->p->field, sizeof in->p->field, "%s", option);
    if (c->count && in->options->choices_memory) {
        in->p->choices = c->texts.failure ? NULL : copy_list(c, in->options->choices_memory);
        if (!in->p->choices)
            problem_out_of_memory(in->p);
    }
    buffer_free(&c->texts);
    return false;
}
