#include "cosim/stress/shape.h"

#include "cosim/mars/levels.h"
#include "cosim/mars/map.h"
#include "cosim/mars/mars.h"
#include "cosim/md/vdp.h"
#include "cosim/sh2/state.h"

enum {
    /* From the start of an instruction to its last access, with a miss or a wait on the way. */
    SH2_LEAD_CYCLES = 48,
    M68K_LEAD_CYCLES = 40 * SCLK_PER_M68K,
    /* A request may have been masked for a while before it was taken. */
    REQUEST_LEAD_CYCLES = 1024,
    /* How long a fault waits for its chance: the faults before it move the target. */
    PATIENCE_CYCLES = 32768,
    WINDOW_CYCLES = 256,
    EXTERNAL_SOURCES = 4, /* PWM, CMD, H and V */
    MAX_BUS_CYCLES = 16,
    HOLD_KINDS = 1 << FAULT_STALL | 1 << FAULT_FREEZE,
};

uint32_t shape_kinds(const struct target *target)
{
    static const uint32_t kinds[TARGET_SORT_COUNT] = {
        [TARGET_ACCESS] = 1 << FAULT_STALL,
        [TARGET_COMM_WRITE] = HOLD_KINDS | FAULT_COMM_KINDS,
        [TARGET_FIFO_WRITE] = 1 << FAULT_STALL | 1 << FAULT_FIFO_DROP,
        [TARGET_READER] = 1 << FAULT_STALL | 1 << FAULT_BIT_FLIP,
        [TARGET_INTERRUPT] = FAULT_LEVEL_KINDS | 1 << FAULT_ERRATUM | 1 << FAULT_WRONG_VECTOR,
        [TARGET_REQUEST] = FAULT_LEVEL_KINDS & STRESS_HARDWARE_KINDS,
        [TARGET_COMM_READER] = FAULT_READ_KINDS,
        [TARGET_WINDOW] = 1 << FAULT_LATE_INTERRUPT,
        [TARGET_HANDLER] = 1 << FAULT_STALL,
        [TARGET_BOOT] = HOLD_KINDS,
        [TARGET_FILL] = 1 << FAULT_SLOW_FILL,
        [TARGET_DMA] = 1 << FAULT_SLOW_BUS,
        [TARGET_CACHED] = 1 << FAULT_EVICT | 1 << FAULT_BIT_FLIP,
        [TARGET_REFILLED] = 1 << FAULT_RETAIN,
    };
    /* The 68000's work RAM is not traced, so its code may share any of that with a handler. */
    if (target->sort == TARGET_REQUEST && target->cpu == CPU_M68K)
        return kinds[TARGET_REQUEST] | 1 << FAULT_STALL;
    if (target->sort == TARGET_POINT)
        return target->where;
    bool is_on_chip = (target->sort == TARGET_INTERRUPT || target->sort == TARGET_WINDOW) &&
                      !mars_level_name(target->where);
    return is_on_chip ? 0 : kinds[target->sort];
}

enum fault_kind shape_nth_kind(uint32_t kinds, uint64_t n)
{
    for (n %= (unsigned)__builtin_popcount(kinds); n > 0; n--)
        kinds &= kinds - 1;
    return (enum fault_kind)__builtin_ctz(kinds);
}

static uint64_t before(uint64_t time, uint64_t cycles)
{
    return time - time_min(time, cycles);
}

/* `where` is the level or address, for the kinds that have one. */
static struct fault make(struct shape shape, enum cpu cpu, uint32_t where)
{
    struct fault fault = {
        .time = shape.time, .amount = shape.delay_cycles, .kind = shape.kind, .cpu = cpu};
    if (fault_is(&fault, FAULT_WORD_KINDS | FAULT_LEVEL_KINDS | 1 << FAULT_BIT_FLIP))
        fault.where = where;
    if (fault_is(&fault, FAULT_CACHE_KINDS)) {
        fault.where = where - where % SH2_LINE_BYTES;
        fault.amount = SH2_LINE_BYTES;
    } else if (shape.kind == FAULT_SLOW_BUS) {
        fault.amount = 1 + (uint32_t)dice_below(shape.dice, MAX_BUS_CYCLES);
        fault.span = shape.delay_cycles;
    } else if (shape.kind == FAULT_BIT_FLIP) {
        fault.amount = 1U << dice_below(shape.dice, 8);
    } else if (shape.kind == FAULT_ERRATUM) {
        fault.amount = FAULT_ERRATUM_CYCLES;
    } else if (!shape_length(&fault)) {
        fault.amount = 0;
    }
    return fault;
}

static void pin(struct fault *fault, const struct target *target, bool at_branch)
{
    fault->pc = target->pc - (at_branch && target->cpu != CPU_M68K ? 2 : 0);
    fault->span = PATIENCE_CYCLES;
}

