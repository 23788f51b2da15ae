/* The ways from generated code into C. A stub puts the guest's registers and HOST_NOW in the state,
 * calls its helper, and takes them back. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/x64/recompiler.h"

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
        write_posted_store(r, size);
    if (profiling_is_on(r->cpu.trace))
        return;
    for (unsigned size = 1; size <= 4; size *= 2)
        write_direct_load(r, size);
    write_direct_fetch(r);
}

uint32_t stub_for_address(const struct recompiler *r, enum stub stub, uint32_t address)
{
    const struct routes *routes = &r->routes[stub];
    for (const struct route *route = routes->all; route < routes->all + routes->count; route++)
        if (address - route->start < route->bytes)
            return route->entry;
    return routes->count ? routes->past : r->stubs[stub];
}

void write_stubs(struct recompiler *r)
{
    static const uint8_t kept[] = {RBX, RBP, R12, R13, R14, R15};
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
            call_helper_from_block(a, helper_of(stub));
            resume(a, finish);
            continue;
        }
        call_helper(a, helper_of(stub));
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
