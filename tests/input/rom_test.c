#include "cosim/base/bytes.h"
#include "cosim/input/cartridge.h"
#include "cosim/input/rom.h"
#include "shm/alloc.h"
#include "tests/support/scratch.h"

#include <archive.h>
#include <archive_entry.h>

enum { ROM_BYTES = 0x1000, PACKED_ROOM = 1 << 20 };

static struct error err;

static struct blob mega_drive_rom(void)
{
    struct blob rom = {alloc_zeroed(ROM_BYTES + 1, 1), ROM_BYTES};
    store32(rom.data + 4, 0x3F0);
    memcpy(rom.data + 0x100, "SEGA GENESIS", 12);
    for (size_t i = 0x800; i < ROM_BYTES; i++)
        rom.data[i] = (uint8_t)(i * 7);
    return rom;
}

/* Only the header at 0x3C0 tells that it is for the 32X. */
static struct blob mars_rom(void)
{
    struct blob rom = mega_drive_rom();
    store32(rom.data + 0x3D4, 0x800);
    store32(rom.data + 0x3D8, 0x100);
    store32(rom.data + 0x3DC, 0x200);
    store32(rom.data + 0x3E0, 0x06000100);
    store32(rom.data + 0x3E4, 0x22000900);
    return rom;
}

static struct blob swapped(struct blob rom)
{
    for (size_t i = 0; i < rom.bytes; i += 2)
        store16(rom.data + i, __builtin_bswap16(load16(rom.data + i)));
    return rom;
}

/* Takes over the members. */
static struct blob pack(bool zip, const struct blob *members, size_t count)
{
    struct blob packed = {alloc_zeroed(PACKED_ROOM, 1), 0};
    struct archive *archive = archive_write_new();
    if (!zip)
        archive_write_add_filter_gzip(archive);
    archive_write_set_format(archive, zip ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_RAW);
    archive_write_open_memory(archive, packed.data, PACKED_ROOM - 1, &packed.bytes);
    for (size_t i = 0; i < count; i++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, i == 0 ? "first.txt" : "second.bin");
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(archive, entry);
        archive_write_data(archive, members[i].data, members[i].bytes);
        archive_entry_free(entry);
        free(members[i].data);
    }
    ck_assert_int_eq(archive_write_free(archive), ARCHIVE_OK);
    return packed;
}

static struct blob zeroes(size_t bytes)
{
    return (struct blob){alloc_zeroed(bytes + 1, 1), bytes};
}

/* Taken for a reset vector, its second longword leads into the file. */
static struct blob large_elf_file(void)
{
    struct blob elf = zeroes(0x30000);
    memcpy(elf.data, "\177ELF\1\2\1", 7);
    store32(elf.data + 0x2000, 0xA15100);
    return elf;
}

static bool prepare(struct blob *rom, const char *patch_path)
{
    struct blob patch = patch_path ? scratch_read(patch_path) : (struct blob){0};
    bool ok = rom_prepare("game", patch_path, &patch, rom, &err);
    free(patch.data);
    return ok;
}

static struct blob prepared(struct blob rom, const char *patch)
{
    bool ok = prepare(&rom, patch);
    ck_assert_msg(ok, "%s", err.message);
    return rom;
}

static void assert_becomes_mars_rom(struct blob file)
{
    struct blob rom = prepared(file, NULL), wanted = mars_rom();
    ck_assert_uint_eq(rom.bytes, wanted.bytes);
    ck_assert_mem_eq(rom.data, wanted.data, wanted.bytes);
    free(rom.data);
    free(wanted.data);
}

static void assert_refused(struct blob file, const char *patch, const char *cause)
{
    ck_assert(!prepare(&file, patch));
    ck_assert_contains(err.message, cause);
    free(file.data);
}

START_TEST(every_form_gives_one_image)
{
    assert_becomes_mars_rom(mars_rom());
    assert_becomes_mars_rom(swapped(mars_rom()));
    assert_becomes_mars_rom(pack(false, (struct blob[]){mars_rom()}, 1));
    assert_becomes_mars_rom(pack(true, (struct blob[]){zeroes(50), swapped(mars_rom())}, 2));
    assert_becomes_mars_rom(pack(true, (struct blob[]){large_elf_file(), mars_rom()}, 2));
}
END_TEST

START_TEST(an_odd_size_is_padded)
{
    struct blob rom = mars_rom();
    rom.bytes--;
    rom = prepared(rom, NULL);
    ck_assert_uint_eq(rom.bytes, ROM_BYTES);
    ck_assert_uint_eq(rom.data[ROM_BYTES - 1], 0xFF);
    free(rom.data);
}
END_TEST

START_TEST(any_one_sign_of_the_32x_is_enough)
{
    struct blob roms[] = {mars_rom(), mega_drive_rom(), mega_drive_rom()};
    memset(roms[0].data + 0x100, 0, 16);
    memcpy(roms[1].data + 0x100, "SEGA 32X    ", 12);
    store32(roms[2].data + 0x402, 0xA15101);
    for (size_t i = 0; i < COUNT_OF(roms); i++)
        free(prepared(roms[i], NULL).data);
}
END_TEST

