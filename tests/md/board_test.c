#include "tests/md/rig.h"

enum { RTE = 0x4e73, NOP = 0x4e71 };

static uint64_t time_of(const struct rig *rig, enum trace_kind kind, uint32_t address,
                        unsigned skip)
{
    const struct trace_event *event = rig_event(rig, kind, address, skip);
    ck_assert_ptr_nonnull(event);
    return event->time;
}

START_TEST(work_ram_repeats_and_loses_the_write_of_a_tas)
{
    struct rig *rig = rig_new();
    emit_store(rig, 0xe00010, 4, 0x12345678);
    EMIT(rig, 0x4af9, LONG(RIG_RAM + 0x10));
    rig_run_program(rig, 1);

    ck_assert_uint_eq(rig_peek(rig, 0xffff0010, 4), 0x12345678);
    ck_assert_ptr_null(rig_event(rig, TRACE_WRITE, 0xe00010, 0));
    const struct trace_event *lost = rig_event(rig, TRACE_WRITE, RIG_RAM + 0x10, 0);
    ck_assert(lost && lost->flags == TRACE_TAS && lost->value == 0x92);
    uint32_t value;
    ck_assert(!md_peek(&rig->state, &rig->memory, RIG_MAILBOX, 2, &value));
    ck_assert(!md_peek(&rig->state, &rig->memory, VDP_DATA, 2, &value));
    rig_free(rig);
}
END_TEST

START_TEST(port_accesses_wait_and_are_traced)
{
    struct rig *rig = rig_new();
    emit_store(rig, RIG_MAILBOX, 4, 0xabcd0000);
    emit_copy(rig, RIG_MAILBOX + 1, RIG_RAM, 1);
    emit_copy(rig, 0xb00000, RIG_RAM + 2, 2);
    EMIT(rig, 0x4ef9, LONG(RIG_SLOW_ROM + rig->here + 6));
    uint32_t last = rig->here;
    rig_run_program(rig, 1);

    const struct trace_event *first = rig_event(rig, TRACE_WRITE, RIG_MAILBOX, 0);
    ck_assert(first && first->flags == TRACE_LONG && first->size == 2 && first->pc == RIG_ENTRY);
    ck_assert_uint_eq(time_of(rig, TRACE_WRITE, RIG_MAILBOX + 2, 0) - first->time,
                      (4 + RIG_WAIT_CYCLES) * SCLK_PER_M68K);
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM, 1), 0xcd);
    ck_assert_ptr_nonnull(rig_event(rig, TRACE_READ, 0xb00000, 0));
    ck_assert_ptr_nonnull(rig_event(rig, TRACE_FETCH, RIG_SLOW_ROM + last, 0));
    ck_assert_ptr_null(rig_event(rig, TRACE_FETCH, RIG_ENTRY, 0));
    rig_free(rig);
}
END_TEST

START_TEST(interrupts_wake_a_stopped_cpu)
{
    struct rig *rig = rig_new();
    emit_video_mode(rig, VDP_2_DISPLAY | VDP_2_V_INTERRUPT);
    emit_register(rig, VDP_MODE_1, VDP_1_H_INTERRUPT);
    EMIT(rig, 0x4e72, 0x2000, 0x60fa); /* stop; bra */
    rig->here = RIG_H_HANDLER;
    emit_count(rig, RIG_RAM);
    EMIT(rig, RTE);
    rig->here = RIG_V_HANDLER;
    emit_count(rig, RIG_RAM + 2);
    emit_copy(rig, VDP_HV, RIG_RAM + 4, 1);
    EMIT(rig, RTE);
    rig_run_program(rig, 3);

    ck_assert_uint_eq(rig_peek(rig, RIG_RAM, 2), 3 * 225);
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM + 2, 2), 3);
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM + 4, 1), 224);
    rig_free(rig);
}
END_TEST

START_TEST(a_pending_interrupt_comes_one_instruction_after_it_is_enabled)
{
    struct rig *rig = rig_new();
    emit_mask(rig, 0);
    emit_delay(rig, 12000);
    emit_register(rig, VDP_MODE_2, VDP_2_MODE_5 | VDP_2_V_INTERRUPT);
    EMIT(rig, NOP, NOP);
    uint32_t second = rig->here - 2;
    rig_run_program(rig, 1);

    const struct trace_event *entry = rig_event(rig, TRACE_INTERRUPT, RIG_V_HANDLER, 0);
    ck_assert(entry && entry->pc == second);
    rig_free(rig);
}
END_TEST

