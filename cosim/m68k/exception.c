/* Exception processing: M68000 User's Manual, section 6. */
#include "cosim/base/console.h"
#include "cosim/m68k/access.h"

enum { FRAME_BYTES = 6 };

void m68k_trace(struct m68k *cpu, enum trace_kind kind, uint32_t address, uint32_t value,
                unsigned size)
{
    if (cpu->trace)
        trace_add(cpu->trace, (struct trace_event){.time = cpu->state->cycles * SCLK_PER_M68K,
                                                   .pc = cpu->state->pc,
                                                   .address = address,
                                                   .value = value,
                                                   .kind = kind,
                                                   .size = size});
}

void m68k_trace_run(struct m68k *cpu, enum trace_kind kind, uint32_t target)
{
    profiling_end_run(cpu->trace, &cpu->handlers->profiling, kind,
                      cpu->state->cycles * SCLK_PER_M68K, cpu->state->pc, target);
}

/* Forgets the handlers whose frames lay below `sp`, which were left without an RTE. */
static void forget_handlers(struct m68k_handlers *handlers, uint32_t sp)
{
    while (handlers->count && handlers->entries[handlers->count - 1].r[M68K_SP] < sp)
        handlers->count--;
}

static void remember_handler(struct m68k *cpu, uint32_t return_address)
{
    struct m68k_handlers *handlers = cpu->handlers;
    forget_handlers(handlers, cpu->state->r[M68K_SP] + 1);
    if (handlers->count == COUNT_OF(handlers->entries))
        return;
    struct m68k_handler *handler = &handlers->entries[handlers->count++];
    memcpy(handler->r, cpu->state->r, sizeof handler->r);
    handler->return_address = return_address;
}

void m68k_trace_resume(struct m68k *cpu, uint32_t frame, uint32_t target)
{
    struct m68k_state *s = cpu->state;
    struct m68k_handlers *handlers = cpu->handlers;
    handlers->unresumed -= handlers->unresumed > 0;
    forget_handlers(handlers, frame);
    if (handlers->count && handlers->entries[handlers->count - 1].r[M68K_SP] == frame) {
        const struct m68k_handler *handler = &handlers->entries[--handlers->count];
        /* A handler that returns elsewhere has switched tasks, and means to change registers. */
        for (unsigned number = 0; number < M68K_SP && target == handler->return_address; number++)
            if (s->r[number] != handler->r[number])
                m68k_trace(cpu, TRACE_CLOBBER, handler->r[number], s->r[number], number);
    }
    m68k_trace(cpu, TRACE_RESUME, target, s->r[M68K_SP], mask_level(s));
}

/* Returns the old SR. */
static uint16_t enter_supervisor(struct m68k *cpu)
{
    uint16_t sr = get_sr(cpu->state);
    set_system(cpu->state, (sr | SR_SUPERVISOR) & ~SR_TRACE);
    cpu->state->activity = M68K_RUNNING;
    if (cpu->trace)
        cpu->handlers->unresumed++;
    return sr;
}

/* A frame is written in the order: lower half of the PC, SR, upper half. */
static void begin_frame(struct m68k *cpu, uint32_t return_address, unsigned context)
{
    uint32_t address = cpu->state->r[M68K_SP] - WORD;
    require_even(cpu, address, WORD, ACCESS_WRITE | context, return_address);
    write_memory(cpu, address, WORD, return_address);
}

static void end_frame(struct m68k *cpu, uint32_t return_address, uint16_t sr)
{
    uint32_t frame = cpu->state->r[M68K_SP] -= FRAME_BYTES;
    write_memory(cpu, frame, WORD, sr);
    write_memory(cpu, frame + WORD, WORD, return_address >> 16);
}

static void fill_queue(struct m68k *cpu, uint32_t handler)
{
    fetch(cpu, handler);
    idle(cpu, 2);
    prefetch(cpu);
}

static uint32_t read_vector(struct m68k *cpu, unsigned vector)
{
    if (vector >= cpu->vector_count)
        return read_memory(cpu, vector * LONG, LONG, 0);
    idle(cpu, 2 * M68K_BUS_CYCLES);
    return load32(cpu->vectors + vector * LONG);
}

/* `level` is 0 for anything but an interrupt. */
static void go_to_handler(struct m68k *cpu, unsigned vector, unsigned level, unsigned context)
{
    uint32_t handler = read_vector(cpu, vector);
    m68k_trace(cpu, level ? TRACE_INTERRUPT : TRACE_EXCEPTION, handler, vector, level);
    require_even(cpu, handler, WORD, ACCESS_FETCH | context, vector * LONG);
    fill_queue(cpu, handler);
}

static void take(struct m68k *cpu, unsigned vector, uint32_t return_address, unsigned context)
{
    uint16_t sr = enter_supervisor(cpu);
    /* TRAPV makes its fetch whether or not it traps, and by then S is set. */
    if (vector == VECTOR_TRAPV)
        prefetch(cpu);
    begin_frame(cpu, return_address, context);
    end_frame(cpu, return_address, sr);
    go_to_handler(cpu, vector, 0, context);
}

