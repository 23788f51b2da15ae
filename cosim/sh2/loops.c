/* One pass suggests a stride for each register. The next is run with those strides carried through
 * each instruction. If they come out as they went in, and no address or stored value hung on them,
 * then every later pass does the same until a comparison turns or something that was read changes.
 * A poll is the case of all strides 0. Several heads are followed at once, so that a delay loop
 * inside a poll is skipped first and the poll then as a whole. */
#include "cosim/sh2/core.h"

#include <string.h>

enum {
    /* In instructions: a watch that skips nothing; a first pass; the way on to an outer loop. */
    WATCH_BUDGET = 192,
    LONGEST_PASS = 48,
    LONGEST_DETOUR = 10,
    MOST_FAILURES = 4,
    /* Watching costs about as much as this many passes of compiled code. */
    PASSES_THAT_PAY = 32,
    POLLS_THAT_PAY = 8,
    /* The most passes between two watches. Those that read the bus are dear, so such a loop is
     * tried again sooner, and very soon if it merely ended before anything was known of it. */
    ENDED_POLL_BACKOFF = 32,
    POLL_BACKOFF = 1024,
    MOST_BACKOFF = 8192,
    /* Keeps the difference of two steps from overflowing. */
    LARGEST_STEP = 1 << 24,
};

#define UNLIMITED UINT32_MAX
#define SIGN_BIT 0x80000000U

static uint64_t writing_cycles(const struct sh2_state *state)
{
    return time_max(state->bus_free_at, state->now) - state->now;
}

static void start_pass(const struct loop_watch *watch, struct loop_candidate *loop,
                       const struct sh2_state *state)
{
    memcpy(loop->start, state->registers, sizeof loop->start);
    loop->start_time = state->now;
    loop->start_bus_cycles = state->bus_cycles;
    loop->start_writing = writing_cycles(state);
    loop->start_counts = watch->stores.counts;
    loop->start_pipeline = state->pipeline;
    loop->start_holders = watch->bits.holders;
    loop->moving = loop->touched = loop->inputs = 0;
    memcpy(loop->steps, loop->strides, sizeof loop->steps);
    for (unsigned r = 0; r < GENERAL_REGISTERS && loop->has_strides; r++)
        loop->moving |= (loop->strides[r] != 0) << r;
    loop->room = TIME_NEVER;
    loop->regular = state->units.divu.ready_at <= state->now;
}

static void add_candidate(struct loop_watch *watch, const struct sh2_state *state)
{
    if (watch->count == LOOP_CANDIDATES)
        memmove(watch->candidates, watch->candidates + 1,
                --watch->count * sizeof *watch->candidates);
    struct loop_candidate *loop = &watch->candidates[watch->count++];
    loop->head = state->pc;
    loop->passes = loop->failures = 0;
    loop->has_strides = watch->last.has_strides && watch->last.head == loop->head;
    if (loop->has_strides)
        memcpy(loop->strides, watch->last.strides, sizeof loop->strides);
    else
        memset(loop->strides, 0, sizeof loop->strides);
    start_pass(watch, loop, state);
}

void sh2_loop_begin(struct sh2 *cpu, uint32_t branch)
{
    struct loop_watch *watch = &cpu->loops;
    watch->first_head = cpu->state->pc;
    watch->first_branch = branch;
    watch->budget = WATCH_BUDGET;
    watch->polled = watch->paid = false;
    watch->patience[loop_index(watch->first_branch)] = 0;
    if (cpu->dma_active)
        return;
    watch->strayed = 0;
    watch->may_stray = LONGEST_PASS;
    watch->units_steady = TIME_NEVER;
    polled_bits_reset(&watch->bits, cpu->bus.busy_word);
    loop_stores_reset(&watch->stores);
    add_candidate(watch, cpu->state);
    cpu->bus.gate.begin(cpu->bus.gate.context);
    if (watch->last.counter.size && watch->last.head == watch->first_head)
        loop_stores_expect_counter(cpu, watch->last.counter);
}

static void give_up(struct sh2 *cpu, unsigned poll_backoff)
{
    struct loop_watch *watch = &cpu->loops;
    unsigned index = loop_index(watch->first_branch);
    unsigned backoff = watch->paid ? 0 : watch->backoff[index] * 2 + 1;
    watch->backoff[index] = time_min(backoff, watch->polled ? poll_backoff : MOST_BACKOFF);
    watch->patience[index] = watch->backoff[index];
    watch->count = 0;
    if (cpu->bus.end_loop)
        cpu->bus.end_loop(cpu->bus.context);
}

