/* The memory of a wave: its blocks, the table that finds them, and the queue. */
#include <string.h>

#include "core/flow/wave.h"
#include "core/invariant.h"

enum {
    CHUNK_BLOCKS = 16,
    FIRST_ROOM = 32,
    FIRST_SLOT_BITS = 6,
    SLOTS_PER_BLOCK = 3 /* at least */
};

static void *take(gs_wave *wave, size_t size) {
    void *memory = gs_allocate(&wave->allocator, size);
    wave->bytes += memory ? size : 0;
    return memory;
}

static void give_back(gs_wave *wave, void *memory, size_t size) {
    wave->bytes -= memory ? size : 0;
    gs_release(&wave->allocator, memory, size);
}

/* Returns an array with twice the room in place of `items`; or NULL, and leaves them. */
static void *doubled(gs_wave *wave, void *items, size_t *room, size_t item_size) {
    size_t new_room = *room ? 2 * *room : FIRST_ROOM;
    void *larger = new_room <= SIZE_MAX / item_size ? take(wave, new_room * item_size) : NULL;
    if (!larger)
        return NULL;
    if (items)
        memcpy(larger, items, *room * item_size);
    give_back(wave, items, *room * item_size);
    *room = new_room;
    return larger;
}

static size_t block_size(const gs_wave *wave) {
    return sizeof(gs_block) +
           GS_BLOCK_NODES * (wave->is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

static size_t chunk_size(const gs_wave *wave) {
    return CHUNK_BLOCKS * block_size(wave) + GS_PRICES_ALIGNMENT;
}

void gs_wave_init(gs_wave *wave, const gs_allocator *allocator, bool is_wide) {
    *wave = (gs_wave){.is_wide = is_wide, .allocator = *allocator};
}

void gs_wave_clear(gs_wave *wave) {
    for (size_t i = 0; i * CHUNK_BLOCKS < wave->count; i++)
        give_back(wave, wave->chunks[i], chunk_size(wave));
    give_back(wave, wave->chunks, wave->chunk_room * sizeof *wave->chunks);
    give_back(wave, wave->slots, sizeof *wave->slots << wave->slot_bits);
    give_back(wave, wave->queue, wave->queue_room * sizeof *wave->queue);
    GS_ASSERT(wave->bytes == 0);
    *wave = (gs_wave){.is_wide = wave->is_wide, .allocator = wave->allocator};
}

gs_block *gs_wave_block_at(const gs_wave *wave, size_t index) {
    char *chunk = wave->chunks[index / CHUNK_BLOCKS];
    size_t padding = -(uintptr_t)chunk % GS_PRICES_ALIGNMENT;
    return (gs_block *)(void *)(chunk + padding + index % CHUNK_BLOCKS * block_size(wave));
}

static bool grow_slots(gs_wave *wave) {
    gs_block_slot *old = wave->slots;
    int old_bits = wave->slot_bits, bits = old ? old_bits + 1 : FIRST_SLOT_BITS;
    gs_block_slot *slots = take(wave, sizeof *slots << bits);
    if (!slots)
        return false;
    memset(slots, 0, sizeof *slots << bits);
    wave->slots = slots;
    wave->slot_bits = bits;
    for (size_t i = 0; old && i < (size_t)1 << old_bits; i++)
        if (old[i].block)
            *gs_wave_slot(wave, (gs_tile){(int32_t)(old[i].place & UINT16_MAX),
                                          (int32_t)(old[i].place >> 16)}) = old[i];
    give_back(wave, old, sizeof *old << old_bits);
    return true;
}

static bool add_chunk(gs_wave *wave) {
    size_t index = wave->count / CHUNK_BLOCKS;
    if (index == wave->chunk_room) {
        char **chunks = doubled(wave, wave->chunks, &wave->chunk_room, sizeof *chunks);
        if (!chunks)
            return false;
        wave->chunks = chunks;
    }
    wave->chunks[index] = take(wave, chunk_size(wave));
    return wave->chunks[index] != NULL;
}

gs_block *gs_wave_add_block(gs_wave *wave, gs_tile place) {
    GS_ASSERT(!gs_wave_block(wave, place));
    if ((wave->count + 1) * SLOTS_PER_BLOCK > (size_t)1 << wave->slot_bits && !grow_slots(wave))
        return NULL;
    if (wave->count % CHUNK_BLOCKS == 0 && !add_chunk(wave))
        return NULL;
    gs_block *block = gs_wave_block_at(wave, wave->count);
    block->place = place;
    block->waits = GS_NO_PRICE;
    wave->count++;
    block->entry = GS_BLOCK_TOP;
    block->has_moves = false;
    *gs_wave_slot(wave, place) = (gs_block_slot){gs_packed_place(place), block};
    return block;
}

int gs_wave_cells(const gs_wave *wave, gs_tile node, gs_cell cells[4]) {
    gs_tile place = {node.x / GS_BLOCK_PITCH, node.y / GS_BLOCK_PITCH};
    gs_tile within = {node.x % GS_BLOCK_PITCH, node.y % GS_BLOCK_PITCH};
    int count = 0;
    for (int up = 0; up <= (node.y && !within.y); up++) {
        for (int left = 0; left <= (node.x && !within.x); left++) {
            gs_block *block = gs_wave_block(wave, (gs_tile){place.x - left, place.y - up});
            int x = within.x + left * GS_BLOCK_PITCH, y = within.y + up * GS_BLOCK_PITCH;
            if (block)
                cells[count++] = (gs_cell){block, y * GS_BLOCK_SIDE + x};
        }
    }
    return count;
}

static void raise_entry(gs_waiting *heap, size_t hole, gs_waiting entry) {
    for (; hole && entry.key < heap[(hole - 1) / 2].key; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = entry;
}

bool gs_wave_enqueue(gs_wave *wave, gs_block *block, gs_price key, gs_block_side entry) {
    if (key >= block->waits)
        return true;
    if (wave->queue_count == wave->queue_room) {
        gs_waiting *queue = doubled(wave, wave->queue, &wave->queue_room, sizeof *queue);
        if (!queue)
            return false;
        wave->queue = queue;
    }
    block->waits = key;
    block->entry = (uint8_t)entry;
    raise_entry(wave->queue, wave->queue_count++, (gs_waiting){key, block});
    return true;
}

static void drop_first(gs_wave *wave) {
    gs_waiting *heap = wave->queue;
    size_t last = --wave->queue_count, hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += heap[child + 1].key < heap[child].key;
        heap[hole] = heap[child];
        hole = child;
    }
    raise_entry(heap, hole, heap[last]);
}

gs_block *gs_wave_dequeue(gs_wave *wave) {
    GS_ASSERT(wave->queue_count > 0);
    gs_block *block = wave->queue[0].block;
    block->waits = GS_NO_PRICE;
    do
        drop_first(wave);
    while (wave->queue_count && wave->queue[0].key != wave->queue[0].block->waits);
    return block;
}
