/* What the parts of the recompiler share. docs/sh2.md says how it stays exact.
 *
 * A block is the code from one place to the end of its cache line, for one state of the pipeline.
 * A site is a place in a block that may need help from C. */
#ifndef COSIM_SH2_X64_RECOMPILER_H
#define COSIM_SH2_X64_RECOMPILER_H

#include "cosim/sh2/core.h"
#include "cosim/sh2/x64/assembler.h"

#include <string.h>

enum {
    MOST_LINES = 1 << 15,
    MOST_BLOCKS = 1 << 15,
    MOST_SITES = 1 << 17,
    LINE_BUCKETS = 1 << 13,
    JUMP_TARGETS = 1 << 11,
    HEAT_COUNTERS = 1 << 14,
    RECENT_BLOCKS = 1 << 11,
};

/* The pipeline's state above the address. */
static inline uint64_t block_key(uint32_t pc, struct sh2_pipeline pipeline)
{
    uint32_t bits;
    static_assert(sizeof bits == sizeof pipeline, "a key holds the whole pipeline");
    memcpy(&bits, &pipeline, sizeof bits);
    return (uint64_t)bits << 32 | pc;
}

static inline void unpack_key(uint64_t key, uint32_t *pc, struct sh2_pipeline *pipeline)
{
    uint32_t bits = key >> 32;
    *pc = (uint32_t)key;
    memcpy(pipeline, &bits, sizeof bits);
}

struct line {
    struct sh2_code_line code;
    struct line *next; /* in its bucket */
    struct block *blocks;
    uint8_t rewrites;
};

struct block {
    uint64_t key;
    struct line *line;
    struct block *next; /* of its line */
    uint32_t entry;     /* where other blocks jump to, for good */
    uint32_t body;      /* the present translation; 0 for none */
    uint32_t refusal;   /* where it goes when it may not run */
    uint16_t span;      /* cycles from its start to that of its last instruction */
    uint16_t patience;  /* visits before it is translated again */
};

/* Times are in cycles from the start of the block. */
struct site {
    struct sh2_code_line *line; /* of the instruction */
    union {
        struct block *block;    /* that was refused */
        struct line *slot_line; /* of a branch whose slot lies in the next line */
        uint32_t jump;          /* that is to be linked */
    };
    uint64_t issued;
    uint64_t rest; /* from `issued` to `span`, or 0 */
    uint32_t pc;
    struct sh2_pipeline before, after;
    uint16_t opcode;
    uint8_t fetched, ended, span;
    uint8_t flags; /* enum trace_flag */
    uint8_t destination;
    bool in_slot;
};

/* Shared code, which takes a site in RDX. Those before STUB_LINK are called, and return unless
 * the block must be left. The rest are jumped to. */
enum stub {
    STUB_LOAD_1, /* from the address in EAX, to EAX */
    STUB_LOAD_2,
    STUB_LOAD_4,
    STUB_STORE_1, /* ECX to EAX */
    STUB_STORE_2,
    STUB_STORE_4,
    STUB_INTERPRET,
    STUB_RTE, /* up to its slot */
    STUB_TRACE_RESUME,
    STUB_GROW_TRACE,
    STUB_REFUSED,
    STUB_LINK,
    STUB_LOOP, /* whose head is in EAX */
    STUB_JUMP, /* to the key in RAX, with no site */
    STUB_COUNT,
};

/* A range of addresses that a stub serves by itself, and the way in that tries it first. */
struct route {
    uint32_t start, bytes; /* a power of two */
    uint32_t entry;
};

enum { MOST_ROUTES = 2 * SH2_POSTINGS };

struct routes {
    struct route all[MOST_ROUTES];
    unsigned count;
    uint32_t past; /* the way in for an address that is likely to be in none */
};

struct jump_target {
    uint64_t key;
    const void *code;
};

struct recompiler {
    struct sh2 cpu;
    uint32_t target;      /* of the indirect branch whose slot is running */
    uint32_t loaded;      /* by a helper */
    uint32_t factor;      /* the first of a MAC */
    uint64_t unused_time; /* takes the stores that have no place to go */
    struct jump_target jump_targets[JUMP_TARGETS];
    void (*enter)(struct recompiler *r, const void *code);
    uint32_t stubs[STUB_COUNT], stubs_end, cold_stubs_end;
    struct routes routes[STUB_COUNT];
    unsigned line_count, block_count, site_count;
    uint8_t heat[HEAT_COUNTERS];
    struct block *recent[RECENT_BLOCKS];
    struct line *buckets[LINE_BUCKETS];
    struct assembler assembler;
    struct line lines[MOST_LINES];
    struct block blocks[MOST_BLOCKS];
    struct site sites[MOST_SITES];
};

/* The host's registers in generated code. RAX, RCX and RDX are scratch. */
#define HOST_STATE RBX
#define HOST_RECOMPILER RBP
#define HOST_NOW R15 /* the time at which the block began, plus what it has waited since */

enum { GUESTS_IN_HOST = 9 };

#define STATE_FIELD(field) \
    x64_mem(HOST_STATE, offsetof(struct sh2_state, field), sizeof((struct sh2_state *)0)->field)

#define T_BYTE x64_resize(STATE_FIELD(t), 1)
#define EAX x64_reg(RAX, 4)
#define ECX x64_reg(RCX, 4)
#define EDX x64_reg(RDX, 4)
#define WIDE(reg) x64_reg(reg, 8)

