/* An actor's own copy of a shared memory. It is kept up only while the actor reads it, and stores
 * are applied in bulk, unless a read needs one sooner. */
#ifndef SHM_IMAGE_H
#define SHM_IMAGE_H

#include "shm/stores.h"

/* Stores that come late are tested on these marks. */
struct image_line {
    /* The last stamp at which it was read << 16 | which of its bytes were, since all its reads were
     * last committed. */
    uint64_t read;
    uint64_t stored; /* no store to it in the queues is later; plus IMAGE_HOT */
};

/* The line has caused a rerun. */
#define IMAGE_HOT (UINT64_C(1) << 63)

struct image {
    uint8_t *bytes;
    struct image_line *lines;
    uint64_t applied_to; /* all stores before this stamp are applied; 0 has each read ask */
    uint64_t read_at;
    uint64_t stores_at_read; /* about how many had been queued when a read was last recent */
    struct undo_log undo;
    uint64_t forgotten; /* records dropped from the front of `undo` */
    bool active;
};

void image_init(struct image *image, size_t bytes);

/* Forgets when anything was read or stored. */
void image_rewind(struct image *image, size_t bytes);

static inline struct image_line *image_line(const struct image *image, uint32_t offset)
{
    return &image->lines[offset / BUS_LINE_BYTES];
}

static inline uint32_t image_lanes(uint32_t bytes)
{
    return (1u << bytes) - 1;
}

/* For `bytes` bytes, all in one line. */
static inline void image_mark_read(struct image *image, uint32_t offset, uint32_t bytes,
                                   uint64_t stamp, uint64_t committed)
{
    uint64_t *mark = &image_line(image, offset)->read;
    uint64_t kept = bytes < BUS_LINE_BYTES && *mark >> 16 >= committed ? (uint16_t)*mark : 0;
    *mark = stamp << 16 | kept | image_lanes(bytes) << offset % BUS_LINE_BYTES;
    image->read_at = stamp;
}

/* Call for each store that enters the queues while the image is active. Returns the stamp of the
 * first to a line that has a later store, or STAMP_NEVER. */
uint64_t image_mark_stores(struct image *image, const struct bus_event *event,
                           const struct bus_event *end);

static inline void image_mark_store(struct image *image, const struct bus_event *event)
{
    struct image_line *line = image_line(image, bus_store_offset(event));
    if (bus_store_lanes(event))
        line->stored = stamp_max(line->stored, event->stamp);
    else
        image_mark_stores(image, event, event + 1);
}

/* Marks the bytes of these stores as if each had also read them. Leaves out fills. */
void image_mark_stores_read(struct image *image, const struct bus_event *event,
                            const struct bus_event *end);

/* A moment in the image's life, for the two calls below. */
static inline uint64_t image_moment(const struct image *image)
{
    return image->forgotten + image->undo.count;
}

void image_undo_to(struct image *image, uint64_t moment);

/* Nothing before this moment will be undone. */
void image_forget(struct image *image, uint64_t moment);

/* The first store whose bytes were read later, or NULL. */
const struct bus_event *image_first_read(const struct image *image, const struct bus_event *event,
                                         const struct bus_event *end);

#endif
