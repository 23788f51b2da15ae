/* The memory maps, the cartridge and RV: rules 27-30 and 32-37. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/address.h"
#include "cosim/base/wiring.h"

enum {
    MEGA_CD_HEADER = 0x400100,
    MEGA_CD_BIOS_END = 0x420000,
    HOLE_STEP = 0x1000,
    HOLES_END = 0x4000,
    UNMAPPED_ROM_BYTES = 0x200000,
    RESET_CYCLES = CHECK_FRAME_CYCLES, /* for the VRES handler to act */
    BRIEF_RV_CYCLES = 1466,            /* a line */
    MEGASD_PORTS = 0x3f7f6,
    MEGASD_PORTS_END = 0x3f800,
};

static bool is_window(uint32_t address)
{
    return (address & M68K_ADDRESS_MASK) - MARS_M68K_FIXED_ROM <
           MARS_M68K_BANKED_END - MARS_M68K_FIXED_ROM;
}

static bool is_save_ram(const struct scene *scene, uint32_t offset)
{
    return offset - MARS_SAVE_START < MARS_SAVE_BYTES &&
           (scene->context->mars.cart.save_control & MARS_SAVE_MAPPED ||
            (scene->context->rom.size <= MARS_SAVE_START &&
             mars_header(scene->context->rom).has_save_ram));
}

static bool holds_code(const struct scene *scene, enum cpu cpu, uint32_t pc)
{
    return check_place(scene->context, cpu, pc).target != MARS_NOTHING ||
           (cpu != CPU_M68K && sh2_partition(pc) == PARTITION_DATA_ARRAY);
}

bool map_is_astray(const struct scene *scene, struct moment moment)
{
    return moment.actor < CPU_COUNT && scene->rules->cartridge.astray[moment.actor] &&
           !holds_code(scene, moment.actor, moment.pc);
}

/* What an SH-2 has at the address that the 68000 was given, or NULL. */
static const char *sh2_meaning(uint32_t address)
{
    static const char *const names[MARS_MEGA_DRIVE + 1] = {
        [MARS_REGISTERS] = "the 32X's registers, which the 68000 has from 0xA15100",
        [MARS_CARTRIDGE] = "the cartridge, which the 68000 has from 0x880000",
        [MARS_FRAME] = "the frame buffer, which the 68000 has at 0x840000",
        [MARS_OVERWRITE] = "the overwrite image, which the 68000 has at 0x860000",
        [MARS_SDRAM] = "SDRAM",
    };
    return address > M68K_ADDRESS_MASK ? names[mars_map_sh2(address).target] : NULL;
}

static bool check_sh2_address(const struct scene *scene, const char *reached)
{
    uint32_t address = scene->event->address;
    const char *meaning = sh2_meaning(address);
    if (meaning)
        REPORT(scene, RULE_FOREIGN_ADDRESS,
               "the 68000 %s 0x%08X, an SH-2's address for %s. The 68000 has no path to SDRAM or "
               "the rest of the SH-2s' map: it drops the top byte and reaches 0x%06X, %s",
               verb(scene), address, meaning, address & M68K_ADDRESS_MASK, reached);
    return meaning;
}

static void report_nothing(const struct scene *scene, enum severity severity, const char *hint)
{
    if (scene->event->kind == TRACE_FETCH)
        severity = SEVERITY_ERROR;
    report(scene, as_severe_as(severity, blame_event(scene, RULE_NOTHING_THERE)),
           "%s %s 0x%08X, where it has nothing%s", who(scene), verb(scene), scene->event->address,
           hint);
}

static void check_m68k_nothing(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    const struct mars_cart *cart = &scene->context->mars.cart;
    uint32_t address = event->address & M68K_ADDRESS_MASK;
    /* A DMA from the cartridge is judged as it starts. */
    if (is_save_ram(scene, address) || (event->flags & TRACE_DMA && !cart->rv) ||
        check_sh2_address(scene, "where there is nothing"))
        return;
    if (address < MARS_CART_BYTES) {
        REPORT(scene, RULE_LOW_ROM_HIDDEN,
               "%s %s 0x%06X, where it has nothing while ADEN is 1 and RV is 0", who(scene),
               verb(scene), address);
    } else if (is_window(address) && cart->aden) {
        struct finding *finding =
            REPORT(scene, RULE_WINDOW_HIDDEN, "%s %s 0x%06X, in a ROM window that RV has removed",
                   who(scene), verb(scene), address);
        also(scene, finding, "RV set", scene->rules->cartridge.rv_set);
    } else if (event->kind == TRACE_READ && address >= MEGA_CD_HEADER &&
               address < MEGA_CD_BIOS_END) {
        report_nothing(scene, SEVERITY_NOTE, " unless a Mega CD is attached");
    } else {
        bool needs_aden =
            !cart->aden && address >= MARS_M68K_FRAME && address < MARS_M68K_BANKED_END;
        report_nothing(scene, SEVERITY_WARNING, needs_aden ? " until ADEN is set" : "");
    }
}