/* The request comes while the CPU is held just before the store. */
static struct fault_plan shape_window(const struct target *target, struct shape shape)
{
    uint32_t most = shape.delay_cycles;
    shape.time = target->times[TARGET_CLOSEST];
    shape.delay_cycles = (uint32_t)time_min(most, (uint64_t)target->gap_cycles + WINDOW_CYCLES / 2);
    struct fault late = make(shape, target->cpu, target->where);
    late.time = before(late.time, REQUEST_LEAD_CYCLES);
    late.span = PATIENCE_CYCLES;
    struct fault hold = {
        .time = before(shape.time + target->gap_cycles, WINDOW_CYCLES),
        .amount = (uint32_t)time_min(most, WINDOW_CYCLES),
        .kind = FAULT_STALL,
        .cpu = target->cpu,
    };
    pin(&hold, target, shape.at_branch);
    return (struct fault_plan){2, {hold, late}};
}

struct fault_plan shape_faults(const struct target *target, struct shape shape)
{
    if (target->sort == TARGET_WINDOW)
        return shape_window(target, shape);
    struct fault fault = make(shape, target->cpu, target->where);
    uint64_t lead = target->cpu == CPU_M68K ? M68K_LEAD_CYCLES : SH2_LEAD_CYCLES;
    if (target_is_access(target->sort)) {
        fault.time = before(shape.time, lead);
        pin(&fault, target, shape.at_branch);
    } else if (target->sort == TARGET_REQUEST && shape.kind == FAULT_STALL) {
        fault.time = before(shape.time, shape.delay_cycles);
    } else if (target->sort == TARGET_INTERRUPT || target->sort == TARGET_REQUEST ||
               target->sort == TARGET_FILL) {
        fault.time = before(shape.time, REQUEST_LEAD_CYCLES);
        /* Two requests seldom come together. */
        fault.span = shape.kind == FAULT_WRONG_VECTOR ? 0 : PATIENCE_CYCLES;
    } else if (target->sort == TARGET_COMM_READER) {
        fault.time = before(shape.time, M68K_LEAD_CYCLES);
    } else if (target->sort == TARGET_REFILLED) {
        fault.span = (uint32_t)time_min(FAULT_MAX_CYCLES, (uint64_t)target->gap_cycles + lead);
    } else if (target->sort == TARGET_READER && shape.kind == FAULT_STALL) {
        fault.time = before(shape.time, lead / 2);
    } else if (target->sort == TARGET_CACHED || target->sort == TARGET_READER) {
        fault.time += lead;
    }
    return (struct fault_plan){1, {fault}};
}

struct fault shape_any(struct shape shape)
{
    enum cpu cpu = (enum cpu)dice_below(shape.dice, CPU_COUNT);
    if (shape.kind == FAULT_FIFO_DROP)
        cpu = CPU_M68K;
    else if ((FAULT_SH2_KINDS | 1 << FAULT_BIT_FLIP) >> shape.kind & 1)
        cpu = (enum cpu)(CPU_MSH2 + dice_below(shape.dice, 2));

    uint32_t where = 0;
    if (FAULT_READ_KINDS >> shape.kind & 1)
        where = fault_register_address(
            cpu, MARS_COMM + 2 * (unsigned)dice_below(shape.dice, MARS_COMM_BYTES / 2));
    else if (shape.kind == FAULT_SPURIOUS_INTERRUPT && cpu == CPU_M68K)
        where = dice_below(shape.dice, 2) ? VDP_H_LEVEL : VDP_V_LEVEL;
    else if (shape.kind == FAULT_SPURIOUS_INTERRUPT)
        where = mars_level_of((unsigned)dice_below(shape.dice, EXTERNAL_SOURCES));
    else if (shape.kind == FAULT_BIT_FLIP || shape.kind == FAULT_RETAIN)
        where = MARS_SH2_SDRAM + (uint32_t)dice_below(shape.dice, MARS_SDRAM_BYTES);
    else if (shape.kind == FAULT_EVICT)
        where = MARS_SH2_SDRAM;

    struct fault fault = make(shape, cpu, where);
    if (shape.kind == FAULT_EVICT)
        fault.amount = MARS_SDRAM_BYTES;
    else if (shape.kind == FAULT_RETAIN)
        fault.span = PATIENCE_CYCLES;
    return fault;
}

uint32_t *shape_length(struct fault *fault)
{
    if (fault->kind == FAULT_SLOW_BUS)
        return &fault->span;
    return fault_is(fault, FAULT_DELAY_KINDS) ? &fault->amount : NULL;
}

bool shape_charge(struct fault *fault, uint32_t *cycles_left)
{
    uint32_t *length = shape_length(fault);
    if (!length || !fault_is(fault, STRESS_TIMING_KINDS))
        return true;
    *length = (uint32_t)time_min(*length, *cycles_left);
    *cycles_left -= *length;
    return *length > 0;
}
