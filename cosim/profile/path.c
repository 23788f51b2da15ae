/* The critical path: back from a flip, along one CPU for as long as it was busy, and at the end of
 * each wait across to whoever ended it.
 *
 * The walk does not start afresh at each flip. A CPU that prepares frames ahead of the one that
 * draws them limits the rate without being on the way from one flip to the next, so the path is
 * cut into game frames only after it has run on for a while. */
#include "cosim/profile/state.h"

/* In video frames: between two walks; how far one runs before it counts; and how much of a game
 * frame is remembered. */
enum { WALK_FRAMES = 24, RUN_UP_FRAMES = 16, SETTLED_FRAMES = 2, MEMORY_FRAMES = 120 };

/* A longer wait for the beam is one for a chosen line. */
enum { LONGEST_BLANK_WAIT_CYCLES = 4096 };

enum { PROMPT_CYCLES = 16384, PROMPT_RATIO = 16 };

struct walk {
    struct profiler *profiler;
    uint64_t frame_cycles;
    uint64_t time, stop;
    enum cpu cpu;
    bool in_handler;
    bool is_waiting[CPU_COUNT]; /* the walk has left it at the end of a wait, and not come back */
    size_t frame, frame_limit;  /* the game frame that it is in; the first not to count */
    LIST_OF(void *) met;        /* in that frame; each has its cycles in `scratch` */
};

static uint64_t frame_begin(const struct walk *walk)
{
    return walk->profiler->profile.game_frames[walk->frame - 1].flip_time;
}

static void end_frame(struct walk *walk)
{
    struct profiler *profiler = walk->profiler;
    struct game_frame *frame = &profiler->profile.game_frames[walk->frame];
    uint64_t waited = frame->flip_time - frame_begin(walk);
    enum cpu most = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        waited -= frame->path_cycles[cpu];
        most = frame->path_cycles[cpu] > frame->path_cycles[most] ? cpu : most;
    }
    frame->is_late = frame->video_frames > 1 && (frame->is_late || waited < walk->frame_cycles);

    bool counts =
        is_in_range(profiler, frame_begin(walk)) && is_in_range(profiler, frame->flip_time);
    uint64_t most_cycles = 0;
    for (size_t i = 0; i < walk->met.count; i++) {
        struct function *function = walk->met.items[i];
        if (function->cpu == most && function->scratch > most_cycles) {
            most_cycles = function->scratch;
            frame->function = function;
        }
        function->critical_cycles += counts ? function->scratch : 0;
        function->late_cycles += counts && frame->is_late ? function->scratch : 0;
        function->scratch = 0;
    }
    walk->met.count = 0;
}

static void meet(struct walk *walk, const struct slice *slice, uint64_t from, uint64_t to)
{
    from = time_max(from, slice->start);
    to = time_min(to, slice->end);
    if (from >= to)
        return;
    struct function *function = slice->place->function;
    if (!function->scratch)
        *LIST_GROW(walk->met) = function;
    function->scratch += to - from;
}

