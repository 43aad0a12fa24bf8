#include "store/attachment.h"

attachment *attachment_create(const gs_allocator *allocator, attachment *of_template) {
    attachment *a = gs_allocate(allocator, sizeof *a);
    if (!a)
        return NULL;
    if (of_template && of_template->ancestor)
        of_template = of_template->ancestor;
    *a = (attachment){
        .ancestor = attachment_retain(of_template), .allocator = allocator, .references = 1};
    return a;
}

attachment *attachment_retain(attachment *a) {
    if (a)
        atomic_fetch_add_explicit(&a->references, 1, memory_order_relaxed);
    return a;
}

void attachment_release(attachment *a) {
    if (!a || atomic_fetch_sub_explicit(&a->references, 1, memory_order_acq_rel) != 1)
        return;
    attached *value = a->value;
    if (value)
        value->destroy(value);
    attachment_release(a->ancestor);
    gs_release(a->allocator, a, sizeof *a);
}
