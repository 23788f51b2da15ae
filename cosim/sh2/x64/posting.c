/* Stores to the bus's postings, as sh2_write_external() makes them. */
#include "cosim/base/bytes.h"
#include "cosim/sh2/x64/bus_stub.h"

#define SPARE R8

static void store_in_cache(const struct bus_stub *s)
{
    struct assembler *a = s->a;
    X64(a, MOV, SLOT_FIELD(RSI, used, 8), TIME);
    X64(a, MOV, EDX, EAX);
    X64(a, AND, EDX, x64_imm(LINE_OFFSET_MASK));
    X64(a, SHL, ESI, x64_imm(LINE_SHIFT));
    X64(a, ADD, EDX, ESI);
    X64(a, MOV, data_array_at(RDX, s->size), x64_reg(RCX, s->size));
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
    X64(a, SHL, ECX, x64_imm(BUS_OFFSET_BITS));
}

/* As image_mark_store(), for the offset in EAX and the stamp in RSI. */
static void mark_store(struct bus_stub *s, const struct sh2_posting *posting)
{
    struct assembler *a = s->a;
    const struct image *image = posting->image;
    static_assert(sizeof(struct image_line) == BUS_LINE_BYTES, "an offset finds its line's marks");
    struct x64_operand stored = host_array(s, &image->lines->stored, RDX, 8);
    /* The RAM's image is nearly always active, and the others seldom. */
    bool is_apart = image != s->r->cpu.bus.shortcuts.ram.image;
    X64(a, CMP, host(s, &image->active, 1), x64_imm(0));
    uint32_t choice = x64_jump(a, is_apart ? IF_NOT_ZERO : IF_ZERO, a->elsewhere);
    if (is_apart)
        x64_switch_section(a);
    X64(a, MOV, EDX, EAX);
    X64(a, AND, EDX, x64_imm(-BUS_LINE_BYTES));
    X64(a, CMP, WIDE(RSI), stored);
    uint32_t earlier = x64_jump(a, IF_CARRY, 0);
    X64(a, MOV, stored, WIDE(RSI));
    x64_aim(a, earlier, a->at);
    if (is_apart) {
        x64_jump(a, ALWAYS, choice);
        x64_switch_section(a);
    } else {
        x64_aim(a, choice, a->at);
    }
}

/* As bus_store(), to EAX and EDX. ECX holds the bytes in the order of memory. */
static void make_store(const struct bus_stub *s, bool drops_some_bytes)
{
    struct assembler *a = s->a;
    struct x64_operand lanes = x64_imm(((1 << s->size) - 1) << BUS_OFFSET_BITS);
    X64(a, MOV, EDX, ECX);
    if (s->size < BUS_WORD_BYTES) {
        X64(a, MOV, ECX, EAX);
        X64(a, AND, ECX, x64_imm(BUS_WORD_BYTES - 1));
        X64(a, XOR, EAX, ECX);
        if (!drops_some_bytes) {
            X64(a, MOV, x64_reg(SPARE, 4), lanes);
            lanes = x64_reg(SPARE, 4);
            X64(a, SHL, lanes, x64_reg(RCX, 1));
        }
        X64(a, SHL, ECX, x64_imm(3));
        X64(a, SHL, EDX, x64_reg(RCX, 1));
    }
    if (drops_some_bytes) {
        find_lanes(a);
        lanes = ECX;
    }
    X64(a, OR, EAX, lanes);
}

static void append_event(struct bus_stub *s, const struct sh2_posting *posting)
{
    struct assembler *a = s->a;
    bool drops_zeroes = posting->zero_dropping_sizes & s->size;
    X64(a, AND, EAX, x64_imm(posting->bytes - 1));
    if (posting->base)
        X64(a, ADD, EAX, host(s, posting->base, 4));
    stamp_to(s, RSI);
    mark_store(s, posting);
    make_store(s, drops_zeroes && s->size > 1);
    struct x64_operand next = host(s, &posting->queue->next, 8);
    X64(a, MOV, WIDE(RCX), next);
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, stamp), 8), WIDE(RSI));
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, tag), 4), EAX);
    X64(a, MOV, x64_mem(RCX, offsetof(struct bus_event, value), 4), EDX);
    X64(a, LEA, WIDE(RAX), x64_mem(RCX, sizeof(struct bus_event), 8));
    if (drops_zeroes) {
        X64(a, TEST, EDX, EDX);
        X64(a, CMOVZ, WIDE(RAX), WIDE(RCX));
    }
    X64(a, MOV, next, WIDE(RAX));
}

