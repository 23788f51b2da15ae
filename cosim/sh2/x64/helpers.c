/* What generated code has C do for it. The state is whole while a helper runs; see stubs.c. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/external.h"
#include "cosim/sh2/units.h"
#include "cosim/sh2/x64/recompiler.h"
#include "shm/inline.h"

/* Brings the state to where the interpreter would have it after the instruction's fetch. */
static inline struct sh2_state *fetched(struct recompiler *r, const struct site *site)
{
    struct sh2_state *state = r->cpu.state;
    state->pc = site->pc;
    state->now += site->fetched;
    *site->line->used = state->now;
    return state;
}

static inline void issued(struct recompiler *r, const struct site *site)
{
    fetched(r, site)->now += site->issued - site->fetched;
}

/* `now` is `offset` cycles into the block, waits aside. If the rest of the block may still run,
 * makes `now` HOST_NOW again; if not, ends the instruction. */
static inline bool go_on(struct recompiler *r, const struct site *site, unsigned offset)
{
    struct sh2_state *state = r->cpu.state;
    uint64_t start = state->now - offset;
    if (start + site->span + site->line->absence < r->cpu.deadline || site->in_slot) {
        state->now = start;
        return true;
    }
    state->now = start + site->ended;
    state->pc = site->pc + 2;
    state->pipeline = site->after;
    return false;
}

/* The commonest ways that an access goes, each of which has a helper of its own for each size. */
enum way { WAY_THROUGH, WAY_CACHED, WAY_UNIT, WAY_PORT };

ALWAYS_INLINE enum way way_of(const struct sh2 *cpu, uint32_t address, unsigned size,
                              const struct site *site)
{
    if (sh2_is_external(cpu, address, size))
        return address & THROUGH_BIT ? WAY_THROUGH : WAY_CACHED;
    if (cpu->has_other_port || address % size || sh2_is_forbidden(address, size, site->flags))
        return WAY_PORT;
    bool is_unit =
        size == 4 ? sh2_is_divu(address) : address >= ON_CHIP_NARROW && address < ON_CHIP_WIDE;
    return is_unit ? WAY_UNIT : WAY_PORT;
}

ALWAYS_INLINE uint32_t read_by(struct sh2 *cpu, enum way way, uint32_t address, unsigned size,
                               unsigned flags)
{
    if (way == WAY_THROUGH)
        return sh2_read_through(cpu, address, size, flags);
    if (way == WAY_CACHED && !cpu->dma_active && sh2_would_fill(cpu, address, CCR_OD))
        return sh2_read_miss(cpu, TRACE_READ, address, size, flags);
    if (way == WAY_UNIT && size == 4)
        return sh2_divu_read(cpu, address, flags);
    if (way == WAY_UNIT)
        return sh2_on_chip_read(cpu, ON_CHIP_NARROW | (uint8_t)address, size, flags);
    return cpu->port.read(cpu, address, size, flags);
}

ALWAYS_INLINE void write_by(struct sh2 *cpu, enum way way, uint32_t address, unsigned size,
                            unsigned flags, uint32_t value)
{
    if (way == WAY_THROUGH)
        sh2_write_external(cpu, (address & BUS_ADDRESS_MASK) | THROUGH_BIT, size, flags, value);
    else if (way == WAY_CACHED)
        sh2_write_external(cpu, address, size, flags, value);
    else if (way == WAY_UNIT && size == 4)
        sh2_divu_write(cpu, address, flags, value);
    else if (way == WAY_UNIT)
        sh2_on_chip_write(cpu, ON_CHIP_NARROW | (uint8_t)address, size, flags, value);
    else
        cpu->port.write(cpu, address, size, flags, value);
}

#define WAY_HELPERS(way, size)                                                                \
    SPECIALISED bool load_##way##size(struct recompiler *r, uint32_t address,                 \
                                      const struct site *site)                                \
    {                                                                                         \
        issued(r, site);                                                                      \
        r->loaded = sh2_sign_extend(read_by(&r->cpu, way, address, size, site->flags), size); \
        r->cpu.state->registers[site->destination] = r->loaded;                               \
        return go_on(r, site, site->issued);                                                  \
    }                                                                                         \
    SPECIALISED bool store_##way##size(struct recompiler *r, uint32_t address,                \
                                       const struct site *site, uint32_t value)               \
    {                                                                                         \
        issued(r, site);                                                                      \
        write_by(&r->cpu, way, address, size, site->flags, sh2_low_bytes(value, size));       \
        return go_on(r, site, site->issued);                                                  \
    }

#define CALL_BY_WAY(access, size, ...)                                   \
    enum way way = way_of(&r->cpu, address, size, site);                 \
    return way == WAY_THROUGH  ? access##_WAY_THROUGH##size(__VA_ARGS__) \
           : way == WAY_CACHED ? access##_WAY_CACHED##size(__VA_ARGS__)  \
           : way == WAY_UNIT   ? access##_WAY_UNIT##size(__VA_ARGS__)    \
                               : access##_WAY_PORT##size(__VA_ARGS__)

