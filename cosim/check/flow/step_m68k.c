/* 68000 instructions, on values that may be unknown (M68000 programmer's reference, section 8).
 * X and V are not followed. */
#include "cosim/check/flow/step.h"

enum mode {
    MODE_DATA,
    MODE_ADDRESS,
    MODE_INDIRECT,
    MODE_INCREMENT,
    MODE_DECREMENT,
    MODE_OFFSET,
    MODE_INDEX,
    MODE_SHORT,
    MODE_LONG,
    MODE_PC_OFFSET,
    MODE_PC_INDEX,
    MODE_IMMEDIATE,
};

enum operation { DO_OR, DO_AND, DO_SUB, DO_ADD, DO_EOR, DO_CMP, DO_OTHER };

struct decoder {
    struct flow_walk *walk;
    struct value *r; /* the registers */
    unsigned opcode;
    unsigned upper; /* bits 11-9 */
    unsigned size;  /* by bits 7-6; 8 where they mean something else */
    struct flow_step step;
};

struct operand {
    enum mode mode;
    unsigned number, size;
    struct value value; /* the address, or an immediate */
};

static struct value take(struct decoder *d, unsigned size)
{
    struct value word = flow_literal(d->walk, d->step.next, 2);
    d->step.next += 2;
    if (size == 4) {
        word = value_or(value_left(word, 16), flow_literal(d->walk, d->step.next, 2));
        d->step.next += 2;
    }
    return value_signed(word, size);
}

static struct value indexed(struct decoder *d, struct value base)
{
    uint32_t word = take(d, 2).bits;
    struct value index = value_signed(d->r[word >> 12 & 15], word & 0x0800 ? 4 : 2);
    return value_add(value_add(base, value_of((int8_t)word)), index);
}

static struct operand operand_at(struct decoder *d, unsigned mode, unsigned number, unsigned size)
{
    struct operand operand = {mode == 7 ? MODE_SHORT + number : mode, number, size, {0}};
    struct value *base = &d->r[M68K_A0 + number], pc = value_of(d->step.next);
    struct value stride = value_of(size == 1 && M68K_A0 + number == FLOW_SP ? 2 : size);
    switch (operand.mode) {
    case MODE_DATA:
        break;
    case MODE_ADDRESS:
        operand.number += M68K_A0;
        break;
    case MODE_INDIRECT:
        operand.value = *base;
        break;
    case MODE_INCREMENT:
        operand.value = *base;
        *base = value_add(*base, stride);
        break;
    case MODE_DECREMENT:
        operand.value = *base = value_sub(*base, stride);
        break;
    case MODE_OFFSET:
    case MODE_PC_OFFSET:
        operand.value = value_add(mode == 7 ? pc : *base, take(d, 2));
        break;
    case MODE_INDEX:
    case MODE_PC_INDEX:
        operand.value = indexed(d, mode == 7 ? pc : *base);
        break;
    case MODE_SHORT:
    case MODE_LONG:
        operand.value = take(d, operand.mode == MODE_SHORT ? 2 : 4);
        break;
    case MODE_IMMEDIATE:
        operand.value = take(d, size);
        break;
    default:
        d->step.exit = EXIT_LOST;
    }
    return operand;
}

static struct operand operand_of(struct decoder *d, unsigned size)
{
    return operand_at(d, d->opcode >> 3 & 7, d->opcode & 7, size);
}

static struct operand data_register(unsigned number, unsigned size)
{
    return (struct operand){MODE_DATA, number, size, {0}};
}

/* Sign-extended. */
static struct value get(struct decoder *d, struct operand from)
{
    if (from.mode == MODE_IMMEDIATE)
        return from.value;
    return value_signed(from.mode <= MODE_ADDRESS ? d->r[from.number]
                                                  : flow_load(d->walk, from.value, from.size),
                        from.size);
}

static void put(struct decoder *d, struct operand to, struct value value)
{
    if (to.mode == MODE_DATA)
        d->r[to.number] = value_insert(d->r[to.number], value, to.size);
    else if (to.mode == MODE_ADDRESS)
        d->r[to.number] = value;
    else
        flow_store(d->walk, to.value, to.size, value);
}

static struct value unknown_truth(struct value source)
{
    return value_and(value_mix(source, source), value_of(1));
}

static void compare(struct decoder *d, struct value a, struct value b, unsigned size)
{
    d->r[FLOW_ZERO] = flow_equal(d->walk, a, b);
    d->r[FLOW_NEGATIVE] =
        value_right(value_signed(value_is_known(b) && !b.bits ? a : value_sub(a, b), size), 31);
    d->r[FLOW_CARRY] = value_below(a, b);
    d->r[FLOW_LESS] = value_less(a, b);
}

static void test(struct decoder *d, struct value a, unsigned size)
{
    compare(d, value_signed(a, size), value_of(0), size);
}

