/* The Mega Drive's own devices: rules 31, 68, 69 and 71-74. */
#include "cosim/check/rules/subjects.h"

#include "cosim/md/map.h"

enum {
    Z80_CONTROL_BIT = 0x0100,
    Z80_BANK_BITS = 9,
    MEMORY_MODE = 0xa11000,
    TMSS = 0xa14000,
    TMSS_END = 0xa14102,
    ADAPTER_VDP = 0xa15180,
    ADAPTER_END = 0xa15400,
    VDP_END = MAP_VDP + 0x20,
    CLR_HIGH_BYTE = 0x42,
};

static bool is_32x_memory(uint32_t address)
{
    return address >= MARS_M68K_FRAME && address < MARS_M68K_BANKED_END;
}

static bool z80_runs(const struct rules_mega_drive *md)
{
    return md->z80_released && !md->bus_requested;
}

static void report_z80_write(const struct scene *scene, enum severity severity)
{
    struct check_claim blame =
        anywhere(as_severe_as(severity, blame_event(scene, RULE_Z80_WRITES_32X)));
    report(scene, blame, "the Z80 writes 0x%06X, in the 32X, through its bank", blame.address);
}

void mega_drive_z80_write(const struct scene *scene)
{
    uint32_t address = scene->event->address;
    uint32_t bank = scene->rules->md.z80_bank * MAP_Z80_WINDOW;
    /* Sound drivers that run on consoles (GEMA) write COMM and the CMD request. */
    if (address >= MARS_M68K_REGISTERS && address < ADAPTER_VDP)
        report_z80_write(scene, SEVERITY_WARNING);
    else if (is_32x_memory(address) || (address >= ADAPTER_VDP && address < ADAPTER_END))
        report_z80_write(scene, SEVERITY_ERROR);
    else if (map_decode(address) == MAP_IS_PSG && (bank < MARS_CART_BYTES || is_32x_memory(bank)))
        report(scene, anywhere(blame_event(scene, RULE_Z80_PSG_BANK)),
               "the Z80 writes the PSG while its bank is at 0x%06X", bank);
}

static void check_z80_bus(const struct scene *scene)
{
    const struct rules_mega_drive *md = &scene->rules->md;
    if (md->bus_requested && md->z80_released)
        return;
    struct finding *finding =
        REPORT(scene, RULE_Z80_BUS, "the 68000 %s 0x%06X, in Z80 space, %s", verb(scene),
               scene->event->address & M68K_ADDRESS_MASK,
               md->bus_requested ? "while the Z80 is in reset and grants no bus"
                                 : "without holding the Z80's bus");
    if (!md->bus_requested)
        also(scene, finding,
             md->bus_released.mark & MARK_HANDLER ? "released by a handler" : "released",
             md->bus_released);
}

/* CLR reads its operand before it writes it. */
static bool wants_value(const struct scene *scene)
{
    uint32_t opcode;
    return !check_read_code(scene->context, CPU_M68K, scene->event->pc, 1, &opcode) ||
           opcode != CLR_HIGH_BYTE;
}

static void check_z80_space(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_mega_drive *md = &scene->rules->md;
    unsigned local = event->address % MAP_Z80_WINDOW;
    if (!(event->flags & TRACE_Z80))
        check_z80_bus(scene);
    if (is_write(scene) && local >= MAP_Z80_BANK && local < MAP_Z80_BANK_END) {
        unsigned bit = event->value >> (event->size == 2 ? 8 : 0) & 1;
        md->z80_bank = md->z80_bank >> 1 | bit << (Z80_BANK_BITS - 1);
    } else if (!is_write(scene) && local >= MAP_Z80_YM2612 && local < MAP_Z80_BANK && local % 4 &&
               wants_value(scene)) {
        REPORT(scene, RULE_MD_PORTS, "%s reads the YM2612's status at 0x%06X, not at 0xA04000",
               who(scene), event->address & M68K_ADDRESS_MASK);
    }
}

static void follow_z80_line(const struct scene *scene, bool *line)
{
    const struct trace_event *event = scene->event;
    if (is_write(scene) && event->address % 2 == 0 && !(event->flags & TRACE_Z80))
        *line = (event->size == 1 ? event->value << 8 : event->value) & Z80_CONTROL_BIT;
}

static void follow_bus_request(const struct scene *scene)
{
    struct rules_mega_drive *md = &scene->rules->md;
    bool held = md->bus_requested;
    follow_z80_line(scene, &md->bus_requested);
    if (held && !md->bus_requested)
        md->bus_released = now(scene);
}

/* How many interrupts are being served. A TRAP's handler acts for its caller. */
static unsigned nesting(const struct scene *scene)
{
    const struct call_stack *stack = stack_of(scene);
    unsigned count = 0;
    for (unsigned i = stack->handlers ? stack->depth : 0; i; i--)
        count += stack->frames[i].level != 0;
    return count < RULES_NESTING ? count : RULES_NESTING - 1;
}

void mega_drive_interrupt(const struct scene *scene)
{
    struct rules_mega_drive *md = &scene->rules->md;
    unsigned depth = nesting(scene) + 1;
    if (depth < RULES_NESTING)
        md->commands[depth] = md->intruders[depth] = (struct moment){0};
}

