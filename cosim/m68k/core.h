/* What the files of the 68000 core share. */
#ifndef COSIM_M68K_CORE_H
#define COSIM_M68K_CORE_H

#include "cosim/m68k/m68k.h"
#include "cosim/m68k/table.h"
#include "shm/inline.h"

enum {
    SR_TRACE = 0x8000,
    SR_SUPERVISOR = 0x2000,
    SR_MASK = 0x0700,
    SR_MASK_SHIFT = 8,
    SR_SYSTEM = SR_TRACE | SR_SUPERVISOR | SR_MASK,
};

enum m68k_vector {
    VECTOR_ADDRESS_ERROR = 3,
    VECTOR_ILLEGAL = 4,
    VECTOR_ZERO_DIVIDE = 5,
    VECTOR_CHK = 6,
    VECTOR_TRAPV = 7,
    VECTOR_PRIVILEGE = 8,
    VECTOR_TRACE = 9,
    VECTOR_LINE_A = 10,
    VECTOR_LINE_F = 11,
    VECTOR_AUTO = 24,
    VECTOR_TRAP = 32,
};

/* What an address error records beyond enum m68k_access. */
enum {
    ACCESS_FETCH = M68K_FETCH | M68K_PROGRAM,
    ACCESS_WRITE = 1 << 8,
    ACCESS_NO_INSTRUCTION = 1 << 9, /* made for an interrupt, a trace or a refused opcode */
    ACCESS_FATAL = 1 << 10,         /* made for a reset */
};

ALWAYS_INLINE unsigned mask_level(const struct m68k_state *s)
{
    return (s->system & SR_MASK) >> SR_MASK_SHIFT;
}

enum { CCR_C = 1, CCR_V = 2, CCR_Z = 4, CCR_N = 8, CCR_X = 16 };

ALWAYS_INLINE uint16_t get_sr(const struct m68k_state *s)
{
    return s->system | s->x * CCR_X | s->n * CCR_N | s->z * CCR_Z | s->v * CCR_V | s->c * CCR_C;
}

/* Sets SR's upper byte. */
ALWAYS_INLINE void set_system(struct m68k_state *s, unsigned value)
{
    if (UNLIKELY((s->system ^ value) & SR_SUPERVISOR)) {
        uint32_t sp = s->r[M68K_SP];
        s->r[M68K_SP] = s->other_sp;
        s->other_sp = sp;
    }
    s->system = value & SR_SYSTEM;
}

ALWAYS_INLINE void set_ccr(struct m68k_state *s, unsigned value)
{
    s->x = value & CCR_X;
    s->n = value & CCR_N;
    s->z = value & CCR_Z;
    s->v = value & CCR_V;
    s->c = value & CCR_C;
}

/* Runs the instruction in IR, and more until `pause_at`. */
void m68k_execute(struct m68k *cpu);

/* Runs one instruction, or enters the handler of a trace or an interrupt. */
void m68k_take_step(struct m68k *cpu);

/* Whether the run is not over and its next step is an instruction or a trace exception. */
bool m68k_can_go_on(const struct m68k *cpu);

/* Lets time pass that costs the host nothing. */
void m68k_skip(struct m68k *cpu, uint64_t cycles);

void m68k_trace(struct m68k *cpu, enum trace_kind kind, uint32_t address, uint32_t value,
                unsigned size);

void m68k_trace_run(struct m68k *cpu, enum trace_kind kind, uint32_t target);

ALWAYS_INLINE void m68k_end_run(struct m68k *cpu, enum trace_kind kind, uint32_t target)
{
    if (UNLIKELY(cpu->is_profiled))
        m68k_trace_run(cpu, kind, target);
}

/* The exceptions that complete an instruction, and those that refuse one. */
void m68k_trap(struct m68k *cpu, enum m68k_vector vector, uint32_t return_address);
void m68k_refuse(struct m68k *cpu, enum m68k_vector vector);

void m68k_take_trace(struct m68k *cpu);
void m68k_take_interrupt(struct m68k *cpu, unsigned level);
void m68k_take_reset(struct m68k *cpu);

/* Takes the exception and abandons the instruction. */
_Noreturn void m68k_address_error(struct m68k *cpu, uint32_t address, unsigned access,
                                  uint32_t stacked_pc);

/* Traces an RTE that took its frame from `frame`. */
void m68k_trace_resume(struct m68k *cpu, uint32_t frame, uint32_t target);

/* Goes on running from the head of what may be a loop, and skips what it can of it. */
void m68k_skip_loop(struct m68k *cpu);

#endif
