#include "shm/log.h"

#include "shm/wait.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { STREAMED_BYTES = 4096 };

static uint64_t log_used(struct log_header *header)
{
    uint64_t head = shared_get(&header->head);
    uint64_t slowest = head;
    for (uint32_t readers = header->readers; readers; readers &= readers - 1) {
        uint64_t tail = shared_get(&header->tails[__builtin_ctz(readers)]);
        slowest = tail < slowest ? tail : slowest;
    }
    return head - slowest;
}

bool log_is_filling(const struct bus *bus, unsigned log)
{
    return log_used(&bus->segment->logs[log]) >= bus->segment->logs[log].bytes / 2;
}

/* To write a line that another core has read costs a message to that core, which is slow where they
 * share no cache. So long runs go past the caches, and leave the writer's to its own work. */
static void stream(uint8_t *to, const uint8_t *from, size_t bytes)
{
#ifdef __SSE2__
    if (bytes >= STREAMED_BYTES) {
        size_t done = -(uintptr_t)to % HOST_LINE_BYTES;
        memcpy(to, from, done);
        for (; done + HOST_LINE_BYTES <= bytes; done += HOST_LINE_BYTES)
            for (size_t i = done; i < done + HOST_LINE_BYTES; i += sizeof(__m128i))
                _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
        memcpy(to + done, from + done, bytes - done);
        _mm_sfence();
        return;
    }
#endif
    memcpy(to, from, bytes);
}

static void copy_in(uint8_t *data, size_t size, uint64_t head, const void *from, size_t bytes)
{
    size_t at = head & (size - 1);
    size_t first = bytes < size - at ? bytes : size - at;
    stream(data + at, from, first);
    if (first < bytes)
        stream(data, (const uint8_t *)from + first, bytes - first);
}

/* The writer remembers its room, so that it seldom has to fetch the readers' cache lines. */
static size_t room_for(struct bus *bus, unsigned log, size_t wanted)
{
    struct log_header *header = &bus->segment->logs[log];
    size_t size = header->bytes;
    if (bus->log_room[log] < wanted)
        bus->log_room[log] = size - log_used(header);
    if (bus->log_room[log] < wanted) {
        /* Pairs with the fence in log_read_end(): it sees the flag, or we see its tail. */
        atomic_store_explicit(&header->writer_waits, true, memory_order_relaxed);
        atomic_thread_fence(memory_order_seq_cst);
        bus->log_room[log] = size - log_used(header);
    }
    if (bus->log_room[log] >= wanted && log_writer_waits(bus, log))
        atomic_store_explicit(&header->writer_waits, false, memory_order_relaxed);
    return bus->log_room[log];
}

bool log_write(struct bus *bus, unsigned log, struct log_record *record, const uint8_t **items,
               size_t item_bytes)
{
    struct log_header *header = &bus->segment->logs[log];
    struct log_record part = *record;
    size_t room = room_for(bus, log, sizeof part + part.bytes);
    bool whole = room >= sizeof part + part.bytes;
    if (!whole) {
        if (room < sizeof part + item_bytes || !part.bytes) {
            bus_wake(bus, header->readers);
            return false;
        }
        part.bytes = (uint32_t)((room - sizeof part) / item_bytes * item_bytes);
        memcpy(&part.stamp, *items + part.bytes, sizeof part.stamp);
    }

    uint8_t *data = (uint8_t *)bus->segment + header->data_offset;
    size_t size = header->bytes;
    uint64_t head = shared_get(&header->head);
    copy_in(data, size, head, &part, sizeof part);
    if (part.bytes) {
        copy_in(data, size, head + sizeof part, *items, part.bytes);
        *items += part.bytes;
    }
    shared_set(&header->head, head + sizeof part + part.bytes);
    bus->log_room[log] -= sizeof part + part.bytes;
    record->bytes -= part.bytes;
    if (!whole)
        bus_wake(bus, header->readers);
    return whole;
}

bool log_read_begin(const struct bus *bus, unsigned log, struct log_reader *reader)
{
    struct log_header *header = &bus->segment->logs[log];
    reader->tail = shared_get(&header->tails[bus->self]);
    reader->head = shared_get(&header->head);
    if (reader->tail == reader->head)
        return false;
    reader->header = header;
    reader->data = (const uint8_t *)bus->segment + header->data_offset;
    reader->size = header->bytes;
    return true;
}

void log_read(struct log_reader *reader, void *to, size_t bytes)
{
    size_t at = reader->tail & (reader->size - 1);
    size_t first = bytes < reader->size - at ? bytes : reader->size - at;
    reader->tail += bytes;
    if (!to)
        return;
    memcpy(to, reader->data + at, first);
    if (first < bytes)
        memcpy((uint8_t *)to + first, reader->data, bytes - first);
}

void log_read_end(struct bus *bus, const struct log_reader *reader)
{
    shared_set(&reader->header->tails[bus->self], reader->tail);
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&reader->header->writer_waits, memory_order_relaxed))
        bus_wake(bus, 1u << reader->header->writer);
}
