#include "core/body/shortlist.h"

enum {
    WORK_OF_A_COMPARISON = 10
};

static bool comes_before(const gs_shortlist *list, gs_near_tile a, gs_near_tile b) {
    gs_meter_add(list->meter, WORK_OF_A_COMPARISON);
    return gs_shortlist_precedes(list, a, b);
}

static void replace_top(gs_shortlist *list, size_t count, gs_near_tile item) {
    gs_near_tile *items = list->items;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(list, items[child], items[child + 1]);
        if (!comes_before(list, item, items[child]))
            break;
        items[at] = items[child];
    }
    items[at] = item;
}

void gs_shortlist_offer(gs_shortlist *list, gs_near_tile item) {
    gs_near_tile *items = list->items;
    if (list->count < list->capacity) {
        size_t at = list->count++;
        for (; at > 0 && comes_before(list, items[(at - 1) / 2], item); at = (at - 1) / 2)
            items[at] = items[(at - 1) / 2];
        items[at] = item;
    } else if (list->count && comes_before(list, item, items[0])) {
        replace_top(list, list->count, item);
    }
}

void gs_shortlist_sort(gs_shortlist *list) {
    for (size_t left = list->count; left-- > 1 && !gs_meter_has_stopped(list->meter);) {
        gs_near_tile last = list->items[0];
        replace_top(list, left, list->items[left]);
        list->items[left] = last;
    }
}