static void put_and_test(struct decoder *d, struct operand to, struct value value)
{
    put(d, to, value);
    if (to.mode != MODE_ADDRESS)
        test(d, value, to.size);
}

static void put_with_carry(struct decoder *d, struct operand to, struct value value)
{
    put_and_test(d, to, value);
    d->r[FLOW_CARRY] = d->r[FLOW_LESS] = unknown_truth(value);
}

static void operate(struct decoder *d, enum operation operation, struct operand to, struct value b)
{
    if (to.mode == MODE_ADDRESS)
        to.size = 4;
    struct value a = get(d, to);
    if (operation == DO_CMP) {
        compare(d, a, b, to.size);
    } else if (to.mode == MODE_ADDRESS) {
        put(d, to, operation == DO_ADD ? value_add(a, b) : value_sub(a, b));
    } else if (operation == DO_SUB) {
        put(d, to, value_sub(a, b));
        compare(d, a, b, to.size);
    } else if (operation == DO_ADD || operation == DO_OTHER) {
        put_with_carry(d, to, operation == DO_ADD ? value_add(a, b) : value_mix(a, b));
    } else {
        put_and_test(d, to,
                     (operation == DO_OR    ? value_or
                      : operation == DO_AND ? value_and
                                            : value_xor)(a, b));
    }
}

static struct value condition(const struct decoder *d)
{
    const struct value *r = d->r;
    const struct value odd[] = {
        value_of(0),  value_or(r[FLOW_CARRY], r[FLOW_ZERO]), r[FLOW_CARRY],
        r[FLOW_ZERO], unknown_truth(r[FLOW_LESS]),           r[FLOW_NEGATIVE],
        r[FLOW_LESS], value_or(r[FLOW_LESS], r[FLOW_ZERO]),
    };
    return d->opcode & 0x0100 ? odd[d->upper] : value_not(odd[d->upper]);
}

static void set_status(struct decoder *d, struct value value, bool is_whole)
{
    d->r[FLOW_SR] = value_insert(d->r[FLOW_SR], value, is_whole ? 2 : 1);
    flow_unpack_flags(&d->walk->state, CPU_M68K);
}

static struct value get_status(const struct decoder *d)
{
    return value_insert(d->r[FLOW_SR], (struct value){0}, 1);
}

static void bit_operation(struct decoder *d, struct value number)
{
    struct operand to = operand_of(d, d->opcode & 0x38 ? 1 : 4);
    unsigned last = 8 * to.size - 1;
    struct value bit = (number.known & last) == last ? value_of(1U << (number.bits & last))
                                                     : value_mix(number, number);
    struct value a = get(d, to);
    d->r[FLOW_ZERO] = value_equal(value_and(a, bit), value_of(0));
    if (d->size == 2)
        put(d, to, value_xor(a, bit));
    else if (d->size == 4)
        put(d, to, value_and(a, value_xor(bit, value_of(UINT32_MAX))));
    else if (d->size == 8)
        put(d, to, value_or(a, bit));
}

static void group_0(struct decoder *d)
{
    static const uint8_t operations[] = {DO_OR, DO_AND, DO_SUB, DO_ADD, 0, DO_EOR, DO_CMP, 0};
    if ((d->opcode & 0x0138) == 0x0108) { /* MOVEP */
        struct operand memory = operand_at(d, MODE_OFFSET, d->opcode & 7, 4);
        put(d, d->opcode & 0x80 ? memory : data_register(d->upper, 4), (struct value){0});
    } else if (d->opcode & 0x0100) {
        bit_operation(d, d->r[d->upper]);
    } else if (d->upper == 4) {
        bit_operation(d, take(d, 2));
    } else if (d->size == 8 || d->upper == 7) {
        d->step.exit = EXIT_LOST;
    } else if ((d->opcode & 0x3f) == 0x3c) { /* to CCR or SR */
        struct value b = take(d, 2), a = get_status(d);
        set_status(d,
                   (d->upper == 0   ? value_or
                    : d->upper == 1 ? value_and
                                    : value_xor)(a, b),
                   d->size == 2);
    } else {
        struct value b = take(d, d->size);
        operate(d, operations[d->upper], operand_of(d, d->size), b);
    }
}

static void move(struct decoder *d, unsigned size)
{
    struct value value = get(d, operand_of(d, size));
    put_and_test(d, operand_at(d, d->opcode >> 6 & 7, d->upper, size), value);
}

