/* Interrupts, which the vectors leave out, and programs that need no vectors. T-states are from the
 * Z80 CPU User Manual. */
#include "tests/support/suite.h"
#include "tests/z80/rig.h"

enum { HALT = 0x76, EI = 0xfb, FLAG_P = 4 };

static struct rig *rig;

static void free_rig(void)
{
    rig_free(rig);
}

/* Returns the T-states taken. */
static unsigned step(void)
{
    uint64_t start = rig->state.cycles;
    z80_run(&rig->cpu, start + 1);
    return rig->state.cycles - start;
}

static unsigned pushed(void)
{
    return rig->ram[rig->state.sp] | rig->ram[rig->state.sp + 1] << 8;
}

static const struct {
    uint8_t bytes[20];
    unsigned length, cycles;
    uint8_t a, f;
} programs[] = {
    /* ld a,$7f; add a,1 */
    {{0x3e, 0x7f, 0xc6, 0x01}, 4, 14, 0x80, 0x94},
    /* ld a,$15; add a,$27; daa */
    {{0x3e, 0x15, 0xc6, 0x27, 0x27}, 5, 18, 0x42, 0x14},
    /* cp $28, whose X and Y are the operand's */
    {{0xfe, 0x28}, 2, 7, 0x00, 0xbb},
    /* ld b,10; add a,b; djnz */
    {{0x06, 0x0a, 0x80, 0x10, 0xfd}, 5, 7 + 10 * 17 - 5, 55, 0x20},
    /* ld de,DATA; ld bc,3; ldir; ld a,(DATA+2) */
    {{0x11, 0x00, 0x10, 0x01, 0x03, 0x00, 0xed, 0xb0, 0x3a, 0x02, 0x10}, 11, 91, 0x10, 0x00},
    /* ld a,$ed; ld bc,9; cpir; ld a,c */
    {{0x3e, 0xed, 0x01, 0x09, 0x00, 0xed, 0xb1, 0x79}, 8, 17 + 21 + 16 + 4, 7, 0x46},
    /* ld ix,DATA+1; ld (ix-1),$81; rlc (ix-1),a */
    {{0xdd, 0x21, 0x01, 0x10, 0xdd, 0x36, 0xff, 0x81, 0xdd, 0xcb, 0xff, 0x07}, 12, 56, 0x03, 0x05},
    /* ld iyh,$40; ld a,iyh; sll a */
    {{0xfd, 0x26, 0x40, 0xfd, 0x7c, 0xcb, 0x37}, 7, 27, 0x81, 0x84},
    /* ld hl,$8000; ld de,1; sbc hl,de; ld a,h */
    {{0x21, 0x00, 0x80, 0x11, 0x01, 0x00, 0xed, 0x52, 0x7c}, 9, 39, 0x7f, 0x3e},
    /* ld a,($07ff); bit 0,(hl), whose X and Y are MEMPTR's */
    {{0x3a, 0xff, 0x07, 0xcb, 0x46}, 5, 25, 0x00, 0x5c},
    /* call 4; db 0; pop bc; ld a,c; push bc; pop af */
    {{0xcd, 0x04, 0x00, 0x00, 0xc1, 0x79, 0xc5, 0xf1}, 8, 52, 0x00, 0x03},
    /* ld a,$ff; ld r,a; an unused opcode; ld a,r */
    {{0x3e, 0xff, 0xed, 0x4f, 0xed, 0x00, 0xed, 0x5f}, 8, 33, 0x83, 0x80},
    /* Of several prefixes the last counts: ld ixl,5; ld a,ixl */
    {{0xfd, 0xfd, 0xdd, 0x2e, 0x05, 0xdd, 0x7d}, 7, 27, 0x05, 0x00},
};

START_TEST(programs_give_their_results)
{
    rig = rig_new(programs[_i].bytes, programs[_i].length);
    z80_run(&rig->cpu, programs[_i].cycles);
    ck_assert_uint_eq(rig->state.pc, programs[_i].length);
    ck_assert_uint_eq(rig->state.cycles, programs[_i].cycles);
    ck_assert_uint_eq(rig->state.r[Z80_A], programs[_i].a);
    ck_assert_uint_eq(rig->state.r[Z80_F], programs[_i].f);
}
END_TEST

static uint8_t supply_rst_10(void *context)
{
    ((struct rig *)context)->state.interrupt = false;
    return 0xd7;
}

