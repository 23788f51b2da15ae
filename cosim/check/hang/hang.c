#include "cosim/check/hang/hang.h"

#include "cosim/check/hang/suspect.h"
#include "cosim/check/race/channels.h"
#include "cosim/check/types.h"
#include "shm/alloc.h"

/* Two frames show that no V blank or H blank interrupt is still to come for the first time. */
enum { PROVEN_FRAMES = 2, LONG_FRAMES = 120, PLAYER_FRAMES = 8 };

static const struct loss *find_miss(struct race *race, const struct suspect *suspect)
{
    const struct future_read *read = &suspect->awaited->read;
    for (uint32_t at = read->key; at < read->key + read->size && at < SPOT_END; at++) {
        const struct channel *channel = race_channel(race, at);
        if (channel && channel->waiters[suspect->wait->cpu].has_missed)
            return &channel->waiters[suspect->wait->cpu].miss;
    }
    return NULL;
}

/* A store to SDRAM is no message until another CPU has touched it, and the slave may never have. */
static struct message unread_request(struct search *search, const struct suspect *suspect)
{
    struct race *race = search->future.race;
    struct message last = {0};
    if (suspect->wait->cpu != CPU_MSH2 || suspect->awaited->read.key >= SPOT_FRAMES)
        return last;
    uint32_t stack =
        (search->future.cpus[CPU_MSH2].start.registers[FLOW_SP].bits - 1) % MARS_SDRAM_BYTES;
    for (uint32_t spot = SPOT_SDRAM; spot < SPOT_FRAMES; spot++) {
        bool is_near_stack = spot - stack + FUTURE_STACK_BYTES < 2 * FUTURE_STACK_BYTES;
        if (shadow_cell(&race->shadow, spot)->users != 1U << CPU_MSH2 || is_near_stack)
            continue;
        const struct moment *write = shadow_at(&race->shadow, LAYER_WRITES, spot);
        if (write->time > last.at.time && !(write->mark & MARK_HANDLER) &&
            race->context->memory[spot])
            last = (struct message){*write, spot, write->time};
    }
    return last;
}

/* A request and an acknowledgement look alike. A client is the side that spoke first. */
static const struct message *find_request(struct search *search, struct suspect *suspect)
{
    struct race *race = search->future.race;
    enum cpu cpu = suspect->wait->cpu;
    const struct message *message = &race->messages[cpu][search->future.cpus[cpu].handlers > 0];
    suspect->unread = unread_request(search, suspect);
    if (suspect->unread.at.time > message->at.time)
        message = &suspect->unread;
    for (unsigned i = 0; i < race->sites.count; i++) {
        const struct site *site = &race->sites.items[i];
        if (site->actor == cpu &&
            site->place.pc - suspect->at.pc + FUTURE_LOOP_BYTES < 2 * FUTURE_LOOP_BYTES &&
            site->first_signal && site->spot - suspect->awaited->read.key < CELL_BYTES &&
            (message->at.time < site->last_signal || message->first_time > site->first_signal))
            return NULL;
    }
    return message->at.time ? message : NULL;
}

static bool is_in_interrupt(const struct search *search, enum cpu cpu)
{
    const struct call_stack *stack = &search->future.race->context->stacks[cpu];
    for (unsigned i = search->future.cpus[cpu].depth; i; i--) {
        if (stack->frames[i].is_handler)
            return stack->frames[i].level &&
                   (stack->mask >= stack->frames[i].level || search->future.cpus[cpu].is_reentered);
    }
    return false;
}

static bool find_partner(struct search *search, struct suspect *suspect)
{
    for (suspect->partner = 0; suspect->partner < CPU_COUNT; suspect->partner++) {
        const struct wait *other = &search->waits[suspect->partner];
        const struct future_read *own = &suspect->awaited->read, *theirs = &other->awaited[0].read;
        if (other != suspect->wait && other->count == 1 && suspect->wait->count == 1 &&
            theirs->key != own->key && wait_holds_up(&search->future, other, own) &&
            wait_holds_up(&search->future, suspect->wait, theirs))
            return true;
    }
    return false;
}

/* Where the 68000 can leave a command: COMM, and SDRAM if what-if wiring leads there. */
static bool is_mailbox(const struct search *search, uint32_t key)
{
    return (key >= SPOT_COMM && key < SPOT_END) ||
           (key < SPOT_FRAMES && search->future.race->context->mars.cart.sdram_window);
}

/* A slave that is never given work is idle, and so is a master that the 68000 does not call on. */
static bool has_work_left(const struct search *search, const struct suspect *suspect)
{
    enum cpu cpu = suspect->wait->cpu;
    bool is_comm = is_mailbox(search, suspect->awaited->read.key);
    return suspect->wait->is_pure &&
           (cpu == CPU_M68K || (cpu == CPU_MSH2 && (!is_comm || search->waits[CPU_M68K].count)));
}

/* An endless loop that says "ready" and waits for a command looks like one that asks and waits for
 * the answer. The 68000 commands both SH-2s and the master the slave, but the master may also call
 * on a 68000 that has not finished. */
static bool may_be_client(const struct search *search, const struct suspect *suspect)
{
    struct race *race = search->future.race;
    enum cpu cpu = suspect->wait->cpu;
    if (cpu != CPU_MSH2)
        return cpu == CPU_M68K;
    if (!suspect->request)
        return false;
    uint32_t spot = suspect->request->spot;
    if (!is_mailbox(search, spot))
        return true;
    const struct channel_byte *flag = race_channel_byte(race, spot);
    return (flag && flag->waiters >> CPU_SSH2 & 1) || !search->waits[CPU_M68K].is_finished;
}

