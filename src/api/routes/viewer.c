/* The viewer's files, which src/web/rules.mk embeds. They hold no map, so they need no token. */
#include "api/route.h"

#include "web_files.inc"

#define MEDIA_OF_html "text/html; charset=utf-8"
#define MEDIA_OF_css "text/css; charset=utf-8"
#define MEDIA_OF_js "text/javascript; charset=utf-8"
#define MEDIA_OF_svg "image/svg+xml"

/* Only our own files run, only this daemon is called, and no string can become markup. */
static const char POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

typedef struct web_file {
    const char *media_type;
    const unsigned char *bytes;
    size_t length;
} web_file;

#define FILE_ROW(path, kind, bytes) {MEDIA_OF_##kind, bytes, sizeof(bytes)},
#define ROUTE_ROW(path, kind, bytes) {"GET", path, "The viewer.", ACCESS_PUBLIC, .handle = handle},

static outcome handle(exchange *x);

/* The two tables are in the same order. */
static const web_file files[] = {WEB_FILES(FILE_ROW)};
const route routes_viewer[] = {WEB_FILES(ROUTE_ROW){0}};

static outcome handle(exchange *x) {
    const web_file *file = &files[x->route - routes_viewer];
    x->response.content_type = file->media_type;
    exchange_add_header(x, "Content-Security-Policy", POLICY);
    exchange_add_header(x, "X-Content-Type-Options", "nosniff");
    /* After an upgrade, a browser must not mix old modules with new ones. */
    exchange_add_header(x, "Cache-Control", "no-cache");
    buffer_append(&x->response.body, file->bytes, file->length);
    return OUTCOME_DONE;
}
