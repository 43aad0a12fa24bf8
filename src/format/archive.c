#include "format/archive.h"

#include <stdlib.h>
#include <unicase.h>
#include <zip.h>

#include "format/text.h"
#include "support/limits.h"

/* libzip takes its memory from malloc, outside the budget, so its index of the files is bounded. */
#define MOST_INDEX_BYTES (4 * MIB)
#define MOST_UNPACKED_BYTES (2 * LIMIT_MAP_BYTES)

enum {
    MOST_ENTRIES = 16384,
    MOST_END_RECORDS = 8, /* libzip reads the index of each that it finds */
    END_SEARCH_BYTES = 66000,
    KEY_BYTES = 3 * ARCHIVE_LONGEST_PATH + 1,
    STEP = 16384,
    WORK_OF_A_READ_BYTE = 8,
    WORK_OF_A_PATH_BYTE = 50,
    WORK_OF_A_FILE = 4000
};

typedef struct archive_entry {
    const char *path, *key;
    zip_uint64_t index;
} archive_entry;

struct archive {
    zip_t *zip;
    span bytes;
    size_t position, allowance; /* of libzip's reading */
    zip_error_t error;
    gs_meter *meter;
    size_t unpacked_bytes;
    arena memory;
    archive_entry *entries; /* by key */
    size_t count;
};

bool looks_like_zip(span source) {
    return span_starts_with(source, "PK\x03\x04") || span_starts_with(source, "PK\x05\x06") ||
           span_starts_with(source, "PK\x07\x08");
}

static zip_int64_t give_bytes(archive *a, void *data, size_t wanted) {
    size_t left = a->bytes.length - a->position, count = wanted < left ? wanted : left;
    if (count > a->allowance || !gs_meter_add(a->meter, count * WORK_OF_A_READ_BYTE)) {
        a->allowance = 0;
        zip_error_set(&a->error, ZIP_ER_INCONS, 0);
        return -1;
    }
    memcpy(data, a->bytes.text + a->position, count);
    a->position += count;
    a->allowance -= count;
    return (zip_int64_t)count;
}

static zip_int64_t serve_libzip(void *context, void *data, zip_uint64_t length,
                                zip_source_cmd_t command) {
    archive *a = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        return give_bytes(a, data, length);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)a->position;
    case ZIP_SOURCE_SEEK: {
        zip_int64_t to =
            zip_source_seek_compute_offset(a->position, a->bytes.length, data, length, &a->error);
        a->position = to < 0 ? a->position : (size_t)to;
        return to < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = a->bytes.length};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&a->error, data, length);
    default:
        return 0;
    }
}

/* Of the marks that start records of one kind, within the last `reach` bytes. */
static size_t count_marks(span bytes, size_t reach, const char mark[4]) {
    size_t count = 0;
    const char *end = span_end(bytes), *at = reach < bytes.length ? end - reach : bytes.text;
    for (; (at = memmem(at, (size_t)(end - at), mark, 4)) != NULL; at += 4)
        count++;
    return count;
}

static bool refuse_crowded(importer *in) {
    return problem_set(in->p, PROBLEM_MAP_TOO_LARGE,
                       "the zip has more than %d files, or lists them in more than %zu MiB; zip "
                       "only the map and its tilesets",
                       MOST_ENTRIES, MOST_INDEX_BYTES / MIB);
}

static bool open_zip(importer *in, archive *a) {
    if (!import_count(in, a->bytes.length))
        return false;
    if (count_marks(a->bytes, SIZE_MAX, "PK\x01\x02") > MOST_ENTRIES)
        return refuse_crowded(in);
    if (count_marks(a->bytes, END_SEARCH_BYTES, "PK\x05\x06") > MOST_END_RECORDS)
        return import_fail(in, "the zip holds many other zips; zip only the map and its tilesets");
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_function_create(serve_libzip, a, &error);
    a->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    int code = zip_error_code_zip(&error);
    zip_error_fini(&error);
    if (a->zip)
        return true;
    zip_source_free(source);
    if (code == ZIP_ER_MEMORY)
        return problem_out_of_memory(in->p);
    if (a->allowance == 0)
        return refuse_crowded(in);
    return import_fail(in, "the zip is damaged or cut short; send it whole, with curl -T");
}

