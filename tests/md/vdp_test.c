#include "cosim/md/beam.h"
#include "tests/md/rig.h"
#include "tests/support/random.h"

enum { SHOWN = VDP_2_MODE_5 | VDP_2_DMA | VDP_2_DISPLAY, FILL = 0x80, COPY = 0xc0 };

static struct vdp_state state;
static struct md_memory memory;
static struct journal journal;
static const struct vdp vdp = {&state, memory.vram, &journal};

static void set(enum vdp_register number, uint8_t value)
{
    vdp_write_control(&state, 0x8000 | number << 8 | value);
}

static void aim(uint32_t code, uint16_t address)
{
    vdp_write_control(&state, command(code, address) >> 16);
    vdp_write_control(&state, (uint16_t)command(code, address));
}

static uint16_t fetch(uint32_t code, uint16_t address)
{
    uint16_t value;
    aim(code, address);
    vdp_read_data(&vdp, &value);
    return value;
}

static void start(bool pal, uint8_t mode_2, bool wide)
{
    memset(&memory, 0, sizeof memory);
    vdp_power_on(&state, pal);
    set(VDP_MODE_2, mode_2);
    set(VDP_MODE_4, wide ? 0x81 : 0);
    set(VDP_INCREMENT, 2);
}

/* When the V counter steps to `line`, counted from power-on. */
static uint64_t step_to(unsigned line)
{
    return (uint64_t)(line - 1) * LINE_MCK + BEAM_STEP_MCK;
}

static uint64_t run_while_status(uint16_t bit, bool set)
{
    while ((bool)(beam_status(&state) & bit) == set)
        vdp_advance(&vdp, state.mck + 1);
    return state.mck;
}

START_TEST(ports_reach_three_memories)
{
    start(false, SHOWN, true);
    aim(TO_VRAM, 0xfffe);
    vdp_write_data(&vdp, 0x1234);
    vdp_write_data(&vdp, 0x5678);
    aim(TO_VRAM, 0x0101);
    vdp_write_data(&vdp, 0xabcd);
    aim(TO_CRAM, 0x82);
    vdp_write_data(&vdp, 0xffff);
    aim(TO_VSRAM, 0x4e);
    vdp_write_data(&vdp, 0xffff);
    for (unsigned i = 0; i < 4; i++)
        vdp_write_data(&vdp, 0);

    ck_assert_uint_eq(fetch(FROM_VRAM, 0xfffe), 0x1234);
    ck_assert_uint_eq(fetch(FROM_VRAM, 0), 0x5678);
    ck_assert_uint_eq(fetch(FROM_VRAM, 0x100), 0xcdab);
    ck_assert_uint_eq(fetch(FROM_CRAM, 2), 0x0eee);
    ck_assert_uint_eq(fetch(FROM_VSRAM, 0x4e), 0x07ff);
}
END_TEST

START_TEST(register_write_spoils_a_command)
{
    start(false, SHOWN, true);
    aim(TO_VRAM, 0x100);
    set(VDP_BACKDROP, 0);
    vdp_write_data(&vdp, 0x1234);
    ck_assert_uint_eq(fetch(FROM_VRAM, 0x100) | fetch(FROM_VRAM, 0x700), 0);
}
END_TEST

/* The bytes are those that testpico expects of a console. */
START_TEST(fill_writes_high_bytes_beside_its_addresses)
{
    start(false, SHOWN, true);
    set(VDP_INCREMENT, 3);
    set(VDP_DMA_LENGTH, 3);
    set(VDP_DMA_KIND, FILL);
    aim(TO_VRAM | WITH_DMA, 0x101);
    vdp_write_data(&vdp, 0x1122);
    run_while_status(VDP_STATUS_DMA, true);
    ck_assert_mem_eq(&memory.vram[0x100], "\x22\x11\0\0\0\x11\x11\0\0\0\0\x11", 12);
}
END_TEST

START_TEST(fill_of_vsram_takes_the_oldest_word_in_the_fifo)
{
    start(false, SHOWN, true);
    aim(TO_VSRAM, 0x20);
    for (uint16_t word = 1; word <= 3; word++)
        vdp_write_data(&vdp, word);
    set(VDP_DMA_LENGTH, 1);
    set(VDP_DMA_KIND, FILL);
    aim(TO_VSRAM | WITH_DMA, 0);
    vdp_write_data(&vdp, 4);
    run_while_status(VDP_STATUS_DMA, true);
    ck_assert(state.vsram[0] == 4 && state.vsram[1] == 1 && state.vsram[2] == 0);
}
END_TEST