static void check_sh2_nothing(const struct scene *scene)
{
    uint32_t address = scene->event->address;
    uint32_t external = address & ~(uint32_t)MARS_SH2_THROUGH;
    /* The second form is that of the 68000's short addresses. */
    if (external >> 16 == ADDRESS_M68K_RAM >> 16 || address >> 16 == UINT16_MAX)
        REPORT(scene, RULE_FOREIGN_ADDRESS,
               "%s %s 0x%08X, the 68000's address for work RAM. An SH-2 has no path to work RAM",
               who(scene), verb(scene), address);
    else if (external >= MARS_M68K_FRAME && external <= M68K_ADDRESS_MASK)
        report_nothing(scene, SEVERITY_WARNING, "; it looks like an address for the 68000");
    else if (external >> 24 == MARS_SH2_SDRAM >> 24)
        report_nothing(scene, SEVERITY_WARNING, "; SDRAM ends after 256 KiB");
    else
        report_nothing(scene, SEVERITY_WARNING, "");
}

void map_nothing(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    bool *astray = &scene->rules->cartridge.astray[event->cpu];
    if (is_write(scene) && scene->context->has_debug_port &&
        debug_port_offset(event->cpu, event->address) < DEBUG_PORT_BYTES)
        return;
    if (event->kind == TRACE_FETCH && holds_code(scene, event->cpu, event->pc))
        *astray = false;
    if (scene->sh2)
        check_sh2_nothing(scene);
    else
        check_m68k_nothing(scene);
    *astray |= event->kind == TRACE_FETCH;
}

static void check_rom_write(const struct scene *scene, struct mars_place place)
{
    const struct trace_event *event = scene->event;
    bool is_cartridge = place.target == MARS_CARTRIDGE;
    if (!scene->sh2 && place.target == MARS_BOOT_ROM && place.offset / 4 == MARS_H_VECTOR / 4 &&
        !sh2_meaning(event->address)) {
        if (place.offset == MARS_H_VECTOR && event->size == 2)
            scene->rules->md.h_vector_in_window = is_window(event->value << 16);
        return;
    }
    if ((is_cartridge && is_save_ram(scene, place.offset)) ||
        (!scene->sh2 && check_sh2_address(scene, "which is ROM")))
        return;
    struct check_claim blame = blame_event(scene, RULE_NOTHING_THERE);
    if (!scene->sh2 && is_cartridge && place.offset >= MEGASD_PORTS &&
        place.offset < MEGASD_PORTS_END)
        blame.severity = SEVERITY_NOTE;
    report(scene, blame, "%s writes 0x%0*X to 0x%08X, in %s, so the write is lost", who(scene),
           2 * event->size, event->value, event->address,
           is_cartridge ? "the cartridge's ROM"
           : scene->sh2 ? "its boot ROM"
                        : "the adapter's ROM");
}

static void check_with_rv(const struct scene *scene, uint32_t offset)
{
    struct finding *finding = NULL;
    if (scene->sh2)
        finding = REPORT(scene, RULE_SH2_HELD_BY_RV,
                         "%s %s 0x%08X, in the cartridge, and stalls until RV is cleared",
                         who(scene), verb(scene), scene->event->address);
    else if (offset < HOLES_END && offset % HOLE_STEP / 4 == MARS_H_VECTOR / 4)
        finding = REPORT(scene, RULE_RV_HOLE,
                         "%s %s 0x%06X while RV is set, and does not get the cartridge's bytes",
                         who(scene), verb(scene), offset);
    also(scene, finding, "RV set", scene->rules->cartridge.rv_set);
}

