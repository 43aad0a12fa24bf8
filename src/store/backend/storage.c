/* What works on any storage. */
#include "store/backend/storage.h"

#include <stdio.h>

bool storage_refuse_schema(problem *p, uint64_t found, uint64_t supported) {
    return problem_set(
        p, PROBLEM_STORAGE_FAILED,
        "its schema version is %ju, newer than this release's %ju; upgrade gridsweepd",
        (uintmax_t)found, (uintmax_t)supported);
}

void storage_collect_head(void *context, const char *name, const storage_head *head) {
    named_head *entry = gs_name_is_valid(name) ? buffer_extend(context, sizeof *entry) : NULL;
    if (!entry)
        return;
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->head = *head;
}

void record_list_note(record_list *list, uint64_t version) {
    storage_record record = {version, NULL, list->bytes.length - list->noted};
    buffer_append(&list->records, &record, sizeof record);
    list->noted = list->bytes.length;
}

bool record_list_attach(record_list *list, storage_change *change, problem *p) {
    if (list->bytes.failure || list->records.failure)
        return problem_out_of_memory(p);
    storage_record *records = (void *)list->records.data;
    change->records = records;
    change->record_count = list->records.length / sizeof *records;
    for (size_t i = 0, start = 0; i < change->record_count; start += records[i++].length)
        records[i].bytes = list->bytes.data + start;
    return true;
}

void record_list_free(record_list *list) {
    buffer_free(&list->bytes);
    buffer_free(&list->records);
    list->noted = 0;
}

static bool keep_record(void *context, const storage_record *record, problem *p) {
    (void)p;
    record_list *list = context;
    buffer_append(&list->bytes, record->bytes, record->length);
    record_list_note(list, record->version);
    return true;
}

static bool copy_records(storage *from, storage *to, storage_session *target, problem *p) {
    storage_session source = {.name = target->name};
    storage_change change = {0};
    if (!from->begin(from, &source, false, &change.head, p))
        return false;
    record_list list = {0};
    uint64_t after = change.head.exists ? change.head.snapshot_version - 1 : change.head.version;
    bool copied = from->read(from, &source, after, keep_record, &list, p) &&
                  record_list_attach(&list, &change, p) && to->commit(to, target, &change, p);
    from->end(from, &source);
    record_list_free(&list);
    return copied;
}

/* With `copied` NULL, only checks that the name is free or already holds this very map. */
static bool copy_name(storage *from, storage *to, const named_head *entry, size_t *copied,
                      problem *p) {
    storage_session target = {.name = entry->name};
    storage_head there;
    if (!to->begin(to, &target, true, &there, p))
        return false;
    const storage_head *here = &entry->head;
    bool done = true;
    if (!there.exists && there.version < here->version) {
        done = !copied || copy_records(from, to, &target, p);
        if (copied)
            *copied += done && here->exists;
    } else if (here->exists && !(there.exists && there.version == here->version &&
                                 there.checksum == here->checksum)) {
        done = problem_set(p, PROBLEM_PRECONDITION_FAILED,
                           "the database has, or has had, another map named '%s'", entry->name);
    }
    to->end(to, &target);
    return done;
}

bool storage_copy(storage *from, storage *to, size_t *copied, problem *p) {
    buffer heads = {0};
    uint64_t ceiling = 0;
    *copied = 0;
    bool done = from->list(from, true, storage_collect_head, &heads, p) &&
                (!heads.failure || problem_out_of_memory(p));
    const named_head *entries = (const void *)heads.data;
    for (int writing = 0; writing <= 1; writing++)
        for (size_t i = 0; done && i < heads.length / sizeof *entries; i++)
            done = copy_name(from, to, &entries[i], writing ? copied : NULL, p);
    buffer_free(&heads);
    return done && from->raise_ceiling(from, &ceiling, p) && to->raise_ceiling(to, &ceiling, p);
}
