/* Running ahead, with the host's scheduler replaced by a seed: toy actors and the daemon take turns
 * in one process, in any order, and must end as a plain run in order of stamp does. */
#include "cosim/busd/daemon.h"
#include "shm/actor.h"
#include "shm/alloc.h"
#include "shm/wait.h"
#include "tests/support/seeds.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>

enum { ACTORS = 3, PARTS = 12, END = 400000, POLL_PERIOD = 7, SEEDS = 120, TALKATIVE_SEED = 5 };
enum { MEMORY_BYTES = 256, BRIEF_WAIT_ROUNDS = 2000 };
enum { STACK_BYTES = 1 << 18, MOST_TURNS = 1 << 22 };

struct toy_state {
    uint32_t parts[PARTS]; /* each hangs on the order of all its writes */
    uint64_t now;
    uint32_t sum; /* of all that it has read, which decides what it does next */
    uint32_t polls_left, polled_part, polled_value;
};

struct toy {
    struct toy_state state;
    unsigned self, read_one_in, longest_step;
    struct actor *actor; /* or, in the plain run: */
    uint32_t *parts;
    uint8_t (*memories)[MEMORY_BYTES];
};

static uint32_t draw(struct toy *toy, uint32_t below)
{
    toy->state.sum = toy->state.sum * 1664525 + 1013904223;
    return (toy->state.sum >> 8) % below;
}

static void fold(uint32_t parts[PARTS], const struct bus_event *event)
{
    uint32_t *part = &parts[__builtin_ctz(event->tag)];
    *part = *part * 31 + event->value;
}

static uint32_t read_part(struct toy *toy, uint32_t part)
{
    if (!toy->actor)
        return toy->parts[part];
    actor_read_parts(toy->actor, toy->state.now, 1u << part);
    return toy->state.parts[part];
}

static uint8_t read_byte(struct toy *toy, unsigned memory, uint32_t offset)
{
    return toy->actor ? *actor_read_memory(toy->actor, toy->state.now, memory, offset, 1)
                      : toy->memories[memory][offset];
}

static void post(struct toy *toy, unsigned channel, uint32_t tag, uint32_t value)
{
    if (toy->actor)
        actor_post(toy->actor, channel, toy->state.now, tag, value);
    else if (channel == BUS_CONTROL)
        fold(toy->parts, &(struct bus_event){0, tag, value});
    else
        bus_store_apply(toy->memories[channel], &(struct bus_event){0, tag, value});
}

/* The passes that are skipped leave this out. */
static void repeat_store(struct toy *toy)
{
    struct bus_store store = bus_store(0, 4, toy->state.polled_value);
    post(toy, BUS_MEMORY + 1, store.tag, store.value);
    if (toy->actor && actor_loop_allow_writes(toy->actor))
        actor_loop_add_line(toy->actor, 1, 0);
}

static void poll_once(struct toy *toy, uint64_t skip_limit)
{
    struct toy_state *state = &toy->state;
    if (toy->actor)
        actor_loop_begin(toy->actor, state->now);
    bool changed = read_part(toy, state->polled_part) != state->polled_value;
    bool repeats = state->polled_part % 2;
    if (repeats)
        repeat_store(toy);
    state->now += POLL_PERIOD;
    state->polls_left = changed ? 0 : state->polls_left - 1;
    /* A rerun need not skip what the first run did. */
    if (!toy->actor || !state->polls_left || (repeats && !toy->actor->ahead.is_in_slice))
        return;
    uint64_t limit = stamp_min(skip_limit, state->now + (uint64_t)state->polls_left * POLL_PERIOD);
    uint64_t steady = stamp_max(actor_park(toy->actor, state->now, 0, limit), state->now);
    state->polls_left -= (steady - state->now) / POLL_PERIOD;
    state->now = steady - (steady - state->now) % POLL_PERIOD;
}

