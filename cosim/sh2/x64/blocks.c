/* Which code is translated, whether the cache still holds it, and what runs next. */
#include "cosim/sh2/access.h"
#include "cosim/sh2/x64/recompiler.h"
#include "shm/alloc.h"

enum {
    /* Translating a block costs about as much as interpreting it this often. */
    HOT_VISITS = 40,
    MOST_REWRITES = 10,
    /* More than one block needs. */
    SPARE_BYTES = 8192,
    SPARE_SITES = 64,
    SPARE_LINES = 2,
    COLD_SECTION = X64_CODE_BYTES / 2,
};

static void forget_everything(struct recompiler *r)
{
    for (unsigned slot = 0; slot < SH2_CACHE_SLOTS; slot++)
        sh2_release_code(&r->cpu, slot);
    if (r->line_count) {
        memset(r->buckets, 0, sizeof r->buckets);
        memset(r->recent, 0, sizeof r->recent);
        memset(r->heat, 0, sizeof r->heat);
    }
    memset(r->jump_targets, UINT8_MAX, sizeof r->jump_targets);
    r->line_count = r->block_count = r->site_count = 0;
    r->assembler.at = r->stubs_end;
    r->assembler.elsewhere = r->cold_stubs_end;
}

static bool has_room(const struct recompiler *r)
{
    return r->assembler.at < COLD_SECTION - SPARE_BYTES &&
           r->assembler.elsewhere < X64_CODE_BYTES - SPARE_BYTES && r->block_count < MOST_BLOCKS &&
           r->line_count < MOST_LINES - SPARE_LINES && r->site_count < MOST_SITES - SPARE_SITES;
}

static struct line **bucket(struct recompiler *r, uint32_t address)
{
    return &r->buckets[address / SH2_LINE_BYTES % LINE_BUCKETS];
}

static struct line *find_line(struct recompiler *r, uint32_t address)
{
    struct line *line = *bucket(r, address);
    while (line && line->code.address != (address & ~LINE_OFFSET_MASK))
        line = line->next;
    return line;
}

struct block *find_block(struct recompiler *r, uint64_t key)
{
    struct block **recent = &r->recent[(key / 2 + (key >> 32)) % RECENT_BLOCKS];
    if (*recent && (*recent)->key == key)
        return *recent;
    struct line *line = find_line(r, (uint32_t)key);
    struct block *block = line ? line->blocks : NULL;
    while (block && block->key != key)
        block = block->next;
    return *recent = block;
}

/* Code that keeps changing is left to the interpreter for longer each time. */
static void drop_blocks(struct recompiler *r, struct line *line)
{
    line->rewrites += line->rewrites < MOST_REWRITES;
    for (struct block *block = line->blocks; block; block = block->next) {
        x64_divert(&r->assembler, block->entry, block->refusal);
        block->body = 0;
        block->patience = r->cpu.hot_visits << line->rewrites;
    }
}

/* Where code at `address` may run from with no further ado, or NO_SLOT. */
static int code_slot(const struct sh2 *cpu, uint32_t address)
{
    if (sh2_partition(address) == PARTITION_DATA_ARRAY)
        return (int)(address & DATA_ARRAY_MASK) / SH2_LINE_BYTES;
    int slot = cpu->directory[sh2_line_number(address)];
    return cpu->state->cache.tags[slot] == (address & ~LINE_OFFSET_MASK) ? slot : NO_SLOT;
}

bool bind_line(struct recompiler *r, struct line *line)
{
    struct sh2_code_line *code = &line->code;
    if (!code->absence)
        return true;
    int slot = code_slot(&r->cpu, code->address);
    if (slot == NO_SLOT)
        return false;
    struct sh2_cache *cache = &r->cpu.state->cache;
    if (!sh2_code_is_in(code, cache, slot)) {
        /* A branch at the end of the line before has its slot here. */
        struct line *previous = find_line(r, code->address - SH2_LINE_BYTES);
        if (previous && code->mask[0])
            drop_blocks(r, previous);
        drop_blocks(r, line);
        memset(code->mask, 0, sizeof code->mask);
    }
    sh2_release_code(&r->cpu, slot);
    r->cpu.code_lines[slot] = code;
    code->absence = 0;
    code->slot = slot;
    code->used =
        sh2_partition(code->address) == PARTITION_CACHED ? &cache->used[slot] : &r->unused_time;
    return true;
}

