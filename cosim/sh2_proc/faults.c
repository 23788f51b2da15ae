#include "cosim/sh2_proc/faults.h"

#include "cosim/adapter/faults.h"
#include "cosim/sh2/cache.h"

enum {
    RETAIN_PERIOD_CYCLES = 64,
    TOCR_OLVLA = 0x02,
    VRES_LEVEL = 14,
    INTERRUPT_KINDS = FAULT_LEVEL_KINDS | 1 << FAULT_ERRATUM,
};

/* What the erratum keeps in its slot while a handler begins. */
union erratum {
    uint32_t kept;
    struct {
        uint8_t taken, missed; /* levels */
        uint8_t output;        /* TOCR_OLVLA as it was */
    };
};

static uint64_t now(const struct sh2_board *board)
{
    return board->state->chip.now;
}

static struct fault_cursor *cursor_of(struct sh2_board *board)
{
    return &board->state->adapter.faults;
}

static uint64_t end_of_span(const struct sh2_board *board, const struct fault *fault)
{
    return fault->span ? now(board) + fault->span : TIME_NEVER;
}

/* Only the order of a set's times counts, so ranks can stand in for them. */
static void make_newest(struct sh2_cache *cache, unsigned newest)
{
    unsigned set = newest % SH2_CACHE_SETS;
    uint64_t ranks[SH2_CACHE_WAYS] = {0};
    for (unsigned a = set; a < SH2_CACHE_SLOTS; a += SH2_CACHE_SETS) {
        for (unsigned b = a + SH2_CACHE_SETS; b < SH2_CACHE_SLOTS; b += SH2_CACHE_SETS) {
            bool is_older = b == newest || (a != newest && cache->used[a] < cache->used[b]);
            ranks[(is_older ? b : a) / SH2_CACHE_SETS]++;
        }
    }
    for (unsigned way = 0; way < SH2_CACHE_WAYS; way++)
        cache->used[way * SH2_CACHE_SETS + set] = ranks[way];
}

static void change_lines(struct sh2_board *board, const struct fault *fault)
{
    struct sh2_cache *cache = &board->state->chip.cache;
    uint32_t first = sh2_line_of(fault->where);
    uint32_t bytes = fault->where % SH2_LINE_BYTES + fault->amount;
    for (unsigned slot = 0; slot < SH2_CACHE_SLOTS; slot++) {
        if (cache->tags[slot] & TAG_INVALID || sh2_line_of(cache->tags[slot]) - first >= bytes)
            continue;
        if (fault->kind == FAULT_EVICT)
            cache->tags[slot] |= TAG_INVALID;
        else
            make_newest(cache, slot);
    }
    if (fault->kind == FAULT_EVICT)
        sh2_state_changed(board->cpu);
}

/* The slot keeps the cycles that are left of the span. */
static void retain(struct sh2_board *board, struct fault_slot *slot, const struct fault *fault,
                   uint32_t left)
{
    uint32_t period =
        fault->span ? (uint32_t)time_min(left, RETAIN_PERIOD_CYCLES) : RETAIN_PERIOD_CYCLES;
    change_lines(board, fault);
    if (period)
        fault_slot_activate(slot, now(board) + period, left - period);
    else
        fault_slot_end(slot, fault);
}

/* Of several at once, the slowest counts. */
static void set_bus_cycles(struct sh2_board *board)
{
    struct sh2_side *side = &board->state->side;
    side->contention_cycles -= side->fault_cycles;
    side->fault_cycles = 0;
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ACTIVE, 1u << FAULT_SLOW_BUS) {
        side->fault_cycles = (uint8_t)time_max(side->fault_cycles, slot->kept);
    }
    side->contention_cycles += side->fault_cycles;
}

/* A hold also draws out the boot. */
static void arm_common(struct sh2_board *board, struct fault_slot *slot, const struct fault *fault)
{
    struct sh2_side *side = &board->state->side;
    struct fault_place place = fault_place(board->adapter.cpu, fault->where);
    if (fault->kind == FAULT_BIT_FLIP && place.memory == FAULT_IN_SDRAM &&
        board->watch.is_selective)
        watch_note_change(&board->watch, place.offset, now(board));

    uint64_t before = time_max(cursor_of(board)->held_until, now(board));
    adapter_fault_armed(&board->adapter, slot, now(board));
    if (side->phase == SH2_TESTING || side->phase == SH2_LOADING)
        side->boot_at += time_max(cursor_of(board)->held_until, before) - before;
}

static bool is_on_chip(const struct fault *fault)
{
    return fault_is(fault, FAULT_LEVEL_KINDS) && fault->where >= FAULT_ON_CHIP;
}

static uint16_t source_bit(const struct fault *fault)
{
    return (uint16_t)(1U << (fault->where - FAULT_ON_CHIP));
}