static void write_something(struct toy *toy, unsigned memory)
{
    unsigned size = 1u << draw(toy, 3);
    uint32_t offset = draw(toy, 8) ? draw(toy, MEMORY_BYTES / size) * size : 0;
    struct bus_store store = draw(toy, 20) ? bus_store(offset, size, toy->state.sum)
                                           : bus_fill(offset / 4 * 2, 20, toy->state.sum & 0xffff);
    if (draw(toy, 2))
        post(toy, BUS_MEMORY + memory, store.tag, store.value);
    else
        post(toy, BUS_CONTROL, 1u << draw(toy, PARTS), offset);
}

static void step(struct toy *toy, bool has_both_memories, uint64_t skip_limit)
{
    struct toy_state *state = &toy->state;
    if (state->polls_left) {
        poll_once(toy, skip_limit);
        return;
    }
    unsigned memory = has_both_memories ? draw(toy, BUS_MEMORIES) : 1;
    uint32_t read = 0;
    if (draw(toy, toy->read_one_in)) {
        write_something(toy, memory);
    } else if (draw(toy, 2)) {
        read = read_byte(toy, memory, draw(toy, MEMORY_BYTES));
    } else {
        state->polled_part = draw(toy, PARTS);
        read = state->polled_value = read_part(toy, state->polled_part);
        read += read_byte(toy, 1, 0);
        state->polls_left = draw(toy, 4) ? 0 : draw(toy, 2000);
    }
    state->sum += read;
    state->now += 1 + draw(toy, toy->longest_step);
}

static uint64_t toy_now(void *context)
{
    return ((struct toy *)context)->state.now;
}

static void toy_run(void *context, uint64_t until, uint64_t skip_limit)
{
    struct toy *toy = context;
    while (toy->state.now < until)
        step(toy, toy->actor->bus.self > 0, skip_limit);
}

static void toy_apply(void *context, const struct bus_event *events, size_t count, uint32_t parts)
{
    (void)parts;
    for (size_t i = 0; i < count; i++)
        fold(((struct toy *)context)->state.parts, &events[i]);
}

static void toy_restored(void *context)
{
    (void)context;
}

static void toy_hear(void *context, uint64_t time)
{
    (void)context;
    (void)time;
}

static struct toy toy_for(unsigned seed, unsigned actor)
{
    return (struct toy){.state.sum = seed * ACTORS + actor,
                        .self = actor,
                        .read_one_in = 2u << (seed + actor) % 6,
                        .longest_step = seed % 10 == TALKATIVE_SEED ? 300 : 3000};
}

struct plain {
    struct toy toys[ACTORS];
    uint32_t parts[PARTS];
    uint8_t memories[BUS_MEMORIES][MEMORY_BYTES];
};

static void run_plainly(struct plain *plain, unsigned seed)
{
    for (unsigned i = 0; i < ACTORS; i++) {
        plain->toys[i] = toy_for(seed, i);
        plain->toys[i].parts = plain->parts;
        plain->toys[i].memories = plain->memories;
    }
    for (;;) {
        unsigned next = 0;
        for (unsigned i = 1; i < ACTORS; i++)
            if (plain->toys[i].state.now < plain->toys[next].state.now)
                next = i;
        if (plain->toys[next].state.now >= END)
            return;
        step(&plain->toys[next], next > 0, 0);
    }
}

/* An actor may wait in the midst of a read, so each runs on a stack of its own. These take
 * the place of shm/wait.c. */
static struct actor actors[ACTORS];
static ucontext_t scheduler, contexts[ACTORS];
static unsigned waits_in_slices;

void bus_wait(struct bus *bus)
{
    waits_in_slices += actors[bus->self].ahead.is_in_slice;
    bus->wait.rounds++;
    swapcontext(&contexts[bus->self], &scheduler);
}

bool bus_wait_briefly(struct bus *bus)
{
    bus_wait(bus);
    return bus->wait.rounds < BRIEF_WAIT_ROUNDS;
}