/* Takes out "." and "..", and turns Windows's '\' round. False if it leads above the top. */
static bool append_path(char path[ARCHIVE_LONGEST_PATH + 1], const char *more) {
    size_t used = strlen(path);
    while (*more) {
        span part = {more, strcspn(more, "/\\")};
        more += part.length + (more[part.length] != '\0');
        if (span_equals_any_case(part, "..")) {
            if (used == 0)
                return false;
            const char *slash = memrchr(path, '/', used);
            used = slash ? (size_t)(slash - path) : 0;
        } else if (part.length && !span_equals_any_case(part, ".")) {
            if (used + 1 + part.length > ARCHIVE_LONGEST_PATH)
                return false;
            if (used)
                path[used++] = '/';
            memcpy(path + used, part.text, part.length);
            used += part.length;
        }
    }
    path[used] = '\0';
    return true;
}

/* The same for paths that differ only in letter case or in Unicode's normal form. */
static void key_of(const char *path, char key[KEY_BYTES]) {
    size_t length = KEY_BYTES - 1;
    uint8_t *folded = u8_casefold((const uint8_t *)path, strlen(path), NULL, UNINORM_NFC,
                                  (uint8_t *)key, &length);
    if (folded == (uint8_t *)key) {
        key[length] = '\0';
        return;
    }
    free(folded);
    memcpy(key, path, strlen(path) + 1);
}

/* macOS adds a "._" twin of each file, under __MACOSX. */
static bool is_hidden(const char *path) {
    const char *slash = strrchr(path, '/');
    return *(slash ? slash + 1 : path) == '.' || strstr(path, "__MACOSX/");
}

static bool add_entry(importer *in, archive *a, zip_uint64_t index) {
    const char *name = zip_get_name(a->zip, index, ZIP_FL_ENC_GUESS);
    char path[ARCHIVE_LONGEST_PATH + 1] = "", key[KEY_BYTES];
    if (!name || !*name || strchr("/\\", name[strlen(name) - 1]) || !append_path(path, name) ||
        !*path || is_hidden(path))
        return true;
    key_of(path, key);
    size_t path_size = strlen(path) + 1, key_size = strlen(key) + 1;
    char *texts = arena_allocate(&a->memory, path_size + key_size, 1);
    if (!texts)
        return problem_out_of_memory(in->p);
    a->entries[a->count++] = (archive_entry){memcpy(texts, path, path_size),
                                             memcpy(texts + path_size, key, key_size), index};
    return import_count(in, WORK_OF_A_FILE + path_size * WORK_OF_A_PATH_BYTE);
}

/* Of two with one path, the one that was added later comes first. */
static int compare_entries(const void *a, const void *b) {
    const archive_entry *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    order = order ? order : strcmp(first->path, second->path);
    return order ? order : (first->index < second->index) - (first->index > second->index);
}

bool archive_open(importer *in, archive **opened) {
    const gs_allocator *allocator = in->options->scratch_allocator;
    archive *a = *opened = gs_allocate(allocator, sizeof *a);
    if (!a)
        return problem_out_of_memory(in->p);
    *a = (archive){.bytes = in->source,
                   .allowance = MOST_INDEX_BYTES,
                   .meter = in->options->meter,
                   .memory.allocator = allocator};
    zip_error_init(&a->error);
    if (!open_zip(in, a))
        return false;
    a->allowance = SIZE_MAX;
    size_t count = (size_t)zip_get_num_entries(a->zip, 0);
    a->entries = arena_allocate(&a->memory, count, sizeof *a->entries);
    if (!a->entries)
        return problem_out_of_memory(in->p);
    for (size_t i = 0; i < count; i++)
        if (!add_entry(in, a, i))
            return false;
    qsort(a->entries, a->count, sizeof *a->entries, compare_entries);
    return true;
}

void archive_close(archive *a) {
    if (!a)
        return;
    zip_discard(a->zip);
    zip_error_fini(&a->error);
    arena_free(&a->memory);
    gs_release(a->memory.allocator, a, sizeof *a);
}