START_TEST(other_files_are_named)
{
    assert_refused(mega_drive_rom(), NULL, "plain Mega Drive");
    assert_refused(swapped(mega_drive_rom()), NULL, "plain Mega Drive");
    assert_refused(zeroes(ROM_BYTES), NULL, "not a ROM");
    assert_refused(zeroes(1), NULL, "not a ROM");

    struct blob disc = mars_rom(), cut = mars_rom();
    assert_refused(large_elf_file(), NULL, "ELF file");
    memcpy(disc.data, "SEGADISCSYSTEM", 14);
    assert_refused(disc, NULL, "Mega CD");
    cut.bytes = 0x300;
    assert_refused(cut, NULL, "cut short");
}
END_TEST

START_TEST(bad_archives_are_refused)
{
    assert_refused(pack(true, (struct blob[]){mars_rom(), mars_rom()}, 2), NULL,
                   "several ROMs (first.txt, second.bin)");
    assert_refused(pack(true, (struct blob[]){zeroes(50)}, 1), NULL, "holds no 32X ROM");
    assert_refused(pack(false, (struct blob[]){zeroes(ROM_LIMIT_MIB * MIB + 1)}, 1), NULL,
                   "limit of 32 MiB");
    struct blob cut = pack(true, (struct blob[]){mars_rom()}, 1);
    cut.bytes = 120;
    assert_refused(cut, NULL, "cannot unpack");
}
END_TEST

#define WRITE_PATCH(text) scratch_write("p.ips", text, sizeof(text) - 1)

START_TEST(a_patch_writes_runs_and_grows_the_rom)
{
    WRITE_PATCH("PATCH\0\x01\x05\0\3"
                "32X\0\x10\x02\0\0\0\4\xEE"
                "EOF");
    struct blob rom = prepared(swapped(mega_drive_rom()), "p.ips");
    ck_assert_mem_eq(rom.data + 0x100, "SEGA 32XESIS", 12);
    ck_assert_uint_eq(rom.bytes, ROM_BYTES + 6);
    ck_assert_mem_eq(rom.data + ROM_BYTES, "\0\0\xEE\xEE\xEE\xEE", 6);
    free(rom.data);

    WRITE_PATCH("PATCHEOF\0\x09\0");
    rom = prepared(mars_rom(), "p.ips");
    ck_assert_uint_eq(rom.bytes, 0x900);
    free(rom.data);
}
END_TEST

START_TEST(every_cut_of_a_patch_is_refused)
{
    static const char patch[] = "PATCH\0\x08\0\0\2ab\0\x09\0\0\0\0\4xEOF";
    for (size_t bytes = 1; bytes < sizeof patch - 1; bytes++) {
        scratch_write("p.ips", patch, bytes);
        assert_refused(mars_rom(), "p.ips", bytes < 5 ? "not an IPS patch" : "cut short");
    }
}
END_TEST

START_TEST(only_a_european_header_means_pal)
{
    static const struct {
        const char *codes;
        bool pal;
    } cases[] = {{"E  ", true},  {"8  ", true},  {"JUE", false}, {"UE ", false},
                 {"F  ", false}, {"4  ", false}, {"   ", false}};
    struct blob rom = mars_rom();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(rom.data + 0x1F0, cases[i].codes, 3);
        ck_assert_int_eq(cartridge_is_pal_only(&rom), cases[i].pal);
    }
    free(rom.data);
}
END_TEST

START_TEST(addresses_map_to_the_image)
{
    static const struct {
        enum cpu cpu;
        uint32_t address;
        size_t offset; /* 0 for none */
    } cases[] = {
        {CPU_M68K, 0x000800, 0x800},   {CPU_M68K, 0x880800, 0x800},   {CPU_M68K, 0x900800, 0x800},
        {CPU_M68K, 0xFF0800, 0},       {CPU_M68K, 0x880FFE, 0},       {CPU_MSH2, 0x22000804, 0x804},
        {CPU_SSH2, 0x06000104, 0x804}, {CPU_SSH2, 0x260002FC, 0x9FC}, {CPU_SSH2, 0x06000300, 0},
        {CPU_SSH2, 0x060000FC, 0},
    };
    struct blob rom = mars_rom();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t offset;
        bool found = cartridge_offset(&rom, cases[i].cpu, cases[i].address, 4, &offset);
        ck_assert_uint_eq(found ? offset : 0, cases[i].offset);
    }
    free(rom.data);
}
END_TEST

START_TEST(an_endless_file_meets_the_limit)
{
    struct blob blob;
    ck_assert(!file_read("/dev/zero", "ROM", 1, &blob, &err));
    ck_assert_contains(err.message, "larger than the limit of 1 MiB");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rom");
    TCase *tcase = scratch_case(suite, "files");
    tcase_add_test(tcase, every_form_gives_one_image);
    tcase_add_test(tcase, an_odd_size_is_padded);
    tcase_add_test(tcase, any_one_sign_of_the_32x_is_enough);
    tcase_add_test(tcase, other_files_are_named);
    tcase_add_test(tcase, bad_archives_are_refused);
    tcase_add_test(tcase, a_patch_writes_runs_and_grows_the_rom);
    tcase_add_test(tcase, every_cut_of_a_patch_is_refused);
    tcase_add_test(tcase, only_a_european_header_means_pal);
    tcase_add_test(tcase, addresses_map_to_the_image);
    tcase_add_test(tcase, an_endless_file_meets_the_limit);
    return suite;
}
