/* Reads of the bus's RAM and ROM, as sh2_read_through() and sh2_read_miss() make them: a load's,
 * whose value goes to EAX, and the fetch that a block needs before it may run. */
#include "cosim/sh2/x64/bus_stub.h"

#define SPARE R8
#define OFFSET RCX /* in the memory */
#define VICTIM RSI
#define LINE_FIELD(base, field) \
    x64_mem(base, offsetof(struct sh2_code_line, field), sizeof((struct sh2_code_line *)0)->field)

struct reader {
    struct bus_stub s;
    const struct sh2_shortcuts *bus;
    bool is_rom, is_fetch;
};

static unsigned cycles_of(const struct reader *p, unsigned bytes)
{
    return p->is_rom ? p->bus->rom.word_cycles * ((bytes + 1) / 2) : p->bus->ram.cycles;
}

static struct x64_operand bytes_at(struct reader *p, enum x64_register offset, int more,
                                   unsigned size)
{
    const uint8_t *bytes = p->is_rom ? p->bus->rom.bytes : p->bus->ram.image->bytes;
    return host_array(&p->s, bytes + more, offset, size);
}

/* Puts the offset of the line in SPARE, and gives up unless the memory may be read at TIME. */
static void reach(struct reader *p)
{
    struct bus_stub *s = &p->s;
    struct assembler *a = s->a;
    X64(a, MOV, x64_reg(SPARE, 4), ECX);
    X64(a, AND, x64_reg(SPARE, 4), x64_imm(-BUS_LINE_BYTES));
    if (p->is_rom) {
        X64(a, CMP, ECX, host(s, p->bus->rom.reach, 4));
        x64_jump(a, IF_NO_CARRY, s->give_up);
        use_lease(s, p->bus->rom.lease);
        return;
    }
    const struct image *image = p->bus->ram.image;
    X64(a, MOV, WIDE(RSI), host_array(s, &image->lines->stored, SPARE, 8));
    X64(a, CMP, WIDE(RSI), host(s, &image->applied_to, 8));
    x64_jump(a, IF_NO_CARRY, s->give_up);
}

/* As image_mark_read(), for the lanes in HOST_NOW or, if there are none, the whole line. */
static void mark_read(struct reader *p, enum x64_register scratch, bool has_lanes)
{
    struct bus_stub *s = &p->s;
    struct assembler *a = s->a;
    const struct image *image = p->bus->ram.image;
    struct x64_operand mark = host_array(s, &image->lines->read, SPARE, 8);
    if (has_lanes) {
        X64(a, MOV, WIDE(scratch), mark);
        X64(a, SHR, WIDE(scratch), x64_imm(BUS_LINE_BYTES));
        X64(a, CMP, WIDE(scratch), host(s, p->bus->ram.committed, 8));
        uint32_t is_old = x64_jump(a, IF_CARRY, 0);
        X64(a, OR, x64_reg(HOST_NOW, 2), x64_resize(mark, 2));
        x64_aim(a, is_old, a->at);
    }
    stamp_to(s, scratch);
    X64(a, MOV, host(s, &image->read_at, 8), WIDE(scratch));
    X64(a, SHL, WIDE(scratch), x64_imm(BUS_LINE_BYTES));
    X64(a, OR, WIDE(scratch), has_lanes ? WIDE(HOST_NOW) : x64_imm(image_lanes(BUS_LINE_BYTES)));
    X64(a, MOV, mark, WIDE(scratch));
}

/* The checks need no read of the ROM, and no literal. */
static void trace_read(struct reader *p)
{
    struct bus_stub *s = &p->s;
    if (!s->r->cpu.trace || p->is_rom)
        return;
    X64(s->a, TEST, SITE_FIELD(flags), x64_imm(TRACE_LITERAL));
    uint32_t is_literal = x64_jump(s->a, IF_NOT_ZERO, 0);
    trace_event(s, (struct stub_event){TRACE_READ, s->size, 0, EAX, ECX}, SPARE, HOST_NOW);
    x64_aim(s->a, is_literal, s->a->at);
}

static void take_value(struct reader *p)
{
    struct bus_stub *s = &p->s;
    struct assembler *a = s->a;
    x64_emit(a, s->size == 4 ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVZX,
             (struct x64_operand[2]){ECX, bytes_at(p, OFFSET, 0, s->size)});
    swap_ecx(a, s->size);
    trace_read(p);
    x64_emit(a, s->size == 4 ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVSX,
             (struct x64_operand[2]){EAX, x64_reg(RCX, s->size)});
}

/* Leaves the time at which the read ends in HOST_NOW. */
static void end_read(struct reader *p, unsigned bytes)
{
    X64(p->s.a, LEA, WIDE(HOST_NOW), x64_mem(RDI, cycles_of(p, bytes), 8));
    occupy_bus(&p->s, HOST_NOW);
}

static void finish(struct reader *p)
{
    X64(p->s.a, SUB, WIDE(HOST_NOW), SITE_FIELD(issued));
    bus_stub_return(&p->s);
}

