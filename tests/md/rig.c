#include "tests/md/rig.h"

#include "shm/alloc.h"

enum { RTE = 0x4e73 };

/* Check records every assertion that passes, which is too slow for each bus cycle. */
static void require(bool condition, const char *what)
{
    if (!condition)
        ck_abort_msg("%s", what);
}

static void note_call(struct rig *rig, uint64_t time)
{
    require(time >= rig->cartridge.time, "time went back at the port");
    require(time == md_time(&rig->state) || rig->may_write,
            "a call to the port is not in the present");
    rig->cartridge.time = time;
}

static uint16_t clock_at(uint64_t time)
{
    return time / RIG_TICK % 0x100 | time / RIG_FAST_TICK << 8;
}

static struct md_read port_read(void *context, uint64_t time, uint32_t address, unsigned size)
{
    struct rig *rig = context;
    note_call(rig, time);
    rig->port_reads++;
    if (rig->stop_at_reads)
        md_stop(rig->md, 0);
    uint8_t word[4] = {0};
    store16(word, load16(&rig->rom[address % MD_PAGE_BYTES & ~1U]));
    if ((address & ~1U) == RIG_MAILBOX)
        store16(word, rig->cartridge.mailbox);
    if ((address & ~1U) == RIG_CLOCK) {
        store16(word, clock_at(time));
        rig->clock_bits = UINT16_MAX;
    }
    return (struct md_read){size == 1 ? word[address & 1] : load16(word), RIG_WAIT_CYCLES};
}

static uint32_t port_write(void *context, uint64_t time, uint32_t address, unsigned size,
                           uint16_t value)
{
    struct rig *rig = context;
    note_call(rig, time);
    require(time >= rig->cartridge.promised, "a write broke the promise made to the gate");
    rig->cartridge.writes++;
    uint8_t word[4] = {0};
    store16(word, rig->cartridge.mailbox);
    if ((address & ~1U) == RIG_MAILBOX) {
        if (load_sized(&word[address & 1], size) == value)
            return RIG_WAIT_CYCLES;
        store_sized(&word[address & 1], size, value);
        rig->cartridge.mailbox = load16(word);
    }
    rig->cartridge.digest = (rig->cartridge.digest + time + address + size) * 65599 + value;
    return RIG_WAIT_CYCLES;
}

static void port_line(void *context, uint64_t time, unsigned line, unsigned height,
                      const struct md_pixel pixels[SCREEN_WIDTH])
{
    struct rig *rig = context;
    note_call(rig, time);
    require(line < height && height <= SCREEN_MAX_HEIGHT, "a line is off the picture");
    memcpy(rig->picture[line], pixels, sizeof rig->picture[line]);
    rig->lines++;
}

static void gate_begin(void *context)
{
    struct rig *rig = context;
    rig->clock_bits = 0;
    rig->may_write = false;
    rig->gate_time = md_time(&rig->state);
}

static void gate_narrow(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct rig *rig = context;
    if (address == RIG_CLOCK && size == 2)
        rig->clock_bits &= bits;
}

static uint64_t gate_steady_until(void *context, uint64_t limit)
{
    struct rig *rig = context;
    for (unsigned bit = 0; bit < 16; bit++) {
        uint64_t period = (uint64_t)(bit < 8 ? RIG_TICK : RIG_FAST_TICK) << bit % 8;
        if (rig->clock_bits >> bit & 1)
            limit = time_min(limit, (rig->gate_time / period + 1) * period);
    }
    rig->cartridge.promised = rig->may_write ? 0 : limit;
    return limit;
}

static bool allow_writes(void *context)
{
    struct rig *rig = context;
    return rig->may_write = true;
}

struct rig *rig_new(void)
{
    struct rig *rig = alloc_zeroed(1, sizeof *rig);
    store32(&rig->rom[0x00], RIG_STACK);
    store32(&rig->rom[0x04], RIG_ENTRY);
    store32(&rig->rom[0x70], RIG_H_HANDLER);
    store32(&rig->rom[0x78], RIG_V_HANDLER);
    store16(&rig->rom[RIG_H_HANDLER], RTE);
    store16(&rig->rom[RIG_V_HANDLER], RTE);
    rig->here = RIG_ENTRY;
    return rig;
}

void rig_power_on(struct rig *rig, struct rig_options options)
{
    static const enum pad_kind pads[PAD_PORTS] = {PAD_SIX_BUTTON, PAD_THREE_BUTTON};
    struct md_port port = {rig,
                           port_read,
                           port_write,
                           port_line,
                           {rig, gate_begin, gate_narrow, gate_steady_until},
                           RIG_MAILBOX,
                           .storage_bytes = 2,
                           .allow_writes = allow_writes};
    rig->md = md_new(
        &rig->state, &rig->memory, &port,
        (struct md_options){options.trace ? &rig->trace : NULL, &rig->journal, options.skip_loops});
    md_map(rig->md, 0, rig->rom);
    md_power_on(rig->md, options.pal, pads);
}

