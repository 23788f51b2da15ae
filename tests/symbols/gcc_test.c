/* Symbols and lines of optimised GCC output. Debian has no GCC for the SH-2, but its SH-4 one
 * writes the same ELF and DWARF. */
#include "cosim/base/bytes.h"
#include "cosim/symbols/symbols.h"
#include "tests/support/cosim.h"

static const char source[] = "volatile int flag;\n"                                      /* 1 */
                             "static inline void raise_flag(int value)\n"                /* 2 */
                             "{\n"                                                       /* 3 */
                             "    __asm__ volatile(\"mark: nop\");\n"                    /* 4 */
                             "    flag = value;\n"                                       /* 5 */
                             "}\n"                                                       /* 6 */
                             "static inline void finish(int n) { raise_flag(n + 1); }\n" /* 7 */
                             "void draw(int n)\n"                                        /* 8 */
                             "{\n"                                                       /* 9 */
                             "    while (flag) {}\n"                                     /* 10 */
                             "    finish(n);\n"                                          /* 11 */
                             "}\n";

static const struct build {
    enum cpu cpu;
    const char *compiler, *target, *dwarf, *link;
    uint32_t alias; /* added to an address, it gives another of the same byte */
} builds[] = {
    {CPU_M68K, "m68k-linux-gnu-gcc", "-m68000", "-gdwarf-5", "-Wl,-Ttext=0x800", 0x880000},
    {CPU_M68K, "m68k-linux-gnu-gcc", "-m68000", "-gdwarf-2", "-Wl,-Ttext=0x880800", -0x880000},
    {CPU_MSH2, "sh4-linux-gnu-gcc", "-m4", "-gdwarf-4", "-Wl,-Ttext=0x6000000", 0x20000000},
    {CPU_SSH2, "sh4-linux-gnu-gcc", "-flto", "-gdwarf-5", "-Wl,-Ttext=0x2000000", 0x20000000},
};

static struct error err;

static void compile(const struct build *build)
{
    scratch_write("game.c", source, strlen(source));
    struct outcome *gcc = outcome_wait(outcome_start((const char *const[]){
        build->compiler, build->target, build->dwarf, build->link, "-O2", "-nostdlib", "-static",
        "-Wl,-e,draw,-u,flag,-Map=game.map,--build-id=none", "game.c", "-o", "game.elf", NULL}));
    ck_assert_status(gcc, 0);
    outcome_free(gcc);
}

static struct symbols *load(enum cpu cpu, const char *path)
{
    struct symbols *symbols = symbols_create(cpu);
    bool ok = symbols_read(symbols, path, scratch_read(path), &err);
    ck_assert_msg(ok, "%s", err.message);
    return symbols;
}

START_TEST(inlined_calls_are_unfolded)
{
    static const struct source_place wanted[] = {
        {"raise_flag", "game.c", 4}, {"finish", "game.c", 7}, {"draw", "game.c", 11}};
    compile(&builds[_i]);
    struct symbols *symbols = load(builds[_i].cpu, "game.elf");
    uint32_t mark;
    ck_assert(symbols_evaluate(symbols, "mark", &mark, &err));
    mark += builds[_i].alias;

    struct source_place places[SYMBOLS_MAX_INLINED];
    ck_assert_uint_eq(symbols_source(symbols, mark, places), COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        ck_assert_pstr_eq(places[i].function, wanted[i].function);
        ck_assert_str_eq(basename(places[i].file), wanted[i].file);
        ck_assert_uint_eq(places[i].line, wanted[i].line);
        ck_assert(symbols_know_code(symbols, wanted[i].function, &err));
        ck_assert(symbols_cover(symbols, wanted[i].function, mark));
    }
    ck_assert(!symbols_cover(symbols, "flag", mark));
    ck_assert(!symbols_know_code(symbols, "lower_flag", &err));
    symbols_free(symbols);
}
END_TEST

START_TEST(the_map_agrees_with_the_elf_file)
{
    compile(&builds[_i]);
    struct symbols *elf = load(builds[_i].cpu, "game.elf"), *map = load(builds[_i].cpu, "game.map");
    static const char *const names[] = {"draw", "flag"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t address;
        ck_assert(symbols_evaluate(elf, names[i], &address, &err));
        ck_assert_pstr_eq(symbols_find(map, address + 1).name, names[i]);
        ck_assert_uint_eq(symbols_find(map, address + 1).offset, 1);
    }
    symbols_free(elf);
    symbols_free(map);
}
END_TEST

START_TEST(the_other_cpus_file_is_refused)
{
    compile(&builds[0]);
    struct symbols *symbols = symbols_create(CPU_MSH2);
    ck_assert(!symbols_read(symbols, "game.elf", scratch_read("game.elf"), &err));
    ck_assert_contains(err.message, "is for the 68000, but was given for msh2");
    symbols_free(symbols);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("GCC symbols");
    TCase *tcase = scratch_case(suite, "gcc");
    tcase_add_loop_test(tcase, inlined_calls_are_unfolded, 0, COUNT_OF(builds));
    tcase_add_loop_test(tcase, the_map_agrees_with_the_elf_file, 0, COUNT_OF(builds));
    tcase_add_test(tcase, the_other_cpus_file_is_refused);
    return suite;
}