static void read_through(struct reader *p)
{
    struct bus_stub *s = &p->s;
    if (!p->is_rom)
        require_trace_room(s, 1);
    await_bus(s, true, cycles_of(p, s->size));
    reach(p);
    if (!p->is_rom) {
        X64(s->a, MOV, x64_reg(HOST_NOW, 4), x64_imm(image_lanes(s->size)));
        X64(s->a, ROL, x64_reg(HOST_NOW, 2), x64_reg(OFFSET, 1));
        mark_read(p, RSI, true);
    }
    take_value(p);
    end_read(p, s->size);
    finish(p);
}

/* As sh2_way_rank(), for the set in ESI. */
static void rank_way(struct assembler *a, enum x64_register rank, unsigned way)
{
    X64(a, MOV, WIDE(rank), SLOT_FIELD(RSI, used[way * SH2_CACHE_SETS], 8));
    X64(a, SHL, WIDE(rank), x64_imm(2));
    if (way < SH2_CACHE_WAYS - 1)
        X64(a, OR, WIDE(rank), x64_imm(SH2_CACHE_WAYS - 1 - way));
}

/* The choice of a victim must know of the fetch of the load itself. */
static void note_own_fetch(struct assembler *a)
{
    X64(a, MOV, WIDE(R9), SITE_POINTER(line));
    X64(a, MOV, WIDE(R9), LINE_FIELD(R9, used));
    X64(a, MOVZX, ESI, SITE_FIELD(fetched));
    X64(a, ADD, WIDE(RSI), WIDE(HOST_NOW));
    X64(a, MOV, x64_mem(R9, 0, 8), WIDE(RSI));
}

/* Gives up if the block has been dropped, or unless sh2_code_is_in() would hold after the fill. */
static void require_same_code(struct reader *p)
{
    struct assembler *a = p->s.a;
    X64(a, MOV, WIDE(R9), SITE_POINTER(block));
    X64(a, CMP, x64_mem(R9, offsetof(struct block, body), 4), x64_imm(0));
    x64_jump(a, IF_ZERO, p->s.give_up);
    X64(a, MOV, WIDE(R9), SITE_POINTER(line));
    for (int half = 0; half < SH2_LINE_BYTES; half += 8) {
        X64(a, MOV, WIDE(RSI), bytes_at(p, SPARE, half, 8));
        X64(a, XOR, WIDE(RSI), x64_resize(LINE_FIELD(R9, bytes[half]), 8));
        X64(a, TEST, x64_resize(LINE_FIELD(R9, mask[half]), 8), WIDE(RSI));
        x64_jump(a, IF_NOT_ZERO, p->s.give_up);
    }
}

/* As bind_line(). */
static void bind_to_victim(struct assembler *a)
{
    X64(a, MOV, WIDE(R9), SITE_POINTER(line));
    X64(a, MOV, code_line_of(VICTIM), WIDE(R9));
    X64(a, MOV, LINE_FIELD(R9, absence), x64_imm(0));
    X64(a, MOV, LINE_FIELD(R9, slot), x64_reg(VICTIM, 4));
    X64(a, LEA, WIDE(RAX), SLOT_FIELD(VICTIM, used, 8));
    X64(a, MOV, LINE_FIELD(R9, used), WIDE(RAX));
}

/* As sh2_cache_victim(). Leaves the way in R9, and uses R10. */
static void find_victim(struct assembler *a)
{
    static_assert(SH2_CACHE_WAYS == 1 << 2 && SH2_CACHE_SETS == 1 << 6, "the shifts here");
    X64(a, MOV, ESI, EAX);
    X64(a, SHR, ESI, x64_imm(LINE_SHIFT));
    X64(a, AND, ESI, x64_imm(SH2_CACHE_SETS - 1));
    rank_way(a, R9, SH2_CACHE_WAYS - 1);
    uint32_t has_two_ways = 0;
    for (unsigned way = SH2_CACHE_WAYS - 1; way--;) {
        if (way == 1) {
            X64(a, TEST, STATE_FIELD(units.ccr), x64_imm(CCR_TW));
            has_two_ways = x64_jump(a, IF_NOT_ZERO, 0);
        }
        rank_way(a, R10, way);
        X64(a, CMP, WIDE(R10), WIDE(R9));
        X64(a, CMOVB, WIDE(R9), WIDE(R10));
    }
    x64_aim(a, has_two_ways, a->at);
    X64(a, NOT, x64_reg(R9, 4));
    X64(a, AND, x64_reg(R9, 4), x64_imm(SH2_CACHE_WAYS - 1));
    X64(a, MOV, x64_reg(R10, 4), x64_reg(R9, 4));
    X64(a, SHL, x64_reg(R10, 4), x64_imm(6));
    X64(a, ADD, ESI, x64_reg(R10, 4));
}

