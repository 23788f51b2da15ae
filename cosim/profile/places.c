/* The functions, the chains of calls to them, and the blocks of code that run there. */
#include "cosim/base/address.h"
#include "cosim/base/text.h"
#include "cosim/profile/state.h"
#include "cosim/sh2/instructions.h"

/* Past these, as in a program that has run wild, what is new is booked with its caller. */
enum { MOST_PLACES = 1 << 16, MOST_BLOCKS = 1 << 18, LONGEST_BLOCK_BYTES = 1 << 16 };

static struct function *function_at(struct profiler *profiler, enum cpu cpu, uint32_t address,
                                    const char *name)
{
    struct table_key key = {cpu, (uint64_t)(name != NULL) << 32 | address_canonical(cpu, address)};
    struct function *function = table_find(&profiler->functions, key);
    if (function)
        return function;
    function = table_add(&profiler->functions, key, sizeof *function);
    function->cpu = cpu;
    function->address = address;
    function->name = name ? text_clean(text_format("%s", name)) : text_format("0x%08X", address);
    for (char *feed = function->name; (feed = strchr(feed, '\n'));)
        *feed = '?';
    return function;
}

/* NULL if no symbol covers the address. */
static struct function *function_around(struct profiler *profiler, enum cpu cpu, uint32_t address)
{
    struct symbol_place symbol = symbols_find(profiler->config.symbols[cpu], address);
    return symbol.name ? function_at(profiler, cpu, address - symbol.offset, symbol.name) : NULL;
}

static struct place *place_find(struct profiler *profiler, struct place *parent, uint32_t call_pc,
                                struct function *function, bool is_handler)
{
    /* Recursion leads back to the older place. */
    for (struct place *older = parent; older; older = older->parent)
        if (older->function == function && older->call_pc == call_pc)
            return older;
    uint64_t where = parent ? (uintptr_t)parent : is_handler;
    struct table_key key = {where, table_mix((uintptr_t)function, (uint64_t)call_pc << 32)};
    struct place *place = table_find(&profiler->places, key);
    if (place || (parent && parent->depth == PLACE_MAX_DEPTH))
        return place ? place : parent;
    place = table_add(&profiler->places, key, sizeof *place);
    *place = (struct place){parent, function, call_pc, parent ? parent->depth + 1 : 0,
                            .in_handler = parent ? parent->in_handler : is_handler};
    return place;
}

struct place *place_enter(struct profiler *profiler, enum cpu cpu, struct place *parent,
                          uint32_t call_pc, uint32_t address, bool is_handler)
{
    if (profiler->places.count >= MOST_PLACES)
        return parent ? parent : profiler->tracks[cpu].root;
    struct function *function = function_around(profiler, cpu, address);
    return place_find(profiler, parent, call_pc,
                      function ? function : function_at(profiler, cpu, address, NULL), is_handler);
}

struct place *place_of_reset(struct profiler *profiler, enum cpu cpu)
{
    return place_find(profiler, NULL, 0, function_at(profiler, cpu, NO_ADDRESS, "(boot)"), false);
}

struct block *block_find(struct profiler *profiler, struct place *context, uint32_t start,
                         uint32_t end, enum block_kind kind)
{
    struct table_key key = {(uintptr_t)context | kind, (uint64_t)start << 32 | end};
    struct block *block = table_find(&profiler->blocks, key);
    if (block)
        return block;
    if (profiler->blocks.count >= MOST_BLOCKS) {
        start = end = context->function->address;
        kind = BLOCK_SPOT;
        key = (struct table_key){(uintptr_t)context | kind, (uint64_t)start << 32 | end};
        if ((block = table_find(&profiler->blocks, key)))
            return block;
    }
    block = table_add(&profiler->blocks, key, sizeof *block);
    *block = (struct block){context, start, end, kind, .place = context};
    struct function *function =
        start == NO_ADDRESS ? NULL : function_around(profiler, context->function->cpu, start);
    if (function && function != context->function && profiler->places.count < MOST_PLACES)
        block->place = place_find(profiler, context, 0, function, false);
    block_study(profiler, block);
    return block;
}

static bool take_word(struct profiler *profiler, struct block *block, uint32_t pc, uint16_t *word)
{
    enum cpu cpu = block->context->function->cpu;
    int32_t offset = world_offset(cpu, pc);
    if (offset != WORLD_NOWHERE)
        profiler->world.is_code[offset / 2] = true;
    block->is_known &= world_code(&profiler->world, cpu, pc, word);
    block->signature = table_mix(block->signature, *word);
    return block->is_known;
}

static unsigned reads_of(const struct sh2_insn *insn)
{
    if (insn->op == OP_MAC || insn->op == OP_RTE)
        return 2;
    return insn->op == OP_LOAD || insn->op == OP_LOAD_LDC ||
           (insn->op >= OP_TST_B && insn->op <= OP_TAS);
}

/* A block begins after a jump, and so with an empty pipeline. */
static void time_sh2(struct profiler *profiler, struct block *block, uint32_t bytes)
{
    struct sh2_pipeline pipeline = {0};
    uint16_t opcode = 0;
    for (uint32_t pc = block->start;
         pc - block->start < bytes && take_word(profiler, block, pc, &opcode); pc += 2) {
        struct sh2_insn insn = sh2_decode(opcode);
        bool jumps = block->kind == BLOCK_JUMPS && pc == block->end;
        block->cycles += sh2_issue(&pipeline, &insn, pc);
        block->cycles += jumps ? sh2_taken_cycles(&insn) : insn.cycles;
        block->instructions++;
        block->reads += reads_of(&insn);
        bytes += jumps && insn.flags & INSN_DELAYED ? 2 : 0;
    }
}

/* The 68000 traces its waits, and so the rest of its time is work. */
static void sign_m68k(struct profiler *profiler, struct block *block, uint32_t bytes)
{
    uint16_t word = 0;
    for (uint32_t at = 0; at < bytes && take_word(profiler, block, block->start + at, &word);)
        at += 2;
    block->cycles = UINT32_MAX;
}

void block_study(struct profiler *profiler, struct block *block)
{
    uint32_t bytes = block->end - block->start + (block->kind == BLOCK_JUMPS ? 2 : 0);
    enum cpu cpu = block->context->function->cpu;
    block->generation = profiler->world.generation;
    block->signature = table_mix(cpu == CPU_M68K, (uint64_t)block->start << 32 | bytes);
    block->cycles = block->instructions = block->reads = 0;
    block->is_known = block->kind != BLOCK_SPOT && bytes <= LONGEST_BLOCK_BYTES;
    if (block->is_known)
        (cpu == CPU_M68K ? sign_m68k : time_sh2)(profiler, block, bytes);
    if (!block->is_known)
        block->cycles = LONGEST_PASS_CYCLES;
}
