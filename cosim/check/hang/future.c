#include "cosim/check/hang/future.h"

#include "cosim/base/bytes.h"
#include "cosim/sh2/cache.h"

#include <string.h>

enum {
    SH2_CMD_VECTOR = 68,
    /* The FRT, the slowest timer, wraps in 22 frames. */
    HANDLER_MEMORY_FRAMES = 30,
    MAX_ROUNDS = 12,
};

static bool peek(const struct future *future, enum cpu cpu, uint32_t address, unsigned size,
                 uint32_t *value)
{
    const struct check_probe *probe = future->probe;
    uint32_t low;
    if (cpu != CPU_M68K || size < 4)
        return address % size == 0 && probe->peek(probe->context, cpu, address, size, value);
    if (address % 2 || !probe->peek(probe->context, cpu, address, 2, value) ||
        !probe->peek(probe->context, cpu, address + 2, 2, &low))
        return false;
    *value = *value << 16 | low;
    return true;
}

uint32_t future_peek(const struct future *future, enum cpu cpu, uint32_t address, unsigned size)
{
    uint32_t value;
    return peek(future, cpu, address, size, &value) ? value : 0;
}

bool future_is_stale(const struct future *future, enum cpu cpu, uint32_t address, unsigned size)
{
    return cpu != CPU_M68K && address < MARS_SH2_THROUGH &&
           future_peek(future, cpu, address, size) !=
               future_peek(future, cpu, address | MARS_SH2_THROUGH, size);
}

/* A vector, or an entry of a jump table, that is as it was loaded. */
static bool is_table_entry(const struct future *future, uint32_t spot, unsigned size)
{
    struct race *race = future->race;
    if (size != 4 || shadow_newest(&race->shadow, LAYER_WRITES, spot, size)->time)
        return false;
    enum mars_target target = mars_map_sh2(load32(race->context->memory + spot)).target;
    return target == MARS_SDRAM || target == MARS_CARTRIDGE;
}

bool future_may_change(const struct future *future, uint32_t key, unsigned size)
{
    if (key >= KEY_COUNT)
        return key == KEY_VOLATILE;
    if (key < SPOT_FRAMES && future->has_pointer_stores &&
        !is_table_entry(future, key & -size, size))
        return true;
    bool changes = key >= SPOT_FRAMES && key < SPOT_COMM &&
                   (keys_have(&future->changes, KEY_FLIP) || keys_have(&future->changes, KEY_FM));
    for (uint32_t at = key; at < key_end(key, size); at++)
        changes |= keys_have(&future->changes, at);
    return changes;
}

static void mark(struct future *future, uint32_t key, uint32_t end)
{
    future->has_grown |= keys_add(&future->changes, key, end);
}

static bool reaches_sdram(const struct future *future, enum cpu cpu)
{
    return cpu != CPU_M68K || future->race->context->mars.cart.sdram_window;
}

static void mark_memory(struct future *future, enum cpu cpu)
{
    uint32_t cache = key_of_cache_ram(cpu);
    if (future->pointer_storers >> cpu & 1)
        return;
    future->pointer_storers |= 1U << cpu;
    mark(future, SPOT_FRAMES, SPOT_COMM);
    future->has_grown |= reaches_sdram(future, cpu) && !future->has_pointer_stores;
    future->has_pointer_stores |= reaches_sdram(future, cpu);
    if (cpu == CPU_M68K)
        mark(future, KEY_WORK_RAM, KEY_CACHE_RAM);
    else
        mark(future, cache, cache + KEY_CACHE_RAM_BYTES);
}

static void mark_everything(struct future *future, enum cpu cpu)
{
    mark_memory(future, cpu);
    mark(future, reaches_sdram(future, cpu) ? SPOT_SDRAM : SPOT_COMM, SPOT_END);
    mark(future, KEY_FM, KEY_COUNT);
}