/* Any part of `r`. */
static inline struct x64_operand own(const struct recompiler *r, const void *part, unsigned size)
{
    return x64_mem(HOST_RECOMPILER, (const char *)part - (const char *)r, size);
}

static inline struct x64_operand guest_in_state(unsigned reg)
{
    return x64_mem(HOST_STATE, offsetof(struct sh2_state, registers) + 4 * reg, 4);
}

/* Compilers use the low registers most, so those are the ones that live in the host's. */
static inline struct x64_operand guest(unsigned reg)
{
    static const uint8_t hosts[GUESTS_IN_HOST] = {R12, R13, R14, RSI, RDI, R8, R9, R10, R11};
    return reg < GUESTS_IN_HOST ? x64_reg(hosts[reg], 4) : guest_in_state(reg);
}

enum { LINE_SHIFT = 4 };

#define EVENT_FIELD(base, field, size) x64_mem(base, offsetof(struct trace_event, field), size)

static inline struct x64_operand data_array_at(enum x64_register offset, unsigned size)
{
    return x64_indexed(HOST_STATE, offset, 1, offsetof(struct sh2_state, cache.data), size);
}

static inline struct x64_operand code_line_of(enum x64_register slot)
{
    return x64_indexed(HOST_RECOMPILER, slot, 8, offsetof(struct sh2, code_lines), 8);
}

/* Puts the low `size` bytes in the guest's order. */
static inline void swap_ecx(struct assembler *a, unsigned size)
{
    if (size == 2)
        X64(a, ROL, x64_reg(RCX, 2), x64_imm(8));
    if (size == 4)
        X64(a, BSWAP, ECX);
}

/* Stores the time so many cycles into the block. This leaves the host's flags alone. */
static inline void store_time(struct assembler *a, struct x64_operand to, uint64_t cycles,
                              enum x64_register scratch)
{
    if (cycles)
        X64(a, LEA, WIDE(scratch), x64_mem(HOST_NOW, (int64_t)cycles, 8));
    X64(a, MOV, to, WIDE(cycles ? scratch : HOST_NOW));
}

/* blocks.c */

/* Finds or makes the line at `address`, if its code can be had from the cache or its array. */
struct line *resident_line(struct recompiler *r, uint32_t address);

/* Ties a line to its place in the cache, if it has one. Drops its blocks if its code has changed.
 */
bool bind_line(struct recompiler *r, struct line *line);
struct block *find_block(struct recompiler *r, uint64_t key);

/* Call after the fetch of its first instruction, which it may repeat as that changes nothing. */
static inline bool may_run(struct recompiler *r, const struct block *block)
{
    return r->cpu.state->now + block->span < r->cpu.deadline &&
           (!block->line->code.absence || bind_line(r, block->line)) && block->body;
}

/* Interprets until a block may run, and returns its code; or until `deadline`, and returns NULL.
 * `block` is that of the present PC, if known. */
const void *find_code(struct recompiler *r, struct block *block);

/* helpers.c */

uintptr_t helper_of(enum stub stub);

/* Where to go on after a helper has ended its block, as find_code(). */
const void *help_leave(struct recompiler *r);

/* stubs.c */

void write_stubs(struct recompiler *r);

/* The place to call for an access that is likely to be at `address`. It serves any other too. */
uint32_t stub_for_address(const struct recompiler *r, enum stub stub, uint32_t address);

/* posting.c and reading.c: each replaces a stub by one that takes the bus's shortcuts if it can. */

void write_posted_store(struct recompiler *r, unsigned size);
void write_direct_load(struct recompiler *r, unsigned size);
void write_direct_fetch(struct recompiler *r);

/* translate.c */

struct translation {
    struct recompiler *r;
    struct assembler *a;
    struct site site; /* of the instruction at hand */
    const struct sh2_insn *insn;
    uint32_t seen_pc;          /* see sh2_literal_address() */
    enum x64_condition t_flag; /* which of the host's flags equals T; ALWAYS for none */
};

/* Writes a block's code, at the present place. Returns the key that it runs on into, for which the
 * caller must write a block or translate_link() next; or 0 if it ends in a jump. */
uint64_t translate_block(struct recompiler *r, struct block *block);
void translate_link(struct recompiler *r, uint64_t key);

/* Calls a stub with the instruction at hand. */
void call_stub(struct translation *t, enum stub stub);

/* Writes a call that is out of the way, and returns its place. rejoin() says where it returns. A
 * load's puts the value in its register. */
struct detour {
    uint32_t start, back;
};
struct detour write_detour(struct translation *t, enum stub stub);
void rejoin(struct translation *t, struct detour detour);

/* operations.c */

/* Whether its translation never calls the interpreter, which cannot run a slot by itself. */
bool suits_slot(const struct sh2_insn *insn);

/* Any instruction that leaves PC alone. */
void translate_operation(struct translation *t);

/* MOV and the like, where both operands may be in memory. */
void translate_binary(struct assembler *a, ZydisMnemonic mnemonic, struct x64_operand to,
                      struct x64_operand from);

/* accesses.c */

void translate_load(struct translation *t);
void translate_store(struct translation *t);
void translate_mac(struct translation *t);

#endif
