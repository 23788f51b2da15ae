/* Game frames: the changes of frame buffer that really came about, and that a picture showed. */
#include "cosim/profile/state.h"

/* Start-up code flips a few times while the mode is blank, and so does a change of scene. Only a
 * program that does so again and again, and never otherwise, has its frames there. */
bool flips_are_frames(const struct profiler *profiler)
{
    enum { LEAST_BLANK_FLIPS = 8 };
    return profiler->has_shown_flip || profiler->flips.count >= LEAST_BLANK_FLIPS;
}

void flips_settle(struct profiler *profiler, uint64_t time)
{
    struct profile *profile = &profiler->profile;
    struct flip flip = profiler->wanted;
    if (!flip.time || flip.time > time)
        return;
    profiler->wanted.time = 0;
    if (flip.is_blank && profiler->has_shown_flip)
        return;
    if (!flip.is_blank && !flips_are_frames(profiler))
        profile->game_frame_count = profiler->flips.count = 0;
    profiler->has_shown_flip |= !flip.is_blank;

    /* A flip falls in V blank. A second one there shows no further picture. */
    size_t count = profile->game_frame_count;
    uint32_t shown_in = (uint32_t)frame_at_time(flip.time, profile->pal) + 1;
    uint32_t before = count ? profile->game_frames[count - 1].shown_in : shown_in;
    if (count && before == shown_in)
        return;
    profile->game_frames = alloc_room(profile->game_frames, &profiler->game_frame_capacity,
                                      count + 1, sizeof *profile->game_frames);
    profile->game_frames[profile->game_frame_count++] = (struct game_frame){
        .flip_time = flip.time, .shown_in = shown_in, .video_frames = shown_in - before};
    *LIST_GROW(profiler->flips) = flip.request;
}

void flips_note(struct profiler *profiler, struct signal write)
{
    const struct mars_vdp *vdp = &profiler->world.mars.vdp;
    struct flip *wanted = &profiler->wanted;
    if (!wanted->time)
        wanted->request = write;
    wanted->time = vdp->fs_wanted != vdp->fs_before ? vdp->flip_at : 0;
    wanted->is_blank = mars_vdp_mode(vdp) == MARS_BLANK;
}

bool flips_find(const struct profiler *profiler, uint64_t from, uint64_t to, struct signal *request)
{
    const struct profile *profile = &profiler->profile;
    struct flip flip = profiler->wanted;
    for (size_t at = profile->game_frame_count; at && (!flip.time || flip.time > to); at--)
        flip = (struct flip){profile->game_frames[at - 1].flip_time,
                             .request = profiler->flips.items[at - 1]};
    *request = flip.request;
    return flip.time && flip.time >= from && flip.time <= to;
}
