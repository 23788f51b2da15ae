/* Watchpoints on what no plain load or store reaches. */
#include "tests/debugger/rig.h"

#define REACH BUILD_DIR "/tests/debugger/reach"
#define RUN_REACH "run", (REACH ".32x"), "--frames=8"

/* The fills write words $2FE, $2FF, $200 and $201. */
enum { LAST_FILLED = 2 * 0x201, PAST_FILLED = 2 * 0x202 };

static uint32_t frame_buffer(enum cpu cpu)
{
    return cpu == CPU_M68K ? 0x840000 : 0x24000000;
}

START_TEST(a_watchpoint_sees_fills)
{
    struct target target = target(RUN_REACH);
    struct gdb *gdb = gdb_attach(&target, _i, REACH);
    /* The 68000 has no frame buffer until it sets ADEN. */
    if (_i == CPU_M68K)
        run_to(gdb, "m68k_main", 1);
    gdb_do(gdb, "watch *(char *)%#x", frame_buffer(_i) + LAST_FILLED + 1);
    gdb_do(gdb, "awatch *(short *)%#x", frame_buffer(_i) + PAST_FILLED);
    ck_assert_says(gdb, "m68k's fill wrote 0x1111 to 0x840402", "continue");
    ck_assert_contains(gdb->text, "New value = 17 ");
    ck_assert_says(gdb, "msh2's fill wrote 0x2222 to 0x24000402", "continue");
    ck_assert_contains(gdb->text, "New value = 34 ");
    gdb_do(gdb, "monitor stop-at 7");
    ck_assert_says(gdb, "Stopped at frame 7", "continue");
    ck_assert_says(gdb, "msh2's fill wrote 0x2222", "reverse-continue");
    if (_i == CPU_MSH2)
        ck_assert_at(gdb, "fills");
    ck_assert_says(gdb, "m68k's fill wrote 0x1111", "reverse-continue");
    if (_i == CPU_M68K)
        ck_assert_at(gdb, "fills");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_watchpoint_sees_the_z80)
{
    struct target target = target(RUN_REACH);
    struct gdb *gdb = gdb_attach(&target, _i, REACH);
    uint32_t address = _i == CPU_M68K ? 0xA15123 : 0x20004023;
    gdb_do(gdb, "monitor stop-at 5");
    gdb_do(gdb, "continue");
    uint32_t count = gdb_value(gdb, "*(unsigned char *)%#x", address);
    gdb_do(gdb, "watch *(unsigned char *)%#x", address);
    for (unsigned i = 1; i <= 3; i++) {
        ck_assert_says(gdb, "the Z80 wrote", "continue");
        ck_assert_contains(gdb->text, "to 0xA15123 at 0x0030");
        ck_assert_uint_eq(gdb_value(gdb, "*(unsigned char *)%#x", address), count + i);
    }
    for (unsigned i = 3; i-- > 0;) {
        ck_assert_says(gdb, "the Z80 wrote", "reverse-continue");
        ck_assert_uint_eq(gdb_value(gdb, "*(unsigned char *)%#x", address), count + i);
    }
    gdb_do(gdb, "delete");
    gdb_do(gdb, "rwatch *(unsigned char *)%#x", address);
    ck_assert_says(gdb, "the Z80 read 0xA15123 at 0x0030", "continue");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_watchpoint_on_rom_follows_the_bank)
{
    struct target target = target(RUN_REACH, "--checks=off");
    struct gdb *gdb = gdb_attach(&target, CPU_M68K, REACH);
    gdb_do(gdb, "rwatch *(short *)&marker");
    ck_assert_says(gdb, "m68k read 0x90", "continue");
    gdb_do(gdb, "reverse-stepi");
    ck_assert_at(gdb, "in_bank_0");
    ck_assert_says(gdb, "No more reverse-execution history", "reverse-continue");

    /* One on the window itself sees whatever is read there. */
    gdb_do(gdb, "delete");
    gdb_do(gdb, "awatch *(short *)((int)&marker + 0x80000)");
    ck_assert_says(gdb, "m68k read 0x90", "continue");
    gdb_do(gdb, "reverse-stepi");
    ck_assert_at(gdb, "in_bank_1");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("the reach of watchpoints");
    TCase *tcase = scratch_case(suite, "reach");
    tcase_add_loop_test(tcase, a_watchpoint_sees_fills, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, a_watchpoint_sees_the_z80, CPU_M68K, CPU_SSH2);
    tcase_add_test(tcase, a_watchpoint_on_rom_follows_the_bank);
    return suite;
}
