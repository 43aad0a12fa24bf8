#include "e2e/slow_batch.h"

#include "support/random.h"
#include "support/scratch.h"

enum {
    SIDE = 512,
    CLEARING = 8, /* at two corners, so that the ends of a path are in the open */
    PATHS = 10000
};

void slow_batch_put_map(client *c) {
    rng r = {7};
    buffer rows = {0};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool is_clearing = x + y < CLEARING || x + y > 2 * SIDE - CLEARING;
            buffer_append_text(&rows, !is_clearing && rng_chance(&r, 0.25) ? "#" : ".");
        }
        buffer_append_text(&rows, "\n");
    }
    client_must(c, "PUT", SLOW_MAP "?durable=false", buffer_text(&rows));
    buffer_free(&rows);
}

client slow_batch_send(const char *address, const char *edits) {
    buffer body = {0};
    buffer_printf(&body, "{\"edits\":[%s],\"queries\":[", edits);
    for (int i = 0; i < PATHS; i++)
        buffer_printf(&body, "%s{\"op\":\"path\",\"from\":[1,1],\"to\":[511,511]}", i ? "," : "");
    buffer_append_text(&body, "]}");
    const char *head = text_of("POST " SLOW_MAP "/batch HTTP/1.1\r\nHost: localhost\r\n"
                               "Content-Length: %zu\r\n\r\n",
                               body.length);
    client c = client_to(address);
    if (!client_write(&c, head, strlen(head)) || !client_write(&c, body.data, body.length))
        give_up("cannot send a slow batch");
    buffer_free(&body);
    return c;
}