static bool read_code(void *context, uint32_t address, unsigned size, uint32_t *value)
{
    const struct future *future = context;
    return peek(future, future->race->walk.cpu, address, size, value);
}

static uint32_t stack_pointer(const struct future *future, enum cpu cpu)
{
    return future->cpus[cpu].start.registers[FLOW_SP].bits;
}

/* Which bits of a register stand still until something is written. */
static uint32_t steady_bits(const struct future *future, uint32_t key, uint32_t address,
                            unsigned size)
{
    const struct mars *mars = &future->race->context->mars;
    if (key == KEY_FLIP)
        return (size > 1 || address & 1) && future->time >= mars->vdp.flip_at ? MARS_FS : 0;
    if (key == KEY_PWM)
        return mars_pwm_period(&mars->pwm) ? 0 : UINT32_MAX;
    for (enum actor actor = ACTOR_MSH2_DMA0; key == KEY_DREQ && actor < ACTOR_COUNT; actor++) {
        if (future->race->devices.dma_accesses[actor].time > future_frames_ago(future, 1) &&
            (address >= DMAC_ADDRESS || future->race->context->is_fed[actor]))
            return 0;
    }
    return UINT32_MAX;
}

static void note_read(struct future *future, struct future_read read)
{
    for (unsigned i = 0; i < future->read_count; i++) {
        if (future->reads[i].pc == read.pc && future->reads[i].address == read.address)
            return;
    }
    if (future->read_count < FUTURE_MAX_READS)
        future->reads[future->read_count++] = read;
}

static struct value load(struct flow_walk *walk, struct value address, unsigned size,
                         const struct value *stored)
{
    struct future *future = walk->world.context;
    if (stored)
        return *stored;
    if (!value_is_known(address))
        return (struct value){0};
    uint32_t key = key_of(future->race->context, walk->cpu, address.bits), bits;
    if (future->forced && address.bits == future->forced->address && size == future->forced->size)
        return future->forced_value;

    /* Nobody is taken to write over saved registers and return addresses. */
    bool is_saved = value_same(address, walk->state.registers[FLOW_SP]) ||
                    value_same(value_add(address, value_of(size)), walk->state.registers[FLOW_SP]);
    bool is_stuck = !future->has_purged && future_is_stale(future, walk->cpu, address.bits, size);
    bool changes = key != KEY_CONSTANT && !is_saved &&
                   (future->changes_all || (!is_stuck && future_may_change(future, key, size)));
    uint32_t known = changes ? 0 : steady_bits(future, key, address.bits, size);
    walk->marks |= known == UINT32_MAX ? 0 : FUTURE_VOLATILE;
    if (!known || !peek(future, walk->cpu, address.bits, size, &bits))
        return (struct value){0};
    if (!is_saved && (key != KEY_CONSTANT || walk->cpu != CPU_M68K))
        note_read(future, (struct future_read){walk->pc, address.bits, key, size});
    return (struct value){.bits = bits & known, .known = known};
}

static bool store(struct flow_walk *walk, struct value address, unsigned size, struct value value)
{
    struct future *future = walk->world.context;
    if (!value_is_known(address)) {
        /* A pointer is taken to lead to memory: programs name COMM and the registers outright. */
        if (future->is_learning && !future->ignores_pointers)
            mark_memory(future, walk->cpu);
        return false;
    }
    if (walk->cpu != CPU_M68K &&
        (sh2_partition(address.bits) == PARTITION_PURGE || address.bits == SH2_CCR_ADDRESS)) {
        future->has_grown |= !future->has_purged;
        future->has_purged = true;
    }
    uint32_t key = key_of(future->race->context, walk->cpu, address.bits), old;
    bool is_push = stack_pointer(future, walk->cpu) - address.bits - 1 < FUTURE_STACK_BYTES;
    bool is_silent = key < KEY_FM && peek(future, walk->cpu, address.bits, size, &old) &&
                     value_same(value_unsigned(value, size), value_of(old)) &&
                     !future_is_stale(future, walk->cpu, address.bits, size);
    bool is_sample = key == KEY_PWM && address.bits % 0x40 >= MARS_PWM_LEFT;
    if (future->is_learning && key < KEY_COUNT && !is_push && !is_silent && !is_sample)
        mark(future, key, key_end(key, size));
    return false;
}