START_TEST(mode_for_128_kib_stores_low_bytes)
{
    start(false, SHOWN | VDP_2_128_KIB, true);
    aim(TO_VRAM, 0x100);
    for (uint16_t word = 0x5a11; word <= 0x5a33; word += 0x11)
        vdp_write_data(&vdp, word);
    aim(TO_VRAM | 4, 0x100);
    vdp_write_data(&vdp, 0x5a44);
    ck_assert_mem_eq(&memory.vram[0x100], "\x22\x11\0\0\0\x33", 6);
    ck_assert_uint_eq(memory.vram[0x8101], 0x44);
}
END_TEST

START_TEST(fill_and_copy_go_at_the_rate_of_free_slots)
{
    static const struct {
        uint8_t mode_2, kind;
        bool wide;
        unsigned bytes_a_line;
    } rows[] = {
        {SHOWN, FILL, true, 18},
        {SHOWN, FILL, false, 16},
        {SHOWN, COPY, true, 9},
        {SHOWN & ~VDP_2_DISPLAY, FILL, true, 205},
        {SHOWN & ~VDP_2_DISPLAY, FILL, false, 167},
        {SHOWN & ~VDP_2_DISPLAY, COPY, false, 83},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        start(false, rows[i].mode_2, rows[i].wide);
        unsigned length = 100 * rows[i].bytes_a_line;
        memory.vram[0] = memory.vram[1] = 0x5a;
        set(VDP_INCREMENT, 1);
        set(VDP_DMA_LENGTH, length);
        set(VDP_DMA_LENGTH + 1, length >> 8);
        set(VDP_DMA_KIND, rows[i].kind);
        aim(rows[i].kind == COPY ? WITH_COPY : TO_VRAM | WITH_DMA, 2);
        if (rows[i].kind == FILL)
            vdp_write_data(&vdp, 0x5a5a);
        ck_assert_double_eq_tol((double)run_while_status(VDP_STATUS_DMA, true) / LINE_MCK, 100, 3);
        ck_assert_uint_eq(memory.vram[length + 1], 0x5a);
        ck_assert_uint_eq(memory.vram[length + 4], 0);
    }
}
END_TEST

START_TEST(fifth_write_waits_for_the_fifo)
{
    start(false, SHOWN, true);
    aim(TO_VRAM, 0);
    ck_assert(beam_status(&state) & VDP_STATUS_FIFO_EMPTY);
    for (unsigned i = 0; i < 4; i++)
        ck_assert_uint_eq(vdp_write_data(&vdp, 1), 0);
    ck_assert(beam_status(&state) & VDP_STATUS_FIFO_FULL);
    ck_assert_uint_eq(vdp_write_data(&vdp, 1), LINE_MCK / 9);
    ck_assert_uint_eq(run_while_status(VDP_STATUS_FIFO_EMPTY, false), 5 * LINE_MCK / 9);
}
END_TEST

START_TEST(v_blank_and_v_interrupt_follow_the_mode)
{
    for (unsigned mode = 0; mode < 3; mode++) {
        unsigned height = mode == 2 ? 240 : 224;
        start(mode > 0, SHOWN | VDP_2_V_INTERRUPT | (mode == 2 ? VDP_2_30_ROWS : 0), true);
        ck_assert_uint_eq(beam_status(&state) & VDP_STATUS_PAL, mode > 0);
        ck_assert_uint_eq(run_while_status(VDP_STATUS_V_BLANK, false), step_to(height));
        uint64_t due = beam_next_interrupt(&state);
        uint64_t pending = run_while_status(VDP_STATUS_V_PENDING, false);
        ck_assert_uint_eq(beam_hv_counter(&state, pending), height << 8 | 0x01);
        ck_assert_uint_eq(beam_interrupt_level(&state, 0), 0);
        ck_assert_uint_eq(due - pending, 9 * MCK_PER_M68K);
        ck_assert_uint_eq(run_while_status(VDP_STATUS_V_BLANK, true), step_to(mode ? 312 : 261));
        ck_assert_uint_eq(beam_interrupt_level(&state, 0), 6);
        beam_acknowledge(&state);
        ck_assert_uint_eq(beam_interrupt_level(&state, 0), 0);
    }
}
END_TEST

START_TEST(h_interrupts_come_every_interval_from_line_0_to_224)
{
    static const unsigned intervals[] = {0, 1, 17, 224, 225};
    for (size_t i = 0; i < COUNT_OF(intervals); i++) {
        start(false, SHOWN, true);
        set(VDP_H_INTERVAL, intervals[i]);
        set(VDP_MODE_1, VDP_1_H_INTERRUPT);
        vdp_advance(&vdp, step_to(250));
        beam_acknowledge(&state);
        unsigned count = 0;
        while (beam_next_interrupt(&state) < step_to(2 * 262)) {
            vdp_advance(&vdp, beam_next_interrupt(&state));
            if (beam_interrupt_level(&state, 0) == 4)
                ck_assert_uint_eq(state.mck, step_to(262 + ++count * (intervals[i] + 1) - 1));
            beam_acknowledge(&state);
        }
        ck_assert_uint_eq(count, 225 / (intervals[i] + 1));
    }
}
END_TEST

