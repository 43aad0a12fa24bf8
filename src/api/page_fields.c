#include "api/page_fields.h"

#include "support/json_writer.h"

const field page_fields[] = {
    {"after", FIELD_NAME, offsetof(page_input, after), .help = "List what sorts after this name."},
    {"limit", FIELD_INTEGER, offsetof(page_input, limit), "The most to list.", .min = 1,
     .max = LIMIT_PAGE_ITEMS},
    {0},
};

void page_finish(buffer *out, const char *next) {
    json_end_array(out);
    JSON_KEY(out, "next");
    if (next)
        json_string(out, next);
    else
        json_null(out);
    json_end_object(out);
}
