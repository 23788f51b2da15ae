/* The reads that cannot go by the actor's copy as it is. */
#include "shm/actor.h"
#include "shm/talk.h"

OUT_OF_LINE void actor_fetch_parts(struct actor *actor, uint64_t stamp, uint32_t parts,
                                   uint32_t awaited)
{
    if (awaited & actor->talk_parts)
        talk_read_parts(actor, stamp, awaited);
    if (actor->in_lockstep)
        lockstep_read_parts(actor, stamp, awaited);
    else if (parts == BUS_EVERY_PART || parts & actor->unapplied_parts ||
             inbox_parts_due(&actor->inbox, parts) < stamp)
        replica_catch_up_control(actor, stamp + 1);
}

OUT_OF_LINE void actor_fetch_line(struct actor *actor, uint64_t stamp, unsigned memory,
                                  uint32_t offset)
{
    struct image *image = &actor->images[memory];
    if (actor->in_lockstep)
        lockstep_read_memory(actor, stamp, memory);
    if (!image->active)
        replica_activate(actor, memory);
    if (image_line(image, offset)->stored >= IMAGE_HOT)
        talk_read_line(actor, stamp, memory, offset);
    uint64_t stored = image_line(image, offset)->stored;
    if (stored >= image->applied_to)
        replica_catch_up_memory(actor, memory, stamp + 1);
    actor->ahead.read_hot |= stored >= IMAGE_HOT;
    if (actor->loop.steady_until)
        actor_loop_add_line(actor, memory, offset);
}
