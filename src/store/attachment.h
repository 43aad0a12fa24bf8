/* A place for data derived from a map, such as its regions. All versions of a map share one, from
 * its upload or load until it is replaced, deleted or evicted. It is a cache, and is not stored. */
#ifndef STORE_ATTACHMENT_H
#define STORE_ATTACHMENT_H

#include <gridsweep/base.h>

#include <stdatomic.h>

/* The first member of what is attached. */
typedef struct attached {
    /* Lets go of what it holds, when memory is short; false if that is nothing. From any thread. */
    bool (*shed)(struct attached *self);
    void (*destroy)(struct attached *self);
} attached;

typedef struct attachment {
    _Atomic(attached *) value; /* set at most once, by compare-and-exchange */
    /* For a clone: that of the first map in its line of templates, whose data it may start from. */
    struct attachment *ancestor;
    const gs_allocator *allocator; /* the budget's for maps; use it for the value too */
    atomic_size_t references;
} attachment;

/* `of_template` may be NULL. Returns NULL if out of memory. */
attachment *attachment_create(const gs_allocator *allocator, attachment *of_template);
/* Both allow NULL. */
attachment *attachment_retain(attachment *a);
void attachment_release(attachment *a);

#endif