static void move_multiple(struct decoder *d)
{
    unsigned size = d->opcode & 0x40 ? 4 : 2, list = take(d, 2).bits;
    unsigned mode = d->opcode >> 3 & 7;
    bool steps = mode == MODE_INCREMENT || mode == MODE_DECREMENT;
    struct operand memory = steps ? (struct operand){0} : operand_of(d, size);
    for (unsigned i = 0; i < 16; i++) {
        if (!(list >> i & 1))
            continue;
        if (steps)
            memory = operand_of(d, size);
        if (d->opcode & 0x0400)
            d->r[i] = get(d, memory);
        else
            put(d, memory, d->r[mode == MODE_DECREMENT ? 15 - i : i]);
        memory.value = value_add(memory.value, value_of(size));
    }
}

/* $4E40-$4EFF. */
static void control(struct decoder *d)
{
    struct value *frame = &d->r[M68K_A0 + (d->opcode & 7)], *sp = &d->r[FLOW_SP];
    if (d->opcode & 0x80) {
        d->step.exit = d->opcode & 0x40 ? EXIT_JUMP : EXIT_CALL;
        d->step.target = operand_of(d, 4).value;
    } else if ((d->opcode & 0xf8) == 0x50) { /* LINK */
        flow_push(d->walk, 4, *frame);
        *frame = *sp;
        *sp = value_add(*sp, take(d, 2));
    } else if ((d->opcode & 0xf8) == 0x58) { /* UNLK */
        *sp = *frame;
        *frame = flow_pop(d->walk, 4);
    } else if ((d->opcode & 0xf8) == 0x68) { /* MOVE USP,An */
        *frame = (struct value){0};
    } else if (d->opcode == 0x4e72) { /* STOP */
        set_status(d, take(d, 2), true);
    } else if (d->opcode == 0x4e73 || d->opcode == 0x4e75 || d->opcode == 0x4e77) {
        if (d->opcode != 0x4e75)
            set_status(d, flow_pop(d->walk, 2), d->opcode == 0x4e73);
        d->step.exit = d->opcode == 0x4e73 ? EXIT_RESUME : EXIT_RETURN;
        d->step.target = flow_pop(d->walk, 4);
    } else if (d->opcode != 0x4e71 && (d->opcode & 0xf8) != 0x60) {
        d->step.exit = EXIT_LOST;
    }
}

/* NEGX, CLR, NEG, NOT and TST. */
static void single_operand(struct decoder *d)
{
    struct operand to = operand_of(d, d->size);
    if (d->upper == 0)
        operate(d, DO_OTHER, to, value_of(0));
    else if (d->upper == 1)
        put_and_test(d, to, value_of(0));
    else if (d->upper == 2)
        put_with_carry(d, to, value_sub(value_of(0), get(d, to)));
    else if (d->upper == 3)
        operate(d, DO_EOR, to, value_of(UINT32_MAX));
    else
        test(d, get(d, to), to.size);
}

static void group_4(struct decoder *d)
{
    unsigned row = d->opcode & 0xffc0, low = d->opcode & 7;
    bool on_register = !(d->opcode & 0x38);
    if ((row & 0x01c0) == 0x01c0) { /* LEA */
        d->r[M68K_A0 + d->upper] = operand_of(d, 4).value;
    } else if (row & 0x0100 || d->opcode == 0x4afc || row == 0x42c0 || row == 0x4800 ||
               row == 0x4c00 || row == 0x4c40) {
        d->step.exit = EXIT_LOST;
    } else if (d->upper == 7) {
        control(d);
    } else if (row == 0x40c0) {
        put(d, operand_of(d, 2), get_status(d));
    } else if (row == 0x44c0 || row == 0x46c0) {
        set_status(d, get(d, operand_of(d, 2)), row == 0x46c0);
    } else if (row == 0x4ac0) { /* TAS, whose write the Mega Drive drops */
        test(d, get(d, operand_of(d, 1)), 1);
    } else if (d->upper != 4 && d->upper != 6) {
        single_operand(d);
    } else if (row == 0x4840 && on_register) {
        put_and_test(d, data_register(low, 4), value_swap_halves(d->r[low]));
    } else if (row == 0x4840) {
        flow_push(d->walk, 4, operand_of(d, 4).value);
    } else if (on_register) { /* EXT */
        put_and_test(d, data_register(low, d->size / 2),
                     value_signed(d->r[low], d->size == 8 ? 2 : 1));
    } else {
        move_multiple(d);
    }
}

static void branch(struct decoder *d, int displacement, struct value taken)
{
    struct value base = value_of(d->step.next);
    d->step.target = value_add(base, displacement ? value_of(displacement) : take(d, 2));
    d->step.exit = (d->opcode >> 8) == 0x61 ? EXIT_CALL : EXIT_BRANCH;
    d->step.condition = taken;
}

