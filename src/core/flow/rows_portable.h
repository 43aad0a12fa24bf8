/* The operations of kernel_body.h in plain C, for any type of `price`. */
#define TARGET
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define INLINE __attribute__((noinline)) static /* or the checks take a minute to compile */
#else
#define INLINE __attribute__((always_inline)) static inline
#endif
#define EACH_LANE for (int x = 0; x < GS_BLOCK_SIDE; x++)

typedef struct row {
    price at[GS_BLOCK_SIDE];
} row;

INLINE row row_of(price value) {
    row result;
    EACH_LANE result.at[x] = value;
    return result;
}

INLINE row row_widen(const uint8_t *bytes) {
    row result;
    EACH_LANE result.at[x] = bytes[x];
    return result;
}

INLINE void row_narrow(row a, uint8_t *bytes) {
    EACH_LANE bytes[x] = (uint8_t)a.at[x];
}

/* A column of a block, from its top. */
INLINE row row_of_column(const price *top) {
    row result;
    EACH_LANE result.at[x] = top[x * GS_BLOCK_SIDE];
    return result;
}

INLINE row row_add(row a, row b) {
    EACH_LANE a.at[x] += b.at[x];
    return a;
}

INLINE row row_times(row a, price factor) {
    EACH_LANE a.at[x] *= factor;
    return a;
}

INLINE row row_min(row a, row b) {
    EACH_LANE a.at[x] = b.at[x] < a.at[x] ? b.at[x] : a.at[x];
    return a;
}

INLINE row row_max(row a, row b) {
    EACH_LANE a.at[x] = b.at[x] > a.at[x] ? b.at[x] : a.at[x];
    return a;
}

/* NONE in each lane whose bit is not set. */
INLINE row row_keep(row a, unsigned lanes) {
    static const uint16_t bits[GS_BLOCK_SIDE] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    EACH_LANE a.at[x] = lanes & bits[x] ? a.at[x] : NONE;
    return a;
}

/* Each lane takes the value of its neighbour on that side, round the ends. */
INLINE row row_from_left(row a) {
    row result;
    EACH_LANE result.at[x] = a.at[(x + GS_BLOCK_PITCH) % GS_BLOCK_SIDE];
    return result;
}

INLINE row row_from_right(row a) {
    row result;
    EACH_LANE result.at[x] = a.at[(x + 1) % GS_BLOCK_SIDE];
    return result;
}

/* Makes `changes` not all zero if the other two differ. */
INLINE row row_note_change(row changes, row before, row after) {
    EACH_LANE changes.at[x] |= before.at[x] ^ after.at[x];
    return changes;
}

INLINE bool row_any(row a) {
    price any = 0;
    EACH_LANE any |= a.at[x];
    return any != 0;
}

/* Adds `move` in each lane where `offer` is no dearer than `own`. */
INLINE row row_note_move(row moves, row own, row offer, price move) {
    EACH_LANE moves.at[x] |= offer.at[x] <= own.at[x] ? move : 0;
    return moves;
}

/* A bit for each lane where `a` is less than `b`. Neither is above NONE. */
INLINE unsigned row_below(row a, row b) {
    unsigned lanes = 0;
    EACH_LANE lanes |= (unsigned)(a.at[x] < b.at[x]) << x;
    return lanes;
}

INLINE price row_lowest(row a) {
    price lowest = NONE;
    EACH_LANE lowest = a.at[x] < lowest ? a.at[x] : lowest;
    return lowest;
}

static void rows_transpose(const row *from, row *to) {
    for (int y = 0; y < GS_BLOCK_SIDE; y++)
        EACH_LANE to[y].at[x] = from[x].at[y];
}
