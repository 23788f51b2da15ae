/* Stores to the bus's postings, with no call to C. This code takes what a store's stub does, and
 * runs on into that stub unless it can do everything that sh2_write_external() and the bus would.
 * A block never stores while the DMAC is active, since that makes `deadline` 0. */
#include "cosim/sh2/x64/recompiler.h"

#define TIME WIDE(RSI) /* of the access */
#define SLOT RDI
#define SPARE R8
#define SITE_FIELD(field) \
    x64_mem(RDX, offsetof(struct site, field), sizeof((struct site *)0)->field)
#define SLOT_FIELD(field, size) \
    x64_indexed(HOST_STATE, SLOT, size, offsetof(struct sh2_state, cache.field), size)

static const uint8_t borrowed[] = {RSI, RDI, R8};

struct poster {
    struct recompiler *r;
    struct assembler *a;
    const struct sh2_posting *posting;
    unsigned size;
    uint32_t give_up;
};

/* Anything in the host's memory. May load `base`. */
static struct x64_operand host(const struct poster *p, const void *pointer, unsigned size,
                               enum x64_register base)
{
    int64_t distance = (intptr_t)pointer - (intptr_t)p->r->cpu.state;
    if (distance == (int32_t)distance)
        return x64_mem(HOST_STATE, distance, size);
    X64(p->a, MOV, WIDE(base), x64_imm((intptr_t)pointer));
    return x64_mem(base, 0, size);
}

static struct x64_operand beside(struct x64_operand memory, int64_t offset)
{
    memory.value += offset;
    return memory;
}

static void give_back(struct assembler *a)
{
    for (unsigned n = sizeof borrowed; n--;)
        X64(a, POP, WIDE(borrowed[n]));
}

/* The room is a whole number of items. */
static void require_room(const struct poster *p, const void *next, const void *end)
{
    struct x64_operand pointer = host(p, next, 8, SPARE);
    X64(p->a, MOV, WIDE(RDI), pointer);
    X64(p->a, CMP, WIDE(RDI), beside(pointer, (const char *)end - (const char *)next));
    x64_jump(p->a, IF_NO_CARRY, p->give_up);
}

/* Uses HOST_NOW as scratch. */
static void trace_store(const struct poster *p, unsigned flags)
{
    struct assembler *a = p->a;
    struct x64_operand scratch = x64_reg(HOST_NOW, 4);
    struct x64_operand next = host(p, &p->r->cpu.trace->next, 8, HOST_NOW);
    X64(a, MOV, WIDE(SPARE), next);
    X64(a, ADD, next, x64_imm(sizeof(struct trace_event)));
    X64(a, MOV, EVENT_FIELD(SPARE, time, 8), TIME);
    X64(a, MOV, scratch, SITE_FIELD(pc));
    X64(a, MOV, EVENT_FIELD(SPARE, pc, 4), scratch);
    X64(a, MOV, EVENT_FIELD(SPARE, address, 4), EAX);
    X64(a, MOV, EVENT_FIELD(SPARE, value, 4), ECX);
    X64(a, MOVZX, scratch, SITE_FIELD(flags));
    X64(a, SHL, scratch, x64_imm(16));
    X64(a, OR, scratch, x64_imm(TRACE_WRITE | p->size << 8 | flags << 16));
    X64(a, MOV, EVENT_FIELD(SPARE, kind, 4), scratch);
}

static void store_in_cache(const struct poster *p)
{
    struct assembler *a = p->a;
    X64(a, MOV, SLOT_FIELD(used, 8), TIME);
    X64(a, MOV, EDX, EAX);
    X64(a, AND, EDX, x64_imm(LINE_OFFSET_MASK));
    X64(a, SHL, x64_reg(SLOT, 4), x64_imm(LINE_SHIFT));
    X64(a, ADD, EDX, x64_reg(SLOT, 4));
    X64(a, MOV, data_array_at(RDX, p->size), x64_reg(RCX, p->size));
}

/* As bus_store_without_zeroes(): the set of bytes of EDX that are not 0, in ECX. */
static void find_lanes(struct assembler *a)
{
    X64(a, MOV, ECX, EDX);
    X64(a, AND, ECX, x64_imm(0x7f7f7f7f));
    X64(a, ADD, ECX, x64_imm(0x7f7f7f7f));
    X64(a, OR, ECX, EDX);
    X64(a, AND, ECX, x64_imm((int32_t)0x80808080));
    X64(a, MOV, x64_reg(SPARE, 4), x64_imm(0x00204081));
    X64(a, IMUL, ECX, x64_reg(SPARE, 4));
    X64(a, SHR, ECX, x64_imm(28));
}