size_t archive_file_count(const archive *a) {
    return a->count;
}

const char *archive_path(const archive *a, size_t file) {
    return a->entries[file].path;
}

/* The first file that does not come before that key and path. */
static size_t position_of(const archive *a, const char *key, const char *path) {
    const archive_entry wanted = {path, key, UINT64_MAX};
    size_t low = 0, high = a->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_entries(&a->entries[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool archive_find(importer *in, const archive *a, const char *folder, const char *path,
                  size_t *file) {
    char whole[ARCHIVE_LONGEST_PATH + 1] = "", key[KEY_BYTES];
    bool is_absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    if (is_absolute || !append_path(whole, folder) || !append_path(whole, path))
        return import_fail(in, "the path leads out of the zip");
    if (!import_count(in, strlen(whole) * WORK_OF_A_PATH_BYTE))
        return false;
    key_of(whole, key);
    *file = position_of(a, key, whole);
    if (*file == a->count || strcmp(a->entries[*file].path, whole) != 0)
        *file = position_of(a, key, "");
    return (*file < a->count && strcmp(a->entries[*file].key, key) == 0) ||
           import_fail(in, "the zip has no such file");
}

static bool refuse_file(importer *in, const char *path, zip_error_t *error) {
    switch (zip_error_code_zip(error)) {
    case ZIP_ER_MEMORY:
        return problem_out_of_memory(in->p);
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return import_fail(in, "the zip has a password; zip the folder without one");
    default:
        return import_fail(in, "\"%.200s\" is damaged in the zip", path);
    }
}

/* The size that the zip declares is a claim, so the bytes are counted as they come. */
static bool unpack(importer *in, archive *a, zip_file_t *stream, const char *path, buffer *out) {
    for (;;) {
        char piece[STEP];
        zip_int64_t count = zip_fread(stream, piece, sizeof piece);
        if (count < 0)
            return refuse_file(in, path, zip_file_get_error(stream));
        if (count == 0)
            return buffer_text(out) || problem_out_of_memory(in->p);
        buffer_append(out, piece, (size_t)count);
        a->unpacked_bytes += (size_t)count;
        if (out->failure == BUFFER_NO_MEMORY)
            return problem_out_of_memory(in->p);
        if (out->failure == BUFFER_PAST_LIMIT || a->unpacked_bytes > MOST_UNPACKED_BYTES)
            return problem_set(in->p, PROBLEM_MAP_TOO_LARGE,
                               "with \"%.200s\", the zip unpacks to more than %zu MiB in one file "
                               "or %zu MiB in all",
                               path, LIMIT_MAP_BYTES / MIB, MOST_UNPACKED_BYTES / MIB);
        if (!import_count(in, (uint64_t)count * WORK_OF_AN_UNPACKED_BYTE))
            return false;
    }
}

bool archive_read(importer *in, archive *a, size_t file, buffer *out) {
    const archive_entry *entry = &a->entries[file];
    zip_stat_t declared;
    if (!import_count(in, WORK_OF_A_FILE))
        return false;
    if (zip_stat_index(a->zip, entry->index, 0, &declared) != 0)
        return refuse_file(in, entry->path, zip_get_error(a->zip));
    /* Other methods take as much memory as the stream asks for. */
    if (declared.comp_method != ZIP_CM_STORE && declared.comp_method != ZIP_CM_DEFLATE)
        return import_fail(in, "\"%.200s\" is compressed in an unusual way; zip it with Deflate",
                           entry->path);
    buffer_rewind(out, 0);
    out->limit = LIMIT_MAP_BYTES;
    if (declared.size <= out->limit && declared.size / DEFLATE_BEST_RATIO <= a->bytes.length)
        buffer_reserve(out, declared.size);
    zip_file_t *stream = zip_fopen_index(a->zip, entry->index, 0);
    if (!stream)
        return refuse_file(in, entry->path, zip_get_error(a->zip));
    bool is_read = unpack(in, a, stream, entry->path, out);
    zip_fclose(stream);
    return is_read;
}
