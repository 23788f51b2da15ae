/* What a CPU tells the checks. Each CPU appends to its own trace, in order of time; the checks get
 * the three merged by (time, CPU), and only once that time is committed.
 *
 * Three things vary with the schedule, and no finding may depend on them: how many passes of a loop
 * that changes nothing, or only a count, are traced (loop_gate.h); whether a cache hit is traced
 * when its line is not under watch (TRACE_WATCH_CYCLES); and, unless the run is profiled, whether
 * an SH-2's read from the bus is traced when it is of code or a literal, or of the ROM with RV
 * clear. */
#ifndef COSIM_BASE_TRACE_H
#define COSIM_BASE_TRACE_H

#include "shm/inline.h"

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

/* A cached line is under watch if memory behind it was changed past this cache (by another CPU, a
 * DMAC, a fill, the CPU's own cache-through store) after the line was filled, or less than this
 * long ago. Lines of anything but SDRAM and the cartridge are always under watch, and those of
 * the cartridge once the mapper has moved their area or the CPU has stored to them. */
enum { TRACE_WATCH_CYCLES = 1 << 22 };

enum trace_kind {
    /* A data access, with the address as the program gave it. An SH-2 traces all but its cache
     * hits on lines that are not under watch and its accesses to two-way mode's RAM. The 68000
     * traces each bus cycle, but not those of work RAM or of ROM that is mapped and safe to read.
     */
    TRACE_READ,
    TRACE_WRITE,
    /* An opcode fetch of `size` bytes. SH-2: a hit on a line under watch. 68000: as for reads. */
    TRACE_FETCH,
    /* The line at `address` was loaded into way `value`. It comes before the access that missed. */
    TRACE_FILL,
    /* A call to, or return to, `address`. `value` is the stack pointer: before a call, after a
     * return. After a rerun, the last calls that are still open may come again. */
    TRACE_CALL,
    TRACE_RETURN,
    /* Entry to the handler at `address`, after the pushes. `pc` is the interrupted or faulting
     * instruction, `value` the vector number, and `size` an interrupt's level. */
    TRACE_INTERRUPT,
    TRACE_EXCEPTION,
    /* Comes just before the TRACE_EXCEPTION of an address error: the access that caused it. */
    TRACE_BAD_ALIGNMENT,
    /* Comes just before TRACE_RESUME, for each register that an interrupt handler left changed.
     * `size` is its number in GDB's order, `address` its old value and `value` its new one. */
    TRACE_CLOBBER,
    /* RTE, to `address`. `value` is the stack pointer after it, and `size` the new mask level. */
    TRACE_RESUME,
    /* An instruction other than RTE changed the interrupt mask to level `size`. */
    TRACE_MASK,
    /* SH-2: VBR was set to `address`. */
    TRACE_VECTOR_BASE,
    /* SH-2: on-chip source `value` (enum sh2_source) began to request, at level `size`. */
    TRACE_REQUEST,
    /* SLEEP or STOP; with `value` 1, a double fault that halted the CPU. */
    TRACE_HALT,
    /* The CPU left reset for `pc`. `value` is the stack pointer and `address` an SH-2's VBR. */
    TRACE_START,
    /* The first thing each CPU traces in frame `address`. `value` is the stack pointer. */
    TRACE_FRAME,
    /* The program used something that is not modelled: `value` is an enum absent_feature. */
    TRACE_ABSENT,
    /* An injected fault struck. `size` is its enum fault_kind, `value` its index in the list and
     * `address` the address or level that it met; of a slow fill, the delay. `flags` holds the
     * bits that were flipped. */
    TRACE_FAULT,