void sh2_forget_loop(struct sh2 *cpu)
{
    if (cpu->loops.count)
        give_up(cpu, ENDED_POLL_BACKOFF);
}

/* Limits the passes to those in which `value` stays within 0 to `most`. */
static void keep_within(struct loop_candidate *loop, uint32_t value, uint32_t step, uint32_t most)
{
    if (step + LARGEST_STEP > 2 * LARGEST_STEP)
        loop->regular = false;
    else if (step)
        loop->room = time_min(loop->room, step & SIGN_BIT ? value / -step : (most - value) / step);
}

/* Limits them to those in which `difference` neither reaches, passes nor leaves 0. */
static void keep_apart(struct loop_candidate *loop, uint32_t difference, uint32_t step)
{
    if (difference)
        keep_within(loop, difference - 1, step, UINT32_MAX - 1);
    else if (step)
        loop->room = 0;
}

static uint32_t step_of(const struct loop_candidate *loop, unsigned reg)
{
    return reg < GENERAL_REGISTERS ? loop->steps[reg] : 0;
}

/* The step of the result of an instruction that reads a moving register. */
static uint32_t carry_steps(struct loop_candidate *loop, const struct sh2_state *state,
                            const struct sh2_insn *insn)
{
    uint32_t d = state->registers[insn->d];
    uint32_t s = state->registers[insn->s] + insn->imm;
    uint32_t d_step = step_of(loop, insn->d);
    uint32_t s_step = step_of(loop, insn->s);
    uint32_t bias = insn->op == OP_CMP_GE || insn->op == OP_CMP_GT ? SIGN_BIT : 0;
    uint32_t mask = insn->size == 1 ? UINT8_MAX : UINT16_MAX;
    switch (insn->op) {
    case OP_MOV:
        loop->regular &= insn->d < GENERAL_REGISTERS;
        return s_step;
    case OP_ADD:
        return d_step + s_step;
    case OP_SUB:
        return d_step - s_step;
    case OP_DT:
        keep_apart(loop, d - 1, d_step);
        return d_step;
    case OP_EXTU:
    case OP_EXTS:
        keep_within(loop, (s + (insn->op == OP_EXTS ? mask / 2 + 1 : 0)) & mask, s_step, mask);
        return s_step;
    case OP_TST:
        loop->regular &= insn->d == insn->s;
        keep_apart(loop, d, d_step);
        return 0;
    case OP_CMP_HS:
    case OP_CMP_HI:
    case OP_CMP_GE:
    case OP_CMP_GT:
        keep_within(loop, d + bias, d_step, UINT32_MAX);
        keep_within(loop, s + bias, s_step, UINT32_MAX);
        __attribute__((fallthrough));
    case OP_CMP_EQ:
        keep_apart(loop, d - s, d_step - s_step);
        return 0;
    default:
        loop->regular = false;
        return 0;
    }
}

static void follow_count(struct loop_candidate *loop, const struct loop_stores *stores,
                         const struct sh2_insn *insn)
{
    bool from_memory = insn->s == stores->holder;
    loop->count_step = from_memory ? stores->added : step_of(loop, insn->s);
    loop->regular &= !step_of(loop, insn->base) && !step_of(loop, insn->index) &&
                     !(from_memory && stores->loaded_at < loop->start_time);
}

static void follow_steps(struct loop_candidate *loop, const struct sh2_state *state,
                         const struct sh2_insn *insn, uint16_t written)
{
    uint32_t step = insn->reads & loop->moving ? carry_steps(loop, state, insn) : 0;
    if (written) {
        loop->steps[insn->d] = step;
        loop->moving = step ? loop->moving | written : loop->moving & ~written;
    }
}