struct line *resident_line(struct recompiler *r, uint32_t address)
{
    if (code_slot(&r->cpu, address) == NO_SLOT)
        return NULL;
    struct line *line = find_line(r, address);
    if (!line) {
        line = &r->lines[r->line_count++];
        *line =
            (struct line){.code = {.absence = CODE_ABSENT, .address = address & ~LINE_OFFSET_MASK},
                          .next = *bucket(r, address)};
        *bucket(r, address) = line;
    }
    bind_line(r, line);
    return line;
}

static uint8_t *heat(struct recompiler *r, uint64_t key)
{
    return &r->heat[(key / 2 + (key >> 32) * 61) % HEAT_COUNTERS];
}

/* NULL if the code is not at hand. */
static struct block *new_block(struct recompiler *r, uint64_t key)
{
    struct line *line = key & 1 ? NULL : resident_line(r, (uint32_t)key);
    if (!line)
        return NULL;
    struct block *block = &r->blocks[r->block_count++];
    *block =
        (struct block){.key = key, .line = line, .next = line->blocks, .entry = r->assembler.at};
    line->blocks = block;
    *heat(r, key) = 0;
    return block;
}

/* Goes on into the lines that follow while they are warm, which saves a jump each. */
static void translate_from(struct recompiler *r, struct block *block)
{
    while (block) {
        uint64_t next = translate_block(r, block);
        if (!next)
            return;
        bool wanted =
            has_room(r) && *heat(r, next) >= r->cpu.hot_visits / 2 && !find_block(r, next);
        block = wanted ? new_block(r, next) : NULL;
        if (!block)
            translate_link(r, next);
    }
}

/* Counts a visit to code that has no translation, and translates it if that is now worth while. */
static struct block *visit(struct recompiler *r, uint64_t key, struct block *block)
{
    if (block ? block->patience && block->patience-- : *heat(r, key) < r->cpu.hot_visits) {
        *heat(r, key) += !block;
        return NULL;
    }
    if (!has_room(r)) {
        forget_everything(r);
        return NULL;
    }
    if (!block)
        block = new_block(r, key);
    else if (!bind_line(r, block->line))
        return NULL;
    translate_from(r, block);
    return block;
}

const void *find_code(struct recompiler *r, struct block *block)
{
    struct sh2 *cpu = &r->cpu;
    struct sh2_state *state = cpu->state;
    for (; state->now < cpu->deadline; block = NULL) {
        uint64_t key = block_key(state->pc, state->pipeline);
        bool wanted = !cpu->loops.count && !state->prefetch_pc;
        if (!block && wanted)
            block = find_block(r, key);

        uint16_t opcode = sh2_fetch(cpu, state->pc);
        if (wanted && !(block && block->body))
            block = visit(r, key, block);
        if (block && may_run(r, block))
            return r->assembler.runnable + block->body;
        sh2_interpret_line(cpu, opcode);
        if (!sh2_is_cached(state, state->pc))
            sh2_interpret_uncached(cpu);
    }
    return NULL;
}

static void run(struct sh2 *cpu)
{
    struct recompiler *r = (struct recompiler *)cpu;
    const void *code = find_code(r, NULL);
    if (code)
        r->enter(r, code);
}

static void release(struct sh2 *cpu)
{
    x64_close(&((struct recompiler *)cpu)->assembler);
}

struct sh2 *sh2_recompiler_new(struct sh2_state *state, const struct sh2_bus *bus,
                               struct sh2_options options)
{
    struct recompiler *r = alloc_zeroed(1, sizeof *r);
    if (!x64_open(&r->assembler)) {
        free(r);
        return NULL;
    }
    sh2_init(&r->cpu, state, bus, options);
    r->assembler.elsewhere = COLD_SECTION;
    write_stubs(r);
    r->cold_stubs_end = r->assembler.elsewhere;
    r->stubs_end = r->assembler.at;
    forget_everything(r);
    r->cpu.run = run;
    r->cpu.release = release;
    r->cpu.hot_visits = HOT_VISITS;
    return &r->cpu;
}