static void armed(void *context, struct fault_slot *slot, const struct fault *fault)
{
    struct sh2_board *board = context;
    sh2_forget_loop(board->cpu);
    if (!fault_is(fault, FAULT_CACHE_KINDS | 1 << FAULT_SLOW_BUS | 1 << FAULT_SPURIOUS_INTERRUPT)) {
        arm_common(board, slot, fault);
        return;
    }
    adapter_fault_struck(&board->adapter, slot, now(board), fault->where);
    if (fault->kind == FAULT_EVICT) {
        change_lines(board, fault);
        fault_slot_end(slot, fault);
    } else if (fault->kind == FAULT_RETAIN) {
        retain(board, slot, fault, fault->span);
    } else if (fault->kind == FAULT_SLOW_BUS) {
        fault_slot_activate(slot, end_of_span(board, fault), fault->amount);
        set_bus_cycles(board);
    } else if (is_on_chip(fault)) {
        board->state->chip.units.intc.forced |= source_bit(fault);
        sh2_state_changed(board->cpu);
        fault_slot_end(slot, fault);
    } else {
        fault_slot_activate(slot, TIME_NEVER, fault->where);
        board->state->side.sample_at = 0;
    }
}

/* The slot stays until the request has been taken, lest the fault strike that one again. */
static void reveal_request(struct sh2_board *board, struct fault_slot *slot,
                           const struct fault *fault)
{
    board->state->chip.units.intc.hidden &= ~source_bit(fault);
    sh2_state_changed(board->cpu);
    fault_slot_activate(slot, TIME_NEVER, 0);
}

static void expired(void *context, struct fault_slot *slot, const struct fault *fault)
{
    struct sh2_board *board = context;
    sh2_forget_loop(board->cpu);
    if (fault_is(fault, INTERRUPT_KINDS))
        board->state->side.sample_at = 0;
    if (fault->kind == FAULT_RETAIN)
        retain(board, slot, fault, slot->kept);
    else if (fault->kind == FAULT_ERRATUM && !(union erratum){slot->kept}.missed)
        slot->phase = FAULT_ARMED;
    else if (is_on_chip(fault) && slot->kept)
        reveal_request(board, slot, fault);
    else
        adapter_fault_expired(&board->adapter, slot, now(board));
    set_bus_cycles(board);
}

static uint8_t timer_output(const struct sh2_board *board)
{
    return board->state->chip.units.frt.tocr & TOCR_OLVLA;
}

void faults_meet(struct sh2_board *board)
{
    const struct sh2_state *chip = &board->state->chip;
    struct fault_cursor *cursor = cursor_of(board);
    FOR_EACH_FAULT (slot, cursor, FAULT_ACTIVE, 1u << FAULT_ERRATUM) {
        if ((union erratum){slot->kept}.output != timer_output(board))
            slot->until = 0;
    }
    struct fault_boundary at = {board->adapter.cpu, chip->now, chip->pc,
                                board->state->side.phase == SH2_RUNNING, chip->asleep};
    fault_cursor_advance(cursor, &board->adapter.segment->faults, at,
                         &(struct fault_target){board, armed, expired});
    /* TOCR may be flipped and flipped back within a few instructions. */
    if (fault_cursor_find(cursor, FAULT_ACTIVE, 1u << FAULT_ERRATUM, NULL))
        cursor->due = chip->now + 1;
}

/* As the handler would have. */
static void clear_request(struct sh2_board *board, unsigned level)
{
    struct adapter *adapter = &board->adapter;
    unsigned offset = MARS_CLEAR_VRES + VRES_LEVEL - level;
    adapter_write_register(adapter, now(board), offset, 2, 0);
    mars_irq_write(&board->state->side.irq, &adapter->state->shared.mars, now(board), offset,
                   (struct mars_bits){0});
}

static void strike_request(struct sh2_board *board, unsigned level)
{
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ARMED, FAULT_LEVEL_KINDS) {
        const struct fault *fault = adapter_fault(&board->adapter, slot);
        if (fault->where && fault->where != level)
            continue;
        bool is_lost = fault->kind == FAULT_LOST_INTERRUPT;
        adapter_fault_struck(&board->adapter, slot, now(board), level);
        fault_slot_activate(slot, now(board) + (is_lost ? 1 : time_max(fault->amount, 1)), level);
        if (is_lost)
            clear_request(board, level);
        return;
    }
}

/* Sega's bulletin: a request that arrives while a lower one is acknowledged goes unseen until the
 * level's code changes, which the workaround forces through the timer's output pin. */