/* As image_mark_store(), for the offset in EAX and the stamp in RDI. */
static void mark_store(const struct poster *p)
{
    struct assembler *a = p->a;
    const struct image *image = p->posting->image;
    static_assert(sizeof(struct image_line) == BUS_LINE_BYTES, "an offset finds its line's marks");
    X64(a, CMP, host(p, &image->active, 1, SPARE), x64_imm(0));
    uint32_t inactive = x64_jump(a, IF_ZERO, 0);
    X64(a, MOV, EDX, EAX);
    X64(a, AND, EDX, x64_imm(-BUS_LINE_BYTES));
    X64(a, ADD, WIDE(RDX), host(p, &image->lines, 8, SPARE));
    struct x64_operand stored = x64_mem(RDX, offsetof(struct image_line, stored), 8);
    X64(a, CMP, WIDE(RDI), stored);
    uint32_t earlier = x64_jump(a, IF_CARRY, 0);
    X64(a, MOV, stored, WIDE(RDI));
    x64_aim(a, inactive, a->at);
    x64_aim(a, earlier, a->at);
}

/* As bus_store(). ECX holds the bytes in the order of memory. */
static void append_event(const struct poster *p)
{
    struct assembler *a = p->a;
    const struct sh2_posting *posting = p->posting;
    bool drops_zeroes = posting->zero_dropping_sizes & p->size;
    struct x64_operand lanes = x64_imm(((1 << p->size) - 1) << BUS_OFFSET_BITS);
    X64(a, AND, EAX, x64_imm(posting->bytes - 1));
    if (posting->base)
        X64(a, ADD, EAX, host(p, posting->base, 4, RDX));
    static_assert(BUS_MAX_ACTORS <= 8, "a scale of the host's");
    X64(a, MOV, x64_reg(RDI, 4), x64_imm(posting->actor));
    X64(a, LEA, WIDE(RDI), x64_indexed(RDI, RSI, BUS_MAX_ACTORS, 0, 8));
    mark_store(p);
    X64(a, MOV, EDX, ECX);
    if (p->size < BUS_WORD_BYTES) {
        X64(a, MOV, ECX, EAX);
        X64(a, AND, ECX, x64_imm(BUS_WORD_BYTES - 1));
        X64(a, XOR, EAX, ECX);
        if (!drops_zeroes) {
            X64(a, MOV, x64_reg(SPARE, 4), lanes);
            lanes = x64_reg(SPARE, 4);
            X64(a, SHL, lanes, x64_reg(RCX, 1));
        }
        X64(a, SHL, ECX, x64_imm(3));
        X64(a, SHL, EDX, x64_reg(RCX, 1));
    }
    if (drops_zeroes) {
        find_lanes(a);
        X64(a, SHL, ECX, x64_imm(BUS_OFFSET_BITS));
        lanes = ECX;
    }
    X64(a, OR, EAX, lanes);
    struct x64_operand next = host(p, &posting->queue->next, 8, SPARE);
    X64(a, MOV, WIDE(RCX), next);
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, stamp), 8), WIDE(RDI));
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, tag), 4), EAX);
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, value), 4), EDX);
    X64(a, LEA, WIDE(RAX), x64_mem(RCX, sizeof(struct bus_event), 8));
    if (drops_zeroes) {
        X64(a, TEST, EDX, EDX);
        X64(a, CMOVZ, WIDE(RAX), WIDE(RCX));
    }
    X64(a, MOV, next, WIDE(RAX));
}

/* Leaves in RAX the time at which the store would end, but for `extra_cycles`. */
static void pass_fifo(const struct poster *p)
{
    struct assembler *a = p->a;
    const struct sh2_posting *posting = p->posting;
    struct x64_operand drained_at = host(p, posting->drained_at, 8, SPARE);
    X64(a, MOV, WIDE(RCX), drained_at);
    X64(a, CMP, WIDE(RCX), TIME);
    X64(a, CMOVB, WIDE(RCX), TIME);
    X64(a, ADD, WIDE(RCX), x64_imm(posting->drain_cycles[p->size / 4]));
    X64(a, MOV, drained_at, WIDE(RCX));
    X64(a, SUB, WIDE(RCX), x64_imm(posting->backlog_cycles));
    X64(a, CMP, WIDE(RCX), WIDE(RAX));
    X64(a, CMOVNLE, WIDE(RAX), WIDE(RCX));
}

static void occupy_bus(const struct poster *p)
{
    struct assembler *a = p->a;
    const struct sh2_posting *posting = p->posting;
    if (posting->used_at)
        X64(a, MOV, host(p, posting->used_at, 8, SPARE), TIME);
    X64(a, LEA, WIDE(RAX), x64_mem(RSI, posting->cycles[p->size / 4], 8));
    if (posting->drained_at)
        pass_fifo(p);
    X64(a, MOVZX, ECX, host(p, posting->extra_cycles, 1, SPARE));
    X64(a, ADD, WIDE(RAX), WIDE(RCX));
    X64(a, MOV, STATE_FIELD(bus_free_at), WIDE(RAX));
    X64(a, SUB, WIDE(RAX), TIME);
    X64(a, ADD, STATE_FIELD(bus_cycles), WIDE(RAX));
}

