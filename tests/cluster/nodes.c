#include "cluster/nodes.h"

#include <stdio.h>
#include <stdlib.h>

#include "e2e/free_port.h"

process nodes[NODES];
client clients[NODES];
client *const a = &clients[0], *const b = &clients[1], *const c = &clients[2];

void start_node(int i, const char *url, const char *memory) {
    nodes[i] = daemon_start(ARGUMENTS("--database", url, "--max-memory", memory));
    clients[i] = client_to(nodes[i].address);
}

void stop_node(int i) {
    client_close(&clients[i]);
    if (nodes[i].pid)
        daemon_stop(&nodes[i]);
}

void start_nodes(void) {
    for (int i = 0; i < NODES; i++)
        start_node(i, backend_place(), "256M");
}

void expect_no_password(const char *text) {
    char password[64];
    ck_assert_int_eq(sscanf(getenv("TEST_DATABASE"), "postgresql://%*[^:]:%63[^@]", password), 1);
    ck_assert_msg(!strstr(text, password), "the password is in: %s", text);
}

void stop_nodes(void) {
    for (int i = 0; i < NODES; i++) {
        stop_node(i);
        expect_no_password(process_log(&nodes[i]));
    }
}

void postgres(const char *action) {
    process script = process_start(ARGUMENTS("bash", "tests/cluster/postgres.sh", action));
    ck_assert_msg(process_wait(&script) == 0, "%s", process_log(&script));
}

bool is_at(client *node, double version) {
    return client_get(node, MAP) == 200 && client_number(node, "version") == version;
}

double metric(client *node, const char *name_part) {
    client_must(node, "GET", "/metrics", NULL);
    for (const char *line = node->body; line; line = strchr(line + 1, '\n')) {
        char name[128];
        double value;
        if (sscanf(line, " %127s %lf", name, &value) == 2 && strstr(name, name_part))
            return value;
    }
    give_up("no metric has '%s' in its name", name_part);
}

process start_proxy(void) {
    const char *address = text_of("127.0.0.1:%d", free_port());
    process proxy = process_start(ARGUMENTS(
        text_of("PATH=%s:/usr/sbin", getenv("PATH")), text_of("PROXY_LISTEN=%s", address),
        text_of("NODE_A=%s", nodes[0].address), text_of("NODE_B=%s", nodes[1].address),
        text_of("NODE_C=%s", nodes[2].address), "haproxy", "-db", "-f", "config/haproxy.cfg"));
    snprintf(proxy.address, sizeof proxy.address, "%s", address);
    return proxy;
}

void drop_connections(void) {
    backend_sql("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE "
                "application_name = 'gridsweepd'");
}