static enum need need_of(struct search *search, struct suspect *suspect)
{
    struct future *future = &search->future;
    const struct awaited *awaited = suspect->awaited;
    uint32_t key = awaited->read.key;
    const struct channel_byte *flag = key < SPOT_END ? race_channel_byte(future->race, key) : NULL;
    if (awaited->is_stale)
        return NEED_STALE;
    if (suspect->miss)
        return NEED_MISSED;
    if (is_in_interrupt(search, suspect->wait->cpu))
        return NEED_HANDLER;
    if (flag && flag->is_lock)
        return NEED_LOCK;
    bool is_alone = suspect->wait->count == 1 && suspect->wait->is_pure;
    if (suspect->wait->count == 1 && key >= KEY_CMD && key < KEY_COUNT &&
        (key != KEY_DREQ || awaited->wants_zero || awaited->read.address >= DMAC_ADDRESS))
        return NEED_DEVICE;
    if (find_partner(search, suspect))
        return NEED_MUTUAL;

    struct finding_site site = check_site(future->race->context, NULL, suspect->at);
    bool comes_round = wait_comes_round(future, suspect->wait, &site, NULL);
    if (comes_round && !may_be_client(search, suspect))
        return NEED_NONE;
    if (awaited->wants_zero && suspect->change && !(suspect->change->mark & MARK_BOOT) &&
        (is_alone || actor_cpu(suspect->change->actor) == suspect->wait->cpu))
        return NEED_CLEAR;
    if (suspect->request) {
        struct finding_site request = check_site(future->race->context, NULL, suspect->request->at);
        return wait_comes_round(future, suspect->wait, &site, &request) ? NEED_NONE : NEED_ANSWER;
    }
    return has_work_left(search, suspect) && !comes_round ? NEED_SEQUEL : NEED_NONE;
}

/* Whether an unproven wait is worth a warning. While the pads are read, another CPU that has taken
 * the request may be waiting for the player. */
static bool is_overdue(const struct search *search, const struct suspect *suspect, enum need need)
{
    const struct future *future = &search->future;
    if (future->cpus[suspect->wait->cpu].is_reentered &&
        future->cpus[suspect->wait->cpu].handlers > HISTORY_DEPTH)
        return true;
    if (suspect->awaited->frames < LONG_FRAMES)
        return false;
    if (need <= NEED_MUTUAL)
        return true;
    bool is_unread = false;
    if (suspect->request && suspect->request->spot < SPOT_END) {
        is_unread = true;
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
            is_unread &= cpu == suspect->wait->cpu ||
                         shadow_at(&future->race->shadow, cpu, suspect->request->spot)->time <
                             suspect->request->at.time;
        }
    }
    bool pal = future->race->context->pal;
    bool has_player = frame_at_time(future->time - future->history->pad_time, pal) < PLAYER_FRAMES;
    return suspect->wait->cpu != CPU_SSH2 && (!has_player || (is_unread && need != NEED_SEQUEL));
}

/* Returns whether it made a finding. */
static bool examine(struct search *search, const struct wait *wait, const struct awaited *awaited)
{
    struct future *future = &search->future;
    struct check_context *context = future->race->context;
    struct suspect suspect = {
        .wait = wait,
        .awaited = awaited,
        .at = {future->time - frame_start_time(awaited->frames, context->pal), awaited->read.pc,
               context->stacks[wait->cpu].frames[future->cpus[wait->cpu].depth].node, wait->cpu, 0},
        .change = future_last_change(future, &awaited->read),
    };
    suspect.request = find_request(search, &suspect);
    suspect.miss = find_miss(future->race, &suspect);
    enum need need = need_of(search, &suspect);
    if (need == NEED_NONE)
        return false;
    if (need != NEED_STALE)
        future_settle(future, wait->cpu, FUTURE_ALL, &awaited->read);
    bool is_proven = need == NEED_STALE || !wait_can_end(future, wait);
    if (!is_proven && !is_overdue(search, &suspect, need))
        return false;

    if (need == NEED_STALE)
        stale_prove(search->stale, wait->cpu, awaited->read.address);
    if (need == NEED_MISSED)
        channels_confirm_miss(future->race, suspect.miss);
    struct finding *finding = check_report(
        context,
        &(struct check_claim){.type = &sharing_types[is_proven ? TYPE_DEADLOCK : TYPE_LONG_WAIT],
                              .severity = is_proven ? SEVERITY_ERROR : SEVERITY_WARNING,
                              .role = "waiting",
                              .at = suspect.at,
                              .address = awaited->read.address});
    if (finding)
        suspect_describe(finding, search, &suspect, need);
    return true;
}

void hang_search(struct stale *stale, const struct history *history, uint64_t time,
                 const struct check_probe *probe)
{
    struct search *search = alloc_zeroed(1, sizeof *search);
    search->stale = stale;
    search->future.race = stale->race;
    search->future.history = history;
    search->future.probe = probe;
    search->future.time = time;
    future_init(&search->future);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        wait_find(&search->future, cpu, PROVEN_FRAMES, &search->waits[cpu]);
    /* The 68000 mostly waits for an SH-2, and the master for the slave: the cause comes first. */
    for (int cpu = CPU_SSH2; cpu >= CPU_M68K; cpu--) {
        const struct wait *wait = &search->waits[cpu];
        for (unsigned i = 0; i < wait->count && !examine(search, wait, &wait->awaited[i]); i++)
            continue;
    }
    free(search);
}