/* Puts off the store's end, which is in RAX. The host need not wait for the new `drained_at`, since
 * a store to an empty FIFO is never held. */
static void pass_fifo(struct bus_stub *s, const struct sh2_posting *posting)
{
    struct assembler *a = s->a;
    struct x64_operand drained_at = host(s, posting->drained_at, 8);
    int drain_cycles = posting->drain_cycles[s->size / 4];
    assert(drain_cycles <= posting->backlog_cycles);
    X64(a, MOV, WIDE(RCX), drained_at);
    X64(a, LEA, WIDE(RDX), x64_mem(RCX, drain_cycles - posting->backlog_cycles, 8));
    X64(a, CMP, WIDE(RDX), WIDE(RAX));
    X64(a, CMOVNLE, WIDE(RAX), WIDE(RDX));
    X64(a, CMP, WIDE(RCX), TIME);
    X64(a, CMOVB, WIDE(RCX), TIME);
    X64(a, ADD, WIDE(RCX), x64_imm(drain_cycles));
    X64(a, MOV, drained_at, WIDE(RCX));
}

static void commit(struct bus_stub *s, const struct sh2_posting *posting, bool hit)
{
    struct assembler *a = s->a;
    await_bus(s, false, 0);
    if (posting->lease) {
        X64(a, CMP, host(s, posting->is_open, 1), x64_imm(0));
        x64_jump(a, IF_ZERO, s->give_up);
        use_lease(s, posting->lease);
    }
    if (s->size < 4)
        X64(a, MOVZX, ECX, x64_reg(RCX, s->size));
    if (s->r->cpu.trace)
        trace_event(s, (struct stub_event){TRACE_WRITE, s->size, hit ? TRACE_HIT : 0, EAX, ECX},
                    SPARE, HOST_NOW);
    X64(a, MOV, WIDE(HOST_NOW), TIME);
    X64(a, SUB, WIDE(HOST_NOW), SITE_FIELD(issued));
    swap_ecx(a, s->size);
    if (hit)
        store_in_cache(s);
    append_event(s, posting);
    X64(a, LEA, WIDE(RAX), x64_mem(RDI, posting->cycles[s->size / 4], 8));
    if (posting->drained_at)
        pass_fifo(s, posting);
    occupy_bus(s, RAX);
    bus_stub_return(s);
}

static void begin_route(struct bus_stub *s, const struct sh2_posting *posting, uint32_t partition)
{
    bus_stub_route(s, posting->start | partition, posting->bytes);
    require_room(s, &posting->queue->next, &posting->queue->end, 0);
    require_trace_room(s, 1);
}

static void require_cache(const struct bus_stub *s)
{
    X64(s->a, TEST, STATE_FIELD(units.ccr), x64_imm(CCR_CE));
    x64_jump(s->a, IF_ZERO, s->give_up);
}

static void write_posting(struct bus_stub *s, const struct sh2_posting *posting)
{
    struct assembler *a = s->a;
    bool reports_bypassed = s->r->cpu.trace && posting->wants_bypassed;
    if (!reports_bypassed) {
        begin_route(s, posting, THROUGH_BIT);
        commit(s, posting, false);
    }
    begin_route(s, posting, 0);
    find_slot(s);
    X64(a, TEST, EDI, x64_imm(~TAG_SLOW));
    uint32_t hit = x64_jump(a, IF_ZERO, 0);
    if (reports_bypassed)
        require_cache(s);
    commit(s, posting, false);
    x64_aim(a, hit, a->at);
    require_cache(s);
    X64(a, CMP, code_line_of(RSI), x64_imm(0));
    x64_jump(a, IF_NOT_ZERO, s->give_up);
    commit(s, posting, true);
}

void write_posted_store(struct recompiler *r, unsigned size)
{
    struct bus_stub s = bus_stub_begin(r, STUB_STORE_1 + size / 2, size, RSI);
    for (unsigned n = 0; n < SH2_POSTINGS; n++)
        write_posting(&s, &r->cpu.bus.shortcuts.postings[n]);
    bus_stub_end(&s);
}