static bool is_missed(struct sh2_board *board, struct fault_slot *slot, unsigned level)
{
    union erratum erratum = {slot->kept};
    if (!erratum.missed && level > erratum.taken) {
        erratum.missed = (uint8_t)level;
        adapter_fault_struck(&board->adapter, slot, now(board), level);
        fault_slot_activate(slot, TIME_NEVER, erratum.kept);
    } else if (erratum.missed && erratum.missed != level) {
        slot->until = 0;
    }
    return erratum.missed == level;
}

static bool is_hidden(struct sh2_board *board, unsigned level)
{
    bool hidden = false;
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ACTIVE,
                    INTERRUPT_KINDS & ~(1 << FAULT_SPURIOUS_INTERRUPT)) {
        hidden |= slot->kind == FAULT_ERRATUM ? is_missed(board, slot, level) : slot->kept == level;
    }
    return hidden;
}

OUT_OF_LINE unsigned faults_filter_level(struct sh2_board *board, unsigned level)
{
    struct sh2_side *side = &board->state->side;
    if (level > highest_level(side->true_levels))
        strike_request(board, level);
    level = is_hidden(board, level) ? 0 : level;
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ACTIVE, 1u << FAULT_SPURIOUS_INTERRUPT) {
        level = (unsigned)time_max(level, slot->kept);
    }
    cursor_of(board)->due = 0;
    return level;
}

void faults_acknowledge(struct sh2_board *board, unsigned level)
{
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ACTIVE, 1u << FAULT_SPURIOUS_INTERRUPT) {
        if (slot->kept == level)
            adapter_fault_activate(&board->adapter, slot, 0, level);
    }
    struct fault_slot *slot =
        fault_cursor_find(cursor_of(board), FAULT_ARMED, 1u << FAULT_ERRATUM, NULL);
    if (slot) {
        union erratum erratum = {0};
        erratum.taken = (uint8_t)level;
        erratum.output = timer_output(board);
        adapter_fault_activate(&board->adapter, slot, 0, erratum.kept);
        slot->until = now(board) + adapter_fault(&board->adapter, slot)->amount;
    }
}

/* Returns whether the request is now hidden. */
static bool strike_source(struct sh2_board *board, enum sh2_source source)
{
    struct adapter *adapter = &board->adapter;
    uint32_t where = FAULT_ON_CHIP + source;
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ACTIVE, 1U << FAULT_LATE_INTERRUPT) {
        if (adapter_fault(adapter, slot)->where == where)
            adapter_fault_activate(adapter, slot, 0, 0);
    }
    FOR_EACH_FAULT (slot, cursor_of(board), FAULT_ARMED, FAULT_LEVEL_KINDS) {
        const struct fault *fault = adapter_fault(adapter, slot);
        if (fault->where != where)
            continue;
        adapter_fault_struck(adapter, slot, now(board), where);
        if (fault->kind == FAULT_LOST_INTERRUPT) {
            adapter_fault_activate(adapter, slot, 0, 0);
            sh2_lose_request(board->cpu, source);
        } else {
            adapter_fault_activate(adapter, slot, now(board) + fault->amount, where);
            board->state->chip.units.intc.hidden |= source_bit(fault);
            sh2_state_changed(board->cpu);
        }
        return true;
    }
    return false;
}

/* Sega's bulletin: of requests that come together, one may be taken through the other's vector,
 * though SR gets the right level. */
static int confuse_vector(struct sh2_board *board, unsigned source, unsigned vector)
{
    struct fault_slot *slot =
        fault_cursor_find(cursor_of(board), FAULT_ARMED, 1U << FAULT_WRONG_VECTOR, NULL);
    unsigned taken = source == SH2_SOURCE_COUNT ? 1U << board->state->chip.units.intc.irl : 0;
    int rival =
        slot ? sh2_rival_vector(board->cpu, source, board->state->side.true_levels & ~taken) : -1;
    if (rival < 0)
        return (int)vector;
    adapter_fault_struck(&board->adapter, slot, now(board), 0);
    adapter_fault_activate(&board->adapter, slot, 0, 0);
    return rival;
}

int faults_intercept(void *context, unsigned source, unsigned vector)
{
    struct sh2_board *board = context;
    struct sh2_intc *intc = &board->state->chip.units.intc;
    if (intc->forced >> source & 1) {
        intc->forced &= ~(1U << source);
        sh2_state_changed(board->cpu);
    } else if (source < SH2_SOURCE_COUNT && strike_source(board, source)) {
        return -1;
    }
    return cursor_of(board)->kinds ? confuse_vector(board, source, vector) : (int)vector;
}

static uint32_t core_pc(void *context)
{
    const struct sh2_board *board = context;
    return board->state->chip.pc;
}

static void core_stop(void *context, uint64_t time)
{
    struct sh2_board *board = context;
    sh2_stop(board->cpu, time);
}

const struct adapter_core sh2_board_core = {core_pc, core_stop};
