/* The ways from generated code into C. A stub puts the guest's registers and HOST_NOW in the state,
 * calls its helper, and takes them back. */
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

ALWAYS_INLINE bool is_divu(const struct sh2 *cpu, uint32_t address, unsigned size)
{
    return size == 4 && (address & ~(DIVU_END - size)) == ON_CHIP_WIDE && !cpu->has_other_port;
}

ALWAYS_INLINE bool end_load(struct recompiler *r, const struct site *site, uint32_t value,
                            unsigned size)
{
    r->loaded = r->cpu.state->registers[site->destination] = sh2_sign_extend(value, size);
    return go_on(r, site, site->issued);
}

NEVER_INLINE bool load_otherwise(struct recompiler *r, uint32_t address, const struct site *site,
                                 unsigned size)
{
    struct sh2 *cpu = &r->cpu;
    uint32_t value = is_divu(cpu, address, size) ? sh2_divu_read(cpu, address, site->flags)
                                                 : cpu->port.read(cpu, address, size, site->flags);
    return end_load(r, site, value, size);
}

ALWAYS_INLINE bool help_load(struct recompiler *r, uint32_t address, const struct site *site,
                             unsigned size)
{
    struct sh2 *cpu = &r->cpu;
    fetched(r, site)->now += site->issued - site->fetched;
    if (cpu->dma_active || !sh2_is_external(cpu, address, size))
        return load_otherwise(r, address, site, size);
    if (sh2_partition(address) == PARTITION_THROUGH)
        return end_load(r, site, sh2_read_through(cpu, address, size, site->flags), size);
    if (sh2_would_fill(cpu, address, CCR_OD))
        return end_load(r, site, sh2_read_miss(cpu, TRACE_READ, address, size, site->flags), size);
    return load_otherwise(r, address, site, size);
}

ALWAYS_INLINE bool help_store(struct recompiler *r, uint32_t address, const struct site *site,
                              uint32_t value, unsigned size)
{
    fetched(r, site)->now += site->issued - site->fetched;
    if (sh2_is_external(&r->cpu, address, size))
        sh2_write_external(&r->cpu, address, size, site->flags, sh2_low_bytes(value, size));
    else if (is_divu(&r->cpu, address, size))
        sh2_divu_write(&r->cpu, address, site->flags, value);
    else
        r->cpu.port.write(&r->cpu, address, size, site->flags, value);
    return go_on(r, site, site->issued);
}

#define SIZED_HELPERS(size)                                                                        \
    static bool help_load_##size(struct recompiler *r, uint32_t address, const struct site *site)  \
    {                                                                                              \
        return help_load(r, address, site, size);                                                  \
    }                                                                                              \
    static bool help_store_##size(struct recompiler *r, uint32_t address, const struct site *site, \
                                  uint32_t value)                                                  \
    {                                                                                              \
        return help_store(r, address, site, value, size);                                          \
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

static const void *help_leave(struct recompiler *r)
{
    return find_code(r, NULL);
}

static void save_guest(struct assembler *a)
{
    for (unsigned reg = 0; reg < GUESTS_IN_HOST; reg++)
        X64(a, MOV, guest_in_state(reg), guest(reg));
    X64(a, MOV, STATE_FIELD(now), WIDE(HOST_NOW));
}

static void load_guest(struct assembler *a)
{
    for (unsigned reg = 0; reg < GUESTS_IN_HOST; reg++)
        X64(a, MOV, guest(reg), guest_in_state(reg));
    X64(a, MOV, WIDE(HOST_NOW), STATE_FIELD(now));
}

/* Its arguments are the recompiler, RAX, RDX and RCX. */
static void call_helper(struct assembler *a, uintptr_t helper)
{
    X64(a, MOV, WIDE(RDI), WIDE(HOST_RECOMPILER));
    X64(a, MOV, WIDE(RSI), WIDE(RAX));
    X64(a, MOV, WIDE(RAX), x64_imm((int64_t)helper));
    X64(a, CALL, WIDE(RAX));
}

/* Goes to the code in RAX, or to `finish` if there is none. */
static void resume(struct assembler *a, uint32_t finish)
{
    X64(a, TEST, WIDE(RAX), WIDE(RAX));
    x64_jump(a, IF_ZERO, finish);
    load_guest(a);
    X64(a, JMP, WIDE(RAX));
}

/* Blocks run with the stack 8 bytes short of alignment, so that a stub that was called has it
 * right. */
static void call_helper_from_block(struct assembler *a, uintptr_t helper)
{
    X64(a, PUSH, WIDE(RAX));
    call_helper(a, helper);
    X64(a, POP, WIDE(RCX));
}

/* A profile needs every read. */
static void write_shortcuts(struct recompiler *r)
{
    for (unsigned size = 1; size <= 4; size *= 2)
        r->stubs[STUB_STORE_1 + size / 2] = write_posted_store(r, size);
    if (profiling_is_on(r->cpu.trace))
        return;
    for (unsigned size = 1; size <= 4; size *= 2)
        r->stubs[STUB_LOAD_1 + size / 2] = write_direct_load(r, size);
    r->stubs[STUB_REFUSED] = write_direct_fetch(r);
}

void write_stubs(struct recompiler *r)
{
    static const uint8_t kept[] = {RBX, RBP, R12, R13, R14, R15};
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
    struct assembler *a = &r->assembler;

    uint32_t finish = a->at;
    for (unsigned n = COUNT_OF(kept); n--;)
        X64(a, POP, WIDE(kept[n]));
    X64(a, RET, {0});

    const void *enter = a->runnable + a->at;
    memcpy(&r->enter, &enter, sizeof enter);
    for (unsigned n = 0; n < COUNT_OF(kept); n++)
        X64(a, PUSH, WIDE(kept[n]));
    X64(a, MOV, WIDE(HOST_RECOMPILER), WIDE(RDI));
    X64(a, MOV, WIDE(HOST_STATE), own(r, &r->cpu.state, 8));
    X64(a, MOV, WIDE(RAX), WIDE(RSI));
    resume(a, finish);

    uint32_t leave = a->at;
    call_helper_from_block(a, (uintptr_t)help_leave);
    resume(a, finish);

    for (unsigned stub = 0; stub < STUB_COUNT; stub++) {
        r->stubs[stub] = a->at;
        save_guest(a);
        if (stub >= STUB_LINK) {
            call_helper_from_block(a, helpers[stub]);
            resume(a, finish);
            continue;
        }
        call_helper(a, helpers[stub]);
        X64(a, TEST, x64_reg(RAX, 1), x64_reg(RAX, 1));
        uint32_t must_leave = x64_jump(a, IF_ZERO, 0);
        load_guest(a);
        if (stub <= STUB_LOAD_4)
            X64(a, MOV, EAX, own(r, &r->loaded, 4));
        X64(a, RET, {0});
        x64_aim(a, must_leave, a->at);
        /* By a return, or the host would mispredict all those that follow. */
        X64(a, MOV, WIDE(RAX), x64_imm((intptr_t)(a->runnable + leave)));
        X64(a, MOV, x64_mem(RSP, 0, 8), WIDE(RAX));
        X64(a, RET, {0});
    }
    if (r->cpu.bus.shortcuts.are_open)
        write_shortcuts(r);
}
