/* Seeded programs give one result, however they are run. */
#include "tests/md/rig.h"

#include <stdlib.h>

enum { SEEDS = 120, FRAMES = 6, STEPS = 40, FLAG = RIG_RAM + 0x100, LOG = RIG_RAM + 0x200 };
enum { TRACE_VECTOR = 9 };

static unsigned below(unsigned short random[3], unsigned limit)
{
    return (unsigned)(nrand48(random) >> 8) % limit;
}

struct writer {
    struct rig *rig;
    unsigned short random[3];
    uint32_t log;
};

static unsigned pick(struct writer *writer, unsigned limit)
{
    return below(writer->random, limit);
}

/* The HV counter shows the time, to two cycles. */
static void log_read(struct writer *writer, uint32_t address)
{
    emit_copy(writer->rig, address, writer->log, 2);
    writer->log += 2;
}

static void poll_status(struct writer *writer)
{
    static const struct {
        uint32_t address;
        uint8_t bit;
        enum branch again;
    } waits[] = {
        {VDP_CONTROL, 3, BEQ}, {VDP_CONTROL, 3, BNE}, {VDP_CONTROL, 2, BEQ}, {VDP_CONTROL, 2, BNE},
        {VDP_CONTROL, 1, BNE}, {VDP_CONTROL, 9, BEQ}, {VDP_HV, 10, BNE},     {RIG_CLOCK, 0, BEQ},
        {RIG_CLOCK, 13, BNE},  {RIG_CLOCK, 15, BEQ},  {RIG_CLOCK, 15, BNE},
    };
    struct rig *rig = writer->rig;
    unsigned which = pick(writer, COUNT_OF(waits));
    unsigned bit = waits[which].bit;
    unsigned form = pick(writer, bit == 15 ? 12 : 8);
    uint32_t address = waits[which].address;
    enum branch again = waits[which].again;

    emit_register(rig, VDP_MODE_2, VDP_2_MODE_5 | VDP_2_DMA | VDP_2_DISPLAY | VDP_2_V_INTERRUPT);
    EMIT(rig, 0x41f9, LONG(address)); /* lea a0 */
    uint32_t top = rig->here;
    if (form == 0)
        EMIT(rig, 0x0839, bit % 8, LONG(address + 1 - bit / 8)); /* btst */
    else if (form == 1)
        EMIT(rig, 0x3039, LONG(address), 0x0800, bit); /* move.w d0; btst */
    else if (form == 2)
        EMIT(rig, 0x3210, 0x0241, 1 << bit); /* move.w (a0),d1; andi.w */
    else if (form == 3)
        EMIT(rig, 0x1428, 1 - bit / 8, 0xc43c, 1 << bit % 8); /* move.b d2; and.b */
    else if (form == 4)
        EMIT(rig, 0x3010, 0x8640, 0x0800, bit); /* or.w d0,d3 keeps the other bits */
    else if (form == 5 && address == VDP_CONTROL)
        EMIT(rig, 0x3010, 0x0800, 5, BNE | 0xf8, 0x0800, bit); /* holds a loop that ends at once */
    else if (form <= 6)
        EMIT(rig, 0x3010, 0x0801, 31, 0x0800, bit); /* tests another register first */
    else if (form == 7)
        EMIT(rig, 0x3010, 0x0240, 1 << bit, 0x8650, 0x4a40); /* reads it all, too */
    else
        EMIT(rig, (const uint16_t[]){0x4a10, 0x4a50, 0x1010, 0x3010}[form - 8]); /* tst, move */
    emit_branch(rig, form < 8 ? again : again == BEQ ? BPL : BMI, top);
}

static void poll_for_change(struct writer *writer)
{
    static const uint32_t bytes[] = {FLAG + 1, RIG_CLOCK + 1, VDP_HV};
    struct rig *rig = writer->rig;
    uint32_t address = bytes[pick(writer, COUNT_OF(bytes))];
    EMIT(rig, 0x1039, LONG(address));
    uint32_t top = rig->here;
    if (pick(writer, 2))
        EMIT(rig, 0x4eb8, RIG_ENTRY - 2); /* calls an rts */
    EMIT(rig, 0xb039, LONG(address));
    emit_branch(rig, BEQ, top);
}