START_TEST(dma_freezes_the_cpu_but_not_the_run)
{
    enum { WORDS = 900 };
    struct rig *rig = rig_new();
    emit_video_mode(rig, VDP_2_DISPLAY);
    emit_dma(rig, RIG_SLOW_ROM + RIG_ENTRY, WORDS, command(TO_VRAM, 0x100));
    emit_copy(rig, VDP_HV, RIG_RAM, 1);
    rig_run_program(rig, 0);

    uint64_t midway = 3 * 25000;
    rig_run(rig, midway);
    ck_assert_uint_eq(md_time(&rig->state), midway);
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM, 1), 0);
    rig_run(rig, frame_start_time(1, false));
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM, 1), WORDS / 9);
    ck_assert_mem_eq(&rig->memory.vram[0x100], &rig->rom[RIG_ENTRY], 2 * WORDS);
    const struct trace_event *read = rig_event(rig, TRACE_READ, RIG_SLOW_ROM + RIG_ENTRY, 0);
    ck_assert(read && read->flags == TRACE_DMA);
    rig_free(rig);
}
END_TEST

START_TEST(the_port_can_end_a_run_even_in_a_dma)
{
    struct rig *rig = rig_new();
    emit_video_mode(rig, 0);
    emit_copy(rig, RIG_MAILBOX, RIG_RAM, 2);
    uint32_t next = rig->here;
    emit_dma(rig, RIG_SLOW_ROM, 100, command(TO_VRAM, 0));
    rig_run_program(rig, 0);

    rig->stop_at_reads = true;
    for (unsigned reads = 1; reads <= 3; reads++) {
        rig_run(rig, frame_start_time(1, false));
        ck_assert_uint_eq(rig->port_reads, reads);
        ck_assert(reads > 1 || m68k_get_register(&rig->state.m68k, M68K_PC) == next);
    }
    rig_free(rig);
}
END_TEST

START_TEST(dma_source_wraps_at_128_kib)
{
    struct rig *rig = rig_new();
    emit_video_mode(rig, 0);
    emit_store(rig, 0xfffffe, 2, 0x0102);
    emit_store(rig, RIG_RAM, 2, 0x0304);
    emit_dma(rig, 0xfffffe, 2, command(TO_VRAM, 0));
    emit_store(rig, VDP_DATA, 1, 0x05);
    rig_run_program(rig, 1);
    ck_assert_mem_eq(rig->memory.vram, "\1\2\3\4\5\5\0", 8);
    rig_free(rig);
}
END_TEST

START_TEST(lines_show_changes_in_mid_frame)
{
    struct rig *rig = rig_new();
    emit_video_mode(rig, VDP_2_DISPLAY);
    emit_store(rig, VDP_CONTROL, 4, command(TO_CRAM, 2));
    emit_store(rig, VDP_DATA, 2, 0x000e);
    emit_register(rig, VDP_H_INTERVAL, 150);
    emit_register(rig, VDP_MODE_1, VDP_1_H_INTERRUPT);
    emit_register(rig, VDP_MODE_2, VDP_2_MODE_5 | VDP_2_DISPLAY | VDP_2_V_INTERRUPT);
    emit_mask(rig, 0);
    emit_branch(rig, BRA, rig->here);
    for (unsigned handler = 0; handler < 2; handler++) {
        rig->here = handler ? RIG_H_HANDLER : RIG_V_HANDLER;
        emit_register(rig, VDP_BACKDROP, handler);
        EMIT(rig, RTE);
    }
    rig_run_program(rig, 2);
    ck_assert_uint_eq(rig->lines, 0);

    md_set_drawing(rig->md, true);
    rig_run(rig, frame_start_time(3, false));
    ck_assert_uint_eq(rig->lines, 224);
    for (unsigned line = 0; line < 224; line++)
        ck_assert_uint_eq(rig->picture[line][0].red, line < 150 ? 0 : 255);
    rig_free(rig);
}
END_TEST