static void commit(const struct poster *p, bool hit)
{
    struct assembler *a = p->a;
    if (p->size < 4)
        X64(a, MOVZX, ECX, x64_reg(RCX, p->size));
    if (p->r->cpu.trace)
        trace_store(p, hit ? TRACE_HIT : 0);
    X64(a, MOVZX, EDX, SITE_FIELD(issued));
    X64(a, MOV, WIDE(HOST_NOW), TIME);
    X64(a, SUB, WIDE(HOST_NOW), WIDE(RDX));
    swap_ecx(a, p->size);
    if (hit)
        store_in_cache(p);
    append_event(p);
    occupy_bus(p);
    give_back(a);
    X64(a, RET, {0});
}

static void write_posting(const struct poster *p)
{
    struct assembler *a = p->a;
    const struct sh2_posting *posting = p->posting;
    struct trace *trace = p->r->cpu.trace;
    if (posting->until) {
        X64(a, CMP, TIME, host(p, posting->until, 8, SPARE));
        x64_jump(a, IF_NO_CARRY, p->give_up);
        X64(a, CMP, host(p, posting->is_open, 1, SPARE), x64_imm(0));
        x64_jump(a, IF_ZERO, p->give_up);
    }
    require_room(p, &posting->queue->next, &posting->queue->end);
    if (trace)
        require_room(p, &trace->next, &trace->end);
    X64(a, TEST, EAX, x64_imm(THROUGH_BIT));
    uint32_t through = x64_jump(a, IF_NOT_ZERO, p->give_up);
    X64(a, TEST, STATE_FIELD(units.ccr), x64_imm(CCR_CE));
    x64_jump(a, IF_ZERO, p->give_up);
    X64(a, MOV, x64_reg(SLOT, 4), EAX);
    X64(a, SHR, x64_reg(SLOT, 4), x64_imm(LINE_SHIFT));
    X64(a, MOVZX, x64_reg(SLOT, 4),
        x64_indexed(HOST_RECOMPILER, SLOT, 1, offsetof(struct sh2, directory), 1));
    X64(a, MOV, x64_reg(SPARE, 4), EAX);
    X64(a, AND, x64_reg(SPARE, 4), x64_imm(~LINE_OFFSET_MASK));
    X64(a, XOR, x64_reg(SPARE, 4), SLOT_FIELD(tags, 4));
    X64(a, TEST, x64_reg(SPARE, 4), x64_imm(~TAG_SLOW));
    uint32_t miss = x64_jump(a, IF_NOT_ZERO, 0);
    X64(a, CMP, code_line_of(SLOT), x64_imm(0));
    x64_jump(a, IF_NOT_ZERO, p->give_up);
    commit(p, true);
    x64_aim(a, miss, a->at);
    if (!trace || !posting->wants_bypassed)
        x64_aim(a, through, a->at);
    commit(p, false);
}

uint32_t write_posted_store(struct recompiler *r, unsigned size)
{
    struct assembler *a = &r->assembler;
    const struct sh2_bus *bus = &r->cpu.bus;
    struct poster p = {r, a, NULL, size, a->at};
    give_back(a);
    x64_jump(a, ALWAYS, r->stubs[STUB_STORE_1 + size / 2]);

    uint32_t entry = a->at;
    for (unsigned n = 0; n < sizeof borrowed; n++)
        X64(a, PUSH, WIDE(borrowed[n]));
    X64(a, MOVZX, x64_reg(RSI, 4), SITE_FIELD(issued));
    X64(a, ADD, TIME, WIDE(HOST_NOW));
    X64(a, CMP, TIME, STATE_FIELD(bus_free_at));
    X64(a, CMOVB, TIME, STATE_FIELD(bus_free_at));
    X64(a, MOVZX, x64_reg(RDI, 4), SITE_FIELD(rest));
    X64(a, ADD, WIDE(RDI), TIME);
    X64(a, CMP, WIDE(RDI), own(r, &r->cpu.deadline, 8));
    x64_jump(a, IF_NO_CARRY, p.give_up);
    uint32_t jumps[SH2_POSTINGS] = {0};
    for (unsigned n = 0; n < bus->posting_count; n++) {
        uint32_t ignored = THROUGH_BIT | (bus->postings[n].bytes - size);
        X64(a, LEA, x64_reg(RDI, 4), x64_mem(RAX, -(int64_t)bus->postings[n].start, 8));
        X64(a, TEST, x64_reg(RDI, 4), x64_imm((int32_t)~ignored));
        jumps[n] = x64_jump(a, IF_ZERO, 0);
    }
    x64_jump(a, ALWAYS, p.give_up);
    for (unsigned n = 0; n < bus->posting_count; n++) {
        p.posting = &bus->postings[n];
        x64_aim(a, jumps[n], a->at);
        write_posting(&p);
    }
    return entry;
}