/* Waits for the port's clock, and meanwhile does things to a reading that changes much faster. */
static void poll_in_passing(struct writer *writer)
{
    static const uint32_t sources[] = {VDP_CONTROL, VDP_HV, RIG_CLOCK};
    static const uint16_t reads[] = {0x3010, 0x3010, 0x3010, 0x1010, 0x4a50, 0xc050, 0x2010};
    enum { NOP = 0x4e71, TO_CCR = 0x44c0, KEEP = 0x8640 /* or.w d0,d3 */ };
    static const uint16_t uses[][3] = {
        /* btst of d0, then perhaps smi d3 */
        {0x0800, 3, NOP},
        {0x0800, 14, NOP},
        {0x0800, 2, 0x5bc3},
        {0x0800, 9, 0x5bc3},
        /* and to d0 */
        {0x0240, 0x4008, KEEP},
        {0x0200, 0x0008, NOP},
        {0xc07c, 0x0104, KEEP},
        {0xc041, KEEP, NOP},
        /* loads of d0 */
        {0x7000, NOP, NOP},
        {0x4200, NOP, NOP},
        {0x3001, NOP, NOP},
        {0x1001, NOP, NOP},
        /* other ways into d3 */
        {KEEP, NOP, NOP},
        {0x3400, 0x8642, NOP},
        {0x8650, NOP, NOP},
        {0x57c2, 0x8602, NOP},
        /* branches over a nop */
        {0x6702, NOP, NOP},
        {0x6b02, NOP, NOP},
        {TO_CCR, 0x6b02, NOP},
        {TO_CCR, 0x6702, NOP},
        {TO_CCR, 0x6902, NOP},
        {TO_CCR, 0x6d02, NOP},
    };
    struct rig *rig = writer->rig;
    EMIT(rig, 0x41f9, LONG(sources[pick(writer, COUNT_OF(sources))]), 0x7600);
    EMIT(rig, 0x323c, 1 << pick(writer, 16), 0x1a39, LONG(RIG_CLOCK + 1));
    uint32_t top = rig->here;
    EMIT(rig, reads[pick(writer, COUNT_OF(reads))]);
    for (unsigned count = pick(writer, 4); count > 0; count--)
        emit_words(rig, uses[pick(writer, COUNT_OF(uses))], 3);
    if (pick(writer, 4) == 0) /* movem.w to the stack, and or.w from it to d3 */
        EMIT(rig, 0x48a7, 0x8000 >> pick(writer, 2), 0x865f);
    EMIT(rig, 0xba39, LONG(RIG_CLOCK + 1));
    emit_branch(rig, BEQ, top);
    EMIT(rig, 0xd843); /* add.w d3,d4 */
}

/* Posts a pad's buttons over and over, and perhaps counts, until the next interrupt. */
static void post_pad(struct writer *writer)
{
    struct rig *rig = writer->rig;
    uint32_t pad = 0xa10003 + 2 * pick(writer, 2);
    EMIT(rig, 0x3039, LONG(FLAG));
    uint32_t top = rig->here;
    for (unsigned th = 0; th <= 0x40; th += 0x40) {
        emit_store(rig, pad, 1, th);
        if (pick(writer, 3))
            emit_copy(rig, pad, RIG_MAILBOX + pick(writer, 2), 1);
    }
    if (pick(writer, 4) == 0)
        emit_count(rig, RIG_MAILBOX);
    EMIT(rig, 0xb079, LONG(FLAG));
    emit_branch(rig, BEQ, top);
}

static void use_dma(struct writer *writer)
{
    static const uint32_t sources[] = {RIG_ENTRY, RIG_SLOW_ROM + RIG_ENTRY, LOG};
    static const uint32_t targets[] = {TO_VRAM, TO_CRAM, TO_VSRAM};
    struct rig *rig = writer->rig;
    uint32_t to = command(targets[pick(writer, 3)], pick(writer, 0x10000));
    unsigned kind = pick(writer, 5);
    uint32_t source = kind < 3 ? sources[kind] : kind == 3 ? 0x80 << 17 : 0xc0 << 17;
    emit_dma(rig, source, 1 + pick(writer, 400), to);
    for (unsigned count = 1 + pick(writer, 4); count > 0; count--)
        emit_store(rig, VDP_DATA, 4, nrand48(writer->random));
}

