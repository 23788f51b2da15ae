/* Handlers of the instructions that change the flow of control or the status register. */
#ifndef COSIM_M68K_CONTROL_H
#define COSIM_M68K_CONTROL_H

#include "cosim/m68k/alu.h"

/* A jump backwards may close a loop. */
ALWAYS_INLINE void jump(struct m68k *cpu, uint32_t target, uint32_t stacked_pc)
{
    fetch_target(cpu, target, stacked_pc);
    prefetch(cpu);
    m68k_end_run(cpu, TRACE_JUMP, target);
    if (target <= cpu->state->pc && UNLIKELY(loop_finder_is_due(&cpu->loops)))
        cpu->pause_at = 0;
}

ALWAYS_INLINE void trace_flow(struct m68k *cpu, enum trace_kind kind, uint32_t target)
{
    if (cpu->trace)
        m68k_trace(cpu, kind, target, cpu->state->r[M68K_SP], 0);
}

ALWAYS_INLINE uint32_t branch_target(const struct m68k_state *s, unsigned opcode)
{
    return s->irc_address + ((int8_t)opcode ? (int8_t)opcode : (int16_t)s->irc);
}

/* `argument` is the even one of the pair of conditions. */
HANDLER(branch)
{
    struct m68k_state *s = cpu->state;
    if (condition(s, opcode, argument)) {
        idle(cpu, 2);
        jump(cpu, branch_target(s, opcode), s->irc_address);
        return;
    }
    idle(cpu, 4);
    if (!(int8_t)opcode)
        extension(cpu);
    prefetch(cpu);
}

HANDLER(bsr)
{
    struct m68k_state *s = cpu->state;
    uint32_t target = branch_target(s, opcode);
    idle(cpu, 2);
    trace_flow(cpu, TRACE_CALL, target);
    push(cpu, s->irc_address + ((int8_t)opcode ? 0 : WORD));
    fetch_target(cpu, target, target);
    prefetch(cpu);
    m68k_end_run(cpu, TRACE_JUMP, target);
}

HANDLER(dbcc)
{
    struct m68k_state *s = cpu->state;
    uint32_t next = s->irc_address + WORD, target = branch_target(s, 0);
    uint32_t *reg = data_register(cpu, opcode);
    idle(cpu, 2);
    if (condition(s, opcode, opcode >> 8 & 14)) {
        idle(cpu, 2);
    } else if ((uint16_t)*reg) {
        jump(cpu, target, next);
        set_low(reg, WORD, *reg - 1);
        return;
    } else {
        /* The chip fetches from the target before it sees that the count has run out. */
        fetch_target(cpu, target, next);
        set_low(reg, WORD, *reg - 1);
    }
    fetch(cpu, next);
    prefetch(cpu);
}

/* JMP and JSR use their last extension word without fetching another in its place. */
ALWAYS_INLINE uint32_t jump_address(struct m68k *cpu, unsigned opcode, enum m68k_mode mode)
{
    struct m68k_state *s = cpu->state;
    if (mode == MODE_INDIRECT)
        return *address_register(cpu, opcode);
    if (mode == MODE_ABSOLUTE_LONG) {
        uint32_t upper = extension(cpu);
        return upper << 16 | s->irc;
    }
    uint32_t base = mode == MODE_ABSOLUTE_WORD ? 0
                    : space_of(mode)           ? s->irc_address
                                               : *address_register(cpu, opcode);
    idle(cpu, is_indexed(mode) ? 6 : 2);
    return base + (is_indexed(mode) ? index_offset(s, s->irc) : (uint32_t)(int16_t)s->irc);
}

HANDLER(jmp)
{
    jump(cpu, jump_address(cpu, opcode, mode), cpu->state->pc + WORD);
}

HANDLER(jsr)
{
    uint32_t target = jump_address(cpu, opcode, mode);
    uint32_t next = cpu->state->irc_address + (mode == MODE_INDIRECT ? 0 : WORD);
    fetch_target(cpu, target, next);
    trace_flow(cpu, TRACE_CALL, target);
    push(cpu, next);
    prefetch(cpu);
    m68k_end_run(cpu, TRACE_JUMP, target);
}

ALWAYS_INLINE uint32_t pop(struct m68k *cpu, unsigned size)
{
    uint32_t address = cpu->state->r[M68K_SP];
    require_even(cpu, address, size, 0, cpu->state->irc_address);
    cpu->state->r[M68K_SP] += size;
    return read_memory(cpu, address, size, 0);
}

HANDLER(rts)
{
    uint32_t target = pop(cpu, LONG);
    trace_flow(cpu, TRACE_RETURN, target);
    fetch_target(cpu, target, cpu->state->irc_address);
    prefetch(cpu);
    m68k_end_run(cpu, TRACE_JUMP, target);
}

/* Raises the exception if the instruction may not run. */
ALWAYS_INLINE bool is_privileged(struct m68k *cpu)
{
    if (cpu->state->system & SR_SUPERVISOR)
        return true;
    m68k_refuse(cpu, VECTOR_PRIVILEGE);
    return false;
}

