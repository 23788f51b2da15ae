/* R0-R9 hold anything. R10 counts loops, R11 is scratch for addresses, R12 points at the clock, and
 * R13 and R14 at data. */
#include "tests/sh2/random_program.h"

#include "cosim/base/bytes.h"

enum { FREE_REGISTERS = 10, COUNTER = 10, POINTER = 11, HANDLER = 0x400, ROUTINES = 0x800 };
enum { ROUTINE_COUNT = 8, ROUTINE_BYTES = 64, PROGRAM_BYTES = 0x1800 };

struct writer {
    uint8_t *memory;
    uint32_t at;
    uint64_t seed;
    bool has_ram; /* stays in two-way mode */
    bool wild;    /* may take exceptions */
};

uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*seed >> 32) * bound >> 32;
}

static uint32_t pick(struct writer *w, uint32_t bound)
{
    return random_below(&w->seed, bound);
}

static void put(struct writer *w, unsigned opcode)
{
    store16(&w->memory[w->at], opcode);
    w->at += 2;
}

/* mov.l literal,Rn; bra past it; nop */
static void put_constant(struct writer *w, unsigned reg, uint32_t value)
{
    if (!(w->at & 2))
        put(w, SH2_NOP);
    put(w, 0xd001 | reg << 8);
    put(w, 0xa002);
    put(w, SH2_NOP);
    put(w, value >> 16);
    put(w, value);
}

/* mov.x r0,@r11 */
static void put_store(struct writer *w, uint32_t address, unsigned size, uint32_t value)
{
    if (address == SH2_CCR_ADDRESS && w->has_ram && !w->wild)
        value |= CCR_TW;
    put_constant(w, POINTER, address);
    put_constant(w, 0, value);
    put(w, 0x2000 | POINTER << 8 | size / 2);
}

static void put_branch_back(struct writer *w, unsigned opcode, uint32_t target)
{
    put(w, opcode | ((target - w->at - 4) / 2 & (opcode >> 12 == 0xa ? 0xfff : 0xff)));
}

static uint16_t any_opcode(struct writer *w)
{
    const struct sh2_row *row = &sh2_rows[pick(w, sh2_row_count)];
    uint16_t opcode = row->bits;
    for (unsigned bit = 1; bit < 1 << 12; bit <<= 1)
        if (pick(w, 2) && sh2_row_claims(row, opcode | bit))
            opcode |= bit;
    return opcode;
}

static bool spares_pointers(const struct sh2_insn *insn)
{
    return !(insn->flags & INSN_WRITES_D) || insn->d < FREE_REGISTERS || insn->d == SH2_MACH ||
           insn->d == SH2_MACL || insn->d == SH2_T;
}

/* One that needs no address in a register. */
static uint16_t simple_opcode(struct writer *w)
{
    for (;;) {
        uint16_t opcode = any_opcode(w);
        struct sh2_insn insn = sh2_decode(opcode);
        bool placed = insn.base == SH2_ZERO || insn.base == SH2_PC ||
                      (insn.base == SH2_GBR && insn.index == SH2_ZERO);
        if (placed && spares_pointers(&insn) && insn.op < OP_SLEEP)
            return opcode;
    }
}

static void put_simple(struct writer *w, unsigned most)
{
    for (unsigned n = pick(w, most + 1); n--;)
        put(w, simple_opcode(w));
}

/* Many of these share a few sets of the cache with the code. */
static uint32_t data_address(struct writer *w)
{
    static const uint32_t partitions[] = {0,
                                          0,
                                          0,
                                          0,
                                          0,
                                          THROUGH,
                                          THROUGH,
                                          RIG_ROM,
                                          THROUGH + RIG_ROM,
                                          RIG_FRAME,
                                          THROUGH + RIG_FRAME,
                                          THROUGH + RIG_OVERWRITE,
                                          DATA_ARRAY};
    uint32_t partition = partitions[pick(w, COUNT_OF(partitions) - !w->wild)];
    if (w->has_ram && pick(w, 2))
        return DATA_ARRAY + 0x100 + pick(w, 128) * 4;
    uint32_t address = RIG_DATA + pick(w, 8) * 0x400 + pick(w, pick(w, 2) ? 16 : 200) * 4;
    return partition + address + (w->wild && !pick(w, 30));
}

