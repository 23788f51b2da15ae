#include "cosim/debugger/snapshots.h"

#include <stdlib.h>
#include <string.h>

/* The gap that its loss would leave, against its distance from where the work is. */
static double worth_of(const struct snapshot *item, uint64_t here)
{
    uint64_t distance = time_max(item->frame, here) - time_min(item->frame, here);
    return (double)(item[1].frame - item[-1].frame) / (double)(distance + 1);
}

static void thin(struct snapshots *snapshots, uint64_t here)
{
    struct snapshot *last = &snapshots->items[snapshots->count - 1];
    struct snapshot *least = &snapshots->items[1];
    for (struct snapshot *item = least; item < last; item++)
        if (worth_of(item, here) < worth_of(least, here))
            least = item;
    free(least->machine);
    memmove(least, least + 1, (size_t)(last - least) * sizeof *least);
    snapshots->count--;
}

void snapshots_add(struct snapshots *snapshots, struct snapshot snapshot)
{
    size_t place = snapshots->count++;
    for (; place > 0 && snapshots->items[place - 1].frame > snapshot.frame; place--)
        snapshots->items[place] = snapshots->items[place - 1];
    snapshots->items[place] = snapshot;
    if (snapshots->count > SNAPSHOT_LIMIT)
        thin(snapshots, snapshot.frame);
}

const struct snapshot *snapshots_find(const struct snapshots *snapshots, uint64_t frame)
{
    const struct snapshot *item = &snapshots->items[snapshots->count - 1];
    while (item->frame > frame)
        item--;
    return item;
}

void snapshots_drop_from(struct snapshots *snapshots, uint64_t frame)
{
    while (snapshots->count && snapshots->items[snapshots->count - 1].frame >= frame)
        free(snapshots->items[--snapshots->count].machine);
}
