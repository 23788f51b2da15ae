/* The cartridge's header and the start-up: rules 38 and 65-67. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/address.h"
#include "cosim/base/bytes.h"
#include "cosim/sh2/units.h"

#include <string.h>
#include <xxhash.h>

enum {
    CHECKSUM_FIELD = 0x18e,
    LOAD_FIELDS = 0x3d4,
    ENTRY_FIELDS = 0x3e0,
    VBR_FIELDS = 0x3e8,
    BLOCK_ENTRY = 0x3f0,
    BLOCK_START = 0x400,
    BLOCK_END = 0x800,
    BCC_HIGH_BYTE = 0x64, /* and BCS is the next */
    /* A guess at how far behind the master the slave's boot ROM may be. */
    SLAVE_LAG_CYCLES = 1000,
};

/* XXH3 of the bytes that the master's boot ROM compares, as cartridges that run on consoles have
 * them. */
static const uint64_t BLOCK_HASH = 0x22bafba326443d64;

bool boot_has_block(struct mars_rom rom)
{
    return rom.size >= BLOCK_END &&
           XXH3_64bits(rom.bytes + BLOCK_START, BLOCK_END - BLOCK_START) == BLOCK_HASH;
}

bool boot_is_block(const struct scene *scene, struct moment moment)
{
    return scene->rules->boot.has_block && moment.actor == ACTOR_M68K &&
           address_canonical(CPU_M68K, moment.pc) - BLOCK_ENTRY < BLOCK_END - BLOCK_ENTRY;
}

static struct check_claim blame_field(const struct scene *scene, enum rule_id rule, uint32_t field)
{
    struct check_claim blame = blame_moment(rule, "SH-2s started", now(scene), field);
    blame.variant = field;
    return blame;
}

static void check_block(const struct scene *scene, const struct mars_header *header)
{
    struct mars_rom rom = scene->context->rom;
    bool has_block = scene->rules->boot.has_block;
    if (!has_block)
        report(scene, blame_field(scene, RULE_START_UP_BLOCK, BLOCK_START),
               "the cartridge does not have Sega's start-up block at 0x400-0x7FF, so a retail 32X "
               "would not start it");
    uint16_t sum = header->checksum ? mars_checksum(rom) : 0;
    if (header->checksum == sum)
        return;
    bool acts = has_block && (mars_rom_read(rom, BLOCK_END, 1) & ~1U) == BCC_HIGH_BYTE;
    report(scene,
           as_severe_as(acts ? SEVERITY_ERROR : SEVERITY_WARNING,
                        blame_field(scene, RULE_START_UP_BLOCK, CHECKSUM_FIELD)),
           "the header's checksum is 0x%04X, but the ROM adds up to 0x%04X", header->checksum, sum);
}

static void check_alignment(const struct scene *scene, uint32_t field, const char *name)
{
    uint32_t value = mars_rom_read(scene->context->rom, field, 4);
    struct check_claim blame = blame_field(scene, RULE_HEADER, field);
    /* The boot ROM only jumps to an entry. */
    if (field >= ENTRY_FIELDS && field < VBR_FIELDS && value % 2 == 0)
        blame.severity = SEVERITY_NOTE;
    if (value % 4)
        report(scene, blame, "the header's %s, 0x%08X at 0x%X, is not a multiple of 4", name, value,
               field);
}

static void check_header(const struct scene *scene)
{
    static const char *const names[] = {
        "load source",   "load destination", "load size",   "master's entry",
        "slave's entry", "master's VBR",     "slave's VBR",
    };
    struct mars_header header = mars_header(scene->context->rom);
    check_block(scene, &header);
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        check_alignment(scene, LOAD_FIELDS + 4 * i, names[i]);

    /* The boot ROM adds SDRAM's base, and the sum may name its cache-through alias. */
    uint32_t start = header.load_destination & ~(uint32_t)MARS_SH2_THROUGH;
    struct check_claim blame = blame_field(scene, RULE_HEADER, LOAD_FIELDS + 8);
    if (!header.load_bytes)
        report(scene, blame, "the header's load size is 0, which the boot ROM takes as endless");
    else if ((uint64_t)start + header.load_bytes > MARS_SDRAM_BYTES)
        report(scene, blame, "the header loads 0x%X bytes at offset 0x%X, past the end of SDRAM",
               header.load_bytes, header.load_destination);
}

