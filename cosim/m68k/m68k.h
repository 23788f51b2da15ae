/* The MC68000, exact to the bus cycle. It knows only the bus below. */
#ifndef COSIM_M68K_M68K_H
#define COSIM_M68K_M68K_H

#include "cosim/base/loop_finder.h"
#include "cosim/base/profiling.h"
#include "cosim/base/trace.h"
#include "shm/journal.h"

#include <setjmp.h>
#include <stdbool.h>

enum {
    M68K_ADDRESS_MASK = 0xffffff,
    M68K_PAGE_BYTES = 0x10000,
    M68K_PAGES = 0x100,
    M68K_BUS_CYCLES = 4, /* an access with no wait */
    M68K_LEVELS = 7,
    M68K_READS_KEPT = 32,
};

/* GDB's numbers, and then the two stack pointers, one of which is also A7. */
enum m68k_register {
    M68K_D0 = 0,
    M68K_A0 = 8,
    M68K_SP = 15,
    M68K_SR,
    M68K_PC,
    M68K_USP,
    M68K_SSP,
    M68K_REGISTERS,
};

enum m68k_activity {
    M68K_RUNNING,
    M68K_STOPPED, /* by STOP, until an interrupt */
    M68K_HALTED,  /* by a double fault, until a reset */
};

struct m68k_state {
    uint64_t cycles;
    uint32_t r[16];    /* D0-D7, A0-A7 */
    uint32_t other_sp; /* whichever of USP and SSP is not A7 */
    uint32_t pc;       /* during an instruction its address; between two, that of the next */
    uint32_t irc_address;
    uint16_t ir, irc; /* the prefetch queue; between instructions, the words at `pc` */
    uint16_t system;  /* SR's upper byte, in place */
    uint16_t opcode;  /* of the last instruction begun */
    bool x, n, z, v, c;
    uint8_t level;    /* on the IPL pins */
    bool level_7_due; /* level 7 is taken on its edge, whatever the mask */
    uint8_t activity; /* enum m68k_activity */
    bool trace_due;   /* the last instruction began with SR's trace bit set */
    uint8_t unused[3];
};
static_assert(sizeof(struct m68k_state) == 104, "no padding");

/* The registers at the entry of each interrupt handler in progress, for TRACE_CLOBBER. Kept only
 * while tracing, so it is rolled back with the state but not hashed. All zeroes is empty. */
struct m68k_handlers {
    uint32_t count;
    uint32_t unresumed; /* entries to handlers of any kind, less the RTEs since */
    struct m68k_handler {
        uint32_t r[16];
        uint32_t return_address;
    } entries[M68K_LEVELS];
    struct profiling_state profiling; /* kept in the same way */
};

/* What a bus cycle is for. With none of these it is a word of data. */
enum m68k_access {
    M68K_BYTE = 1 << 0,    /* its value is in the low 8 bits, at either address */
    M68K_FETCH = 1 << 1,   /* into the prefetch queue */
    M68K_PROGRAM = 1 << 2, /* in program space: a fetch, a PC-relative operand, a reset vector */
    M68K_LONG = 1 << 3,    /* either half of a longword */
    M68K_TAS = 1 << 4,     /* either half of a TAS; its write always goes to `write` */
};

/* Addresses have 24 bits, and a word's is even. `access` is a set of enum m68k_access. Each call is
 * made with `cycles` at the access's first cycle, and the CPU adds M68K_BUS_CYCLES afterwards. Any
 * of them may add wait cycles to `cycles`, change the page tables, and call m68k_stop() and
 * m68k_set_level(). */
struct m68k_bus {
    void *context;
    uint16_t (*read)(void *context, uint32_t address, unsigned access);
    void (*write)(void *context, uint32_t address, unsigned access, uint16_t value);
    /* An interrupt is being taken, by its autovector. That takes 44 cycles plus what is added here;
     * the wait for the E clock is the board's to add. */
    void (*acknowledge)(void *context, unsigned level);
    /* May be NULL. In a traced run, `passes` more of `pass_cycles` each are about to be skipped.
     * The trace has the last from its event number `first` on. */
    void (*skip)(void *context, size_t first, uint64_t passes, uint64_t pass_cycles);
    /* Times are in this CPU's cycles, and `steady_until` also answers for the pages. A loop that
     * calls anything here but `read`, or an idle `write`, is never skipped. With `begin` NULL no
     * loop is. */
    struct loop_gate gate;
};