static void put_access(struct writer *w)
{
    uint16_t opcode;
    struct sh2_insn insn;
    do
        insn = sh2_decode(opcode = any_opcode(w));
    while (!(insn.flags & INSN_MEMORY) || !spares_pointers(&insn) ||
           (insn.base > POINTER && insn.base != SH2_GBR) || insn.base == COUNTER ||
           (insn.index == insn.base) || (insn.op == OP_MAC && insn.s >= FREE_REGISTERS));
    if (insn.base <= POINTER)
        put_constant(w, insn.base, data_address(w));
    if (insn.op == OP_MAC)
        put_constant(w, insn.s, data_address(w));
    if (insn.index != SH2_ZERO)
        put(w, 0xe000 | pick(w, 32) * 4);
    if (!pick(w, 4))
        put(w, 0xa000); /* in the slot of a branch to the next instruction */
    put(w, opcode);
}

/* Through R13 or R14, with no constant before it. */
static void put_near_access(struct writer *w)
{
    unsigned base = 13 + pick(w, 2);
    unsigned reg = pick(w, FREE_REGISTERS);
    put(w,
        (pick(w, 3) ? 0x5000 | reg << 8 | base << 4 : 0x1000 | base << 8 | reg << 4) | pick(w, 16));
}

static void put_forward_branch(struct writer *w)
{
    static const uint16_t branches[] = {0x8900, 0x8b00, 0x8d00, 0x8f00, 0xa000};
    unsigned count = 1 + pick(w, 5);
    put(w, branches[pick(w, COUNT_OF(branches))] | (count - 1));
    while (count--)
        put(w, simple_opcode(w));
}

static void put_call(struct writer *w)
{
    uint32_t routine = ROUTINES + pick(w, ROUTINE_COUNT) * ROUTINE_BYTES;
    if (pick(w, 2)) {
        put_constant(w, POINTER, routine + (pick(w, 6) ? 0 : THROUGH));
        put(w, 0x400b | POINTER << 8);
    } else {
        put_constant(w, POINTER, routine - (w->at | 2) - 14);
        put(w, 0x0003 | POINTER << 8);
    }
    put(w, simple_opcode(w));
}

/* Copies a routine to the data array, and calls it there. */
static void put_array_call(struct writer *w)
{
    uint32_t routine = 0xc0000000 + pick(w, 4) * 12;
    put_store(w, SH2_CCR_ADDRESS, 1, CCR_CP | CCR_TW | CCR_CE);
    put_store(w, routine + 4, 4, 0x000b0000 | simple_opcode(w));
    put_store(w, routine, 4, (uint32_t)simple_opcode(w) << 16 | simple_opcode(w));
    put(w, 0x400b | POINTER << 8);
    put(w, SH2_NOP);
}

/* Flips an `add #imm` that is just ahead, or in a routine. */
static void put_rewrite(struct writer *w)
{
    uint32_t ahead = (w->at | 2) + 10 + 6 + 2 * pick(w, 3);
    uint32_t address = pick(w, 2) ? ahead : ROUTINES + pick(w, ROUTINE_COUNT) * ROUTINE_BYTES;
    put_constant(w, POINTER, address + (pick(w, 3) ? 0 : THROUGH));
    put(w, 0x6001 | POINTER << 4);
    put(w, 0xca00 | pick(w, 256));
    put(w, 0x2001 | POINTER << 8);
    for (unsigned n = 0; n < 3; n++)
        put(w, 0x7101);
}

