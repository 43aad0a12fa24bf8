#include "api/parts/page_fields.h"

const field page_fields[] = {
    {"after", FIELD_NAME, offsetof(page_input, after), .help = "List what sorts after this name."},
    {"limit", FIELD_INTEGER, offsetof(page_input, limit), "The most to list.", .min = 1,
     .max = LIMIT_PAGE_ITEMS},
    {0},
};

void page_finish(writer out, const char *next) {
    write_end_list(out);
    WRITE_KEY(out, "next");
    if (next)
        write_text(out, next);
    else
        write_null(out);
    write_end_object(out);
}