    /* The rest are traced only for a profile (profiling.h), and the checks ignore them. */
    TRACE_PROFILING,
    /* The instruction at `pc` and its delay slot have ended, and went to `address`. It follows the
     * TRACE_CALL, TRACE_RETURN or TRACE_RESUME. `value` is what the CPU has lost since the last:
     * an SH-2 to line fills, the 68000 to waits. For `size` and `flags`, see profiling_time(). */
    TRACE_JUMP = TRACE_PROFILING,
    /* Likewise, but the CPU leaves off before `pc`, for an interrupt, a reset or a sleep. */
    TRACE_CUT,
    /* The last `value` cycles repeat `address` times, untraced; or only until this CPU's next
     * event, if a rerun has made that come sooner. With an `address` of 0 a skip ends here, whose
     * beginning a rerun may have kept from the trace; or, with no `value`, the CPU is held. */
    TRACE_SKIP,
    /* A store to the 68000's work RAM or to two-way mode's RAM. */
    TRACE_PRIVATE_WRITE,
    /* `value` has a bit for each level at which an external interrupt is requested. */
    TRACE_LINES,
    /* The instruction at `pc` begins. Only with `traces_steps`. */
    TRACE_STEP,
    /* Only a model's actors trace these two, and besides them only TRACE_FAULT. It passed the point
     * `pc`, which takes the kinds of fault in `value`; its value number `address`, a lane or a
     * plot, was set to `value`. */
    TRACE_POINT,
    TRACE_VALUE,
    /* SH-2: a skipped loop stores to COMM now and after each period, up to the CPU's next event.
     * `address` is period << 8 | the register's offset, and `value` step << 16 | the first value.
     * With no period it stores nothing, and only ends a count that a rerun has cut short. */
    TRACE_COUNT,
};

enum trace_flag {
    TRACE_HIT = 1 << 0,     /* served by, or also stored in, the cache, with no fill */
    TRACE_TAS = 1 << 1,     /* either half of a TAS */
    TRACE_DMA = 1 << 2,     /* by an SH-2's DMAC, or by the Mega Drive VDP */
    TRACE_DMA_1 = 1 << 3,   /* with TRACE_DMA: channel 1 */
    TRACE_Z80 = 1 << 4,     /* by the Z80; `pc` is its own */
    TRACE_STACK = 1 << 5,   /* SH-2: addressed through R15 */
    TRACE_LITERAL = 1 << 6, /* SH-2: addressed through PC */
    TRACE_LONG = 1 << 7,    /* 68000: either half of a longword */
};

enum absent_feature {
    ABSENT_FM_SOUND,
    ABSENT_PSG_SOUND,
    ABSENT_MEGA_CD,
    ABSENT_SH2_BOOT_ROM,
    ABSENT_SH2_SAVE_RAM,
    ABSENT_SH2_USER_BREAK,
    ABSENT_SH2_STANDBY,
    ABSENT_SH2_WATCHDOG_RESET,
    ABSENT_VDP_MODE_4,
    ABSENT_VDP_INTERLACE,
    ABSENT_SERIAL_PORT,
    ABSENT_COUNT,
};

struct trace_event {
    uint64_t time; /* for an access, the time at which the bus was called */
    uint32_t pc;   /* of the instruction, in a delay slot too */
    uint32_t address;
    uint32_t value;
    uint8_t kind;
    uint8_t size; /* of an access, in bytes */
    uint8_t flags;
    uint8_t cpu; /* set by the merge */
};
static_assert(sizeof(struct trace_event) == 24, "generated code writes this layout");

/* All zeroes is an empty trace. */
struct trace {
    struct trace_event *events, *next, *end;
    const struct profiling *profiling; /* NULL unless the run is profiled */
};

/* Makes room for `count` more events. */
void trace_reserve(struct trace *trace, size_t count);

ALWAYS_INLINE void trace_add(struct trace *trace, struct trace_event event)
{
    if (trace->next == trace->end)
        trace_reserve(trace, 1);
    /* Field by field: to build it on the stack and copy it would stall the host. */
    struct trace_event *next = trace->next++;
    next->time = event.time;
    next->pc = event.pc;
    next->address = event.address;
    next->value = event.value;
    next->kind = event.kind;
    next->size = event.size;
    next->flags = event.flags;
    next->cpu = event.cpu;
}

#endif
