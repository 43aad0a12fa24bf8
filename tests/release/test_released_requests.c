/* requests.json is a session with release 0.1.0 that uses every route and field, and metrics.txt
 * names the series that it had afterwards. A reply may gain members. What may improve is left out:
 * the wording of errors, the turns of searched paths, and compressed bytes. */
#include <stdlib.h>

#include "e2e/expect.h"

static const char *text_in(const cJSON *step, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(step, name));
}

static void append_hex(buffer *out, const char *hex) {
    for (; *hex; hex += 2) {
        char byte = (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
        buffer_append(out, &byte, 1);
    }
}

/* The bytes under `name`, which holds text or JSON, or under `name`_hex. */
static buffer bytes_in(const cJSON *step, const char *name) {
    buffer bytes = {0};
    const char *hex = text_in(step, text_of("%s_hex", name));
    const cJSON *item = cJSON_GetObjectItem(step, name);
    if (hex) {
        append_hex(&bytes, hex);
    } else if (item) {
        char *json = cJSON_PrintUnformatted(item);
        buffer_append_text(&bytes, cJSON_IsString(item) ? item->valuestring : json);
        free(json);
    }
    return bytes;
}

static void check_reply(const cJSON *step, const char *request) {
    REQUIRE(http.status == cJSON_GetObjectItem(step, "status")->valueint, "%s gave %d %.600s",
            request, http.status, http.body);
    for (const cJSON *h = cJSON_GetObjectItem(step, "reply_headers")->child; h; h = h->next)
        REQUIRE(strcmp(client_header(&http, h->string), h->valuestring) == 0,
                "%s lacks %s: %s in %s", request, h->string, h->valuestring, http.head);

    const cJSON *reply = cJSON_GetObjectItem(step, "reply");
    buffer bytes = bytes_in(step, "reply");
    if (cJSON_IsObject(reply))
        REQUIRE(json_includes(client_json(&http, ""), reply), "%s gave %.600s, and once %s",
                request, http.body, buffer_text(&bytes));
    else if (bytes.length)
        REQUIRE(http.length == bytes.length && memcmp(http.body, bytes.data, bytes.length) == 0,
                "%s gave other bytes", request);
    buffer_free(&bytes);
}

static void replay(const cJSON *step) {
    const char *request = text_in(step, "request"), *space = strchr(request, ' ');
    buffer body = bytes_in(step, "body");
    client_send(&http, text_of("%.*s", (int)(space - request), request), space + 1,
                text_in(step, "headers"), body.data, body.length);
    buffer_free(&body);
    check_reply(step, request);
}

static void check_metrics(void) {
    ck_assert_int_eq(client_get(&http, "/metrics"), 200);
    char *names = file_contents("tests/release/metrics.txt", NULL), *rest = names;
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        /* A line that ends within a label's value stands for any value. */
        const char *end = *line == '#' ? "\n" : line[strlen(line) - 1] == '"' ? "" : " ";
        REQUIRE(strstr(http.body, text_of("\n%s%s", line, end)), "/metrics lacks %s", line);
    }
    free(names);
}

START_TEST(released_requests_and_metrics_stay) {
    served = daemon_start(NULL);
    http = client_to(served.address);
    char *text = file_contents("tests/release/requests.json", NULL);
    cJSON *steps = cJSON_Parse(text);
    ck_assert_int_gt(cJSON_GetArraySize(steps), 70);
    for (const cJSON *step = steps->child; step; step = step->next)
        replay(step);
    check_metrics();
    EXPECT_GET(&http, "/openapi.json", 200,
               "{'paths':{'/v1/maps/{map}/sweep':{'get':{'operationId':'get_sweep'}}}}");
    ck_assert_int_eq(client_get(&http, "/"), 200);
    cJSON_Delete(steps);
    free(text);
    client_close(&http);
    daemon_stop(&served);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, released_requests_and_metrics_stay);
}