static void visit_z80(struct writer *writer)
{
    struct rig *rig = writer->rig;
    emit_store(rig, Z80_REQUEST, 2, 0x100);
    log_read(writer, Z80_RAM + 0x1000);
    emit_count(rig, Z80_RAM + 0x1002);
    emit_store(rig, Z80_RAM + 0x4000, 1, 0x26);
    emit_store(rig, Z80_RAM + 0x4001, 1, 0xf0 + pick(writer, 16));
    uint32_t top = rig->here;
    EMIT(rig, 0x0839, 7, LONG(Z80_RAM + 0x4000));
    emit_branch(rig, BNE, top);
    emit_store(rig, Z80_RAM + 0x4000, 1, 0x27);
    emit_store(rig, Z80_REQUEST, 2, 0);
}

static void write_step(struct writer *writer)
{
    struct rig *rig = writer->rig;
    switch (pick(writer, 19)) {
    case 0:
    case 1:
    case 2:
        poll_status(writer);
        break;
    case 3:
        poll_for_change(writer);
        break;
    case 4:
        use_dma(writer);
        break;
    case 5:
        visit_z80(writer);
        break;
    case 6:
        emit_delay(rig, pick(writer, 2000));
        break;
    case 7:
        emit_register(rig, VDP_H_INTERVAL, pick(writer, 1 + pick(writer, 256)));
        emit_register(rig, VDP_MODE_1, pick(writer, 2) * VDP_1_H_INTERRUPT);
        break;
    case 8:
        emit_register(rig, VDP_MODE_4, pick(writer, 16));
        emit_register(rig, VDP_MODE_2, 0x34 | pick(writer, 2) << 3 | pick(writer, 2) << 6);
        break;
    case 9:
        emit_store(rig, 0xa10003, 1, pick(writer, 2) << 6);
        log_read(writer, 0xa10002);
        break;
    case 10:
        emit_copy(rig, VDP_HV, RIG_MAILBOX, 2);
        break;
    case 11:
        if (pick(writer, 3) == 0)
            EMIT(rig, 0x4e72, 0x2000); /* stop */
        break;
    case 12:
        post_pad(writer);
        break;
    case 13:
        EMIT(rig, 0x46fc, pick(writer, 3) ? 0x2000 : 0xa000); /* sets or clears the trace bit */
        break;
    default:
        poll_in_passing(writer);
    }
    log_read(writer, pick(writer, 2) ? VDP_HV : VDP_CONTROL);
}

#define APPEND(...)                                                                               \
    (memcpy(&code[size], (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})), \
     size += sizeof((const uint8_t[]){__VA_ARGS__}))

static void write_z80_program(struct writer *writer)
{
    enum { START = 0x40, BANK_BYTES = 45 };
    uint8_t code[0x400] = {0x31, 0x00, 0x20, 0xed, 0x56, 0xfb, 0xc3, START, 0, [0x38] = 0xfb, 0xc9};
    size_t size = START;
    APPEND(Z80_BANK(RIG_CLOCK));
    size_t top = size;
    for (unsigned steps = 1 + pick(writer, 6); steps > 0; steps--) {
        static const uint8_t watched[][2] = {
            {0x02, 0x10}, {0x08, 0x7f}, {Z80_WINDOW(RIG_CLOCK + 1)}};
        unsigned kind = pick(writer, 8);
        if (kind < COUNT_OF(watched)) /* ld hl; ld a,(hl); cp (hl); jr z */
            APPEND(0x21, watched[kind][0], watched[kind][1], 0x7e, 0xbe, 0x28, 0xfd);
        else if (kind == 3) /* starts timer B and waits for it */
            APPEND(0x21, 0x00, 0x40, 0x36, 0x27, 0x3e, 0x2a, 0x32, 0x01, 0x40, 0xcb, 0x4e, 0x28,
                   0xfc);
        else if (kind == 4)
            APPEND(0x06, pick(writer, 256), 0x10, 0xfe); /* djnz */
        else if (kind == 5)
            APPEND(0x32, Z80_WINDOW(RIG_MAILBOX));
        else if (kind == 6) /* sets the bank over and over, while it waits for the 68000 */
            APPEND(0x21, 0x02, 0x10, 0x46, Z80_BANK(0), Z80_BANK(RIG_CLOCK), 0x78, 0xbe, 0x28,
                   0x100 - 2 * BANK_BYTES - 4);
        else
            APPEND(0x76);
        APPEND(0xed, 0x5f, 0x81, 0x4f, 0x32, 0x00, 0x10); /* sums R in C */
    }
    APPEND(0xc3, top, 0);
    emit_z80_program(writer->rig, code, size);
}