static void group_5(struct decoder *d)
{
    if (d->size != 8) {
        operate(d, d->opcode & 0x0100 ? DO_SUB : DO_ADD, operand_of(d, d->size),
                value_of(d->upper ? d->upper : 8));
    } else if ((d->opcode & 0x38) == 0x08) { /* DBcc */
        struct operand counter = data_register(d->opcode & 7, 2);
        struct value count = get(d, counter), ends = condition(d);
        if (!value_same(ends, value_of(1)))
            put(d, counter,
                value_is_known(ends) ? value_sub(count, value_of(1)) : value_mix(count, count));
        branch(d, 0, value_not(value_or(ends, value_equal(count, value_of(0)))));
    } else {
        put(d, operand_of(d, 1), value_sub(value_of(0), condition(d)));
    }
}

static void exchange(struct decoder *d)
{
    unsigned x = d->upper + ((d->opcode & 0xf8) == 0x48 ? M68K_A0 : 0), y = d->opcode & 15;
    struct value old = d->r[x];
    d->r[x] = d->r[y];
    d->r[y] = old;
}

/* Groups 8, 9, B, C and D. */
static void arithmetic(struct decoder *d, enum operation operation)
{
    bool is_logic = operation == DO_OR || operation == DO_AND, to_memory = d->opcode & 0x0100;
    unsigned mode = d->opcode >> 3 & 7;
    if (d->size == 8 && is_logic) { /* multiply and divide */
        operate(d, DO_OTHER, data_register(d->upper, 4), get(d, operand_of(d, 2)));
    } else if (d->size == 8) {
        struct value b = get(d, operand_of(d, to_memory ? 4 : 2));
        operate(d, operation, operand_at(d, MODE_ADDRESS, d->upper, 4), b);
    } else if (!to_memory) {
        operate(d, operation, data_register(d->upper, d->size), get(d, operand_of(d, d->size)));
    } else if (mode > MODE_ADDRESS || (operation == DO_CMP && mode == MODE_DATA)) {
        struct value b = value_signed(d->r[d->upper], d->size);
        operate(d, operation == DO_CMP ? DO_EOR : operation, operand_of(d, d->size), b);
    } else if (operation == DO_AND && d->size > 1) {
        exchange(d);
    } else { /* CMPM, ADDX, SUBX, ABCD, SBCD */
        mode = operation == DO_CMP ? MODE_INCREMENT : mode ? MODE_DECREMENT : MODE_DATA;
        struct value b = get(d, operand_at(d, mode, d->opcode & 7, d->size));
        operate(d, operation == DO_CMP ? DO_CMP : DO_OTHER, operand_at(d, mode, d->upper, d->size),
                b);
    }
}

static void shift(struct decoder *d)
{
    if (d->size == 8) {
        operate(d, DO_OTHER, operand_of(d, 2), value_of(0));
        return;
    }
    struct operand to = data_register(d->opcode & 7, d->size);
    unsigned count = d->upper ? d->upper : 8;
    struct value a = get(d, to);
    if (d->opcode & 0x30) /* a rotation, or a count in a register */
        operate(d, DO_OTHER, to, d->opcode & 0x20 ? d->r[d->upper] : value_of(0));
    else if (d->opcode & 0x0100)
        put_with_carry(d, to, value_left(a, count));
    else if (d->opcode & 0x08)
        put_with_carry(d, to, value_right(value_unsigned(a, d->size), count));
    else
        put_with_carry(d, to, value_right_signed(a, count));
}

static void apply(struct decoder *d)
{
    static const uint8_t move_sizes[] = {[1] = 1, [2] = 4, [3] = 2};
    static const uint8_t operations[16] = {
        [0x8] = DO_OR, [0x9] = DO_SUB, [0xb] = DO_CMP, [0xc] = DO_AND, [0xd] = DO_ADD};
    unsigned group = d->opcode >> 12;
    if (group == 0x0)
        group_0(d);
    else if (group <= 0x3)
        move(d, move_sizes[group]);
    else if (group == 0x4)
        group_4(d);
    else if (group == 0x5)
        group_5(d);
    else if (group == 0x6)
        branch(d, (int8_t)d->opcode, condition(d));
    else if (group == 0x7)
        put_and_test(d, data_register(d->upper, 4), value_of((int8_t)d->opcode));
    else if (group == 0xe)
        shift(d);
    else if (group == 0xa || group == 0xf)
        d->step.exit = EXIT_LOST;
    else
        arithmetic(d, operations[group]);
}

struct flow_step flow_step_m68k(struct flow_walk *walk, uint32_t pc)
{
    struct value word = flow_literal(walk, pc, 2);
    struct decoder d = {.walk = walk,
                        .r = walk->state.registers,
                        .opcode = word.bits,
                        .upper = word.bits >> 9 & 7,
                        .size = 1U << (word.bits >> 6 & 3),
                        .step = {.exit = EXIT_NEXT, .next = pc + 2}};
    walk->pc = pc;
    if (value_is_known(word))
        apply(&d);
    else
        d.step.exit = EXIT_LOST;
    return d.step;
}