static void forget_start_up(struct rules_boot *boot)
{
    memset(boot->comm_writers, 0, sizeof boot->comm_writers);
    memset(boot->slave_ok_seen, 0, sizeof boot->slave_ok_seen);
    memset(boot->running, 0, sizeof boot->running);
}

void boot_adapter_write(const struct scene *scene, struct mars_bits bits)
{
    struct rules_boot *boot = &scene->rules->boot;
    const struct mars_cart *cart = &scene->context->mars.cart;
    unsigned before = (cart->aden ? MARS_ADEN : 0) | (cart->res ? MARS_RES : 0);
    unsigned after = mars_merge(before, bits) & (MARS_ADEN | MARS_RES);
    if (after == before)
        return;
    if (boot->running[CPU_MSH2])
        REPORT(scene, RULE_ADAPTER_CONTROL, "the 68000 changes %s after the SH-2s have started",
               (after ^ before) & MARS_ADEN ? "ADEN" : "RES");
    if (!(after & MARS_RES))
        forget_start_up(boot);
    if (after == (MARS_ADEN | MARS_RES) && !boot->released.time) {
        boot->released = now(scene);
        check_header(scene);
    }
}

void boot_start(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules *rules = scene->rules;
    rules->cartridge.astray[event->cpu] = false;
    if (!scene->sh2) {
        forget_start_up(&rules->boot);
        return;
    }
    rules->boot.running[event->cpu] = true;
    if (event->cpu == CPU_MSH2) {
        rules->boot.master_ok = now(scene);
        memset(rules->word_uses, WORD_UNUSED, sizeof rules->word_uses);
    }
    uint32_t fifo_taken = scene->sh2->fifo_taken;
    *scene->sh2 = (struct rules_sh2){.vbr = event->address, .fifo_taken = fifo_taken};
    sh2_units_reset(&scene->sh2->units, event->time);
    scene->sh2->units.ccr = CCR_CE;
    dreq_channel_changed(scene, false);
}

static void check_greeting(const struct scene *scene, unsigned index)
{
    const struct rules_boot *boot = &scene->rules->boot;
    const struct trace_event *event = scene->event;
    const uint8_t *comm = scene->context->mars.comm;
    if (index >= 4 || event->cpu == CPU_SSH2 || boot->slave_ok_seen[event->cpu] ||
        !boot->running[CPU_MSH2] || event->time - boot->master_ok.time > SLAVE_LAG_CYCLES ||
        load32(comm) != MARS_MASTER_OK || load_sized(comm + index, event->size) == event->value)
        return;
    REPORT(scene, RULE_COMM_TOO_EARLY,
           "%s overwrites M_OK %u cycles after it appeared, without having seen S_OK; the slave "
           "starts only if it reads M_OK first",
           who(scene), (unsigned)(event->time - boot->master_ok.time));
}

static void check_wipe(const struct scene *scene, unsigned index)
{
    const struct trace_event *event = scene->event;
    struct moment *writer = &scene->rules->boot.comm_writers[index / 2];
    /* A boot ROM's writes come before its CPU's start, and have no instruction. */
    bool by_boot_rom = scene->sh2 && !event->pc;
    if (!by_boot_rom && !boot_is_block(scene, now(scene))) {
        *writer = now(scene);
        return;
    }
    uint16_t word = load16(scene->context->mars.comm + (index & ~1U));
    if (writer->time && word) {
        uint32_t base = writer->actor == ACTOR_M68K ? MARS_M68K_REGISTERS
                                                    : MARS_SH2_THROUGH + MARS_SH2_REGISTERS;
        report(scene,
               blame_moment(RULE_COMM_TOO_EARLY, "written", *writer, base + MARS_COMM + index),
               "%s puts 0x%04X in COMM%u during start-up, and %s then overwrites it",
               actor_name(writer->actor), word, index / 2,
               by_boot_rom ? "a boot ROM" : "Sega's start-up block");
    }
    *writer = (struct moment){0};
}

void boot_comm_write(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    const struct rules_boot *boot = &scene->rules->boot;
    unsigned index = offset - MARS_COMM;

    /* A 68000 that has seen the slave's greeting has left the start-up block. */
    if (boot->slave_ok_seen[CPU_M68K])
        return;
    check_greeting(scene, index);
    for (unsigned done = 0; done < event->size; done += 2)
        check_wipe(scene, index + done);
}