#define SIZED_HELPERS(size)                                                                        \
    WAY_HELPERS(WAY_THROUGH, size)                                                                 \
    WAY_HELPERS(WAY_CACHED, size)                                                                  \
    WAY_HELPERS(WAY_UNIT, size)                                                                    \
    WAY_HELPERS(WAY_PORT, size)                                                                    \
    static bool help_load_##size(struct recompiler *r, uint32_t address, const struct site *site)  \
    {                                                                                              \
        CALL_BY_WAY(load, size, r, address, site);                                                 \
    }                                                                                              \
    static bool help_store_##size(struct recompiler *r, uint32_t address, const struct site *site, \
                                  uint32_t value)                                                  \
    {                                                                                              \
        CALL_BY_WAY(store, size, r, address, site, value);                                         \
    }

SIZED_HELPERS(1)
SIZED_HELPERS(2)
SIZED_HELPERS(4)

static bool help_interpret(struct recompiler *r, uint32_t unused, const struct site *site)
{
    (void)unused;
    fetched(r, site)->pipeline = site->before;
    if (!sh2_execute(&r->cpu, site->opcode))
        return go_on(r, site, site->ended);
    if (site->slot_line)
        bind_line(r, site->slot_line);
    return false;
}

/* A pop that misses might evict the slot, so that case is the interpreter's. */
static bool help_rte(struct recompiler *r, uint32_t unused, const struct site *site)
{
    struct sh2 *cpu = &r->cpu;
    struct sh2_state *state = cpu->state;
    uint64_t start = state->now;
    uint32_t sr;
    fetched(r, site)->now = start + site->issued;
    bool hit = sh2_try_hit(cpu, state->r[SH2_SP], 4, &r->target) &&
               sh2_try_hit(cpu, state->r[SH2_SP] + 4, 4, &sr);
    state->now = start;
    if (!hit)
        return help_interpret(r, unused, site);
    state->r[SH2_SP] += 8;
    sh2_set_register(state, SH2_SR, sr);
    sh2_set_deadline(cpu);
    return true;
}

static bool help_trace_resume(struct recompiler *r, uint32_t unused, const struct site *slot)
{
    (void)unused;
    r->cpu.state->pc = slot->pc - 2;
    sh2_trace_resume(&r->cpu, r->target);
    return true;
}

static bool help_grow_trace(struct recompiler *r)
{
    trace_reserve(r->cpu.trace, 1);
    return true;
}

static void arrive(struct sh2_state *state, uint64_t key)
{
    unpack_key(key, &state->pc, &state->pipeline);
}

/* As a rule the block's line is not in the cache, and the block may run once it is. */
static bool help_refused(struct recompiler *r, uint64_t unused, const struct site *site)
{
    (void)unused;
    struct sh2 *cpu = &r->cpu;
    struct sh2_state *state = cpu->state;
    arrive(state, site->block->key);
    if (state->now >= cpu->deadline || !site->block->body)
        return false;
    uint16_t opcode = sh2_would_fill(cpu, state->pc, CCR_ID)
                          ? sh2_read_miss(cpu, TRACE_FETCH, state->pc, 2, 0)
                          : sh2_fetch(cpu, state->pc);
    if (may_run(r, site->block))
        return true;
    sh2_interpret_line(cpu, opcode);
    return false;
}

static const void *help_link(struct recompiler *r, uint64_t unused, const struct site *site)
{
    (void)unused;
    uint64_t key = block_key(site->pc, site->before);
    struct block *block = find_block(r, key);
    if (block)
        x64_aim(&r->assembler, site->jump, block->entry);
    arrive(r->cpu.state, key);
    return find_code(r, block);
}

static const void *help_loop(struct recompiler *r, uint64_t target, const struct site *site)
{
    arrive(r->cpu.state, block_key((uint32_t)target, site->before));
    sh2_loop_begin(&r->cpu, site->pc);
    return find_code(r, NULL);
}

static const void *help_jump(struct recompiler *r, uint64_t key)
{
    struct block *block = find_block(r, key);
    if (block)
        r->jump_targets[key / 2 % JUMP_TARGETS] =
            (struct jump_target){key, r->assembler.runnable + block->entry};
    arrive(r->cpu.state, key);
    return find_code(r, block);
}

const void *help_leave(struct recompiler *r)
{
    return find_code(r, NULL);
}

uintptr_t helper_of(enum stub stub)
{
    const uintptr_t helpers[STUB_COUNT] = {
        [STUB_LOAD_1] = (uintptr_t)help_load_1,
        [STUB_LOAD_2] = (uintptr_t)help_load_2,
        [STUB_LOAD_4] = (uintptr_t)help_load_4,
        [STUB_STORE_1] = (uintptr_t)help_store_1,
        [STUB_STORE_2] = (uintptr_t)help_store_2,
        [STUB_STORE_4] = (uintptr_t)help_store_4,
        [STUB_INTERPRET] = (uintptr_t)help_interpret,
        [STUB_GROW_TRACE] = (uintptr_t)help_grow_trace,
        [STUB_RTE] = (uintptr_t)help_rte,
        [STUB_TRACE_RESUME] = (uintptr_t)help_trace_resume,
        [STUB_REFUSED] = (uintptr_t)help_refused,
        [STUB_LINK] = (uintptr_t)help_link,
        [STUB_LOOP] = (uintptr_t)help_loop,
        [STUB_JUMP] = (uintptr_t)help_jump,
    };
    return helpers[stub];
}