void map_rom(const struct scene *scene, struct mars_place place)
{
    const struct mars_cart *cart = &scene->context->mars.cart;
    if (is_write(scene))
        check_rom_write(scene, place);
    else if (place.target == MARS_CARTRIDGE && cart->rv && cart->aden)
        check_with_rv(scene, place.offset);
    else if (place.target == MARS_BOOT_ROM && !scene->sh2)
        check_sh2_address(scene, "in the adapter's vector ROM");
}

/* The 68000's interrupt that would find its handler gone, or NULL. */
static const char *open_interrupt(const struct rules_mega_drive *md, unsigned mask)
{
    if (md->vdp.registers[VDP_MODE_2] & VDP_2_V_INTERRUPT && mask < VDP_V_LEVEL)
        return "V";
    bool h = md->vdp.registers[VDP_MODE_1] & VDP_1_H_INTERRUPT && mask < VDP_H_LEVEL;
    return h && md->h_vector_in_window ? "H" : NULL;
}

/* Start-up code that runs on consoles leaves interrupts on for a single write to the mapper. */
NEVER_INLINE void judge_exposure(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_cartridge *cartridge = &scene->rules->cartridge;
    struct moment began = cartridge->exposed;
    bool taken = event->kind == TRACE_INTERRUPT;
    bool brief = !taken && event->time - began.time < BRIEF_RV_CYCLES;
    struct check_claim blame =
        anywhere(blame_moment(RULE_INTERRUPT_WITH_RV, "from here", began, began.pc));
    blame.variant = cartridge->rv_set.pc;
    struct finding *finding =
        report(scene, as_severe_as(brief ? SEVERITY_WARNING : SEVERITY_ERROR, blame),
               "RV is set while the 68000's %s interrupt is enabled and not masked%s",
               cartridge->exposed_to,
               taken   ? ", and the interrupt comes"
               : brief ? ", for less than a line"
                       : "");
    if (cartridge->rv_set.time != began.time)
        also(scene, finding, "RV set", cartridge->rv_set);
    cartridge->exposed = (struct moment){0};
}

static void follow_exposure(const struct scene *scene, bool rv, unsigned mask)
{
    struct rules_cartridge *cartridge = &scene->rules->cartridge;
    const char *name =
        rv && scene->context->mars.cart.aden ? open_interrupt(&scene->rules->md, mask) : NULL;
    if (name && !cartridge->exposed.time) {
        cartridge->exposed = now(scene);
        cartridge->exposed_to = name;
    } else if (!name && cartridge->exposed.time) {
        judge_exposure(scene);
    }
}

void map_check_interrupts(const struct scene *scene, unsigned mask)
{
    follow_exposure(scene, scene->context->mars.cart.rv, mask);
}

void map_rv_write(const struct scene *scene, struct mars_bits bits)
{
    if (!(bits.mask & MARS_RV))
        return;
    if (bits.value & MARS_RV && !scene->context->mars.cart.rv)
        scene->rules->cartridge.rv_set = now(scene);
    follow_exposure(scene, bits.value & MARS_RV, stack_of(scene)->mask);
}

void map_frame(const struct scene *scene)
{
    struct rules_cartridge *cartridge = &scene->rules->cartridge;
    struct moment handler = cartridge->reset_with_rv;
    if (cartridge->exposed.time && scene->event->time - cartridge->exposed.time >= BRIEF_RV_CYCLES)
        judge_exposure(scene);
    if (!handler.time || scene->event->time - handler.time < RESET_CYCLES)
        return;
    cartridge->reset_with_rv = (struct moment){0};
    struct finding *finding =
        report(scene, blame_moment(RULE_RESET_WITH_RV, "handler", handler, handler.pc),
               "the reset button was pressed with RV set, and the master's VRES handler did not "
               "reset the adapter");
    also(scene, finding, "RV set", cartridge->rv_set);
}

void map_finish(const struct scene *scene)
{
    struct moment released = scene->rules->boot.released;
    size_t bytes = scene->context->rom.size;
    if (released.time && bytes > UNMAPPED_ROM_BYTES && !scene->rules->cartridge.mapper_written)
        report(scene, blame_moment(RULE_MAPPER_UNSET, "SH-2s started", released, released.pc),
               "the ROM has %zu KiB, and the program never writes the mapper at 0xA130F1-0xA130FF",
               bytes / 1024);
}