/* How many of a list's items begin before `time`. Each begins with its start. */
static size_t count_before(const void *items, size_t count, size_t size, uint64_t time)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (*(const uint64_t *)((const char *)items + middle * size) < time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define COUNT_BEFORE(list, time) \
    count_before((list).items, (list).count, sizeof *(list).items, time)

/* Whether work from then on missed the start of a V blank, other than that of its own flip. */
static bool overruns(const struct walk *walk, uint64_t from)
{
    const struct mars_vdp *vdp = &walk->profiler->world.mars.vdp;
    struct mars_span span = mars_vdp_vblank(vdp, from);
    uint64_t start = span.on ? mars_vdp_vblank(vdp, span.until).until : span.until;
    uint64_t flip_time = walk->profiler->profile.game_frames[walk->frame].flip_time;
    return start < walk->time && start + walk->frame_cycles / 2 < flip_time;
}

static void book(struct walk *walk, uint64_t from)
{
    struct game_frame *frame = &walk->profiler->profile.game_frames[walk->frame];
    struct track *track = &walk->profiler->tracks[walk->cpu];
    frame->path_cycles[walk->cpu] += walk->time - from;
    frame->is_late |= overruns(walk, from);
    for (struct strand *strand = track->strands; strand < track->strands + COUNT_OF(track->strands);
         strand++) {
        meet(walk, &strand->slice, from, walk->time);
        for (size_t at = COUNT_BEFORE(strand->slices, walk->time);
             at-- && strand->slices.items[at].end > from;)
            meet(walk, &strand->slices.items[at], from, walk->time);
    }
}

/* Goes back to `time`, and books the way to the present CPU or to none. */
static void go_back(struct walk *walk, uint64_t time, bool is_booked)
{
    while (walk->time > time_max(time, walk->stop)) {
        uint64_t from = time_max(time, frame_begin(walk));
        bool counts = walk->frame < walk->frame_limit;
        if (is_booked && counts)
            book(walk, from);
        walk->time = from;
        if (from > frame_begin(walk))
            break;
        if (counts)
            end_frame(walk);
        walk->frame--;
    }
}

static void cross_to(struct walk *walk, struct signal signal, bool is_booked)
{
    go_back(walk, signal.time, is_booked);
    walk->cpu = signal.cpu;
    walk->in_handler = signal.in_handler;
    if (!signal.in_handler)
        walk->is_waiting[signal.cpu] = false;
}

static const struct strand *strand_at(const struct walk *walk)
{
    return &walk->profiler->tracks[walk->cpu].strands[walk->in_handler];
}

static struct episode last_episode(const struct walk *walk, const struct strand *strand)
{
    if (strand->wait.head && strand->wait.start < walk->time)
        return (struct episode){.start = strand->wait.start, .end = strand->wait.end};
    size_t count = COUNT_BEFORE(strand->episodes, walk->time);
    return count ? strand->episodes.items[count - 1] : (struct episode){0};
}

static bool is_vertical(enum wait_cause cause)
{
    return cause == CAUSE_VBLANK || cause == CAUSE_FLIP;
}

/* Whether this strand was also in time for the V blank before. */
static bool keeps_up(const struct walk *walk)
{
    const struct strand *strand = strand_at(walk);
    for (size_t at = COUNT_BEFORE(strand->episodes, walk->time); at--;) {
        const struct episode *episode = &strand->episodes.items[at];
        uint64_t ago = walk->time - time_min(episode->end, walk->time);
        if (ago > walk->frame_cycles * 5 / 4)
            break;
        if (ago > walk->frame_cycles * 3 / 4 && is_vertical(episode->cause))
            return true;
    }
    return false;
}

/* Of the CPUs that are waiting for the present one, directly or not, that which was busy last, and
 * when; or one with a time of 0. */
static struct signal last_waiter(const struct walk *walk)
{
    struct signal waiter = {0};
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct episode episode = last_episode(walk, walk->profiler->tracks[cpu].strands);
        uint64_t since = episode.end >= walk->time ? episode.start : walk->time;
        if (walk->is_waiting[cpu] && since > waiter.time)
            waiter = (struct signal){.time = since, .cpu = cpu};
    }
    return waiter;
}

/* Whether the wait is for a clock, which no code can hurry; and not for the work of handlers. */
static bool is_paced(const struct episode *episode)
{
    enum wait_cause cause = episode->cause;
    if (cause == CAUSE_INTERRUPT)
        return !episode->is_crowded;
    if (cause == CAUSE_BEAM)
        return episode->end - episode->start > LONGEST_BLANK_WAIT_CYCLES;
    return cause != CAUSE_CPU && cause != CAUSE_FILL && cause != CAUSE_FIFO && cause != CAUSE_DMA &&
           cause != CAUSE_Z80;
}

/* A CPU that has time for every tick of its clock is not why another was served at this one and
 * not at the one before. That is the other's own lateness. */
static void pass_clock(struct walk *walk, const struct episode *episode)
{
    struct signal waiter = last_waiter(walk);
    bool is_relay = is_vertical(episode->cause)
                        ? waiter.time + walk->frame_cycles > walk->time && keeps_up(walk)
                        : waiter.time >= episode->start || episode->is_entry;
    if (waiter.time && is_relay)
        cross_to(walk, waiter, false);
    else if (episode->is_entry)
        walk->in_handler = false;
    else if (episode->cause == CAUSE_FLIP && episode->signal.time > episode->start &&
             episode->signal.time < walk->time)
        cross_to(walk, episode->signal, false);
    else
        go_back(walk, episode->start, false);
}