void m68k_trap(struct m68k *cpu, enum m68k_vector vector, uint32_t return_address)
{
    take(cpu, vector, return_address, 0);
}

void m68k_refuse(struct m68k *cpu, enum m68k_vector vector)
{
    cpu->state->trace_due = false;
    cpu->loops.spoiled = true;
    idle(cpu, 4);
    take(cpu, vector, cpu->state->pc, ACCESS_NO_INSTRUCTION);
}

/* Where to go on from the boundary that the CPU is at. A stopped CPU is still at its STOP. */
static uint32_t resume_address(const struct m68k_state *s)
{
    return s->activity == M68K_STOPPED ? s->pc + 2 * WORD : s->pc;
}

void m68k_take_trace(struct m68k *cpu)
{
    cpu->state->trace_due = false;
    idle(cpu, 4);
    take(cpu, VECTOR_TRACE, resume_address(cpu->state), ACCESS_NO_INSTRUCTION);
}

void m68k_take_interrupt(struct m68k *cpu, unsigned level)
{
    struct m68k_state *s = cpu->state;
    uint32_t return_address = resume_address(s);
    m68k_end_run(cpu, TRACE_CUT, 0);
    uint16_t sr = enter_supervisor(cpu);
    s->system = (s->system & ~SR_MASK) | level << SR_MASK_SHIFT;
    s->level_7_due = false;
    idle(cpu, 6);
    begin_frame(cpu, return_address, ACCESS_NO_INSTRUCTION);
    cpu->bus.acknowledge(cpu->bus.context, level);
    idle(cpu, M68K_BUS_CYCLES + 4);
    end_frame(cpu, return_address, sr);
    if (cpu->trace)
        remember_handler(cpu, return_address);
    go_to_handler(cpu, VECTOR_AUTO + level, level, ACCESS_NO_INSTRUCTION);
}

void m68k_take_reset(struct m68k *cpu)
{
    struct m68k_state *s = cpu->state;
    m68k_end_run(cpu, TRACE_CUT, 0);
    enter_supervisor(cpu);
    s->system |= SR_MASK;
    s->trace_due = s->level_7_due = false;
    if (cpu->trace)
        cpu->handlers->count = cpu->handlers->unresumed = 0;
    idle(cpu, 14);
    s->r[M68K_SP] = read_memory(cpu, 0, LONG, M68K_PROGRAM);
    s->pc = read_memory(cpu, LONG, LONG, M68K_PROGRAM);
    s->irc_address = s->pc + WORD;
    m68k_trace(cpu, TRACE_START, 0, s->r[M68K_SP], 0);
    require_even(cpu, s->pc, WORD, ACCESS_FETCH | ACCESS_FATAL, 0);
    fill_queue(cpu, s->pc);
}

/* The first word of an address error's frame. Its undefined bits show the opcode. */
static uint16_t access_word(const struct m68k_state *s, unsigned access)
{
    enum { DATA = 1, PROGRAM = 2, SUPERVISOR = 4, NOT_INSTRUCTION = 8, READ = 16, DEFINED = 31 };
    return (s->opcode & ~DEFINED) | (access & M68K_PROGRAM ? PROGRAM : DATA) |
           (s->system & SR_SUPERVISOR ? SUPERVISOR : 0) |
           (access & ACCESS_NO_INSTRUCTION ? NOT_INSTRUCTION : 0) |
           (access & ACCESS_WRITE ? 0 : READ);
}

/* Returns false for a double fault. */
static bool take_address_error(struct m68k *cpu, uint32_t address, unsigned access,
                               uint32_t stacked_pc)
{
    struct m68k_state *s = cpu->state;
    uint16_t description = access_word(s, access);
    uint16_t sr = enter_supervisor(cpu);
    idle(cpu, M68K_BUS_CYCLES + 8);
    if (access & ACCESS_FATAL || s->r[M68K_SP] & 1)
        return false;

    write_memory(cpu, s->r[M68K_SP] - WORD, WORD, stacked_pc);
    end_frame(cpu, stacked_pc, sr);
    write_memory(cpu, s->r[M68K_SP] -= WORD, WORD, s->opcode);
    write_memory(cpu, s->r[M68K_SP] - WORD, WORD, address);
    end_frame(cpu, address, description);

    uint32_t handler = read_vector(cpu, VECTOR_ADDRESS_ERROR);
    if (handler & 1)
        return false;
    m68k_trace(cpu, TRACE_EXCEPTION, handler, VECTOR_ADDRESS_ERROR, 0);
    fill_queue(cpu, handler);
    return true;
}

void m68k_address_error(struct m68k *cpu, uint32_t address, unsigned access, uint32_t stacked_pc)
{
    struct m68k_state *s = cpu->state;
    m68k_trace(cpu, TRACE_BAD_ALIGNMENT, address, 0, access & M68K_LONG ? LONG : WORD);
    s->trace_due = false;
    if (!take_address_error(cpu, address, access, stacked_pc)) {
        s->activity = M68K_HALTED;
        s->irc_address = s->pc + WORD;
        m68k_trace(cpu, TRACE_HALT, 0, 1, 0);
    }
    longjmp(cpu->abandon, 1);
}
