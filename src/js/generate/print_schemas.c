/* Prints the named schemas of the OpenAPI document, for types.mjs. */
#include <stdio.h>

#include "api/openapi/components.h"

int main(void) {
    buffer text = {0};
    components_write_schemas(&text);
    int status = !buffer_text(&text) || printf("{%s}\n", text.data) < 0;
    buffer_free(&text);
    return status;
}
