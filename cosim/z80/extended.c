/* The instructions after $ED. Those that are not here do nothing. */
#include "cosim/z80/alu.h"

static uint16_t advance(struct z80_state *s, unsigned pair, int step)
{
    uint16_t old = get_pair(s, pair);
    set_pair(s, pair, old + step);
    return old;
}

/* Counts BC down, and returns P, with the X and Y that bits 3 and 1 of `hidden` give. */
static unsigned count_block(struct z80_state *s, unsigned hidden)
{
    return (advance(s, Z80_B, -1) != 1 ? FLAG_P : 0) | (hidden & FLAG_X) | (hidden << 4 & FLAG_Y);
}

/* Each of the block instructions returns whether its repeating form goes on. */
static bool block_load(struct core *c, int step)
{
    struct z80_state *s = c->state;
    uint8_t value = read_byte(c, advance(s, Z80_H, step));
    write_byte(c, advance(s, Z80_D, step), value);
    c->cycles += 2;
    set_flags(s, (s->r[Z80_F] & (FLAG_S | FLAG_Z | FLAG_C)) | count_block(s, value + s->r[Z80_A]));
    return s->r[Z80_F] & FLAG_P;
}

static bool block_compare(struct core *c, int step)
{
    struct z80_state *s = c->state;
    unsigned kept = carry(s);
    uint8_t difference = sum(s, s->r[Z80_A], read_byte(c, advance(s, Z80_H, step)), 0, true);
    unsigned flags = s->r[Z80_F] & (FLAG_S | FLAG_Z | FLAG_H | FLAG_N);
    c->cycles += 5;
    s->memptr += step;
    set_flags(s, flags | kept | count_block(s, difference - !!(flags & FLAG_H)));
    return s->r[Z80_F] & FLAG_P && difference;
}

static bool block_port(struct core *c, int step, bool outwards)
{
    struct z80_state *s = c->state;
    uint8_t value, addend;
    c->cycles++;
    if (outwards) {
        value = read_byte(c, advance(s, Z80_H, step));
        s->r[Z80_B]--;
        s->memptr = get_pair(s, Z80_B) + step;
        write_port(c, get_pair(s, Z80_B), value);
        addend = s->r[Z80_L];
    } else {
        value = read_port(c, get_pair(s, Z80_B));
        s->memptr = get_pair(s, Z80_B) + step;
        s->r[Z80_B]--;
        write_byte(c, advance(s, Z80_H, step), value);
        addend = s->memptr;
    }
    unsigned total = value + addend;
    uint8_t b = s->r[Z80_B];
    set_flags(s, value_flags(b) | parity_flag((total & 7) ^ b) | (value >> 7) * FLAG_N |
                     (total > UINT8_MAX ? FLAG_H | FLAG_C : 0));
    return b;
}

/* The T-states that move PC back also run the ALU, which shows in the flags between two rounds. */
static void repeat_block(struct core *c, bool is_port)
{
    struct z80_state *s = c->state;
    c->cycles += 5;
    c->pc -= 2;
    s->memptr = c->pc + 1;
    unsigned flags = (s->r[Z80_F] & ~FLAGS_XY) | (c->pc >> 8 & FLAGS_XY);
    if (is_port) {
        uint8_t b = s->r[Z80_B];
        uint8_t moved = b + (!(flags & FLAG_C) ? 0 : flags & FLAG_N ? -1 : 1);
        flags = ((flags & ~FLAG_H) | ((b ^ moved) & FLAG_H)) ^ parity_flag(moved & 7) ^ FLAG_P;
    }
    set_flags(s, flags);
}

static void run_block(struct core *c, unsigned y, unsigned z)
{
    enum { LOAD, COMPARE, IN, OUT };
    int step = y & 1 ? -1 : 1;
    bool goes_on = z == LOAD      ? block_load(c, step)
                   : z == COMPARE ? block_compare(c, step)
                                  : block_port(c, step, z == OUT);
    if (goes_on && y & 2)
        repeat_block(c, z >= IN);
}

static void rotate_digits(struct core *c, bool left)
{
    struct z80_state *s = c->state;
    uint16_t address = get_pair(s, Z80_H);
    uint8_t *a = &s->r[Z80_A], value = read_cycle(c, address, MEMORY_CYCLES + 4);
    write_byte(c, address, left ? value << 4 | (*a & 15) : *a << 4 | value >> 4);
    *a = (*a & 0xf0) | (left ? value >> 4 : value & 15);
    s->memptr = address + 1;
    set_flags(s, logic_flags(*a) | carry(s));
}

/* LD I,A, LD R,A, LD A,I and LD A,R. */
static void load_special(struct core *c, bool to_a, bool is_refresh)
{
    struct z80_state *s = c->state;
    uint8_t *a = &s->r[Z80_A];
    c->cycles++;
    c->cpu->loops.spoiled |= is_refresh;
    if (to_a) {
        *a = is_refresh ? s->refresh_bit_7 | (c->refresh & REFRESH_MASK) : s->i;
        set_flags(s, value_flags(*a) | s->iff2 * FLAG_P | carry(s));
        s->last = Z80_LAST_READ_IFF2;
    } else if (is_refresh) {
        c->refresh = *a;
        s->refresh_bit_7 = *a & ~REFRESH_MASK;
    } else {
        s->i = *a;
    }
}

/* IN r,(C) and OUT (C),r. In the place of (HL), IN sets only the flags and OUT sends 0. */
static void transfer(struct core *c, unsigned y, bool outwards)
{
    struct z80_state *s = c->state;
    uint16_t port = get_pair(s, Z80_B);
    s->memptr = port + 1;
    if (outwards) {
        write_port(c, port, y == AT_HL ? 0 : s->r[y]);
        return;
    }
    uint8_t value = read_port(c, port);
    set_flags(s, logic_flags(value) | carry(s));
    if (y != AT_HL)
        s->r[y] = value;
}

/* Opcodes $40-$7F. */
static void run_second_group(struct core *c, unsigned opcode)
{
    static const uint8_t modes[] = {0, 0, 1, 2};
    struct z80_state *s = c->state;
    unsigned y = field_y(opcode);
    switch (field_z(opcode)) {
    case 0:
    case 1:
        transfer(c, y, opcode & 1);
        break;
    case 2: /* SBC HL and ADC HL */
        set_pair(s, Z80_H,
                 wide_sum(c, get_pair(s, Z80_H), get_wide(s, opcode, Z80_H), carry(s), !(y & 1)));
        break;
    case 3:
        if (y & 1)
            set_wide(s, opcode, Z80_H, read_word(c, fetch_address(c)));
        else
            write_word(c, fetch_address(c), get_wide(s, opcode, Z80_H));
        break;
    case 4: /* NEG */
        s->r[Z80_A] = sum(s, 0, s->r[Z80_A], 0, true);
        break;
    case 5: /* RETN and RETI */
        c->pc = s->memptr = pop(c);
        s->iff1 = s->iff2;
        pause_if_interrupted(c);
        break;
    case 6:
        s->mode = modes[y % 4];
        break;
    default:
        if (y < 4)
            load_special(c, y & 2, y & 1);
        else if (y < 6)
            rotate_digits(c, y & 1);
    }
}

void z80_run_extended(struct z80 *cpu)
{
    struct core core = core_load(cpu);
    unsigned opcode = fetch_opcode(&core);
    if (opcode >> 6 == 1)
        run_second_group(&core, opcode);
    else if (opcode >> 6 == 2 && field_y(opcode) >= 4 && field_z(opcode) < 4)
        run_block(&core, field_y(opcode), field_z(opcode));
    core_store(&core);
}