static struct rig *write_program(unsigned seed)
{
    struct rig *rig = rig_new();
    struct writer writer = {rig, {1, seed, 0}, LOG};
    store16(&rig->rom[RIG_ENTRY - 2], 0x4e75);
    store32(&rig->rom[4 * TRACE_VECTOR], RIG_ENTRY - 4);
    store16(&rig->rom[RIG_ENTRY - 4], 0x4e73);
    emit_video_mode(rig, VDP_2_DISPLAY | VDP_2_V_INTERRUPT);
    emit_store(rig, 0xa10008, 4, 0x00400040);
    write_z80_program(&writer);
    emit_mask(rig, 0);
    uint32_t top = rig->here;
    for (unsigned step = 0; step < STEPS; step++)
        write_step(&writer);
    emit_branch(rig, BRA, top);

    for (unsigned handler = 0; handler < 2; handler++) {
        rig->here = handler ? RIG_H_HANDLER : RIG_V_HANDLER;
        emit_count(rig, FLAG + 2 * handler);
        EMIT(rig, 0xd879, LONG(VDP_HV), 0xd840, 0xd857,
             0x4e73); /* sums the time, d0 and the flags in d4 */
    }
    return rig;
}

/* Runs on with the wrong buttons, and takes it all back. */
static void stray(struct rig *rig, uint64_t until)
{
    struct md_state state = rig->state;
    struct rig_cartridge cartridge = rig->cartridge;
    size_t writes = rig->journal.count;
    md_set_pad(rig->md, 0, 0xfff);
    rig_run(rig, until);
    journal_undo(&rig->journal, writes);
    rig->state = state;
    rig->cartridge = cartridge;
}

enum way { SKIP = 1, TRACE = 2, DRAW = 4, CUT = 8, ROLL_BACK = 16 };

static void run_frame(struct rig *rig, uint64_t end, unsigned ways, unsigned short random[3])
{
    while (ways & CUT && md_time(&rig->state) < end) {
        uint64_t until = md_time(&rig->state) + 1 + below(random, 2U << below(random, 16));
        if (ways & ROLL_BACK && below(random, 8) == 0)
            stray(rig, until + below(random, 20000));
        uint64_t limit = until + below(random, 2) * below(random, 100000);
        md_run(rig->md, time_min(until, end), time_min(limit, end));
    }
    rig_run(rig, end);
}

struct result {
    uint64_t hash;
    unsigned port_writes;
    uint64_t traced_writes; /* a digest of those to the mailbox */
};

static struct result result(unsigned seed, unsigned ways)
{
    struct rig *rig = write_program(seed);
    unsigned short random[3] = {2, seed, ways};
    bool pal = seed % 4 == 0;
    uint64_t sum = 0;
    rig_power_on(rig, (struct rig_options){pal, ways & TRACE, ways & SKIP});
    for (unsigned frame = 1; frame <= FRAMES; frame++) {
        md_set_pad(rig->md, 0, seed * frame % 0x1000);
        md_set_drawing(rig->md, ways & DRAW && frame == 1 + seed % FRAMES);
        run_frame(rig, frame_start_time(frame, pal), ways, random);
        sum = sum * 3 + md_hash(&rig->state, &rig->memory) + rig->cartridge.digest;
    }
    uint64_t traced = 0;
    for (const struct trace_event *event = rig->trace.events; event != rig->trace.next; event++) {
        if (event->kind == TRACE_WRITE && event->address / 2 == RIG_MAILBOX / 2)
            traced = traced * 65599 + event->time + event->pc + event->address + event->value;
        if (event->kind == TRACE_EXCEPTION && event->value != TRACE_VECTOR)
            ck_abort_msg("seed %u crashed at %x", seed, event->pc);
    }
    unsigned port_writes = rig->cartridge.writes;
    rig_free(rig);
    return (struct result){sum, port_writes, traced};
}

START_TEST(every_way_of_running_gives_one_hash)
{
    static const unsigned ways[] = {SKIP, TRACE | DRAW, CUT, SKIP | TRACE | CUT,
                                    SKIP | CUT | ROLL_BACK};
    uint64_t last = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        uint64_t plain = result(seed, 0).hash;
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            ck_assert_msg(result(seed, ways[i]).hash == plain, "seed %u, ways %u", seed, ways[i]);
        ck_assert_uint_ne(plain, last);
        last = plain;
    }
}
END_TEST