static void report_intruder(const struct scene *scene, unsigned depth, struct moment intruder,
                            const char *outcome)
{
    struct finding *finding =
        report(scene, blame_moment(RULE_MD_VDP_IN_HANDLER, "handler", intruder, MAP_VDP),
               "an interrupt handler uses the Mega Drive's VDP %s", outcome);
    also(scene, finding, "interrupted command", scene->rules->md.commands[depth]);
    if (intruder.time != scene->event->time)
        also(scene, finding, "resumed", now(scene));
}

static void check_interleaving(const struct scene *scene, bool is_command, bool is_data)
{
    struct rules_mega_drive *md = &scene->rules->md;
    unsigned depth = nesting(scene);
    if (depth && md->vdp.half_command && !md->commands[depth].time)
        report_intruder(scene, depth - 1, now(scene), "between the two words of a command");
    if (is_data && md->intruders[depth].time) {
        report_intruder(scene, depth, md->intruders[depth],
                        "in the middle of a transfer, whose rest goes to the wrong address");
        md->intruders[depth].time = 0;
    }
    if (!is_command)
        return;
    md->commands[depth] = now(scene);
    md->intruders[depth].time = 0;
    for (unsigned outer = 0; outer < depth; outer++)
        if (md->commands[outer].time)
            md->intruders[outer] = now(scene);
}

static void check_dma(const struct scene *scene)
{
    const struct rules_mega_drive *md = &scene->rules->md;
    const struct mars_cart *cart = &scene->context->mars.cart;
    uint32_t source = vdp_dma_source(&md->vdp);
    bool from_cartridge = source < MARS_CART_BYTES ||
                          (source >= MARS_M68K_FIXED_ROM && source < MARS_M68K_BANKED_END);
    if (from_cartridge && cart->aden && !cart->rv)
        report(scene, blame_moment(RULE_DMA_WITHOUT_RV, "started", now(scene), source),
               "the 68000 starts a VDP DMA from 0x%06X, in the cartridge, while RV is 0", source);
    if (z80_runs(md))
        REPORT(scene, RULE_Z80_RUNNING, "the 68000 starts a VDP DMA without stopping the Z80");
    else if ((scene->event->pc & M68K_ADDRESS_MASK) < MAP_Z80)
        REPORT(scene, RULE_Z80_RUNNING, "the 68000 starts a VDP DMA from code in ROM");
}

static void check_vdp_control(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct vdp_state *vdp = &scene->rules->md.vdp;
    if (!is_write(scene)) {
        if (vdp->half_command)
            check_interleaving(scene, false, false);
        vdp->half_command = false;
        return;
    }
    check_interleaving(scene, true, false);

    vdp_write_control(vdp, event->size == 1 ? map_both_halves(event->value) : event->value);
    if (vdp_holds_bus(vdp)) {
        check_dma(scene);
        vdp->dma = VDP_DMA_IDLE;
    }

    map_check_interrupts(scene, stack_of(scene)->mask);
}

static void check_vdp_data(const struct scene *scene)
{
    struct vdp_state *vdp = &scene->rules->md.vdp;
    check_interleaving(scene, false, true);
    /* A fill uses only one byte of the word that starts it. */
    if (scene->event->size == 1 && vdp->dma != VDP_DMA_FILL_ARMED)
        REPORT(scene, RULE_MD_PORTS, "%s %s a byte at the Mega Drive VDP's data port", who(scene),
               verb(scene));
    vdp->half_command = false;
    vdp->dma = VDP_DMA_IDLE;
}

/* Registers that change nothing in this model, and are there all the same. */
static bool is_idle_register(uint32_t address)
{
    return address >> 8 == MEMORY_MODE >> 8 || (address >= TMSS && address < TMSS_END) ||
           (address >= MAP_VDP && address < VDP_END);
}

void mega_drive_access(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct rules_mega_drive *md = &scene->rules->md;
    uint32_t address = event->address & M68K_ADDRESS_MASK;
    switch (map_decode(address)) {
    case MAP_IS_VDP_DATA:
        check_vdp_data(scene);
        break;
    case MAP_IS_VDP_CONTROL:
        check_vdp_control(scene);
        break;
    case MAP_IS_Z80:
        check_z80_space(scene);
        break;
    case MAP_IS_Z80_REQUEST:
        follow_bus_request(scene);
        break;
    case MAP_IS_Z80_RESET:
        follow_z80_line(scene, &md->z80_released);
        break;
    case MAP_IS_IO:
        if (event_actor(event) == ACTOR_M68K && !is_write(scene) && z80_runs(md) &&
            address_is_pad(address))
            report(scene, anywhere(blame_event(scene, RULE_Z80_RUNNING)),
                   "the 68000 reads a pad without stopping the Z80");
        break;
    case MAP_IS_WORK_RAM:
        if (event->flags & TRACE_TAS && is_write(scene))
            REPORT(scene, RULE_LOST_TAS,
                   "the 68000's TAS tests 0x%06X but does not set its top bit", address);
        break;
    case MAP_IS_NOTHING:
        if (!is_idle_register(address))
            map_nothing(scene);
        break;
    default:
        break;
    }
}
