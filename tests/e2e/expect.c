#include "e2e/expect.h"

#include <math.h>
#include <stdlib.h>

process served;
client http;

static void start(void) {
    served = daemon_start(ARGUMENTS("--maps", "config/maps"));
    http = client_to(served.address);
}

static void stop(void) {
    client_close(&http);
    daemon_stop(&served);
}

void use_daemon(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
}

const char *quoted(const char *json) {
    char *text = json ? (char *)text_of("%s", json) : NULL;
    for (char *c = text; c && (c = strchr(c, '\'')) != NULL;)
        *c = '"';
    return text;
}

bool json_includes(const cJSON *actual, const cJSON *expected) {
    if (!actual || !expected || actual->type != expected->type)
        return false;
    if (cJSON_IsNumber(expected))
        return fabs(actual->valuedouble - expected->valuedouble) <= 1e-4;
    if (cJSON_IsString(expected))
        return strcmp(actual->valuestring, expected->valuestring) == 0;
    bool is_array = cJSON_IsArray(expected);
    const cJSON *next = actual->child;
    for (const cJSON *part = expected->child; part; part = part->next) {
        if (!json_includes(is_array ? next : cJSON_GetObjectItemCaseSensitive(actual, part->string),
                           part))
            return false;
        next = is_array ? next->next : NULL;
    }
    return !is_array || !next;
}

bool reply_includes(client *c, int status, const char *expected) {
    cJSON *wanted = cJSON_Parse(quoted(expected));
    bool includes = c->status == status && json_includes(client_json(c, ""), wanted);
    cJSON_Delete(wanted);
    return includes;
}

/* The query's fields as a query string: its JSON values without brackets and quotes. */
static const char *query_string(const cJSON *fields) {
    const char *text = "";
    for (const cJSON *member = fields->child; member; member = member->next) {
        char *value = cJSON_PrintUnformatted(member), *to = value;
        for (const char *from = value; (*to = *from) != '\0'; from++)
            to += !strchr("[]\"", *from);
        text = text_of("%s%c%s=%s", text, *text ? '&' : '?', member->string, value);
        free(value);
    }
    return text;
}

static void run_case(client *c, const cJSON *item, const char *op) {
    const char *name = cJSON_GetObjectItem(item, "name")->valuestring;
    cJSON *fields = cJSON_Duplicate(cJSON_GetObjectItem(item, "query"), true);
    char *map = cJSON_PrintUnformatted(cJSON_GetObjectItem(item, "map"));
    char *with_op = cJSON_PrintUnformatted(fields);
    cJSON_DeleteItemFromObject(fields, "op");
    char *without_op = cJSON_PrintUnformatted(fields);

    client_must(c, "PUT", "/v1/maps/case", map);
    const cJSON *edits = cJSON_GetObjectItem(item, "edits");
    for (const cJSON *edit = edits ? edits->child : NULL; edit; edit = edit->next) {
        char *text = cJSON_PrintUnformatted(edit);
        client_must(c, "PATCH", "/v1/maps/case", text_of("{\"edits\":[%s]}", text));
        free(text);
    }
    /* Objects do not fit a query string. */
    if (cJSON_HasObjectItem(fields, "goals") || cJSON_HasObjectItem(fields, "orders"))
        client_call(c, "POST", text_of("/v1/maps/case/%s", op), without_op);
    else
        client_get(c, text_of("/v1/maps/case/%s%s", op, query_string(fields)));
    REQUIRE(c->status == 200 &&
                json_includes(client_json(c, ""), cJSON_GetObjectItem(item, "expect")),
            "%s: got %s", name, c->body);
    const char *answer = text_of("%.*s", (int)c->length - 1, c->body);
    client_must(c, "POST", text_of("/v1/maps/case/%s", op), without_op);
    REQUIRE(strstr(c->body, answer) == c->body, "%s: POST gave %s", name, c->body);
    client_must(c, "POST", "/v1/maps/case/batch", text_of("{\"queries\":[%s]}", with_op));
    REQUIRE(strstr(c->body, text_of("\"results\":[%s]", answer)), "%s: the batch gave %s", name,
            c->body);

    free(map);
    free(with_op);
    free(without_op);
    cJSON_Delete(fields);
}

int run_cases(client *c, bool (*wanted)(const char *op, const cJSON *query)) {
    char *text = file_contents("tests/cases.json", NULL);
    cJSON *document = cJSON_Parse(text);
    int count = 0;
    for (const cJSON *item = cJSON_GetObjectItem(document, "cases")->child; item;
         item = item->next) {
        const cJSON *query = cJSON_GetObjectItem(item, "query");
        const char *op = cJSON_GetObjectItem(query, "op")->valuestring;
        if (wanted(op, query)) {
            run_case(c, item, op);
            count++;
        }
    }
    cJSON_Delete(document);
    free(text);
    return count;
}
