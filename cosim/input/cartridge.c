#include "cosim/input/cartridge.h"

#include "cosim/base/address.h"
#include "cosim/base/bytes.h"

#include <string.h>

enum {
    RESET_VECTOR = 0x004,
    SYSTEM_NAME = 0x100,
    SYSTEM_NAME_BYTES = 16,
    REGION_CODES = 0x1F0,
    REGION_CODES_BYTES = 3,
    HEADER_END = 0x200,
    LOAD_SOURCE = 0x3D4,
    LOAD_DESTINATION = 0x3D8,
    LOAD_BYTES = 0x3DC,
    MASTER_ENTRY = 0x3E0,
    SLAVE_ENTRY = 0x3E4,
};

/* An image seen in one byte order; `swap` is 0 or 1. */
struct view {
    const struct blob *image;
    unsigned swap;
};

static uint8_t byte_at(struct view view, size_t offset)
{
    offset ^= view.swap;
    return offset < view.image->bytes ? view.image->data[offset] : 0;
}

static uint32_t long_at(struct view view, size_t offset)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < 4; i++)
        value = value << 8 | byte_at(view, offset + i);
    return value;
}

static bool system_name_has(struct view view, const char *word)
{
    char name[SYSTEM_NAME_BYTES];
    for (size_t i = 0; i < sizeof name; i++)
        name[i] = (char)byte_at(view, SYSTEM_NAME + i);
    return memmem(name, sizeof name, word, strlen(word)) != NULL;
}

static bool is_sh2_entry(uint32_t address)
{
    uint32_t plain = address & ~(uint32_t)ADDRESS_SH2_THROUGH;
    return plain - ADDRESS_SH2_SDRAM < ADDRESS_SDRAM_BYTES ||
           plain - ADDRESS_SH2_ROM < ADDRESS_ROM_BYTES;
}

static bool has_mars_header(struct view view)
{
    return is_sh2_entry(long_at(view, MASTER_ENTRY)) && is_sh2_entry(long_at(view, SLAVE_ENTRY));
}

/* The 68000 cannot switch the adapter on without the address of its registers, or of its ID. */
static bool names_the_adapter(struct view view)
{
    for (size_t offset = 0; offset + 4 <= view.image->bytes; offset += 2) {
        uint32_t value = long_at(view, offset);
        if (value == 0xA15100 || value == 0xA15101 || value == 0xA130EC || value == 0x4D415253)
            return true;
    }
    return false;
}

static bool starts_inside(struct view view)
{
    return address_canonical(CPU_M68K, long_at(view, RESET_VECTOR)) < view.image->bytes;
}

static bool has_header(struct view view)
{
    return system_name_has(view, "SEGA") || has_mars_header(view);
}

/* Files that get mistaken for a ROM. */
static const struct lookalike {
    size_t offset;
    const char *magic, *advice;
} lookalikes[] = {
    {0, "\177ELF", "it is an ELF file; give the image that `objcopy -O binary` makes of it"},
    {0, "PATCH", "it is an IPS patch; name it as the patch of its ROM"},
    {0, "7z\xBC\xAF", "it is a 7z archive; unpack it, or use zip or gzip"},
    {0, "Rar!", "it is a RAR archive; unpack it, or use zip or gzip"},
    {0, "version https://git-lfs", "it is a Git LFS pointer; run `git lfs pull`"},
    {0, "SEGADISCSYSTEM", "it is a Mega CD image"},
    {8, "\xAA\xBB", "it looks like an interleaved SMD image; convert it to a plain one"},
};

static const struct lookalike *find_lookalike(const struct blob *image)
{
    for (const struct lookalike *like = lookalikes; like < lookalikes + COUNT_OF(lookalikes);
         like++) {
        size_t length = strlen(like->magic);
        if (image->bytes >= like->offset + length &&
            memcmp(image->data + like->offset, like->magic, length) == 0)
            return like;
    }
    return NULL;
}

const char *cartridge_why_none(const struct blob *image)
{
    const struct lookalike *like = find_lookalike(image);
    return like ? like->advice : "it has no \"SEGA\" at 0x100 and no 32X header at 0x3C0";
}

enum cartridge_order cartridge_order(const struct blob *image)
{
    /* An ELF file holds its ROM's code, and a CD image has a header. But a mark in place of the
     * stack pointer is no cartridge's, whereas a vector that is never taken may hold anything. */
    const struct lookalike *like = find_lookalike(image);
    if (like && like->offset == 0)
        return CARTRIDGE_NONE;
    struct view plain = {image, 0}, swapped = {image, 1};
    if (has_header(plain))
        return CARTRIDGE_PLAIN;
    if (has_header(swapped))
        return CARTRIDGE_SWAPPED;
    return starts_inside(plain) && names_the_adapter(plain) ? CARTRIDGE_PLAIN : CARTRIDGE_NONE;
}

bool cartridge_check(const char *path, const struct blob *rom, struct error *err)
{
    struct view view = {rom, 0};
    bool starts_in_rom = long_at(view, RESET_VECTOR) < ADDRESS_ROM_BYTES;
    if (rom->bytes < HEADER_END || (starts_in_rom && !starts_inside(view)))
        return error_set(err, "%s: the ROM is cut short: its %zu bytes end before its code begins",
                         path, rom->bytes);
    if (has_mars_header(view) || system_name_has(view, "32X") || names_the_adapter(view))
        return true;
    return error_set(err,
                     "%s: this is a plain Mega Drive (Genesis) ROM, not a 32X one: it has no 32X "
                     "header at 0x3C0 and never names the 32X's registers",
                     path);
}

bool cartridge_is_pal_only(const struct blob *rom)
{
    /* Letters (J, U, E), or one hexadecimal digit whose bits 1 and 3 are the 50 Hz regions. */
    char codes[REGION_CODES_BYTES + 1] = "";
    memcpy(codes, rom->data + REGION_CODES, REGION_CODES_BYTES);
    return strpbrk(codes, "E8A") && !strpbrk(codes, "JU");
}

bool cartridge_offset(const struct blob *rom, enum cpu cpu, uint32_t address, unsigned size,
                      size_t *offset)
{
    struct view view = {rom, 0};
    uint32_t plain = address_canonical(cpu, address);
    uint32_t into_load = plain - ADDRESS_SH2_SDRAM - long_at(view, LOAD_DESTINATION);

    if (cpu == CPU_M68K && plain < ADDRESS_ROM_BYTES)
        *offset = plain;
    else if (cpu == CPU_M68K && plain - ADDRESS_M68K_BANK < ADDRESS_BANK_BYTES)
        *offset = plain - ADDRESS_M68K_BANK;
    else if (cpu != CPU_M68K && plain - ADDRESS_SH2_ROM < ADDRESS_ROM_BYTES)
        *offset = plain - ADDRESS_SH2_ROM;
    else if (cpu != CPU_M68K && (uint64_t)into_load + size <= long_at(view, LOAD_BYTES))
        *offset = (size_t)long_at(view, LOAD_SOURCE) + into_load;
    else
        return false;
    return *offset + size <= rom->bytes;
}