/* A process that is rolled back counts on posting again what it posted before. */
START_TEST(the_same_writes_reach_the_port_wherever_loops_are_skipped)
{
    for (unsigned seed = 0; seed < SEEDS; seed++)
        ck_assert_uint_eq(result(seed, SKIP).port_writes,
                          result(seed, SKIP | CUT | ROLL_BACK).port_writes);
}
END_TEST

START_TEST(a_trace_has_each_write_to_the_port_of_a_loop_that_is_skipped)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct result plain = result(seed, TRACE), skipped = result(seed, SKIP | TRACE | CUT);
        ck_assert_uint_eq(skipped.port_writes, plain.port_writes);
        ck_assert_uint_eq(skipped.traced_writes, plain.traced_writes);
    }
}
END_TEST

/* Runs a loop that posts from a call, makes an empty call, and reads the port's ROM and a pad. */
static struct rig *run_poster(bool skip_loops)
{
    struct rig *rig = rig_new();
    EMIT(rig, 0x4eb8, RIG_H_HANDLER, 0x4eb8, RIG_V_HANDLER, 0x4a39, LONG(RIG_SLOW_ROM), 0x4a39,
         LONG(0xa10003));
    emit_branch(rig, BRA, RIG_ENTRY);
    store16(&rig->rom[RIG_V_HANDLER], 0x4e75);
    rig->here = RIG_H_HANDLER;
    EMIT(rig, 0x33c0, LONG(RIG_MAILBOX), 0x4e75);
    rig_power_on(rig, (struct rig_options){.trace = true, .skip_loops = skip_loops});
    rig_run(rig, RIG_TICK);
    return rig;
}

START_TEST(a_write_that_is_repeated_keeps_its_call_and_the_reads_of_the_port)
{
    enum { PASS = 100 };
    static const struct {
        enum trace_kind kind;
        uint32_t address;
    } kept[] = {{TRACE_CALL, RIG_H_HANDLER},
                {TRACE_WRITE, RIG_MAILBOX},
                {TRACE_RETURN, RIG_ENTRY + 4},
                {TRACE_READ, RIG_SLOW_ROM}};
    struct rig *plain = run_poster(false), *skipped = run_poster(true);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const struct trace_event *found = rig_event(skipped, kept[i].kind, kept[i].address, PASS);
        ck_assert_ptr_nonnull(found);
        ck_assert_mem_eq(found, rig_event(plain, kept[i].kind, kept[i].address, PASS),
                         sizeof *found);
    }
    ck_assert_ptr_null(rig_event(skipped, TRACE_CALL, RIG_V_HANDLER, 10));
    ck_assert_ptr_null(rig_event(skipped, TRACE_READ, 0xa10003, 10));
    rig_free(plain);
    rig_free(skipped);
}
END_TEST

START_TEST(polls_are_skipped_and_a_stop_is_promised)
{
    struct rig *rig = rig_new();
    emit_video_mode(rig, VDP_2_DISPLAY);
    uint32_t top = rig->here;
    EMIT(rig, 0x4eb8, RIG_H_HANDLER, 0x3039, LONG(VDP_CONTROL), 0x0800, 3);
    store32(&rig->rom[RIG_H_HANDLER], 0x70004e75); /* moveq #0,d0; rts */
    emit_branch(rig, BEQ, top);
    top = rig->here;
    EMIT(rig, 0x3039, LONG(RIG_CLOCK), 0x0240, 0x00ff, 0x0c40, 10);
    emit_branch(rig, BNE, top);
    EMIT(rig, 0x4e72, 0x2700);
    rig_power_on(rig, (struct rig_options){.trace = true, .skip_loops = true});
    rig_run(rig, frame_start_time(2, false));

    ck_assert_ptr_null(rig_event(rig, TRACE_READ, VDP_CONTROL, 20));
    ck_assert_uint_lt(rig->port_reads, 40);
    ck_assert_uint_eq(rig->state.m68k.activity, M68K_STOPPED);
    ck_assert_uint_eq(rig->cartridge.promised, md_time(&rig->state));
    rig_free(rig);
}
END_TEST