bool ranges_hold(const struct code_ranges *ranges, uint32_t pc)
{
    for (unsigned i = 0; i < ranges->count; i++) {
        if (pc >= ranges->items[i].start && pc < ranges->items[i].end)
            return true;
    }
    return false;
}

static bool is_caller(const struct finding_site *site, uint32_t pc)
{
    for (unsigned i = 0; i < site->caller_count; i++) {
        if (site->callers[i] == pc)
            return true;
    }
    return false;
}

static enum flow_advice advise(struct flow_walk *walk, uint32_t pc)
{
    struct future *future = walk->world.context;
    struct value sr = walk->state.registers[FLOW_SR];
    unsigned mask = walk->cpu == CPU_M68K ? sr.bits >> 8 & 7 : sr.bits >> 4 & 15;
    future->lowest_mask = mask < future->lowest_mask ? mask : future->lowest_mask;

    bool is_outside = future->fence && !ranges_hold(future->fence, pc);
    walk->marks |= is_outside ? FUTURE_OUTSIDE : 0;
    if (is_outside && future->stops_at_fence)
        return FLOW_STOP;
    if (!future->followed || (future->fence && !is_outside) || is_caller(future->followed, pc))
        return FLOW_FOLLOW;
    bool is_avoided =
        future->avoided && (future->avoided->pc - pc <= 2 || is_caller(future->avoided, pc));
    return is_avoided ? FLOW_STOP : FLOW_STEP_OVER;
}

static const struct flow_walk *walk_from(struct future *future, enum cpu cpu,
                                         const struct flow_state *start, unsigned max_distance)
{
    struct flow_walk *walk = &future->race->walk;
    walk->cpu = cpu;
    walk->world = (struct flow_world){future, read_code, load, store, advise};
    walk->max_distance = max_distance;
    walk->outer_call = 0;
    future->read_count = 0;
    future->lowest_mask = UINT8_MAX;
    flow_walk(walk, start);
    return walk;
}

const struct flow_walk *future_walk(struct future *future, enum cpu cpu, unsigned max_distance)
{
    return walk_from(future, cpu, &future->cpus[cpu].start, max_distance);
}

static void run_handler(struct future *future, enum cpu cpu, uint32_t address, unsigned level,
                        enum future_scope scope)
{
    struct flow_state start = future->cpus[cpu].start;
    start.pc = address_on_bus(cpu, address);
    start.registers[FLOW_SR] = value_of(cpu == CPU_M68K ? 0x2000 | level << 8 : level << 4);
    start.registers[FLOW_SP] = value_sub(start.registers[FLOW_SP], value_of(8));
    future->ignores_pointers = true;
    bool is_lost = walk_from(future, cpu, &start, 0)->all_marks & FLOW_LOST;
    future->ignores_pointers = false;
    if (is_lost && scope == FUTURE_ALL)
        mark_everything(future, cpu);
    else if (is_lost) /* the trace does not show whether these have been changing */
        mark(future, KEY_WORK_RAM, KEY_FM);
}

/* Returns whether any can run. */
static bool run_handlers(struct future *future, enum cpu cpu, unsigned mask,
                         enum future_scope scope)
{
    const struct cpu_history *history = &future->history->cpus[cpu];
    bool has_run = false;
    for (unsigned vector = 0; vector < HISTORY_VECTORS; vector++) {
        struct seen_handler handler = history->handlers[vector];
        bool is_live = handler.time > future_frames_ago(future, HANDLER_MEMORY_FRAMES);
        if (cpu != CPU_M68K && vector == SH2_CMD_VECTOR) {
            uint32_t entry = future->cpus[cpu].start.registers[FLOW_VBR].bits + 4 * vector;
            is_live =
                keys_have(&future->changes, KEY_CMD) || handler.time > future_frames_ago(future, 1);
            handler = (struct seen_handler){0, future_peek(future, cpu, entry, 4), MARS_CMD_LEVEL};
        }
        if (is_live && (handler.level > mask || future->cpus[cpu].has_left_handler)) {
            run_handler(future, cpu, handler.address, handler.level, scope);
            has_run = true;
        }
    }
    return has_run;
}

