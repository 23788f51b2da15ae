/* Hands each event to the subjects that it concerns. */
#include "cosim/check/rules/subjects.h"

static struct scene scene_of(struct rules *rules, struct check_context *context,
                             const struct trace_event *event)
{
    return (struct scene){rules, context, event,
                          event->cpu == CPU_M68K ? NULL : &rules->sh2[event->cpu - CPU_MSH2]};
}

void rules_init(struct rules *rules, const struct check_context *context)
{
    rules->boot.has_block = boot_has_block(context->rom);
    rules->dreq.fifo = context->mars.fifo;
    vdp_power_on(&rules->md.vdp, context->pal);
}

static void check_m68k_control(const struct scene *scene, struct register_access access)
{
    if (access.offset == MARS_CLEAR_CMD)
        REPORT(scene, RULE_ADAPTER_CONTROL, "the 68000 %s the SEGA TV register", verb(scene));
    if (!is_write(scene))
        return;
    if (access.offset == MARS_ADAPTER)
        boot_adapter_write(scene, access.bits);
    else if (access.offset == MARS_CMD)
        interrupt_request_write(scene, access.bits);
    else if (access.offset >= MARS_MAPPER)
        scene->rules->cartridge.mapper_written = true;
}

static void check_system_register(const struct scene *scene, struct register_access access)
{
    if (access.offset == MARS_ADAPTER && is_write(scene))
        video_fm_write(scene, access.bits);
    if (access.offset == MARS_DREQ_CONTROL && is_write(scene) && !scene->sh2)
        map_rv_write(scene, access.bits);

    if (access.offset >= MARS_DREQ_CONTROL && access.offset <= MARS_FIFO)
        dreq_register(scene, access);
    else if (access.offset >= MARS_PWM_CONTROL && access.offset < MARS_SYSTEM_END)
        pwm_register(scene, access);
    else if (scene->event->cpu == CPU_M68K)
        check_m68k_control(scene, access);
    else if (access.offset == MARS_CMD)
        REPORT(scene, RULE_ADAPTER_CONTROL, "%s %s the standby register", who(scene), verb(scene));
    else
        interrupt_register(scene, access);
}

static void check_register(const struct scene *scene, unsigned offset, unsigned size,
                           uint16_t value)
{
    enum cpu cpu = scene->event->cpu;
    const struct mars_reg *reg = mars_reg(cpu, offset);
    if (!reg->name) {
        map_nothing(scene);
        return;
    }
    if (size == 1 && reg->word_only && offset < MARS_PALETTE)
        REPORT(scene, RULE_WORD_ONLY, "%s %s a byte of the %s register, which takes only words",
               who(scene), verb(scene), reg->name);
    struct register_access access = {offset & ~1U, mars_bits_of(cpu, offset, size, value)};
    if (offset >= MARS_MODE)
        video_register(scene, access);
    else
        check_system_register(scene, access);
}

static void check_registers(const struct scene *scene, unsigned offset)
{
    const struct trace_event *event = scene->event;
    if (is_write(scene) && offset < MARS_PWM_CONTROL)
        video_signal(scene);
    if (mars_is_comm(offset)) {
        boot_comm_write(scene, offset);
    } else if (event->size == 4) {
        check_register(scene, offset, 2, event->value >> 16);
        check_register(scene, offset + 2, 2, event->value);
    } else {
        check_register(scene, offset, event->size, event->value);
    }
}

NEVER_INLINE void check_rare_write(const struct scene *scene)
{
    unsigned flags = scene->event->flags;
    if (flags & TRACE_Z80)
        mega_drive_z80_write(scene);
    if (scene->sh2 && flags & TRACE_DMA)
        dma_unit_written(scene);
    if (scene->sh2 && flags & TRACE_TAS)
        REPORT(scene, RULE_SH2_TAS, "%s uses TAS on 0x%08X", who(scene), scene->event->address);
}

static void check_off_the_bus(const struct scene *scene)
{
    unsigned partition = scene->sh2 ? sh2_partition(scene->event->address) : PARTITION_CACHED;
    if (partition == PARTITION_ON_CHIP)
        on_chip_access(scene);
    else if (partition == PARTITION_PURGE || partition == PARTITION_ADDRESS_ARRAY ||
             partition == PARTITION_DATA_ARRAY)
        cache_array_access(scene);
    else
        map_nothing(scene);
}