/* Each trace exception stacks Z, which seems to depend on every bit of the status. */
START_TEST(a_poll_with_the_trace_bit_set_is_skipped)
{
    struct rig *rig = rig_new();
    store32(&rig->rom[4 * TRACE_VECTOR], RIG_H_HANDLER);
    emit_video_mode(rig, VDP_2_DISPLAY);
    EMIT(rig, 0x46fc, 0xa700);
    uint32_t top = rig->here;
    EMIT(rig, 0x3039, LONG(VDP_CONTROL), 0x0800, 3);
    emit_branch(rig, BEQ, top);
    EMIT(rig, 0x60fe);
    rig_power_on(rig, (struct rig_options){.trace = true, .skip_loops = true});
    rig_run(rig, frame_start_time(1, false));
    ck_assert_ptr_null(rig_event(rig, TRACE_READ, VDP_CONTROL, 40));
    ck_assert(rig->state.m68k.r[M68K_D0] & VDP_STATUS_V_BLANK);
    rig_free(rig);
}
END_TEST

START_TEST(a_z80_loop_that_sets_its_bank_is_skipped)
{
    enum { BANK_REGISTER = Z80_RAM + 0x6000 };
    static const uint8_t code[] = {Z80_BANK(RIG_CLOCK), 0xc3, 0, 0};
    struct rig *rig = rig_new();
    emit_z80_program(rig, code, sizeof code);
    EMIT(rig, 0x60fe);
    rig_power_on(rig, (struct rig_options){.trace = true, .skip_loops = true});
    rig_run(rig, frame_start_time(2, false));
    size_t writes = 0;
    rig->trace.next = rig->trace.events;
    rig_run(rig, frame_start_time(3, false));
    while (rig_event(rig, TRACE_WRITE, BANK_REGISTER, writes))
        writes++;
    ck_assert_uint_gt(writes, 0);
    ck_assert_uint_lt(writes, 300); /* of 2,800 */
    rig_free(rig);
}
END_TEST

START_TEST(a_loop_that_posts_a_pad_is_skipped)
{
    struct rig *rig = rig_new();
    emit_store(rig, 0xa1000b, 1, 0x40);
    uint32_t top = rig->here;
    for (unsigned half = 0; half < 2; half++) {
        emit_store(rig, 0xa10005, 1, half * 0x40);
        emit_copy(rig, 0xa10005, RIG_MAILBOX + half, 1);
    }
    emit_branch(rig, BRA, top);
    rig_power_on(rig, (struct rig_options){.skip_loops = true});
    rig_run(rig, frame_start_time(1, false));
    ck_assert_uint_eq(rig->cartridge.mailbox, 0x337f);
    md_set_pad(rig->md, 1, PAD_B);
    rig_run(rig, frame_start_time(2, false));
    ck_assert_uint_eq(rig->cartridge.mailbox, 0x336f);
    ck_assert_uint_lt(rig->journal.count, 100);
    rig_free(rig);
}
END_TEST

START_TEST(random_code_harms_nothing)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct rig *rig = rig_new();
        struct writer writer = {rig, {3, seed, 0}, LOG};
        uint8_t code[256];
        for (size_t i = 0; i < sizeof code; i++)
            code[i] = pick(&writer, 256);
        emit_z80_program(rig, code, sizeof code);
        emit_video_mode(rig, VDP_2_DISPLAY);
        for (unsigned i = 0; i < 1000; i++) {
            static const uint32_t bases[] = {VDP_DATA, VDP_CONTROL, 0xa04000, 0xa10000};
            emit_store(rig, bases[pick(&writer, 4)] + 2 * pick(&writer, 2 << pick(&writer, 4)), 2,
                       pick(&writer, 2) << 15 | pick(&writer, 0x1800 << pick(&writer, 3)));
        }
        rig_run_program(rig, 0);
        md_set_drawing(rig->md, seed % 4 == 0);
        rig_run(rig, frame_start_time(1, false));
        ck_assert_uint_ge(md_time(&rig->state), frame_start_time(1, false));
        rig_free(rig);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        every_way_of_running_gives_one_hash,
        the_same_writes_reach_the_port_wherever_loops_are_skipped,
        a_trace_has_each_write_to_the_port_of_a_loop_that_is_skipped,
        a_write_that_is_repeated_keeps_its_call_and_the_reads_of_the_port,
        polls_are_skipped_and_a_stop_is_promised,
        a_poll_with_the_trace_bit_set_is_skipped,
        a_z80_loop_that_sets_its_bank_is_skipped,
        a_loop_that_posts_a_pad_is_skipped,
        random_code_harms_nothing,
    };
    return RIG_SUITE("repeat", tests);
}