/* Over `span`, the byte counts up but for one jump. */
static void expect_jump(unsigned shift, uint64_t span, uint8_t from, uint8_t to)
{
    unsigned jumps = 0;
    for (uint64_t mck = LINE_MCK; mck < LINE_MCK + span; mck++) {
        uint8_t before = beam_hv_counter(&state, mck) >> shift;
        uint8_t after = beam_hv_counter(&state, mck + 1) >> shift;
        if ((uint8_t)(after - before) > 1) {
            ck_assert_uint_eq(before, from);
            ck_assert_uint_eq(after, to);
            jumps++;
        }
    }
    ck_assert_uint_eq(jumps, 1);
}

START_TEST(hv_counter_jumps_once_and_latches)
{
    start(false, SHOWN, true);
    expect_jump(0, LINE_MCK, 0xb6, 0xe4);
    expect_jump(8, 262 * LINE_MCK, 0xea, 0xe5);
    start(true, SHOWN, false);
    expect_jump(0, LINE_MCK, 0x93, 0xe9);
    expect_jump(8, 313 * LINE_MCK, 0x02, 0xca);
    start(true, SHOWN | VDP_2_30_ROWS, true);
    expect_jump(8, 313 * LINE_MCK, 0x0a, 0xd2);

    vdp_advance(&vdp, step_to(9));
    set(VDP_MODE_1, VDP_1_LATCH_HV);
    ck_assert_uint_eq(beam_hv_counter(&state, step_to(50) + 500), 0x09a5);
}
END_TEST

START_TEST(no_status_bit_changes_before_its_time)
{
    start(false, SHOWN, true);
    set(VDP_DMA_LENGTH + 1, 0x18);
    set(VDP_DMA_KIND, FILL);
    aim(TO_VRAM | WITH_DMA, 0);
    for (unsigned i = 0; i < 5; i++)
        vdp_write_data(&vdp, 1);

    uint64_t promised[16] = {0};
    uint16_t changed = 0;
    while (state.mck < 270 * LINE_MCK) {
        uint16_t before = beam_status(&state);
        for (unsigned bit = 0; bit < 10; bit++)
            promised[bit] = time_max(promised[bit], beam_status_change(&state, 1 << bit));
        vdp_advance(&vdp, state.mck + MCK_PER_M68K);
        uint16_t now_changed = before ^ beam_status(&state);
        for (unsigned bit = 0; bit < 10; bit++)
            if (now_changed >> bit & 1)
                ck_assert_uint_ge(state.mck, promised[bit]);
        changed |= now_changed;
    }
    ck_assert_uint_eq(changed, 0x038e);
}
END_TEST

START_TEST(a_leap_over_many_lines_is_as_good_as_each_in_turn)
{
    struct random random = random_from(1);
    for (unsigned leap = 0; leap < 3000; leap++) {
        if (leap % 100 == 0)
            start(leap % 200, SHOWN, true);
        set(VDP_MODE_2, SHOWN | (random_below(&random, 2) ? VDP_2_30_ROWS : 0));
        set(VDP_MODE_4, random_below(&random, 4));
        set(VDP_H_INTERVAL, random_below(&random, 2U << random_below(&random, 8)));
        state.h_pending = state.v_pending = false;
        uint64_t end = state.mck + random_below(&random, LINE_MCK << random_below(&random, 11));
        struct vdp_state leaper = state;
        beam_move(&leaper, end);
        while (state.mck < end)
            beam_move(&state, time_min(end, state.line_end_mck));
        ck_assert_mem_eq(&leaper, &state, sizeof state);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {
        ports_reach_three_memories,
        register_write_spoils_a_command,
        fill_writes_high_bytes_beside_its_addresses,
        fill_of_vsram_takes_the_oldest_word_in_the_fifo,
        mode_for_128_kib_stores_low_bytes,
        fill_and_copy_go_at_the_rate_of_free_slots,
        fifth_write_waits_for_the_fifo,
        v_blank_and_v_interrupt_follow_the_mode,
        h_interrupts_come_every_interval_from_line_0_to_224,
        hv_counter_jumps_once_and_latches,
        no_status_bit_changes_before_its_time,
        a_leap_over_many_lines_is_as_good_as_each_in_turn,
    };
    return RIG_SUITE("vdp", tests);
}
