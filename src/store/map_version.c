#include "store/map_version.h"

#include <string.h>

#include "support/number.h"

map_version map_version_copy(const map_version *s) {
    gs_map_retain(s->map);
    cache_owner_retain(s->derived);
    return *s;
}

void map_version_release(map_version *s) {
    gs_map_release(s->map);
    cache_owner_release(s->derived);
    s->map = NULL;
    s->derived = NULL;
}

void map_version_checksum_text(const map_version *s, char text[CHECKSUM_TEXT_SIZE]) {
    for (int i = 0; i < 16; i++)
        text[i] = "0123456789abcdef"[s->checksum >> (60 - 4 * i) & 15];
    text[16] = '\0';
}

void map_version_etag(const map_version *s, char etag[ETAG_SIZE]) {
    *etag++ = '"';
    etag = number_write_integer(etag, (int64_t)s->version);
    *etag++ = '-';
    map_version_checksum_text(s, etag);
    memcpy(etag + CHECKSUM_TEXT_SIZE - 1, "\"", 2);
}

bool map_version_matches(const map_version *s, const char *tags, bool weak_too) {
    if (!s->version)
        return false;
    char etag[ETAG_SIZE];
    map_version_etag(s, etag);
    while (*(tags += strspn(tags, ", \t"))) {
        if (weak_too && strncmp(tags, "W/", 2) == 0)
            tags += 2;
        size_t length = strcspn(tags, ", \t");
        if ((length == 1 && *tags == '*') ||
            (length == strlen(etag) && memcmp(tags, etag, length) == 0))
            return true;
        tags += length;
    }
    return false;
}

bool map_version_check(const map_version *s, precondition condition, problem *p) {
    if (condition.if_none_match && map_version_matches(s, condition.if_none_match, true))
        return problem_set(p, PROBLEM_PRECONDITION_FAILED,
                           "the map exists, and If-None-Match forbids changing it");
    if (!condition.if_match || map_version_matches(s, condition.if_match, false))
        return true;
    char etag[ETAG_SIZE] = "none: there is no such map";
    if (s->version)
        map_version_etag(s, etag);
    return problem_set(p, PROBLEM_PRECONDITION_FAILED,
                       "If-Match does not name the current ETag, quotes included, which is %s",
                       etag);
}