void rig_free(struct rig *rig)
{
    md_free(rig->md);
    journal_free(&rig->journal);
    free(rig->trace.events);
    free(rig);
}

void rig_run_program(struct rig *rig, unsigned frames)
{
    emit_branch(rig, BRA, rig->here);
    rig_power_on(rig, (struct rig_options){.trace = true});
    rig_run(rig, frame_start_time(frames, false));
}

uint32_t rig_peek(const struct rig *rig, uint32_t address, unsigned size)
{
    uint32_t value = 0;
    ck_assert(md_peek(&rig->state, &rig->memory, address, size, &value));
    return value;
}

const struct trace_event *rig_event(const struct rig *rig, enum trace_kind kind, uint32_t address,
                                    unsigned skip)
{
    for (const struct trace_event *event = rig->trace.events; event != rig->trace.next; event++)
        if (event->kind == kind && event->address == address && skip-- == 0)
            return event;
    return NULL;
}

void emit_words(struct rig *rig, const uint16_t *words, size_t count)
{
    require(rig->here + 2 * count <= sizeof rig->rom, "the program is too long");
    for (size_t i = 0; i < count; i++, rig->here += 2)
        store16(&rig->rom[rig->here], words[i]);
}

void emit_branch(struct rig *rig, enum branch branch, uint32_t target)
{
    int32_t distance = (int32_t)(target - rig->here - 2);
    if (distance >= INT8_MIN && distance < 0)
        EMIT(rig, branch | (uint8_t)distance);
    else
        EMIT(rig, branch, distance);
}

static uint16_t move_to_address(unsigned size)
{
    return size == 1 ? 0x13c0 : size == 2 ? 0x33c0 : 0x23c0;
}

void emit_store(struct rig *rig, uint32_t address, unsigned size, uint32_t value)
{
    EMIT(rig, move_to_address(size) | 0x3c);
    if (size == 4)
        EMIT(rig, value >> 16);
    EMIT(rig, value, LONG(address));
}

void emit_copy(struct rig *rig, uint32_t from, uint32_t to, unsigned size)
{
    EMIT(rig, move_to_address(size) | 0x39, LONG(from), LONG(to));
}

void emit_count(struct rig *rig, uint32_t address)
{
    EMIT(rig, 0x5279, LONG(address)); /* addq.w #1 */
}

void emit_delay(struct rig *rig, uint16_t tens_of_cycles)
{
    EMIT(rig, 0x3e3c, tens_of_cycles, 0x51cf, 0xfffe); /* move.w #n,d7; dbra d7,* */
}

void emit_mask(struct rig *rig, unsigned level)
{
    EMIT(rig, 0x46fc, 0x2000 | level << 8);
}

void emit_register(struct rig *rig, enum vdp_register number, uint8_t value)
{
    emit_store(rig, VDP_CONTROL, 2, 0x8000 | number << 8 | value);
}

void emit_dma(struct rig *rig, uint32_t source, uint16_t words, uint32_t to)
{
    emit_register(rig, VDP_DMA_LENGTH, words);
    emit_register(rig, VDP_DMA_LENGTH + 1, words >> 8);
    emit_register(rig, VDP_DMA_SOURCE, source >> 1);
    emit_register(rig, VDP_DMA_SOURCE + 1, source >> 9);
    emit_register(rig, VDP_DMA_KIND, source >> 17);
    emit_store(rig, VDP_CONTROL, 4, to | WITH_DMA);
}

void emit_video_mode(struct rig *rig, uint8_t mode_2)
{
    emit_register(rig, VDP_MODE_2, VDP_2_MODE_5 | VDP_2_DMA | mode_2);
    emit_register(rig, VDP_MODE_4, 0x81);
    emit_register(rig, VDP_INCREMENT, 2);
}

void emit_z80_program(struct rig *rig, const uint8_t *code, size_t count)
{
    emit_store(rig, Z80_REQUEST, 2, 0x100);
    emit_store(rig, Z80_RESET, 2, 0x100);
    for (size_t i = 0; i < count; i++)
        emit_store(rig, Z80_RAM + i, 1, code[i]);
    emit_store(rig, Z80_RESET, 2, 0);
    emit_store(rig, Z80_REQUEST, 2, 0);
    emit_store(rig, Z80_RESET, 2, 0x100);
}

Suite *rig_suite(const char *name, const TTest *const *tests, size_t count)
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    return suite;
}
