// A brief loop whose result goes past the caches sends it straight from the registers, two lines at
// a time, while it computes the next ones. Only the ends of a `row`, which fill their lines in
// part, go through the outbox. Follows traffic.h.

enum { STRAIGHT_BYTES = 2 * LINE_BYTES, SHORTEST_STRAIGHT_ROW_BYTES = 768 };

// The elements of the strip at `start`. The first one ends where a line does, and those after it
// are whole parts. The tail is a plain strip, and so is all of a row that is short or misaligned.
LW_FUNCTION int64_t lined_strip(LW_GLOBAL char *row, int64_t start, int64_t width, int64_t length,
                                int size) {
    const int64_t head = (int64_t)(-(uint64_t)(row + start * size) % LINE_BYTES);
    const int64_t left = width - start, at_once = STRAIGHT_BYTES / size;
    if (width * size < SHORTEST_STRAIGHT_ROW_BYTES || head % size || left < at_once)
        return MIN(left, length);

    return head ? head / size : MIN(left, MAX(length, at_once)) & -at_once;
}

#define EACH_LINED_STRIP(start, count, width, length, row, size)                                   \
    for (int64_t start = 0, count = lined_strip(row, 0, width, length, size); count > 0;           \
         start += count, count = lined_strip(row, start, width, length, size))

// Whether `count` elements from `start` on are whole `parts`, and start a line.
#define IS_STRAIGHT(T, row, start, count, part)                                                    \
    ((uint64_t)((row) + (start) * sizeof(T)) % LINE_BYTES == 0 && (count) % (part) == 0)

#define DECLARE_PART(T, strip, part) T strip[part] __attribute__((aligned(LINE_BYTES)))

#define SEND_PART(T, strip, row)                                                                   \
    WRITTEN_OUT for (uint64_t line = 0; line < sizeof strip; line += LINE_BYTES)                   \
        lw_stream_line((row) + start * sizeof(T) + line, (char *)strip + line)

// These open a test and a loop over the parts: of the strip at hand, or of a scan's segment. Within
// that loop, `start` and `count` are those of a part.
#define IF_STRAIGHT_EACH_PART(T, strip, row)                                                       \
    if (IS_STRAIGHT(T, row, start, count, STRAIGHT_BYTES / sizeof(T))) {                           \
        const int64_t first = start, end = start + count;                                          \
        NOT_UNROLLED for (int64_t start = first; start < end;                                      \
                          start += STRAIGHT_BYTES / sizeof(T)) {                                   \
            const int64_t count = STRAIGHT_BYTES / sizeof(T);                                      \
            DECLARE_PART(T, strip, STRAIGHT_BYTES / sizeof(T))

#define IF_STRAIGHT_EACH_PIECE(T, strip, row)                                                      \
    if (IS_STRAIGHT(T, row, 0, width, PIECE_LENGTH)) {                                             \
        for (int64_t start = 0, prefix = b.in_segment; start < width; start += PIECE_LENGTH) {     \
            DECLARE_PART(T, strip, PIECE_LENGTH)