START_TEST(reset_button_is_a_warm_start)
{
    struct rig *rig = rig_new();
    emit_count(rig, RIG_RAM);
    emit_copy(rig, 0xa10009, RIG_RAM + 2, 1);
    emit_copy(rig, Z80_REQUEST, RIG_RAM + 3, 1);
    emit_copy(rig, 0xa10003, RIG_RAM + 4, 1);
    emit_store(rig, 0xa10003, 1, 0x40);
    emit_store(rig, 0xa10009, 1, 0x40);
    emit_store(rig, Z80_REQUEST, 2, 0x100);
    emit_store(rig, Z80_RESET, 2, 0x100);
    rig_run_program(rig, 1);
    ck_assert_uint_eq(rig_peek(rig, Z80_REQUEST, 1) & 1, 0);

    md_set_pad(rig->md, 0, PAD_LEFT);
    md_press_reset(rig->md);
    rig_run(rig, frame_start_time(2, false));
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM, 4) & 0xffffff01, 0x00024001);
    ck_assert_uint_eq(rig_peek(rig, RIG_RAM + 4, 1), 0x7b);
    rig_free(rig);
}
END_TEST

START_TEST(each_absent_feature_is_traced_once)
{
    static const struct {
        uint32_t address;
        uint16_t harmless, value;
        enum absent_feature feature;
    } rows[] = {
        {0xc00010, 0x009f, 0x0090, ABSENT_PSG_SOUND},
        {VDP_CONTROL, 0x8100, 0x8140, ABSENT_VDP_MODE_4},
        {VDP_CONTROL, 0x8104, 0x8c87, ABSENT_VDP_INTERLACE},
        {0xa10012, 0x0000, 0x0030, ABSENT_SERIAL_PORT},
    };
    struct rig *rig = rig_new();
    uint32_t places[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        emit_store(rig, rows[i].address, 2, rows[i].harmless);
        places[i] = rig->here;
        emit_store(rig, rows[i].address, 2, rows[i].value);
        emit_store(rig, rows[i].address, 2, rows[i].value);
    }
    emit_copy(rig, 0xa12000, RIG_RAM, 2);
    rig_run_program(rig, 1);

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct trace_event *event = rig_event(rig, TRACE_ABSENT, 0, i);
        ck_assert(event && event->value == rows[i].feature && event->pc == places[i]);
    }
    const struct trace_event *last = rig_event(rig, TRACE_ABSENT, 0, COUNT_OF(rows));
    ck_assert(last && last->value == ABSENT_MEGA_CD);
    ck_assert_ptr_null(rig_event(rig, TRACE_ABSENT, 0, COUNT_OF(rows) + 1));
    rig_free(rig);
}
END_TEST

START_TEST(mapped_vectors_take_no_wait_and_no_call)
{
    enum { TRAP_0 = 32, TRAP_CYCLES = 34 };
    uint8_t vectors[4 * (TRAP_0 + 1)];
    store32(&vectors[4 * TRAP_0], RIG_V_HANDLER);
    struct rig *rig = rig_new();
    store32(&rig->rom[4 * (TRAP_0 + 1)], RIG_H_HANDLER);
    EMIT(rig, 0x4e40, 0x4e41);
    rig_power_on(rig, (struct rig_options){0});
    md_map_vectors(rig->md, vectors, TRAP_0 + 1);
    uint64_t start = rig->state.m68k.cycles;
    rig_run(rig, md_time(&rig->state) + 1);
    ck_assert_uint_eq(rig->state.m68k.pc, RIG_V_HANDLER);
    ck_assert_uint_eq(rig->state.m68k.cycles - start, TRAP_CYCLES);
    ck_assert_uint_eq(rig->port_reads, 0);
    for (unsigned step = 0; step < 2; step++)
        rig_run(rig, md_time(&rig->state) + 1);
    ck_assert_uint_eq(rig->state.m68k.pc, RIG_H_HANDLER);
    rig_free(rig);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        work_ram_repeats_and_loses_the_write_of_a_tas,
        port_accesses_wait_and_are_traced,
        interrupts_wake_a_stopped_cpu,
        a_pending_interrupt_comes_one_instruction_after_it_is_enabled,
        dma_freezes_the_cpu_but_not_the_run,
        the_port_can_end_a_run_even_in_a_dma,
        dma_source_wraps_at_128_kib,
        lines_show_changes_in_mid_frame,
        reset_button_is_a_warm_start,
        each_absent_feature_is_traced_once,
        mapped_vectors_take_no_wait_and_no_call,
    };
    return RIG_SUITE("board", tests);
}