/* As sh2_release_code(). */
static void release_victim(struct bus_stub *s)
{
    struct assembler *a = s->a;
    X64(a, MOV, WIDE(R10), code_line_of(VICTIM));
    X64(a, TEST, WIDE(R10), WIDE(R10));
    x64_jump(a, IF_NOT_ZERO, a->elsewhere);
    uint32_t released = a->at;
    x64_switch_section(a);
    X64(a, CMP, WIDE(R10), SITE_POINTER(line));
    x64_jump(a, IF_ZERO, s->give_up);
    X64(a, MOV, code_line_of(VICTIM), x64_imm(0));
    X64(a, MOV, WIDE(HOST_NOW), x64_imm((int64_t)CODE_ABSENT));
    X64(a, MOV, LINE_FIELD(R10, absence), WIDE(HOST_NOW));
    x64_jump(a, ALWAYS, released);
    x64_switch_section(a);
}

static void fill_victim(struct reader *p)
{
    struct bus_stub *s = &p->s;
    struct assembler *a = s->a;
    struct x64_operand line = x64_reg(R10, 4);
    X64(a, MOV, line, ESI);
    X64(a, SHL, line, x64_imm(LINE_SHIFT));
    for (int half = 0; half < SH2_LINE_BYTES; half += 8) {
        struct x64_operand to = data_array_at(R10, 8);
        to.value += half;
        X64(a, MOV, WIDE(HOST_NOW), bytes_at(p, SPARE, half, 8));
        X64(a, MOV, to, WIDE(HOST_NOW));
    }
    if (!p->is_rom)
        mark_read(p, R10, false);
    X64(a, MOV, line, EAX);
    X64(a, AND, line, x64_imm(~LINE_OFFSET_MASK));
    X64(a, MOV, SLOT_FIELD(VICTIM, tags, 4), line);
    if (s->r->cpu.trace)
        trace_event(s, (struct stub_event){TRACE_FILL, SH2_LINE_BYTES, 0, line, x64_reg(R9, 4)},
                    SPARE, HOST_NOW);
    X64(a, SHR, line, x64_imm(LINE_SHIFT));
    X64(a, MOV, x64_indexed(HOST_RECOMPILER, R10, 1, offsetof(struct sh2, directory), 1),
        x64_reg(VICTIM, 1));
}

static void read_miss(struct reader *p)
{
    struct bus_stub *s = &p->s;
    struct assembler *a = s->a;
    X64(a, MOVZX, ESI, STATE_FIELD(units.ccr));
    X64(a, AND, ESI, x64_imm(CCR_CE | (p->is_fetch ? CCR_ID : CCR_OD)));
    X64(a, CMP, ESI, x64_imm(CCR_CE));
    x64_jump(a, IF_NOT_ZERO, s->give_up);
    find_slot(s);
    X64(a, TEST, EDI, x64_imm(~TAG_SLOW));
    x64_jump(a, IF_ZERO, s->give_up);
    if (s->r->cpu.trace) {
        const bool *flags = p->is_rom ? p->bus->rom.is_watched : p->bus->ram.is_quiet;
        X64(a, MOV, ESI, ECX);
        X64(a, SHR, ESI, x64_imm(LINE_SHIFT));
        X64(a, CMP, host_array(s, flags, RSI, 1), x64_imm(0));
        x64_jump(a, p->is_rom ? IF_NOT_ZERO : IF_ZERO, s->give_up);
    }
    require_trace_room(s, 2);
    await_bus(s, true, cycles_of(p, SH2_LINE_BYTES));
    reach(p);
    bus_stub_borrow(s, 2);
    if (p->is_fetch)
        require_same_code(p);
    else
        note_own_fetch(a);
    find_victim(a);
    release_victim(s);
    fill_victim(p);
    if (p->is_fetch)
        bind_to_victim(a);
    else
        take_value(p);
    end_read(p, SH2_LINE_BYTES);
    X64(a, MOV, SLOT_FIELD(VICTIM, used, 8), WIDE(HOST_NOW));
    finish(p);
}

static void write_route(struct reader *p, bool is_rom, bool is_through)
{
    uint32_t start = is_rom ? p->bus->rom.start : p->bus->ram.start;
    bus_stub_route(&p->s, is_through ? start | THROUGH_BIT : start,
                   is_rom ? p->bus->rom.span : p->bus->ram.bytes);
    p->is_rom = is_rom;
    (is_through ? read_through : read_miss)(p);
}

void write_direct_load(struct recompiler *r, unsigned size)
{
    struct reader p = {bus_stub_begin(r, STUB_LOAD_1 + size / 2, size, OFFSET),
                       .bus = &r->cpu.bus.shortcuts};
    for (unsigned n = 0; n < 4; n++)
        write_route(&p, n / 2, n % 2);
    bus_stub_end(&p.s);
}

void write_direct_fetch(struct recompiler *r)
{
    struct reader p = {bus_stub_begin(r, STUB_REFUSED, 2, OFFSET), &r->cpu.bus.shortcuts,
                       .is_fetch = true};
    write_route(&p, false, false);
    write_route(&p, true, false);
    bus_stub_end(&p.s);
}