static void check_access(const struct scene *scene, struct mars_place place)
{
    if (scene->event->flags & RULES_RARE_FLAGS && is_write(scene))
        check_rare_write(scene);
    switch (place.target) {
    case MARS_REGISTERS:
        check_registers(scene, place.offset);
        break;
    case MARS_FRAME:
    case MARS_OVERWRITE:
        video_buffer(scene, place);
        break;
    case MARS_CARTRIDGE:
    case MARS_BOOT_ROM:
    case MARS_ID:
        map_rom(scene, place);
        break;
    case MARS_MEGA_DRIVE:
        mega_drive_access(scene);
        break;
    case MARS_NOTHING:
        check_off_the_bus(scene);
        break;
    case MARS_SDRAM:
        break;
    }
}

static void check_resume(const struct scene *scene)
{
    if (scene->rules->clobbers[scene->event->cpu].changed)
        clobber_report(scene);
    if (scene->sh2) {
        interrupt_resume(scene);
        on_chip_resume(scene);
    } else {
        map_check_interrupts(scene, scene->event->size);
    }
}

/* What is judged by the passing of time. */
NEVER_INLINE void check_frame(const struct scene *scene)
{
    video_frame(scene);
    interrupt_frame(scene, frame_start_time(1, scene->context->pal) / 2);
    map_frame(scene);
    request_frame(scene, CPU_MSH2);
    request_frame(scene, CPU_SSH2);
}

static void check_entry(const struct scene *scene)
{
    if (scene->sh2) {
        interrupt_enter(scene);
    } else if (scene->event->kind == TRACE_INTERRUPT) {
        mega_drive_interrupt(scene);
        map_check_interrupts(scene, UINT8_MAX);
    }
    if (scene->event->kind == TRACE_EXCEPTION)
        exception_taken(scene);
}

static void check_control(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    switch (event->kind) {
    case TRACE_CALL:
        if (!rules_call(scene->rules, scene->context, event))
            stack_m68k_call(scene);
        break;
    case TRACE_INTERRUPT:
    case TRACE_EXCEPTION:
        check_entry(scene);
        break;
    case TRACE_BAD_ALIGNMENT:
        exception_misaligned(scene);
        break;
    case TRACE_CLOBBER:
        clobber_note(scene);
        break;
    case TRACE_RESUME:
        check_resume(scene);
        break;
    case TRACE_MASK:
        if (scene->sh2)
            interrupt_mask(scene);
        else
            map_check_interrupts(scene, event->size);
        break;
    case TRACE_VECTOR_BASE:
        sh2_of(scene, event->cpu)->vbr = event->address;
        break;
    case TRACE_REQUEST:
        request_raised(scene);
        break;
    case TRACE_HALT:
        exception_halt(scene);
        break;
    case TRACE_START:
        boot_start(scene);
        break;
    case TRACE_FRAME:
        if (!scene->sh2)
            check_frame(scene);
        break;
    case TRACE_ABSENT:
        exception_absent(scene);
        break;
    default:
        break;
    }
}

void rules_access(struct rules *rules, struct check_context *context,
                  const struct trace_event *event, struct mars_place place)
{
    struct scene scene = scene_of(rules, context, event);
    check_access(&scene, place);
}

void rules_control(struct rules *rules, struct check_context *context,
                   const struct trace_event *event)
{
    struct scene scene = scene_of(rules, context, event);
    check_control(&scene);
}

void rules_on_chip(struct rules *rules, struct check_context *context,
                   const struct trace_event *event)
{
    struct scene scene = scene_of(rules, context, event);
    on_chip_access(&scene);
}

void rules_register(struct rules *rules, struct check_context *context,
                    const struct trace_event *event, struct register_access access)
{
    struct scene scene = scene_of(rules, context, event);
    if (access.offset >= MARS_PWM_LEFT) {
        pwm_register(&scene, access);
        return;
    }
    if (is_write(&scene))
        video_signal(&scene);
    interrupt_register(&scene, access);
}

void rules_mega_drive(struct rules *rules, struct check_context *context,
                      const struct trace_event *event)
{
    struct scene scene = scene_of(rules, context, event);
    mega_drive_access(&scene);
}

void rules_sdram_store(struct rules *rules, struct check_context *context,
                       const struct trace_event *event, uint32_t offset)
{
    struct scene scene = scene_of(rules, context, event);
    check_rare_write(&scene);
    if (event->flags & TRACE_STACK)
        stack_push(&scene, offset);
    else
        stack_other_store(&scene, offset);
}

void rules_finish(struct rules *rules, struct check_context *context, uint64_t time)
{
    struct trace_event end = {.time = time, .kind = TRACE_FRAME};
    struct scene scene = scene_of(rules, context, &end);
    check_frame(&scene);
    interrupt_frame(&scene, 0);
    map_finish(&scene);
}
