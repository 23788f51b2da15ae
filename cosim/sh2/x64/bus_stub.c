#include "cosim/sh2/x64/bus_stub.h"

static const uint8_t lent[] = {RSI, RDI, R8, R9, R10};
enum { FIRST_LOAN = 3 };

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
    x64_jump(s->a, ALWAYS, s->r->stubs[s->stub]);
    x64_switch_section(s->a);
}

struct bus_stub bus_stub_begin(struct recompiler *r, enum stub stub, unsigned size,
                               enum x64_register offset)
{
    return (struct bus_stub){r, &r->assembler, stub, size, .offset = offset};
}

static uint32_t open_entry(struct bus_stub *s)
{
    uint32_t entry = s->a->at;
    s->borrowed = 0;
    bus_stub_borrow(s, FIRST_LOAN);
    return entry;
}

/* Sets ZF if the route serves the address. */
static void test_route(const struct bus_stub *s, const struct route *route)
{
    struct x64_operand offset = x64_reg(s->offset, 4);
    X64(s->a, LEA, offset, x64_mem(RAX, -(int64_t)route->start, 8));
    X64(s->a, TEST, offset, x64_imm((int32_t) ~(route->bytes - s->size)));
}

void bus_stub_route(struct bus_stub *s, uint32_t start, uint32_t bytes)
{
    unsigned n = s->routes.count++;
    assert(n < MOST_ROUTES);
    s->routes.all[n] = (struct route){start, bytes, open_entry(s)};
    test_route(s, &s->routes.all[n]);
    s->misses[n] = x64_jump(s->a, IF_NOT_ZERO, 0);
    s->bodies[n] = s->a->at;
}

/* Two quick tests find most of what no route serves: the chip's own addresses, and low ones. */
static uint32_t write_way_past(const struct bus_stub *s)
{
    uint32_t entry = s->a->at;
    uint32_t starts = 0;
    for (unsigned n = 0; n < s->routes.count; n++)
        starts |= s->routes.all[n].start & BUS_ADDRESS_MASK;
    X64(s->a, TEST, EAX, x64_imm(starts));
    x64_jump(s->a, IF_ZERO, s->r->stubs[s->stub]);
    X64(s->a, TEST, EAX, x64_imm((int32_t) ~(BUS_ADDRESS_MASK | THROUGH_BIT)));
    x64_jump(s->a, IF_NOT_ZERO, s->r->stubs[s->stub]);
    return entry;
}

/* A route that does not serve the address has them all tried. */
void bus_stub_end(struct bus_stub *s)
{
    s->routes.past = write_way_past(s);
    uint32_t entry = open_entry(s);
    for (unsigned n = 0; n < s->routes.count; n++)
        x64_aim(s->a, s->misses[n], s->a->at);
    for (unsigned n = 0; n < s->routes.count; n++) {
        test_route(s, &s->routes.all[n]);
        x64_jump(s->a, IF_ZERO, s->bodies[n]);
    }
    x64_jump(s->a, ALWAYS, s->give_up);
    if (s->is_out_of_reach)
        return;
    s->r->stubs[s->stub] = entry;
    s->r->routes[s->stub] = s->routes;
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
    X64(a, MOV, later, SITE_FIELD(rest));
    X64(a, LEA, later, x64_indexed(R8, RDI, 1, cycles, 8));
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
    X64(s->a, LEA, WIDE(stamp),
        x64_indexed(NO_BASE, RDI, BUS_MAX_ACTORS, s->r->cpu.bus.shortcuts.actor, 8));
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