static void run_cpu(struct future *future, enum cpu cpu, enum future_scope scope)
{
    const struct check_context *context = future->race->context;
    if (!future_is_running(future, cpu)) {
        /* The boot ROM may be at work. */
        if (!future->history->cpus[cpu].is_dead &&
            (context->mars.cart.res || keys_have(&future->changes, KEY_RESET)))
            mark_everything(future, cpu);
        return;
    }
    if (future->history->cpus[cpu].is_held && scope == FUTURE_ALL &&
        !keys_have(&future->changes, KEY_DREQ))
        return;
    if (future->history->cpus[cpu].is_asleep && scope == FUTURE_ALL &&
        !run_handlers(future, cpu, context->stacks[cpu].mask, scope))
        return;
    if (!future->cpus[cpu].is_known ||
        future_walk(future, cpu, scope == FUTURE_ALL ? 0 : FUTURE_LOOP_DISTANCE)->all_marks &
            (FLOW_LOST | FLOW_RESUMES))
        mark_everything(future, cpu);
    else if (scope != FUTURE_MAIN)
        run_handlers(future, cpu, future->lowest_mask, scope);
}

/* A DMAC or the Z80 may again write what it wrote last. */
static void run_aides(struct future *future, const struct future_read *read)
{
    if (read->key < SPOT_END &&
        shadow_at(&future->race->shadow, LAYER_WRITES, read->key)->actor >= CPU_COUNT)
        mark(future, read->key, key_end(read->key, read->size));
}

void future_forget_changes(struct future *future)
{
    memset(&future->changes, 0, sizeof future->changes);
    future->has_purged = future->has_pointer_stores = false;
    future->pointer_storers = 0;
}

void future_settle(struct future *future, enum cpu cpu, enum future_scope scope,
                   const struct future_read *awaited)
{
    future_forget_changes(future);
    future->is_learning = future->has_grown = true;
    if (awaited)
        run_aides(future, awaited);
    for (unsigned round = 0; future->has_grown; round++) {
        future->has_grown = false;
        for (enum cpu each = 0; each < CPU_COUNT; each++) {
            if (round == MAX_ROUNDS)
                mark_everything(future, each);
            else if (each == cpu || scope == FUTURE_ALL)
                run_cpu(future, each, scope);
        }
    }
    future->is_learning = false;
}

const struct moment *future_last_change(const struct future *future, const struct future_read *read)
{
    const struct device_signals *devices = &future->race->devices;
    const struct moment *change = NULL;
    uint32_t base = read->key >= SPOT_FRAMES && read->key < SPOT_COMM
                        ? mars_vdp_draw_base(&future->race->context->mars.vdp, future->time)
                        : 0;
    for (uint32_t at = read->key + base; at < read->key + base + read->size && at < SPOT_END;
         at++) {
        const struct moment *write = shadow_at(&future->race->shadow, LAYER_WRITES, at);
        change = !change || write->time > change->time ? write : change;
    }
    if (read->key == KEY_FM)
        change = &devices->fm;
    else if (read->key == KEY_FLIP)
        change = &devices->flip;
    else if (read->key == KEY_DREQ)
        change = devices->fifo.time > devices->dreq.time ? &devices->fifo : &devices->dreq;
    else if (read->key == KEY_CMD)
        change = &devices->requests[devices->requests[1].time > devices->requests[0].time];
    return change && change->time ? change : NULL;
}