/* The board zeroes this and sets the fields above `until`. Only the state and
 * the handlers are guest state, and they may be replaced at will between two runs. */
struct m68k {
    struct m68k_state *state;
    struct m68k_bus bus;
    uint8_t top_byte; /* of the address in the present call to the bus, which has no pins for it */
    struct trace *trace;            /* NULL for none; gets no accesses, which the board traces */
    bool is_profiled;               /* as profiling_is_on() says of it */
    struct m68k_handlers *handlers; /* needed with `trace` */
    struct journal *journal;        /* needed with `write_pages`; not to be cut during a run */
    /* Big-endian memory that is reached with no wait and no call. NULL leaves a page to the bus. */
    const uint8_t *read_pages[M68K_PAGES];
    uint8_t *write_pages[M68K_PAGES];
    /* Likewise for an exception, the first vectors, where their page is left to the bus. */
    const uint8_t *vectors;
    unsigned vector_count;

    /* The bus sets this during a write that changes nothing but what it saves in the journal, or
     * that its `skip` will repeat. */
    bool write_is_idle;

    uint64_t until, limit;
    uint64_t skipped_cycles; /* in the last run */
    uint64_t pause_at;       /* `until`, or 0 when the next boundary needs a closer look */
    struct loop_finder loops;
    unsigned read_count; /* of calls to the bus, in the pass that is being watched */
    struct m68k_read {
        uint32_t address;
        uint16_t access, value;
    } reads[M68K_READS_KEPT];
    jmp_buf abandon; /* where an address error leaves its instruction */
};

/* The reset exception: 40 cycles, which read the two vectors and fill the queue. At power-on the
 * state is all zeroes. */
void m68k_reset(struct m68k *cpu);

/* Runs until `cycles` is at or past `until`, at the first boundary between instructions. The entry
 * to an interrupt handler counts as an instruction. Each cycle that is skipped puts `until` off by
 * one, as far as `limit`, so a stopped or halted CPU ends exactly there. How a stretch of time is
 * cut into calls changes no result. */
void m68k_run(struct m68k *cpu, uint64_t until, uint64_t limit);

/* One instruction with any exception that it causes, or the entry to the handler of an interrupt or
 * a trace. Does nothing while the CPU is stopped or halted with no interrupt to take. */
void m68k_step(struct m68k *cpu);

/* Lowers the running m68k_run()'s `until` and `limit`; 0 ends it at the next boundary. */
void m68k_stop(struct m68k *cpu, uint64_t until);

/* The interrupt level, 0 for none. It is tested at each boundary between instructions. */
void m68k_set_level(struct m68k *cpu, unsigned level);
bool m68k_is_interrupted(const struct m68k_state *state);

/* These are for use between runs. Setting M68K_PC leaves the queue alone: see m68k_refill(). */
uint32_t m68k_get_register(const struct m68k_state *state, enum m68k_register number);
void m68k_set_register(struct m68k_state *state, enum m68k_register number, uint32_t value);

/* Loads the queue with the two words at `pc`, which the caller has peeked. */
void m68k_refill(struct m68k_state *state, uint16_t first, uint16_t second);

/* "d0"-"d7", "a0"-"a7", "sr", "pc", "usp" and "ssp"; "sp" is also found. -1 for no such name. */
const char *m68k_register_name(enum m68k_register number);
int m68k_find_register(const char *name);

enum { M68K_MAX_INSTRUCTION_BYTES = 10, M68K_TEXT_BYTES = 80 };

/* Writes, in Motorola's syntax, the instruction in the `count` bytes that lie at `address`, and
 * returns its length. What is no whole instruction becomes a `dc.w`. `count` is at least 2. */
unsigned m68k_disassemble(const uint8_t *bytes, size_t count, uint32_t address,
                          char text[M68K_TEXT_BYTES]);

#endif
