#include "cosim/sh2/x64/bus_stub.h"

static const uint8_t lent[] = {RSI, RDI, R8, R9, R10};

static void give_back(const struct bus_stub *s)
{
    for (unsigned n = s->borrowed; n--;)
        X64(s->a, POP, WIDE(lent[n]));
}

void bus_stub_borrow(struct bus_stub *s, unsigned more)
{
    while (more--)
        X64(s->a, PUSH, WIDE(lent[s->borrowed++]));
    x64_switch_section(s->a);
    s->give_up = s->a->at;
    give_back(s);
    x64_jump(s->a, ALWAYS, s->helper);
    x64_switch_section(s->a);
}

struct bus_stub bus_stub_begin(struct recompiler *r, enum stub helper, unsigned size)
{
    struct bus_stub s = {r, &r->assembler, size, .entry = r->assembler.at,
                         .helper = r->stubs[helper]};
    bus_stub_borrow(&s, 3);
    return s;
}

uint32_t bus_stub_end(const struct bus_stub *s)
{
    x64_jump(s->a, ALWAYS, s->give_up);
    return s->is_out_of_reach ? s->helper : s->entry;
}

void bus_stub_return(const struct bus_stub *s)
{
    give_back(s);
    X64(s->a, RET, {0});
}

struct x64_operand host(struct bus_stub *s, const void *pointer, unsigned size)
{
    int64_t distance = (intptr_t)pointer - (intptr_t)s->r->cpu.state;
    s->is_out_of_reach |= distance != (int32_t)distance;
    return x64_mem(HOST_STATE, (int32_t)distance, size);
}

struct x64_operand host_array(struct bus_stub *s, const void *pointer, enum x64_register index,
                              unsigned size)
{
    return x64_indexed(HOST_STATE, index, 1, host(s, pointer, size).value, size);
}

uint32_t test_range(struct bus_stub *s, enum x64_register offset, uint32_t start, uint32_t bytes,
                    uint32_t ignored)
{
    X64(s->a, LEA, x64_reg(offset, 4), x64_mem(RAX, -(int64_t)start, 8));
    X64(s->a, TEST, x64_reg(offset, 4), x64_imm((int32_t) ~(ignored | (bytes - s->size))));
    return x64_jump(s->a, IF_NOT_ZERO, 0);
}

void find_slot(struct bus_stub *s)
{
    struct assembler *a = s->a;
    X64(a, MOV, ESI, EAX);
    X64(a, SHR, ESI, x64_imm(LINE_SHIFT));
    X64(a, MOVZX, ESI, x64_indexed(HOST_RECOMPILER, RSI, 1, offsetof(struct sh2, directory), 1));
    X64(a, MOV, EDI, EAX);
    X64(a, AND, EDI, x64_imm(~LINE_OFFSET_MASK));
    X64(a, XOR, EDI, SLOT_FIELD(RSI, tags, 4));
}

/* The room is a whole number of items. */
void require_room(struct bus_stub *s, const void *next, const void *end, size_t spare)
{
    X64(s->a, MOV, WIDE(RDI), host(s, next, 8));
    if (spare)
        X64(s->a, ADD, WIDE(RDI), x64_imm((int64_t)spare));
    X64(s->a, CMP, WIDE(RDI), host(s, end, 8));
    x64_jump(s->a, IF_NO_CARRY, s->give_up);
}

void require_trace_room(struct bus_stub *s, unsigned events)
{
    const struct trace *trace = s->r->cpu.trace;
    if (trace)
        require_room(s, &trace->next, &trace->end, (events - 1) * sizeof *trace->next);
}

static struct x64_operand extra_cycles(struct bus_stub *s)
{
    return host(s, s->r->cpu.bus.shortcuts.extra_cycles, 8);
}

void await_bus(struct bus_stub *s, bool stalls, unsigned cycles)
{
    struct assembler *a = s->a;
    struct x64_operand later = WIDE(R8);
    X64(a, MOV, TIME, SITE_FIELD(issued));
    X64(a, ADD, TIME, WIDE(HOST_NOW));
    X64(a, CMP, TIME, STATE_FIELD(bus_free_at));
    X64(a, CMOVB, TIME, STATE_FIELD(bus_free_at));
    X64(a, LEA, later, x64_mem(RDI, cycles, 8));
    X64(a, ADD, later, SITE_FIELD(rest));
    if (stalls)
        X64(a, ADD, later, extra_cycles(s));
    X64(a, CMP, later, own(s->r, &s->r->cpu.deadline, 8));
    x64_jump(a, IF_NO_CARRY, s->give_up);
}

void use_lease(struct bus_stub *s, struct lease *lease)
{
    X64(s->a, CMP, TIME, host(s, &lease->until, 8));
    x64_jump(s->a, IF_NO_CARRY, s->give_up);
    X64(s->a, MOV, host(s, &lease->used_at, 8), TIME);
}

void stamp_to(const struct bus_stub *s, enum x64_register stamp)
{
    static_assert(BUS_MAX_ACTORS <= 8, "a scale of the host's");
    X64(s->a, MOV, x64_reg(stamp, 4), x64_imm(s->r->cpu.bus.shortcuts.actor));
    X64(s->a, LEA, WIDE(stamp), x64_indexed(stamp, RDI, BUS_MAX_ACTORS, 0, 8));
}

void trace_event(struct bus_stub *s, struct stub_event event, enum x64_register next,
                 enum x64_register scratch)
{
    struct assembler *a = s->a;
    struct x64_operand pointer = host(s, &s->r->cpu.trace->next, 8);
    struct x64_operand word = x64_reg(scratch, 4);
    struct x64_operand head = x64_imm(event.kind | event.size << 8 | event.flags << 16);
    X64(a, MOV, WIDE(next), pointer);
    X64(a, MOV, EVENT_FIELD(next, time, 8), TIME);
    X64(a, MOV, EVENT_FIELD(next, address, 4), event.address);
    X64(a, MOV, EVENT_FIELD(next, value, 4), event.value);
    X64(a, MOV, word, SITE_FIELD(pc));
    X64(a, MOV, EVENT_FIELD(next, pc, 4), word);
    if (event.kind != TRACE_FILL) {
        X64(a, MOVZX, word, SITE_FIELD(flags));
        X64(a, SHL, word, x64_imm(16));
        X64(a, OR, word, head);
        head = word;
    }
    X64(a, MOV, EVENT_FIELD(next, kind, 4), head);
    X64(a, ADD, WIDE(next), x64_imm(sizeof(struct trace_event)));
    X64(a, MOV, pointer, WIDE(next));
}

void occupy_bus(struct bus_stub *s, enum x64_register end)
{
    struct assembler *a = s->a;
    X64(a, ADD, WIDE(end), extra_cycles(s));
    X64(a, MOV, STATE_FIELD(bus_free_at), WIDE(end));
    X64(a, NEG, TIME);
    X64(a, ADD, TIME, WIDE(end));
    X64(a, ADD, STATE_FIELD(bus_cycles), TIME);
}