/* With `size` BYTE, only the CCR. */
ALWAYS_INLINE void load_sr(struct m68k *cpu, unsigned size, unsigned value)
{
    set_ccr(cpu->state, value);
    if (size == WORD) {
        set_system(cpu->state, value);
        cpu->pause_at = 0;
    }
}

/* RTE and RTR. `argument` is how much of SR it loads. */
HANDLER(restore)
{
    if (argument == WORD && !is_privileged(cpu))
        return;
    uint32_t frame = cpu->state->r[M68K_SP];
    uint32_t sr = pop(cpu, WORD), target = pop(cpu, LONG);
    load_sr(cpu, argument, sr);
    if (argument == BYTE)
        trace_flow(cpu, TRACE_RETURN, target);
    else if (cpu->trace)
        m68k_trace_resume(cpu, frame, target);
    fetch_target(cpu, target, cpu->state->irc_address);
    prefetch(cpu);
    m68k_end_run(cpu, TRACE_JUMP, target);
}

ALWAYS_INLINE void change_sr(struct m68k *cpu, unsigned size, uint32_t value)
{
    unsigned old_level = mask_level(cpu->state);
    load_sr(cpu, size, value);
    if (cpu->trace && mask_level(cpu->state) != old_level)
        m68k_trace(cpu, TRACE_MASK, 0, 0, mask_level(cpu->state));
}

/* The address space may have changed with SR, so the queue is filled anew. */
ALWAYS_INLINE void change_sr_and_refill(struct m68k *cpu, unsigned size, uint32_t value)
{
    change_sr(cpu, size, value);
    fetch(cpu, cpu->state->irc_address);
    prefetch(cpu);
}

/* `argument` is how much of SR it loads. */
HANDLER(to_sr)
{
    if (argument == WORD && !is_privileged(cpu))
        return;
    uint32_t value = read_operand(cpu, opcode, WORD, mode).value;
    idle(cpu, 4);
    change_sr_and_refill(cpu, argument, value);
}

HANDLER(logic_to_sr)
{
    if (size == WORD && !is_privileged(cpu))
        return;
    uint32_t value = logic(argument, get_sr(cpu->state), extension(cpu));
    idle(cpu, 8);
    change_sr_and_refill(cpu, size, value);
}

HANDLER(from_sr)
{
    struct operand operand = read_operand(cpu, opcode, WORD, mode);
    operand.value = get_sr(cpu->state);
    write_back(cpu, opcode, WORD, mode, operand, 2);
}

/* `argument` is whether USP is the destination. */
HANDLER(move_usp)
{
    if (!is_privileged(cpu))
        return;
    if (argument)
        cpu->state->other_sp = *address_register(cpu, opcode);
    else
        *address_register(cpu, opcode) = cpu->state->other_sp;
    prefetch(cpu);
}

/* The queue stays as it is until an exception ends the stop. */
HANDLER(stop)
{
    if (!is_privileged(cpu))
        return;
    idle(cpu, 4);
    cpu->state->activity = M68K_STOPPED;
    change_sr(cpu, WORD, cpu->state->irc);
    m68k_end_run(cpu, TRACE_CUT, 0);
    if (cpu->trace)
        m68k_trace(cpu, TRACE_HALT, 0, 0, 0);
}

/* No device here heeds the RESET line. */
HANDLER(reset)
{
    if (!is_privileged(cpu))
        return;
    idle(cpu, 128);
    prefetch(cpu);
}

HANDLER(nop)
{
    prefetch(cpu);
}

/* Also every opcode that no row claims. */
HANDLER(illegal)
{
    unsigned line = opcode >> 12;
    m68k_refuse(cpu, line == 0xa ? VECTOR_LINE_A : line == 0xf ? VECTOR_LINE_F : VECTOR_ILLEGAL);
}

HANDLER(trap)
{
    idle(cpu, 4);
    m68k_trap(cpu, VECTOR_TRAP + (opcode & 15), cpu->state->irc_address);
}

HANDLER(trapv)
{
    if (cpu->state->v)
        m68k_trap(cpu, VECTOR_TRAPV, cpu->state->irc_address);
    else
        prefetch(cpu);
}

HANDLER(chk)
{
    struct m68k_state *s = cpu->state;
    int16_t bound = (int16_t)read_operand(cpu, opcode, WORD, mode).value;
    int16_t value = (int16_t)test(s, WORD, *data_register(cpu, m68k_upper_field(opcode)));
    if (value >= 0 && value <= bound) {
        idle(cpu, 6);
        prefetch(cpu);
        return;
    }
    /* The first test traps if the bound less the value is negative or overflows. */
    idle(cpu, bound - value < 0 || bound - value > INT16_MAX ? 8 : 10);
    m68k_trap(cpu, VECTOR_CHK, s->irc_address);
}

#endif
