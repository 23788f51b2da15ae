/* Joins a loop's passes into one wait, and finds what ended it. */
#include "cosim/profile/state.h"

enum {
    MOST_WAITS = 1 << 16,
    LONGEST_FILL_CYCLES = 1024,
    /* The Mega Drive's V blank ends a line before the 32X's. */
    BEAM_SLACK_CYCLES = 2 * LINE_MCK * SCLK_PER_M68K / MCK_PER_M68K,
};

void waits_extend(struct profiler *profiler, struct strand *strand, const struct item *item,
                  const struct block *head, uint64_t start)
{
    struct open_wait *wait = &strand->wait;
    if (wait->head != head) {
        waits_end(profiler, strand);
        *wait = (struct open_wait){.head = head, .start = start};
    }
    wait->end = item->start + item->leg.cycles * item->weight;
    wait->end_age = item->end_age;
    wait->period = item->head ? item->period : 0;
    strand->settled_age = wait->end_age + wait->period;
    /* Only the first passes are sure to have been run, and not filled in. */
    wait->device = wait->device ? wait->device : item->leg.seen & SEEN_DEVICE;
    uint64_t from = time_max(start, profiler->first_time);
    wait->cycles += wait->end - start;
    wait->counted += time_max(time_min(wait->end, profiler->end_time), from) - from;
}

void waits_hear(struct strand *strand, struct news news)
{
    if (strand->news.count == strand->news.capacity) {
        uint64_t needed =
            strand->item_count ? strand->items->end_age - strand->items->leg.cycles : strand->age;
        size_t old = 0;
        while (old < strand->news.count &&
               strand->news.items[old].age + strand->longest_pass < needed)
            old++;
        /* Dropping only a few would have the rest moved again at once. */
        if (2 * old >= strand->news.count)
            LIST_DROP(strand->news, old);
    }
    news.age = strand->age;
    *LIST_GROW(strand->news) = news;
}

/* The last pass that went round and the one after it, with any handler that came between. */
struct ending {
    uint64_t from, to;
    const struct news *read, *handler;
};

static struct ending find_ending(const struct strand *strand)
{
    const struct open_wait *wait = &strand->wait;
    struct ending ending = {wait->end - time_min(wait->period, wait->end), wait->end + wait->period,
                            NULL, NULL};
    for (size_t at = strand->news.count; at--;) {
        const struct news *news = &strand->news.items[at];
        if (news->age + wait->period < wait->end_age)
            break;
        if (news->age > wait->end_age + wait->period)
            continue;
        if (!news->read_pc) {
            ending.from = time_min(ending.from, news->start - time_min(wait->period, news->start));
            ending.to = time_max(ending.to, news->end + wait->period);
            if (!ending.handler || ending.handler->cause == CAUSE_INTERRUPT)
                ending.handler = news;
        } else if (!ending.read && wait->head->loads & pc_bit(news->read_pc) &&
                   news->signal.time + wait->period >= wait->start) {
            ending.read = news;
        }
    }
    return ending;
}

static struct news video_cause(const struct profiler *profiler, const struct strand *strand,
                               struct ending ending)
{
    const struct open_wait *wait = &strand->wait;
    bool is_mega_drive = wait->device == CAUSE_VBLANK;
    struct news news = {.cause = is_mega_drive ? CAUSE_BEAM : wait->device};
    if (wait->device == CAUSE_FILL && wait->end - wait->start < LONGEST_FILL_CYCLES)
        return news;
    uint64_t slack = is_mega_drive ? BEAM_SLACK_CYCLES : 0;
    uint64_t from = ending.from - time_min(slack, ending.from);
    if (!is_mega_drive && flips_find(profiler, ending.from, ending.to, &news.signal))
        news.cause = CAUSE_FLIP;
    else if (mars_vdp_vblank(&profiler->world.mars.vdp, from).until <= ending.to + slack)
        news.cause = CAUSE_VBLANK;
    return news;
}

/* A wait that reads nothing that the trace shows is for a variable that a handler sets. */
static struct news find_cause(const struct profiler *profiler, const struct strand *strand)
{
    enum wait_cause device = strand->wait.device;
    struct ending ending = find_ending(strand);
    if (ending.read)
        return *ending.read;
    if (device == CAUSE_BEAM || device == CAUSE_FILL || device == CAUSE_VBLANK)
        return video_cause(profiler, strand, ending);
    if (ending.handler && (device == CAUSE_UNKNOWN || device == CAUSE_PAD))
        return *ending.handler;
    return (struct news){.cause = device};
}

/* NULL if there is no room for another. */
static struct wait *find_wait(struct profiler *profiler, enum cpu cpu, uint32_t pc,
                              struct news cause)
{
    if (cause.cause != CAUSE_CPU)
        cause = (struct news){.cause = cause.cause};
    struct table_key key = {(uint64_t)pc << 32 | cause.signal.pc,
                            cause.cause << 16 | cause.signal.cpu << 8 | cpu};
    struct wait *wait = table_find(&profiler->waits, key);
    if (wait || profiler->waits.count == MOST_WAITS)
        return wait;
    wait = table_add(&profiler->waits, key, sizeof *wait);
    *wait = (struct wait){cpu, pc, cause.cause, cause.signal, .address = cause.address};
    return wait;
}

void waits_count_message(struct profiler *profiler, enum cpu cpu, struct news news, bool is_comm)
{
    struct wait *wait =
        is_in_range(profiler, news.start) ? find_wait(profiler, cpu, news.read_pc, news) : NULL;
    if (!wait)
        return;
    wait->is_comm |= is_comm;
    wait->messages++;
    wait->early_cycles += news.start - news.signal.time;
}

/* A message that was waited for was not early, though its read came a little after it. */
static void count(struct profiler *profiler, const struct strand *strand, struct news cause)
{
    const struct open_wait *open = &strand->wait;
    struct wait *wait =
        find_wait(profiler, strand->cpu, cause.read_pc ? cause.read_pc : open->head->start, cause);
    if (!wait)
        return;
    wait->count++;
    wait->cycles += open->counted;
    wait->longest_cycles = time_max(wait->longest_cycles, open->counted);
    if (wait->messages && is_in_range(profiler, cause.start))
        wait->early_cycles -= time_min(cause.start - cause.signal.time, wait->early_cycles);
}

void waits_end(struct profiler *profiler, struct strand *strand)
{
    struct open_wait *wait = &strand->wait;
    if (!wait->head)
        return;
    /* What the end of the run cuts short has not been ended by anything. */
    bool is_cut = wait->end + wait->period >= profiler->last_time;
    struct news cause =
        is_cut ? (struct news){.cause = CAUSE_UNKNOWN} : find_cause(profiler, strand);
    *LIST_GROW(strand->episodes) =
        (struct episode){wait->start, wait->end, cause.cause, cause.signal,
                         .is_crowded = 2 * wait->cycles < wait->end - wait->start};
    if (wait->counted && wait->head->start != NO_ADDRESS)
        count(profiler, strand, cause);
    wait->head = NULL;
}