static void put_cache_control(struct writer *w)
{
    static const uint8_t modes[] = {0x11, 0x11, 0x01, 0x41, 0x19, 0x09, 0x03, 0x05, 0x00};
    uint32_t line = pick(w, 2) ? w->at + pick(w, 48) : data_address(w) & 0xffff;
    if (pick(w, 2))
        put_store(w, 0x40000000 + (line & ~3U), 4, 0);
    else if (pick(w, 3))
        put_store(w, SH2_CCR_ADDRESS, 1, modes[pick(w, COUNT_OF(modes))]);
    else
        put_store(w, 0x60000000 + (line & ~15U) + (w->wild ? 4 : 0), 4, pick(w, 64) << 4);
    if (pick(w, 2))
        put_store(w, SH2_CCR_ADDRESS, 1, CCR_CE);
}

static void put_dma(struct writer *w)
{
    uint32_t channel = 0xffffff80 + pick(w, 2) * 16;
    put_store(w, channel + 12, 4, 0);
    put_store(w, channel, 4, RIG_DATA + pick(w, 256) * 4);
    put_store(w, channel + 4, 4, RIG_DATA + 0x400 + pick(w, 256) * 4);
    put_store(w, channel + 8, 4, 1 + pick(w, 24));
    put_constant(w, POINTER, channel + 12);
    put(w, 0x6002 | POINTER << 4);
    put_store(w, channel + 12, 4, (pick(w, 0x10000) & 0x5e14) | 1);
}

static void put_unit_access(struct writer *w)
{
    static const struct {
        uint32_t address;
        uint8_t size;
        uint32_t ones, free;
    } writes[] = {
        {0xffffff00, 4, 0, 0x800000ff}, {0xffffff04, 4, 0, ~0U},     {0xffffff14, 4, 0, ~0U},
        {0xffffff08, 4, 0, 2},          {0xfffffe10, 1, 0, 0xe},     {0xfffffe11, 1, 0, 1},
        {0xfffffe14, 2, 0x40, 0x1ff},   {0xfffffe12, 2, 0, 0xff},    {0xfffffe17, 1, 0, 0x12},
        {0xfffffe80, 2, 0xa520, 1},     {0xfffffe02, 1, 0x30, 0x44}, {0xfffffe04, 1, 0, 0},
        {0xffffffb0, 4, 1, 8},
    };
    unsigned n = pick(w, COUNT_OF(writes));
    put_store(w, writes[n].address, writes[n].size,
              writes[n].ones | (pick(w, UINT32_MAX) & writes[n].free));
    put(w, 0x6000 | pick(w, FREE_REGISTERS) << 8 | POINTER << 4 | writes[n].size / 2);
}

/* Adds, copies and comparisons: what a loop may hold and still be skipped. */
static void put_counting(struct writer *w)
{
    static const uint16_t forms[] = {0x300c, 0x3008, 0x6003, 0x600d, 0x600e, 0x3000,
                                     0x3002, 0x3007, 0x2008, 0x7000, 0x7000, 0x7000};
    for (unsigned n = pick(w, 4); n--;) {
        unsigned form = forms[pick(w, COUNT_OF(forms))];
        put(w,
            form | (1 + pick(w, 4)) << 8 | (form == 0x7000 ? pick(w, 256) : (1 + pick(w, 6)) << 4));
        if (!pick(w, 3)) {
            put(w, 0x8900); /* bt past an add */
            put(w, 0x7701);
        }
    }
}