void sh2_loop_observe(struct sh2 *cpu, const struct sh2_insn *insn)
{
    struct loop_watch *watch = &cpu->loops;
    enum store_verdict verdict = insn->flags & INSN_STORES || watch->stores.counter.size
                                     ? loop_stores_follow(cpu, insn)
                                     : STORE_HARMLESS;
    if (verdict == STORE_HOPELESS || !--watch->budget || ++watch->strayed > watch->may_stray) {
        bool in_loop =
            cpu->state->pc - watch->first_head <= watch->first_branch + 2 - watch->first_head;
        bool failed = in_loop || watch->candidates[0].failures > 1 || !watch->budget;
        give_up(cpu, failed ? POLL_BACKOFF : ENDED_POLL_BACKOFF);
        return;
    }
    if (verdict == STORE_IRREGULAR)
        sh2_loop_disturb(watch);
    if (insn->flags & INSN_MEMORY || watch->bits.holders)
        polled_bits_follow(&watch->bits, cpu->state, insn);
    for (unsigned n = 0; n < watch->count; n++) {
        struct loop_candidate *loop = &watch->candidates[n];
        uint16_t written = insn->flags & INSN_WRITES_D ? (uint16_t)(1U << insn->d) : 0;
        loop->inputs |= insn->reads & ~loop->touched;
        loop->touched |= insn->reads | written;
        if (verdict == STORE_COUNTS)
            follow_count(loop, &watch->stores, insn);
        else if ((insn->reads | written) & loop->moving)
            follow_steps(loop, cpu->state, insn, written);
    }
}

/* Whether the pass loaded the counter into a register that still holds it. */
static bool holds_count(const struct loop_watch *watch, const struct loop_candidate *loop)
{
    return watch->stores.holder != SH2_ZERO && watch->stores.loaded_at >= loop->start_time;
}

/* Whether the pass that just ended bore out the strides. Takes new ones from it. */
static bool end_pass(const struct loop_watch *watch, struct loop_candidate *loop,
                     const struct sh2_state *state)
{
    const struct polled_bits *bits = &watch->bits;
    /* What the next pass needs of a copy is known only if this one began with a copy too. */
    loop->narrow = bits->address && bits->read_at >= loop->start_time && (uint16_t)~bits->needed &&
                   !(bits->holders & loop->inputs & ~loop->start_holders) &&
                   polled_bits_are_fresh(bits, loop->touched, loop->start_time);
    /* What a last pass will put right is left out of the comparison. */
    for (unsigned left = loop->narrow ? bits->holders : 0; left; left &= left - 1) {
        unsigned r = __builtin_ctz(left);
        loop->start[r] ^= (loop->start[r] ^ state->r[r]) & polled_bits_in(bits, r);
    }
    if (holds_count(watch, loop)) {
        loop->start[watch->stores.holder] = state->r[watch->stores.holder];
        loop->regular &= !(loop->inputs >> watch->stores.holder & 1);
    }
    uint32_t differences = 0;
    uint32_t strides = 0;
    for (unsigned r = 0; r < GENERAL_REGISTERS; r++) {
        uint32_t stride = state->r[r] - loop->start[r];
        differences |= (stride ^ loop->strides[r]) | (stride ^ loop->steps[r]);
        strides |= loop->strides[r] = stride;
    }
    loop->has_strides = strides;
    for (unsigned r = GENERAL_REGISTERS; r < SH2_ZERO; r++)
        differences |= state->registers[r] ^ loop->start[r];
    loop->passes++;
    return loop->regular && !differences && writing_cycles(state) == loop->start_writing &&
           watch->stores.counts - loop->start_counts <= 1 &&
           state->pipeline.shielded == loop->start_pipeline.shielded;
}

static void post_counts(struct sh2 *cpu, const struct loop_candidate *loop, uint64_t passes,
                        uint64_t period)
{
    struct loop_stores *stores = &cpu->loops.stores;
    struct loop_store *counter = &stores->counter;
    cpu->bus.count(cpu->bus.context,
                   (struct sh2_count){stores->counted_at + period, period, passes,
                                      stores->counter_pc, counter->address & BUS_ADDRESS_MASK,
                                      counter->size, counter->value + loop->count_step,
                                      loop->count_step});
    stores->counts += passes;
}

