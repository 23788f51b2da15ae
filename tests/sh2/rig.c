#include "tests/sh2/rig.h"

#include "cosim/base/bytes.h"
#include "cosim/sh2/access.h"
#include "shm/alloc.h"

#include <check.h>
#include <stdio.h>

enum { BRA_TO_SELF = 0xaffe, VECTOR_COUNT = 128, RUN_CYCLES = 5000 };
enum { ACTOR = 2, DRAIN_CYCLES = 9, BACKLOG_CYCLES = 12, ROM_WORD_CYCLES = 3 };

static void mix(uint64_t *digest, uint64_t time, uint64_t what)
{
    *digest = ((*digest ^ *digest >> 31) + time * 0x10001 + what) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Check's assertions cost a system call each, even when they hold. */
static void note_at(struct rig *rig, uint64_t time, bool changes, uint64_t what)
{
    if (time < rig->last_call || (changes && time < rig->promised && !rig->writes_allowed))
        ck_abort_msg("a bus call at %llu came too early", (unsigned long long)time);
    rig->last_call = time;
    mix(&rig->call_digest, time, what);
    if (changes)
        mix(&rig->write_digest, time, what);
}

static void apply(struct rig *rig, struct bus_event event)
{
    const uint8_t *word = &rig->memory[bus_store_offset(&event)];
    uint32_t before = load32(word);
    bus_store_apply(rig->memory, &event);
    note_at(rig, stamp_time(event.stamp), before != load32(word),
            event.stamp + ((uint64_t)event.tag << 32 | event.value));
}

void rig_drain(struct rig *rig)
{
    for (struct bus_event *event = rig->posted; (uint8_t *)event < rig->queue.next; event++)
        apply(rig, *event);
    rig->queue.next = (uint8_t *)rig->posted;
    rig->image.applied_to = bus_stamp(rig->state.now, 0);
}

static void note_call(struct rig *rig, bool is_read, uint32_t address, uint32_t value)
{
    rig_drain(rig);
    note_at(rig, rig->state.now, !is_read, (uint64_t)address << 32 | value);
}

/* Returns the cycles. */
static uint32_t read_bytes(struct rig *rig, uint32_t address, unsigned size, uint8_t *to)
{
    uint64_t now = rig->state.now;
    bool is_rom = address - RIG_ROM < RIG_MEMORY_BYTES;
    rig_drain(rig);
    if (is_rom)
        rig->rom_lease.used_at = now;
    else if (address < RIG_MEMORY_BYTES)
        image_mark_read(&rig->image, address, size, bus_stamp(now, ACTOR), rig->committed);
    else
        note_call(rig, true, address, size);
    memcpy(to, (is_rom ? rig->rom : rig->memory) + address % RIG_MEMORY_BYTES, size);
    return (is_rom ? ROM_WORD_CYCLES * ((size + 1) / 2) : RIG_READ_CYCLES) + rig->extra_cycles;
}

static struct sh2_read bus_read(void *context, uint32_t address, unsigned size)
{
    struct rig *rig = context;
    uint8_t bytes[4];
    const uint8_t *from = bytes;
    uint32_t cycles = read_bytes(rig, address, size, bytes);
    if ((address & ~3U) == RIG_CLOCK) {
        store32(bytes, rig->state.now >> RIG_CLOCK_SHIFT);
        from = &bytes[address & 3];
        rig->clock_bits = UINT32_MAX;
    }
    rig->reads++;
    return (struct sh2_read){load_sized(from, size), cycles};
}

static uint32_t bus_read_line(void *context, uint32_t address, uint8_t line[SH2_LINE_BYTES])
{
    struct rig *rig = context;
    rig->fills++;
    return read_bytes(rig, address, SH2_LINE_BYTES, line);
}

static bool is_in_frame(uint32_t address)
{
    return address - RIG_FRAME < 2 * RIG_MEMORY_BYTES;
}

static void store(struct rig *rig, uint64_t time, uint32_t address, unsigned size, uint32_t value)
{
    struct bus_store made = bus_store(address % RIG_MEMORY_BYTES, size, value);
    if (is_in_frame(address) && (size == 1 || address >= RIG_OVERWRITE))
        made = bus_store_without_zeroes(made);
    rig_drain(rig);
    if (made.tag)
        apply(rig, (struct bus_event){bus_stamp(time, ACTOR), made.tag, made.value});
}

static uint32_t bus_write(void *context, uint32_t address, unsigned size, uint32_t value)
{
    struct rig *rig = context;
    uint64_t now = rig->state.now;
    rig->writes++;
    if (address == RIG_ACKNOWLEDGE) {
        note_call(rig, false, address, value);
        sh2_set_irl(rig->cpu, 0);
    } else {
        store(rig, now, address, size, value);
    }
    if (!is_in_frame(address))
        return RIG_WRITE_CYCLES + rig->extra_cycles;
    rig->frame_lease.used_at = now;
    rig->drained_at = time_max(rig->drained_at, now) + DRAIN_CYCLES + size / 4;
    return time_max(rig->drained_at - now, BACKLOG_CYCLES + RIG_WRITE_CYCLES + size / 4) -
           BACKLOG_CYCLES + rig->extra_cycles;
}

static bool bus_may_count(void *context, uint32_t address, unsigned size)
{
    struct rig *rig = context;
    bool may = address - RIG_COUNTER < 4 && size < 4;
    rig->writes_allowed |= may;
    return may;
}

static void bus_count(void *context, struct sh2_count count)
{
    for (; count.passes--; count.time += count.period, count.value += count.step)
        store(context, count.time, count.address, count.size,
              sh2_low_bytes(count.value, count.size));
}

static bool bus_may_repeat(void *context, uint32_t address)
{
    (void)context;
    return address < RIG_MEMORY_BYTES;
}

static struct sh2_read bus_read_locked(void *context, uint32_t address)
{
    return bus_read(context, address, 1);
}

static bool may_be_watched(uint32_t address)
{
    return address / SH2_LINE_BYTES % 7 == 1;
}

static bool bus_is_watched(void *context, uint32_t address)
{
    const struct rig *rig = context;
    return rig->watch_some_lines && may_be_watched(address);
}

static void bus_bypassed(void *context, uint32_t address)
{
    if (!is_in_frame(address))
        note_call(context, true, address, 0);
}

static void bus_dma_changed(void *context, unsigned channel)
{
    struct rig *rig = context;
    rig->dma_changes++;
    note_call(rig, true, channel, 0);
}

static void bus_serial_sent(void *context, uint8_t byte)
{
    struct rig *rig = context;
    rig->serial_bytes++;
    rig->serial_byte = byte;
    rig->serial_time = rig->state.now;
    note_call(rig, false, 0, byte);
}

static void bus_acknowledged(void *context, unsigned level)
{
    struct rig *rig = context;
    rig->acknowledged = level;
    note_call(rig, false, 0, level);
}

static void gate_begin(void *context)
{
    struct rig *rig = context;
    rig_drain(rig);
    rig->gate_opened = rig->state.now;
    rig->clock_bits = 0;
    if (rig->state.now >= rig->promised)
        rig->writes_allowed = false;
}

static void gate_narrow(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct rig *rig = context;
    if (address + size == RIG_CLOCK + 4)
        rig->clock_bits &= bits;
}

static uint64_t gate_steady_until(void *context, uint64_t limit)
{
    struct rig *rig = context;
    if (rig->clock_bits) {
        unsigned shift = RIG_CLOCK_SHIFT + __builtin_ctz(rig->clock_bits);
        limit = time_min(limit, ((rig->gate_opened >> shift) + 1) << shift);
    }
    rig_drain(rig);
    rig->promised = time_min(limit, rig->skip_bound);
    return rig->promised;
}

static struct sh2_posting frame_posting(struct rig *rig, uint32_t start, unsigned dropping)
{
    return (struct sh2_posting){
        .start = start,
        .bytes = RIG_MEMORY_BYTES,
        .queue = &rig->queue,
        .image = &rig->image,
        .zero_dropping_sizes = dropping,
        .cycles = {RIG_WRITE_CYCLES, RIG_WRITE_CYCLES + 1},
        .lease = &rig->frame_lease,
        .is_open = &rig->frame_is_open,
        .drained_at = &rig->drained_at,
        .drain_cycles = {DRAIN_CYCLES, DRAIN_CYCLES + 1},
        .backlog_cycles = BACKLOG_CYCLES,
    };
}

static struct sh2_posting data_posting(struct rig *rig)
{
    static const uint32_t base = RIG_DATA;
    return (struct sh2_posting){
        .start = RIG_DATA,
        .bytes = RIG_MEMORY_BYTES - RIG_DATA,
        .queue = &rig->queue,
        .image = &rig->image,
        .base = &base,
        .wants_bypassed = true,
        .cycles = {RIG_WRITE_CYCLES, RIG_WRITE_CYCLES},
    };
}

static struct sh2_shortcuts shortcuts(struct rig *rig, bool are_open)
{
    rig->queue.next = (uint8_t *)rig->posted;
    rig->queue.end = (uint8_t *)(rig->posted + COUNT_OF(rig->posted));
    rig->image = (struct image){.bytes = rig->memory, .lines = rig->lines, .active = true};
    rig->frame_lease.until = rig->rom_lease.until = TIME_NEVER;
    rig->rom_reach = RIG_ROM_REACH;
    for (uint32_t offset = 0; offset < RIG_MEMORY_BYTES; offset += SH2_LINE_BYTES) {
        rig->is_quiet[offset / SH2_LINE_BYTES] = !may_be_watched(offset);
        rig->is_rom_watched[offset / SH2_LINE_BYTES] = may_be_watched(RIG_ROM + offset);
    }
    return (struct sh2_shortcuts){
        are_open,
        ACTOR,
        &rig->extra_cycles,
        {data_posting(rig), frame_posting(rig, RIG_FRAME, 1),
         frame_posting(rig, RIG_OVERWRITE, 1 + 2 + 4)},
        {0, RIG_MEMORY_BYTES, &rig->image, &rig->committed, rig->is_quiet, RIG_READ_CYCLES},
        {RIG_ROM, RIG_MEMORY_BYTES, rig->rom, &rig->rom_reach, &rig->rom_lease, rig->is_rom_watched,
         ROM_WORD_CYCLES},
    };
}

struct rig *rig_new(unsigned mode)
{
    struct rig *rig = alloc_zeroed(1, sizeof *rig);
    const struct sh2_bus bus = {
        .context = rig,
        .read = bus_read,
        .read_line = bus_read_line,
        .write = bus_write,
        .read_locked = bus_read_locked,
        .is_watched = bus_is_watched,
        .filled = bus_is_watched,
        .bypassed = bus_bypassed,
        .dma_changed = bus_dma_changed,
        .serial_sent = bus_serial_sent,
        .acknowledged = bus_acknowledged,
        .may_count = bus_may_count,
        .count = bus_count,
        .may_repeat = bus_may_repeat,
        .gate = {rig, gate_begin, gate_narrow, gate_steady_until},
        .busy_word = RIG_CLOCK + 2,
        .shortcuts = shortcuts(rig, mode & RIG_SHORTCUTS),
    };
    rig->cpu = sh2_new(&rig->state, &bus,
                       (struct sh2_options){mode & RIG_TRACE ? &rig->trace : NULL,
                                            mode & RIG_RECOMPILE, mode & RIG_SKIP});
    rig->cpu->hot_visits = 0;
    rig->skip_bound = TIME_NEVER;
    sh2_reset(rig->cpu);
    sh2_set_ccr(&rig->state, CCR_CE);
    rig->state.pc = RIG_CODE;
    rig->state.r[SH2_SP] = RIG_STACK;
    for (unsigned vector = 0; vector < VECTOR_COUNT; vector++) {
        store32(&rig->memory[RIG_VECTORS + 4 * vector], RIG_HANDLERS + 4 * vector);
        store32(&rig->memory[RIG_HANDLERS + 4 * vector], (uint32_t)BRA_TO_SELF << 16 | SH2_NOP);
    }
    return rig;
}

void rig_free(struct rig *rig)
{
    sh2_free(rig->cpu);
    free(rig->trace.events);
    free(rig);
}

/* Tries each opcode of each row of that mnemonic in the disassembler. */
static uint16_t assemble_one(const char *text, uint32_t address)
{
    if (strncmp(text, ".word ", strlen(".word ")) == 0)
        return strtoul(text + strlen(".word "), NULL, 0);
    size_t length = strcspn(text, " ");
    for (const struct sh2_row *row = sh2_rows; row < sh2_rows + sh2_row_count; row++) {
        if (strlen(row->mnemonic) != length || strncmp(row->mnemonic, text, length) != 0)
            continue;
        for (unsigned opcode = row->bits; opcode >> 12 == row->bits >> 12U; opcode++) {
            char found[SH2_DISASSEMBLY_BYTES];
            if (!sh2_row_claims(row, opcode))
                continue;
            sh2_disassemble(opcode, address, found);
            if (strcmp(found, text) == 0)
                return opcode;
        }
    }
    ck_abort_msg("cannot assemble \"%s\"", text);
    return 0;
}

uint32_t rig_assemble(struct rig *rig, uint32_t address, const char *source)
{
    for (; *source; address += 2) {
        char line[2 * SH2_DISASSEMBLY_BYTES];
        char text[2 * SH2_DISASSEMBLY_BYTES];
        int length = (int)strcspn(source, ";");
        snprintf(line, sizeof line, "%.*s", length, source);
        source += length + strspn(source + length, "; ");
        char *dot = strstr(line, " .");
        char *rest = NULL;
        if (dot) {
            uint32_t target = address + strtol(dot + 2, &rest, 10);
            snprintf(text, sizeof text, "%.*s 0x%08x%s", (int)(dot - line), line, target, rest);
        }
        store16(&rig->memory[address % RIG_MEMORY_BYTES], assemble_one(dot ? text : line, address));
    }
    return address;
}

uint64_t rig_run(struct rig *rig, const char *source)
{
    struct sh2_state *state = &rig->state;
    uint32_t end = rig_assemble(rig, rig_assemble(rig, RIG_CODE, source), "sleep");
    for (uint32_t line = RIG_CODE; line < end; line += SH2_LINE_BYTES) {
        rig_write(rig, (uint32_t)PARTITION_PURGE << PARTITION_SHIFT | line, 4, 0);
        sh2_fetch(rig->cpu, line);
    }
    state->pc = RIG_CODE;
    state->asleep = false;
    state->pipeline = (struct sh2_pipeline){0};
    state->now = time_max(state->now, state->bus_free_at);
    sh2_state_changed(rig->cpu);
    uint64_t start = state->now;
    sh2_run(rig->cpu, start + RUN_CYCLES);
    return state->asleep ? rig_last(rig, TRACE_HALT).time - start : TIME_NEVER;
}

uint32_t rig_read(struct rig *rig, uint32_t address, unsigned size)
{
    uint32_t value = sh2_read(rig->cpu, address, size, 0);
    rig->state.now++;
    return value;
}

void rig_write(struct rig *rig, uint32_t address, unsigned size, uint32_t value)
{
    rig->cpu->port.write(rig->cpu, address, size, 0, value);
    rig->state.now++;
}

struct trace_event rig_last(const struct rig *rig, enum trace_kind kind)
{
    for (const struct trace_event *event = rig->trace.next; event != rig->trace.events;)
        if ((--event)->kind == kind)
            return *event;
    ck_abort_msg("no event of kind %d was traced", kind);
    return (struct trace_event){0};
}

size_t rig_count(const struct rig *rig, enum trace_kind kind)
{
    size_t count = 0;
    for (const struct trace_event *event = rig->trace.events; event != rig->trace.next; event++)
        count += event->kind == kind;
    return count;
}