START_TEST(each_mode_finds_its_handler)
{
    static const uint8_t im[] = {0x46, 0x56, 0x5e};
    static const unsigned handlers[] = {0x10, 0x38, 0x1234}, cycles[] = {13, 13, 19};
    rig = rig_new(BYTES(0xed, im[_i], EI, EI, 0));
    rig->cpu.bus.acknowledge = supply_rst_10;
    rig->state.i = DATA >> 8;
    store16(&rig->ram[DATA + 0xd7], 0x3412);
    rig->state.interrupt = true;
    z80_run(&rig->cpu, 8 + 3 * 4);
    ck_assert_uint_eq(step(), cycles[_i]);
    ck_assert_uint_eq(rig->state.pc, handlers[_i]);
    ck_assert_uint_eq(pushed(), 5);
    ck_assert_uint_eq(rig->state.refresh, 6);
    ck_assert(!rig->state.iff1 && !rig->state.iff2 && !rig->state.interrupt);
}
END_TEST

START_TEST(halt_refreshes_until_an_interrupt)
{
    rig = rig_new(BYTES(EI, HALT));
    z80_run(&rig->cpu, 401);
    ck_assert_uint_eq(rig->state.cycles, 404);
    ck_assert_uint_eq(rig->state.refresh, 101);
    rig->state.interrupt = true;
    step();
    ck_assert_uint_eq(rig->state.pc, 0x38);
    ck_assert_uint_eq(pushed(), 2);
}
END_TEST

START_TEST(only_reset_ends_a_halt_after_di)
{
    rig = rig_new(BYTES(EI, 0xf3, HALT));
    rig->state.mode = 2;
    z80_run(&rig->cpu, 1);
    rig->state.interrupt = true;
    z80_run(&rig->cpu, 400);
    ck_assert(rig->state.halted);
    ck_assert_uint_eq(rig->state.sp, STACK);
    z80_reset(&rig->state);
    step();
    ck_assert_uint_eq(rig->state.pc, 1);
    ck_assert_uint_eq(rig->state.mode, 0);
}
END_TEST

START_TEST(an_interrupt_spoils_ld_a_i)
{
    rig = rig_new(BYTES(EI, 0xed, 0x57));
    rig->state.interrupt = true;
    z80_run(&rig->cpu, 4 + 9);
    ck_assert(rig->state.r[Z80_F] & FLAG_P);
    step();
    ck_assert(!(rig->state.r[Z80_F] & FLAG_P));
}
END_TEST

START_TEST(endless_prefixes_take_no_interrupt_and_end_the_run)
{
    rig = rig_new(BYTES(0));
    memset(rig->ram, 0xdd, sizeof rig->ram);
    rig->cpu.ram_end = UINT16_MAX + 1;
    step();
    rig->state.iff1 = rig->state.interrupt = true;
    z80_run(&rig->cpu, 400000);
    ck_assert_uint_eq(rig->state.cycles, 400000);
    ck_assert_uint_eq(rig->state.sp, STACK);
}
END_TEST

START_TEST(the_bus_adds_waits_and_ram_is_journalled)
{
    /* in a,(0); ld (DATA),a; ld a,(DEVICE); ld (DEVICE),a */
    rig = rig_new(BYTES(0xdb, 0x00, 0x32, 0x00, 0x10, 0x3a, 0x00, 0x40, 0x32, 0x00, 0x40));
    rig->cpu.bus.in = NULL;
    z80_run(&rig->cpu, 11 + 2 * 13 + 3 + 1);
    ck_assert_uint_eq(rig->state.cycles, 11 + 3 * 13 + 3);
    ck_assert_uint_eq(rig->ram[DATA], 0xff);
    journal_undo(&rig->journal, 0);
    ck_assert_uint_eq(rig->ram[DATA], 0);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_checked_fixture(tests, NULL, free_rig);
    tcase_add_loop_test(tests, programs_give_their_results, 0, COUNT_OF(programs));
    tcase_add_loop_test(tests, each_mode_finds_its_handler, 0, 3);
    tcase_add_test(tests, halt_refreshes_until_an_interrupt);
    tcase_add_test(tests, only_reset_ends_a_halt_after_di);
    tcase_add_test(tests, an_interrupt_spoils_ld_a_i);
    tcase_add_test(tests, endless_prefixes_take_no_interrupt_and_end_the_run);
    tcase_add_test(tests, the_bus_adds_waits_and_ram_is_journalled);
    Suite *suite = suite_create("z80");
    suite_add_tcase(suite, tests);
    return suite;
}