bool bus_core_is_idle(const struct bus *bus)
{
    (void)bus;
    return false;
}

void bus_wait_over(struct bus *bus)
{
    bus->wait.rounds = 0;
}

void bus_wake(struct bus *bus, uint32_t parties)
{
    (void)bus;
    (void)parties;
}

static void take_turns(int self)
{
    for (;;) {
        actor_turn(&actors[self]);
        bus_wait(&actors[self].bus);
    }
}

static void join(struct toy *toy, struct bus bus, bool talks)
{
    struct actor *actor = &actors[toy->self];
    ucontext_t *context = &contexts[toy->self];
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = alloc_zeroed(1, STACK_BYTES), .ss_size = STACK_BYTES};
    makecontext(context, (void (*)(void))take_turns, 1, (int)toy->self);
    bus.self = toy->self;
    toy->actor = actor;
    actor_init(actor, &bus,
               &(struct actor_model){
                   .context = toy,
                   .state = &toy->state,
                   .state_bytes = sizeof toy->state,
                   .shared = toy->state.parts,
                   .shared_bytes = sizeof toy->state.parts,
                   .now = toy_now,
                   .run = toy_run,
                   .apply = toy_apply,
                   .restored = toy_restored,
                   .hear = talks ? toy_hear : NULL,
                   .talk_parts = BUS_EVERY_PART,
               });
}

START_TEST(any_order_of_turns_gives_the_plain_result)
{
    static struct plain plain;
    static struct toy toys[ACTORS];
    static struct daemon daemon;
    unsigned seed = (unsigned)_i;
    bool talks = seed % 4;
    run_plainly(&plain, seed);

    struct bus bus;
    struct bus_plan plan = {.actor_count = ACTORS,
                            .window = 2000u << seed % 7,
                            .log_bytes = 1 << 20,
                            .memory_bytes = {MEMORY_BYTES, MEMORY_BYTES},
                            .memory_users = {6, 7}};
    ck_assert_int_eq(close(bus_create(&bus, &plan)), 0);
    for (unsigned i = 0; i < ACTORS; i++) {
        toys[i] = toy_for(seed, i);
        join(&toys[i], bus, talks);
    }
    bus.self = BUS_DAEMON;
    daemon_init(&daemon, &bus);

    for (uint64_t stop = END / 2; stop <= END; stop += END / 2) {
        shared_set(&bus.segment->stop, bus_stamp(stop, 0));
        for (unsigned halted = 0, turns_left = MOST_TURNS; halted != (1u << ACTORS) - 1;) {
            if (!turns_left--)
                ck_abort_msg("the actors wait for each other");
            unsigned who = (unsigned)rand_r(&seed) % (ACTORS + 1);
            if (who == ACTORS) {
                daemon_turn(&daemon);
                continue;
            }
            for (unsigned turns = 1u << rand_r(&seed) % 4; turns > 0; turns--)
                swapcontext(&scheduler, &contexts[who]);
            halted |= (actors[who].status.halted_at == bus_stamp(stop, 0)) << who;
        }
    }

    for (unsigned i = 0; i < ACTORS; i++) {
        ck_assert_uint_eq(toys[i].state.sum, plain.toys[i].state.sum);
        ck_assert_uint_eq(toys[i].state.now, plain.toys[i].state.now);
        ck_assert_mem_eq(toys[i].state.parts, plain.parts, sizeof plain.parts);
    }
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++)
        ck_assert_mem_eq(bus_memory(&bus, memory), plain.memories[memory], MEMORY_BYTES);
    if (_i == TALKATIVE_SEED)
        ck_assert_uint_gt(waits_in_slices, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ahead");
    TCase *turns = tcase_create("turns");
    tcase_add_loop_test(turns, any_order_of_turns_gives_the_plain_result, 0, seeds_wanted(SEEDS));
    suite_add_tcase(suite, turns);
    return suite;
}
