/* Rays and single queries over loopback, with the server on one core and the client on another. */
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/load.h"
#include "bench/ray_workloads.h"
#include "e2e/free_port.h"

enum {
    RAYS_A_REQUEST = 10000,
    ROUNDS = 5
};

static double packed_seconds(client *c, const float_ray *rays) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = bench_wall_seconds();
        for (size_t i = 0; i < RAY_COUNT; i += RAYS_A_REQUEST)
            if (client_send(c, "POST", "/v1/maps/m/rays?layer=ground",
                            "Content-Type: application/octet-stream\r\n", rays + i,
                            RAYS_A_REQUEST * sizeof *rays) != 200 ||
                c->length != RAYS_A_REQUEST)
                give_up("packed rays gave %d", c->status);
        best = fmin(best, bench_wall_seconds() - start);
    }
    return best;
}

static void parse_bare(void *text) {
    cJSON_Delete(cJSON_Parse(text));
}

/* Returns millions of rays a second, and cJSON's rate for parsing alone in `*bare`. */
static double json_rate(client *c, const float_ray *rays, double *bare) {
    buffer body = {0};
    buffer_append_text(&body, "{\"rays\":[");
    for (const float_ray *r = rays; r < rays + RAYS_A_REQUEST; r++)
        buffer_printf(&body, "%s[%.3f,%.3f,%.3f,%.3f]", r == rays ? "" : ",", r->ax, r->ay, r->bx,
                      r->by);
    buffer_append_text(&body, "]}");
    double times[20];
    for (int round = 0; round < 20; round++) {
        double start = bench_wall_seconds();
        client_must(c, "POST", "/v1/maps/m/rays?layer=ground", buffer_text(&body));
        times[round] = bench_wall_seconds() - start;
    }
    *bare = RAYS_A_REQUEST / bench_best_seconds(parse_bare, body.data, ROUNDS) / 1e6;
    buffer_free(&body);
    return RAYS_A_REQUEST / bench_percentile(times, 20, 0.5) / 1e6;
}

static void time_rays(client *c) {
    printf("Rays over HTTP, %d a request on one connection, ns a ray\n  %25s %8s %8s\n",
           RAYS_A_REQUEST, "", "libtcod", "packed");
    double log_ratio = 0, json = 0, bare = 0;
    for (int i = RAY_MAP_COUNT - 1; i >= 0; i--) {
        grid g = bench_grid(ray_map_names[i]);
        const gs_map *map = grid_to_map(&g);
        load_put_grid(c, "/v1/maps/m", &g);
        for (ray_workload workload = 0; workload < RAYS_SCORED_COUNT; workload++) {
            float_ray *rays = ray_workload_make(&g, map, workload);
            double tcod = ray_workload_tcod_seconds(&g, rays), packed = packed_seconds(c, rays);
            printf("  %-15s %-9s %8.1f %8.1f\n", ray_map_names[i], ray_workload_names[workload],
                   tcod * 1e9 / RAY_COUNT, packed * 1e9 / RAY_COUNT);
            log_ratio += log(tcod / packed);
            if (i == 0 && workload == RAYS_SIGHT)
                json = json_rate(c, rays, &bare);
            free(rays);
        }
        gs_map_release(map);
        grid_free(&g);
    }
    bench_at_least("packed over HTTP, times libtcod in process",
                   exp(log_ratio / (RAY_MAP_COUNT * RAYS_SCORED_COUNT)), 5);
    bench_at_least(text_of("JSON: %.2f million rays a second, over cJSON's bare %.2f", json, bare),
                   json / bare, fmin(0.8, 1.5 / bare));
}

static process start_nginx(void) {
    const char *folder = scratch_folder();
    int port = free_port();
    const char *config = scratch_write(
        "nginx.conf",
        text_of("daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
                "http { access_log off; keepalive_requests 1000000000; client_body_temp_path t;\n"
                "proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;\n"
                "server { listen 127.0.0.1:%d; default_type application/json;\n"
                "return 200 '{\"version\":1,\"clear\":true}'; } }\n",
                port));
    process nginx = process_start(ARGUMENTS(text_of("PATH=%s:/usr/sbin", getenv("PATH")), "nginx",
                                            "-e", "stderr", "-p", folder, "-c", config));
    snprintf(nginx.address, sizeof nginx.address, "127.0.0.1:%d", port);
    client c = client_to(nginx.address);
    for (int tries = 0; client_get(&c, "/") != 200; tries++, poll(NULL, 0, 10))
        if (tries == 500)
            give_up("nginx did not start:\n%s", process_log(&nginx));
    client_close(&c);
    return nginx;
}

static double wrk_rate(const process *server, int connections) {
    process wrk = process_start(ARGUMENTS(
        "wrk", "-t1", "-d1s", text_of("-c%d", connections),
        text_of("http://%s/v1/maps/demo/sweep?from=500,200&to=900,500", server->address)));
    const char *report = process_wait(&wrk) == 0 ? process_log(&wrk) : "";
    const char *rate = strstr(report, "Requests/sec:");
    if (!rate || strstr(report, "Non-2xx") || strstr(report, "Socket errors"))
        give_up("wrk failed:\n%s", process_log(&wrk));
    return strtod(rate + strlen("Requests/sec:"), NULL);
}

static void time_single_queries(const process *daemon, const process *nginx) {
    printf("Single GET sweep that reports a hit, median of %d alternating runs of wrk\n", ROUNDS);
    for (int connections = 32; connections <= 128; connections *= 4) {
        double ours[ROUNDS], theirs[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ours[round] = wrk_rate(daemon, connections);
            theirs[round] = wrk_rate(nginx, connections);
        }
        double rate = bench_percentile(ours, ROUNDS, 0.5),
               peer = bench_percentile(theirs, ROUNDS, 0.5);
        bench_at_least(
            text_of("%d connections: %.0f a second over nginx's %.0f", connections, rate, peer),
            rate / peer, 0.85);
    }
}

int main(void) {
    load_use_core(0);
    process daemon = daemon_start(ARGUMENTS("--threads", "1", "--maps", "config/maps"));
    process nginx = start_nginx();
    load_use_core(1);
    client c = client_to(daemon.address);
    time_rays(&c);
    client_close(&c);
    time_single_queries(&daemon, &nginx);
    process_signal_and_wait(&nginx, SIGTERM);
    daemon_stop(&daemon);
    return 0;
}