/* A prompt answer to a CPU that has long been busy costs that one the wait, and no more. */
static bool is_prompt(const struct walk *walk, const struct episode *episode)
{
    const struct strand *strand = strand_at(walk);
    uint64_t cycles = episode->end - episode->start;
    size_t count = COUNT_BEFORE(strand->episodes, episode->start);
    uint64_t busy_since = count ? strand->episodes.items[count - 1].end : 0;
    return !episode->is_entry && cycles < PROMPT_CYCLES &&
           episode->start - busy_since > PROMPT_RATIO * cycles;
}

static void pass_signal(struct walk *walk, const struct episode *episode)
{
    struct signal waiter = {episode->start, .cpu = walk->cpu, .in_handler = walk->in_handler};
    bool returns = is_prompt(walk, episode);
    cross_to(walk, episode->signal, true);
    if (returns)
        cross_to(walk, waiter, true);
    else if (!waiter.in_handler)
        walk->is_waiting[waiter.cpu] = true;
}

static void step(struct walk *walk)
{
    struct episode episode = last_episode(walk, strand_at(walk));
    go_back(walk, episode.end, true);
    if (episode.cause == CAUSE_CPU && episode.signal.time < walk->time)
        pass_signal(walk, &episode);
    else if (is_paced(&episode))
        pass_clock(walk, &episode);
    else if (episode.is_entry)
        walk->in_handler = false;
    else
        go_back(walk, episode.start, episode.cause != CAUSE_CPU);
}

static size_t frames_before(const struct profiler *profiler, uint64_t time)
{
    const struct profile *profile = &profiler->profile;
    return count_before(profile->game_frames, profile->game_frame_count,
                        sizeof *profile->game_frames, time);
}

/* From the last of `count` game frames, for those before `limit`. */
static void walk_back(struct profiler *profiler, size_t count, size_t limit)
{
    size_t first = time_max(profiler->walked, 1);
    if (limit <= first || !flips_are_frames(profiler))
        return;
    struct walk walk = {
        .profiler = profiler,
        .frame_cycles = frame_start_time(1, profiler->profile.pal),
        .time = profiler->profile.game_frames[count - 1].flip_time,
        .stop = profiler->profile.game_frames[first - 1].flip_time,
        .frame = count - 1,
        .frame_limit = limit,
    };
    cross_to(&walk, profiler->flips.items[count - 1], false);
    while (walk.time > walk.stop)
        step(&walk);
    free(walk.met.items);
    profiler->walked = limit;
}

static void forget_before(struct strand *strand, uint64_t time)
{
    size_t slices = COUNT_BEFORE(strand->slices, time),
           episodes = COUNT_BEFORE(strand->episodes, time);
    LIST_DROP(strand->slices, slices - (slices > 0));
    LIST_DROP(strand->episodes, episodes - (episodes > 0));
}

void path_advance(struct profiler *profiler, uint64_t time)
{
    uint64_t frame = frame_start_time(1, profiler->profile.pal);
    if (time - profiler->walked_at < WALK_FRAMES * frame)
        return;
    profiler->walked_at = time;
    flips_settle(profiler, time);
    walk_back(profiler, frames_before(profiler, time - SETTLED_FRAMES * frame),
              frames_before(profiler, time - RUN_UP_FRAMES * frame));

    const struct profile *profile = &profiler->profile;
    size_t first = time_max(profiler->walked, 1) - 1;
    uint64_t needed =
        first < profile->game_frame_count ? profile->game_frames[first].flip_time : time;
    needed = time_max(needed, time - time_min(MEMORY_FRAMES * frame, time));
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        for (unsigned strand = 0; strand < COUNT_OF(profiler->tracks[cpu].strands); strand++)
            forget_before(&profiler->tracks[cpu].strands[strand],
                          needed - time_min(2 * frame, needed));
}

void path_finish(struct profiler *profiler)
{
    size_t count = profiler->profile.game_frame_count;
    walk_back(profiler, count, count);
}
