#include "cosim/base/bytes.h"
#include "cosim/symbols/symbols.h"
#include "tests/support/scratch.h"

static struct error err;

static struct symbols *load(enum cpu cpu, const char *text)
{
    struct symbols *symbols = symbols_create(cpu);
    scratch_write("symbols", text, strlen(text));
    bool ok = symbols_read(symbols, "symbols", scratch_read("symbols"), &err);
    ck_assert_msg(ok, "%s", err.message);
    return symbols;
}

static uint32_t value_of(const struct symbols *symbols, const char *text)
{
    uint32_t value = 0;
    bool ok = symbols_evaluate(symbols, text, &value, &err);
    ck_assert_msg(ok, "%s", err.message);
    return value;
}

static void assert_place(const struct symbols *symbols, uint32_t address, const char *name,
                         uint32_t offset)
{
    struct symbol_place place = symbols_find(symbols, address);
    ck_assert_pstr_eq(place.name, name);
    ck_assert_uint_eq(place.offset, offset);
}

static const char *const forms[] = {
    "06000400 draw\n06000480 add\n",
    "\xEF\xBB\xBF$06000400\tdraw\r\n\r\n0x6000480  add ; adds\r\n",
    "Symbols of the game\nAddress;Name\n06000400;draw\n\"06000480\";\"add\"\n;\n",
    "# generated\ndraw = $06000400\nadd: equ 0x06000480",
    "Name,Location,Type\r\ndraw,06000400,Function\r\nadd,06000480,Instruction Label\r\n",
    ("game.elf:\n         U printf\n06000400 T _draw\n06000480 t _add\n40000000 a PURGE\n"
     "00000004 a COUNT\n"),
    "0000000006000400 0000000000000080 T draw\n0000000006000480 0000000000000010 T add\n",
    ("Memory Configuration\nram 0x06000000 0x00040000\n\nLinker script and memory map\n\n"
     ".text           0x0000000006000400      0x100 load address 0x0000000002000000\n"
     " .text.draw\n                0x0000000006000400       0x80 draw.o\n"
     "                0x0000000006000400                __text_start = .\n"
     "                0x0000000006000400                draw\n"
     "                0x0000000006000480                . = ALIGN (0x10)\n"
     "                0x0000000006000480                add\n"
     "                0x0000000000000080 (size before relaxing)\n"),
};

START_TEST(every_form_gives_the_same_symbols)
{
    struct symbols *symbols = load(CPU_MSH2, forms[_i]);
    ck_assert_uint_eq(value_of(symbols, "draw"), 0x06000400);
    ck_assert_uint_eq(value_of(symbols, "add + $20000000 - 4"), 0x2600047C);
    ck_assert_contains(symbols_find(symbols, 0x2600047E).name, "draw");
    ck_assert_uint_eq(symbols_find(symbols, 0x2600047E).offset, 0x7E);
    ck_assert(symbols_cover(symbols, "add", 0x06000482));
    ck_assert(!symbols_cover(symbols, "draw", 0x06000482));
    ck_assert(symbols_cover(symbols, "add+2", 0x26000482));
    ck_assert(!symbols_cover(symbols, "add+2", 0x06000484));
    assert_place(symbols, 0, NULL, 0);
    assert_place(symbols, 4, NULL, 0);
    assert_place(symbols, 0x06030000, NULL, 0);
    symbols_free(symbols);
}
END_TEST

START_TEST(the_68000_sees_the_cartridge_in_three_places)
{
    struct symbols *symbols =
        load(CPU_M68K, "880800 main\nFFFF8000 score\nface FF9000\nv = $FFA000\n");
    assert_place(symbols, 0xFFA000, "v", 0);
    assert_place(symbols, 0xFF9000, "face", 0);
    assert_place(symbols, 0x000802, "main", 2);
    assert_place(symbols, 0x880802, "main", 2);
    assert_place(symbols, 0x900802, "main", 2);
    assert_place(symbols, 0xFF8001, "score", 1);
    assert_place(symbols, 0xE08001, "score", 1);
    symbols_free(symbols);
}
END_TEST

START_TEST(a_name_is_never_guessed)
{
    struct symbols *symbols = load(
        CPU_MSH2, "06000400 t count\n06000500 t count\n06000600 t player\n06000700 T player\n");
    uint32_t value;
    ck_assert_uint_eq(value_of(symbols, "player"), 0x06000700);
    ck_assert(!symbols_evaluate(symbols, "count", &value, &err));
    ck_assert_contains(err.message, "both at 0x06000400 and at 0x06000500");
    ck_assert(!symbols_evaluate(symbols, "palyer", &value, &err));
    ck_assert_contains(err.message, "did you mean \"player\"?");
    ck_assert(!symbols_evaluate(symbols, "A15120", &value, &err));
    ck_assert_contains(err.message, "needs 0x or $");
    ck_assert(!symbols_evaluate(symbols, "player+", &value, &err));
    symbols_free(symbols);
}
END_TEST

START_TEST(bad_files_are_refused)
{
    static const char *const cases[][2] = {
        {"06000400 draw\n0600O480 add\n", "symbols:2: expected"},
        {"Nothing to see here.\n", "no symbols found"},
        {"\177ELF\1\2\1 and no more", "damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct symbols *symbols = symbols_create(CPU_MSH2);
        scratch_write("symbols", cases[i][0], strlen(cases[i][0]));
        ck_assert(!symbols_read(symbols, "symbols", scratch_read("symbols"), &err));
        ck_assert_contains(err.message, cases[i][1]);
        symbols_free(symbols);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("symbol listings");
    TCase *tcase = scratch_case(suite, "listings");
    tcase_add_loop_test(tcase, every_form_gives_the_same_symbols, 0, COUNT_OF(forms));
    tcase_add_test(tcase, the_68000_sees_the_cartridge_in_three_places);
    tcase_add_test(tcase, a_name_is_never_guessed);
    tcase_add_test(tcase, bad_files_are_refused);
    return suite;
}