static void skip_passes(struct sh2 *cpu, struct loop_candidate *loop, uint64_t passes)
{
    struct sh2_state *state = cpu->state;
    struct loop_watch *watch = &cpu->loops;
    uint64_t period = state->now - loop->start_time;
    profiling_skip(cpu->trace, state->now, passes, period);
    if (passes && watch->stores.counts != loop->start_counts)
        post_counts(cpu, loop, passes, period);
    for (unsigned r = 0; r < GENERAL_REGISTERS; r++)
        state->r[r] += (uint32_t)passes * loop->strides[r];
    state->bus_cycles += passes * (state->bus_cycles - loop->start_bus_cycles);
    state->now += passes * period;
    profiling_skip(cpu->trace, state->now, 0, period);
    state->bus_free_at = state->now + loop->start_writing;
    /* The others did not see these passes, which is harmless if their steps played no part. */
    for (unsigned n = 0; n < watch->count; n++)
        if (watch->candidates[n].moving & loop->touched)
            watch->candidates[n].regular = false;
    if (passes >= (watch->polled ? POLLS_THAT_PAY : PASSES_THAT_PAY)) {
        watch->paid |= loop->head == watch->first_head;
        watch->budget = WATCH_BUDGET;
        watch->last.head = loop->head;
        watch->last.counter = watch->stores.counter;
        watch->last.has_strides = loop->has_strides;
        if (loop->has_strides)
            memcpy(watch->last.strides, loop->strides, sizeof loop->strides);
    }
}

/* False if what the loop read is out of date. */
static bool try_skip(struct sh2 *cpu, struct loop_candidate *loop, uint32_t branch)
{
    struct loop_watch *watch = &cpu->loops;
    uint64_t now = cpu->state->now;
    uint64_t period = now - loop->start_time;
    uint64_t limit = time_min(cpu->next_event, watch->units_steady);
    if (loop->room < UNLIMITED && period < UNLIMITED)
        limit = time_min(limit, now + loop->room * period);
    else if (loop->room != TIME_NEVER)
        return true;
    if (limit < now + period || sh2_is_interrupted(cpu))
        return watch->units_steady >= now;
    if (cpu->reach < now + period) {
        /* Only this run is too short. The next may not be. */
        watch->budget = WATCH_BUDGET;
        return true;
    }
    const struct polled_bits *bits = &watch->bits;
    if (loop->narrow)
        cpu->bus.gate.narrow(cpu->bus.gate.context, bits->address & BUS_ADDRESS_MASK, bits->size,
                             bits->needed);
    uint64_t steady = sh2_ask_gate(cpu, limit);
    /* Copies of polled bits or of the counter are put right by a last pass, which this run must not
     * cut short. */
    bool runs_last = (loop->narrow && loop->touched & bits->holders) || holds_count(watch, loop);
    if (watch->count && steady >= now + period) {
        skip_passes(cpu, loop, (steady - now) / period - runs_last);
        if (runs_last) {
            cpu->until = time_max(cpu->until, cpu->state->now + period);
            sh2_set_deadline(cpu);
        }
        bool is_calm = cpu->is_limit_calm && steady == cpu->skip_limit;
        if ((steady - now) / period < loop->room && !is_calm) {
            /* Something is about to happen, so the passes up to then tell nothing. */
            give_up(cpu, ENDED_POLL_BACKOFF);
            int32_t *patience = &watch->patience[loop_index(branch)];
            if (*patience <= runs_last)
                *patience = runs_last + 1;
        }
    }
    return steady >= now;
}

void sh2_loop_arrive(struct sh2 *cpu, uint32_t branch)
{
    struct loop_watch *watch = &cpu->loops;
    unsigned strayed = watch->strayed;
    watch->strayed = 0;
    struct loop_candidate *loop = watch->candidates;
    while (loop < watch->candidates + watch->count && loop->head != cpu->state->pc)
        loop++;
    if (loop == watch->candidates + watch->count) {
        watch->may_stray = LONGEST_PASS;
        add_candidate(watch, cpu->state);
        return;
    }
    if (watch->count == 1)
        watch->may_stray = strayed + LONGEST_DETOUR;
    if (end_pass(watch, loop, cpu->state)) {
        loop->failures = 0;
        /* To the checks, a counter's first store after a change is still progress. */
        unsigned to_run = LOOP_PASSES_RUN + (watch->stores.counter.size != 0);
        if ((loop->passes >= to_run || !cpu->trace) && !try_skip(cpu, loop, branch)) {
            sh2_forget_loop(cpu);
            return;
        }
    } else if (++loop->failures == MOST_FAILURES) {
        watch->paid = false;
        watch->last = (struct loop_memory){0};
        give_up(cpu, POLL_BACKOFF);
    }
    start_pass(watch, loop, cpu->state);
}
