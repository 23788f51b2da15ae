/* Injected faults. A run is a function of its ROM, its input and its list of these, in `exact` and
 * `lockstep` alike. docs/faults.md says what each kind stands for. */
#ifndef COSIM_FAULT_FAULT_H
#define COSIM_FAULT_FAULT_H

#include "cosim/base/console.h"

#include <assert.h>
#include <stddef.h>

/* Amounts of time are in SH-2 cycles, on any CPU. */
enum fault_kind {
    /* Timing faults, which a correct program survives. */
    FAULT_STALL,          /* the CPU is held for `amount` */
    FAULT_LATE_INTERRUPT, /* the next request of level `where` (0: any) is hidden for `amount` */
    FAULT_EVICT,          /* the cache loses its lines in the `amount` bytes from `where` */
    FAULT_RETAIN,         /* for `span`, those lines are the last that a miss replaces */
    FAULT_SLOW_BUS,       /* for `span`, each access by CPU or DMAC takes `amount` more */
    FAULT_SLOW_FILL,      /* the next fill that the CPU starts takes `amount` more */

    /* Hardware faults. The first four strike the next write that changes the COMM word at the
     * address `where` (0: any). */
    FAULT_COMM_DROP,
    FAULT_COMM_LATE,          /* it arrives after `amount` */
    FAULT_COMM_DOUBLE,        /* it arrives, and again after `amount` */
    FAULT_COMM_TEAR,          /* a word's low byte arrives `amount` after its high byte */
    FAULT_LOST_INTERRUPT,     /* the next request of level `where` (0: any) is cleared unseen */
    FAULT_SPURIOUS_INTERRUPT, /* level `where` is requested until it is taken */
    FAULT_ERRATUM,   /* a higher request within `amount` of a taken one waits for a flip of TOCR */
    FAULT_FIFO_DROP, /* the next word that the 68000 writes to the DREQ FIFO is lost */
    FAULT_BIT_FLIP,  /* the bits `amount` of the byte at `where`, in SDRAM, COMM or work RAM */
    FAULT_FREEZE,    /* the CPU is held for `amount`; 0 is for ever */
    /* These three strike a read of the COMM word at `where`; the last two, the first read that
     * finds it changed since the fault was armed. */
    FAULT_COMM_READ_DROP, /* it gives the open bus; `where` may be 0 */
    FAULT_COMM_READ_LATE, /* it gives the old value, as do all reads for `amount` */
    FAULT_COMM_READ_TEAR, /* it gives the old low byte */
    FAULT_WRONG_VECTOR,   /* of two requests, the higher is taken through the lower's vector */
    FAULT_KIND_COUNT,
    FAULT_FIRST_HARDWARE = FAULT_COMM_DROP,
};

/* Sets of kinds. */
enum {
    FAULT_CACHE_KINDS = 1 << FAULT_EVICT | 1 << FAULT_RETAIN,
    FAULT_COMM_KINDS =
        1 << FAULT_COMM_DROP | 1 << FAULT_COMM_LATE | 1 << FAULT_COMM_DOUBLE | 1 << FAULT_COMM_TEAR,
    FAULT_READ_KINDS =
        1 << FAULT_COMM_READ_DROP | 1 << FAULT_COMM_READ_LATE | 1 << FAULT_COMM_READ_TEAR,
    FAULT_WORD_KINDS = FAULT_COMM_KINDS | FAULT_READ_KINDS, /* `where` is in COMM */
    FAULT_WRITE_KINDS = FAULT_COMM_KINDS | 1 << FAULT_SLOW_FILL | 1 << FAULT_FIFO_DROP,
    FAULT_LEVEL_KINDS =
        1 << FAULT_LATE_INTERRUPT | 1 << FAULT_LOST_INTERRUPT | 1 << FAULT_SPURIOUS_INTERRUPT,
    FAULT_PLACED_KINDS = FAULT_CACHE_KINDS | 1 << FAULT_BIT_FLIP, /* `where` is in memory */
    /* These wait for an access or an interrupt, and so can repeat without a pc. */
    FAULT_PATIENT_KINDS = FAULT_WRITE_KINDS | FAULT_READ_KINDS | 1 << FAULT_LATE_INTERRUPT |
                          1 << FAULT_LOST_INTERRUPT | 1 << FAULT_ERRATUM | 1 << FAULT_WRONG_VECTOR,
    FAULT_SH2_KINDS = FAULT_CACHE_KINDS | 1 << FAULT_LATE_INTERRUPT | 1 << FAULT_SLOW_BUS |
                      1 << FAULT_ERRATUM | 1 << FAULT_WRONG_VECTOR,
    FAULT_DELAY_KINDS = 1 << FAULT_STALL | 1 << FAULT_LATE_INTERRUPT | 1 << FAULT_SLOW_FILL |
                        (FAULT_COMM_KINDS & ~(1 << FAULT_COMM_DROP)) | 1 << FAULT_COMM_READ_LATE,
};

enum {
    FAULT_LIST_LIMIT = 16384,
    FAULT_MAX_CYCLES = 100000000,
    FAULT_MAX_BUS_CYCLES = 64,
    FAULT_ERRATUM_CYCLES = 32, /* the usual `amount` of that kind */
    FAULT_ON_CHIP = 16,        /* in place of a level, this plus an enum sh2_source */
};

/* A fault is armed at the CPU's first boundary between instructions at or after `time`. With a
 * `pc`, it waits further until that instruction is next; one in a delay slot never is. */
struct fault {
    uint64_t time;
    uint32_t pc; /* or 0 */
    uint32_t where, amount;
    uint32_t span;    /* how long it lasts, or waits for its chance; 0 is for ever */
    uint32_t repeats; /* how many more times it strikes after the first */
    uint8_t kind, cpu;
    /* It is for a model (cosim/model/system.h): `cpu` is an actor, `pc` a point, `where` one of the
     * point's places, and all times are in nanoseconds. */
    uint8_t is_at_point, unused;
};
static_assert(sizeof(struct fault) == 32, "no padding");

static inline bool fault_is(const struct fault *fault, uint32_t kinds)
{
    return kinds >> fault->kind & 1;
}

/* What an address leads to, as far as faults go. An offset in COMM is an enum mars_offset. */
struct fault_place {
    enum fault_memory { FAULT_ELSEWHERE, FAULT_IN_COMM, FAULT_IN_SDRAM, FAULT_IN_WORK_RAM } memory;
    uint32_t offset;
};

struct fault_place fault_place(enum cpu cpu, uint32_t address);

/* Where this CPU has the 32X's register at `offset`. */
uint32_t fault_register_address(enum cpu cpu, unsigned offset);

/* A fault that took effect. */
struct fault_strike {
    uint64_t time;
    uint32_t index; /* in the list */
    uint32_t pc;
    uint32_t where; /* the address or level that it met */
};

/* As scenarios and recordings spell them; each ends with NULL. */
extern const char *const fault_kind_names[];
extern const char *const fault_source_names[]; /* by enum sh2_source */

/* NULL, or what is wrong with a fault of the 32X's, such as a kind that its CPU does not have. */
const char *fault_problem(const struct fault *fault);

/* By time; faults of one time keep their order. */
void faults_sort(struct fault *faults, size_t count);

/* Appends "the master is held 212 cycles" or the like, with no time and no place in the code. */
void fault_describe(const struct fault *fault, char *text, size_t text_bytes);

#endif