/* Counts in memory, or stores what may be the same each time. */
static void put_loop_store(struct writer *w)
{
    unsigned size = pick(w, 2);
    unsigned reg = 1 + pick(w, 7);
    if (pick(w, 2)) {
        put(w, 0x2f06 | reg << 4);
        put(w, 0x60f6 | (pick(w, 4) ? reg : 3) << 8);
        return;
    }
    put_constant(w, 6, THROUGH + RIG_COUNTER + pick(w, 2) * 2);
    if (pick(w, 4))
        put(w, 0x6060 | reg << 8 | size);
    put(w, 0x7000 | reg << 8 | pick(w, 256));
    if (!pick(w, 3))
        put(w, 0x600c | reg << 8 | reg << 4 | pick(w, 4));
    put(w, 0x2600 | reg << 4 | size);
    if (!pick(w, 4))
        put(w, 0x6460 | pick(w, 2));
}

static void put_delay(struct writer *w)
{
    put(w, 0xe000 | COUNTER << 8 | (1 + pick(w, 127)));
    uint32_t head = w->at;
    put_counting(w);
    if (!pick(w, 3))
        put_loop_store(w);
    if (pick(w, 2)) {
        put(w, 0x4010 | COUNTER << 8);
        put_branch_back(w, 0x8b00, head);
    } else {
        put(w, 0x4015 | COUNTER << 8);
        put_branch_back(w, 0x8d00, head);
        put(w, 0x7000 | COUNTER << 8 | (0xff - pick(w, 3)));
    }
}

/* Waits for the clock, or the watchdog's count, to change. */
static void put_poll(struct writer *w)
{
    unsigned load = pick(w, 3) ? 0x6002 | 12 << 4 : 0x6000 | POINTER << 4;
    put_store(w, 0xfffffe80, 2, 0xa524);
    put(w, 0x7001 | POINTER << 8);
    put(w, load | 9 << 8);
    uint32_t head = w->at;
    if (pick(w, 2))
        put_loop_store(w);
    put_counting(w);
    if (!pick(w, 3))
        put_delay(w);
    put(w, load);
    put(w, 0x3090);
    put_branch_back(w, 0x8900, head);
}

/* Waits for a bit of the clock's low word, which it may first move about or let slip elsewhere. */
static void put_bit_poll(struct writer *w)
{
    static const uint16_t detours[] = {0x6103, 0x620d, 0x600c, 0x4008, 0x4009,
                                       0x4001, 0x6213, 0x2109, 0x330c};
    bool rotated = pick(w, 2);
    put_constant(w, POINTER, THROUGH + RIG_CLOCK + 2);
    uint32_t head = w->at;
    if (!rotated)
        put(w, 0x6001 | POINTER << 4);
    for (unsigned n = pick(w, 3); n--;)
        put(w, detours[pick(w, COUNT_OF(detours))]);
    if (!pick(w, 4))
        put_delay(w);
    put(w, 0xc800 | 4 << pick(w, 2));
    put_branch_back(w, (pick(w, 2) ? 0x8900 : 0x8b00) | (rotated ? 0x400 : 0), head);
    if (rotated)
        put(w, 0x6001 | POINTER << 4);
}

static void put_loop(struct writer *w)
{
    put(w, 0xe000 | COUNTER << 8 | (1 + pick(w, 12)));
    uint32_t head = w->at;
    for (unsigned n = pick(w, 4); n--;) {
        put_simple(w, 4);
        (pick(w, 2) ? put_near_access : pick(w, 2) ? put_access : put_forward_branch)(w);
    }
    put(w, 0x4010 | COUNTER << 8);
    put_branch_back(w, 0x8f00, head);
    put(w, simple_opcode(w));
}

static void put_control(struct writer *w)
{
    put_constant(w, POINTER, pick(w, 0x400) & (pick(w, 2) ? ~0U : ~(unsigned)SR_I));
    put(w, 0x400e | POINTER << 8);
    if (!pick(w, 4))
        put(w, 0xc320); /* trapa */
    if (w->wild && !pick(w, 8))
        put(w, any_opcode(w));
    if (!pick(w, 8)) {
        put(w, 0xe000 | POINTER << 8);
        put(w, 0x400e | POINTER << 8);
        put(w, 0x001b); /* sleep */
    }
}

static void put_prologue(struct writer *w)
{
    put_constant(w, 12, THROUGH + RIG_CLOCK);
    put_constant(w, 13, RIG_DATA + 0x800);
    put_constant(w, 14, data_address(w) & ~3U);
    put_constant(w, SH2_SP, RIG_STACK);
    put_constant(w, 0, RIG_DATA + 0xc00);
    put(w, 0x401e); /* ldc r0,gbr */
    put_store(w, SH2_CCR_ADDRESS, 1, CCR_CE);
    put_store(w, 0xfffffee2, 2, 0x3450);
    put_store(w, 0xfffffe60, 2, 0x2600);
    put_store(w, 0xfffffe00, 2, 0x8001);
    put_store(w, 0xffffffb0, 4, 1);
}

/* Quietens every source, and changes R8. */
static void put_handler(struct writer *w)
{
    static const uint32_t bytes[] = {0xfffffe10, 0xfffffe02};
    static const uint32_t longwords[] = {THROUGH + RIG_ACKNOWLEDGE, 0xffffff08, 0xffffff8c,
                                         0xffffff9c};
    put(w, 0x2f06);
    put(w, 0x2f06 | POINTER << 4);
    for (size_t n = 0; n < COUNT_OF(bytes); n++)
        put_store(w, bytes[n], 1, 0);
    for (size_t n = 0; n < COUNT_OF(longwords); n++)
        put_store(w, longwords[n], 4, 0);
    put_constant(w, POINTER, 0xfffffe80);
    put(w, 0x6000 | POINTER << 4);
    put_store(w, 0xfffffe80, 2, 0xa524);
    put(w, 0x60f6 | POINTER << 8);
    put(w, 0x60f6);
    put(w, 0x002b);
    put(w, 0x7801);
}

void write_random_program(struct rig *rig, uint64_t seed)
{
    static void (*const parts[])(struct writer *) = {
        put_access,         put_access,         put_access,        put_near_access, put_near_access,
        put_forward_branch, put_forward_branch, put_call,          put_call,        put_loop,
        put_loop,           put_rewrite,        put_cache_control, put_dma,         put_unit_access,
        put_unit_access,    put_delay,          put_poll,          put_bit_poll,    put_control,
        put_array_call,
    };
    struct writer writer = {rig->memory, HANDLER, seed, seed % 7 < 2, seed % 4 == 0};
    struct writer *w = &writer;
    for (uint32_t address = RIG_DATA; address < RIG_MEMORY_BYTES; address++) {
        rig->memory[address] = pick(w, 256);
        rig->rom[address] = pick(w, 256);
    }
    for (unsigned vector = 0; vector < RIG_HANDLERS / 4; vector++)
        store32(&rig->memory[RIG_VECTORS + 4 * vector],
                vector == VECTOR_ILLEGAL || vector == VECTOR_ILLEGAL_SLOT ? RIG_CODE : HANDLER);
    put_handler(w);
    for (unsigned n = 0; n < ROUTINE_COUNT; n++) {
        w->at = ROUTINES + n * ROUTINE_BYTES;
        put(w, 0x7201);
        put_simple(w, 16);
        put(w, 0x000b);
        put(w, simple_opcode(w));
    }
    w->at = RIG_CODE;
    put_prologue(w);
    /* Each program leaves some kinds of part out, so that the rest run undisturbed. */
    uint32_t left_out = pick(w, UINT32_MAX) & ~1U;
    left_out &= pick(w, UINT32_MAX);
    for (uint32_t end = w->at + 64 + pick(w, PROGRAM_BYTES); w->at < end;) {
        unsigned part = pick(w, COUNT_OF(parts));
        put_simple(w, 6);
        if (!(left_out >> part & 1))
            parts[part](w);
    }
    put_constant(w, POINTER, RIG_CODE);
    put(w, 0x402b | POINTER << 8);
    put(w, SH2_NOP);
}
