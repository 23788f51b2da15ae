/* The monitor commands that change nothing. */
#include "cosim/base/bytes.h"
#include "cosim/base/path.h"
#include "cosim/debugger/commands.h"
#include "cosim/output/picture.h"
#include "cosim/report/print.h"
#include "cosim/sh2/cache.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HISTORY_FRAMES = 60, SH2_MASK_SHIFT = 4, SH2_MASK = 0xf, M68K_MASK_SHIFT = 8 };

static const struct adapter_segment *console_of(const struct command *command)
{
    return machine_console(command->session->timeline.machine);
}

static const struct mars *mars_of(const struct command *command)
{
    return &console_of(command)->m68k.adapter.shared.mars;
}

static uint32_t register_of(const struct command *command, enum cpu cpu, const char *name)
{
    return machine_register(command->session->timeline.machine, cpu,
                            machine_register_number(cpu, name));
}

static const char *activity_of(const struct command *command, enum cpu cpu)
{
    const struct adapter_segment *console = console_of(command);
    const struct m68k_board_state *m68k = &console->m68k;
    const struct sh2_board_state *sh2 = &console->sh2[cpu == CPU_SSH2];
    if ((cpu == CPU_M68K ? &m68k->adapter : &sh2->adapter)->faults.held_until >
        machine_cpu_time(command->session->timeline.machine, cpu))
        return ", held";
    if (cpu == CPU_M68K)
        return m68k->md.m68k.activity == M68K_STOPPED  ? ", stopped"
               : m68k->md.m68k.activity == M68K_HALTED ? ", halted"
               : vdp_holds_bus(&m68k->md.vdp)          ? ", held by the VDP's DMA"
                                                       : "";
    return sh2->side.phase == SH2_IN_RESET     ? ", in reset"
           : sh2->side.phase == SH2_HELD_BY_RV ? ", held by RV"
           : sh2->side.phase != SH2_RUNNING    ? ", in its boot ROM"
           : sh2->chip.asleep                  ? ", asleep"
                                               : "";
}

bool command_time(struct command *command)
{
    struct session *session = command->session;
    bool pal = console_of(command)->pal;
    uint64_t time = stamp_time(session->position.moment.stamp), mck = time_to_mck(time);
    session_say_time(session, time);
    fprintf(session->out, " (%" PRIu64 " cycles, %.6f s from power-on)\n", time,
            (double)mck / console_mck_hz(pal));
    fprintf(session->out, "beam: line %" PRIu64 ", dot %" PRIu64 "%s%s\n",
            mck / LINE_MCK % console_lines(pal), mck % LINE_MCK / (PICTURE_MCK / SCREEN_WIDTH),
            mck % LINE_MCK >= PICTURE_MCK ? ", H blank" : "",
            mars_vdp_vblank(&mars_of(command)->vdp, time).on ? ", V blank" : "");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        fprintf(session->out, "%s: ", cpu_name(cpu));
        session_say_address(session, cpu, register_of(command, cpu, "pc"));
        fprintf(session->out, "%s\n", activity_of(command, cpu));
    }
    return true;
}

static int latest_first(const void *left, const void *right)
{
    const struct tap_hit *a = left, *b = right;
    return (a->stamp < b->stamp) - (a->stamp > b->stamp);
}

/* The last TAP_HITS_KEPT at least, if there were so many. */
static bool find_comm_writes(struct session *session, struct tap_hit *hits, size_t *count)
{
    struct timeline *timeline = &session->timeline;
    uint64_t frame = timeline_frame_of(timeline, session->position.moment.stamp);
    struct tap_point comm = {tap_place_in(MARS_REGISTERS, MARS_COMM), .bytes = MARS_COMM_BYTES,
                             .kinds = TAP_CHANGE};
    struct search *search =
        search_new_back(comm, timeline_stamp_of(timeline, frame - time_min(frame, HISTORY_FRAMES)));
    bool ok = search_begin(search, timeline, (struct position){session->position.moment, 0});
    while (ok && *count < TAP_HITS_KEPT && !search->is_over) {
        ok = search_go_on(search);
        for (enum cpu cpu = 0; ok && cpu < CPU_COUNT; cpu++) {
            const struct tap_results *results = &timeline->area->results[cpu];
            for (size_t i = 0; i < time_min(results->hit_count, TAP_HITS_KEPT); i++)
                hits[(*count)++] = results->hits[i];
        }
    }
    free(search);
    qsort(hits, *count, sizeof *hits, latest_first);
    return ok;
}

bool command_comm(struct command *command)
{
    struct session *session = command->session;
    for (unsigned offset = 0; offset < MARS_COMM_BYTES; offset += 2)
        fprintf(session->out, "%-6s 0x%06X  0x%08X  0x%04X\n",
                mars_reg(CPU_M68K, MARS_COMM + offset)->name,
                MARS_M68K_REGISTERS + MARS_COMM + offset,
                MARS_SH2_THROUGH + MARS_SH2_REGISTERS + MARS_COMM + offset,
                load16(mars_of(command)->comm + offset));
    struct tap_hit hits[(CPU_COUNT + 1) * TAP_HITS_KEPT];
    size_t count = 0;
    if (!find_comm_writes(session, hits, &count))
        return false;
    fprintf(session->out, "%s in the last %d frames%s\n",
            count ? "The latest changes" : "No change", HISTORY_FRAMES, count ? ":" : ".");
    for (size_t i = time_min(count, TAP_HITS_KEPT); i-- > 0;) {
        session_say_access(session, &hits[i]);
        fputc('\n', session->out);
    }
    return true;
}

static void say_sources(FILE *out, const char *title, unsigned sources)
{
    static const char *const names[] = {"PWM", "CMD", "H", "V", "VRES"};
    fprintf(out, "; %s:%s", title, sources ? "" : " none");
    for (size_t i = COUNT_OF(names); i-- > 0;)
        if (sources >> i & 1)
            fprintf(out, " %s", names[i]);
}

/* V and CMD are levels, and are shown even where they are not enabled. */
static unsigned pending_sources(const struct command *command, enum cpu cpu)
{
    const struct sh2_board_state *board = &console_of(command)->sh2[cpu - CPU_MSH2];
    const struct mars *mars = mars_of(command);
    struct mars_span vblank = mars_vdp_vblank(&mars->vdp, board->chip.now);
    return board->side.irq.latched |
           (vblank.on && vblank.until != board->side.irq.v_cleared_for ? MARS_IRQ_V : 0) |
           (mars->cmd_requests >> (cpu - CPU_MSH2) & 1 ? MARS_IRQ_CMD : 0);
}

bool command_interrupts(struct command *command)
{
    FILE *out = command->session->out;
    const struct md_state *md = &console_of(command)->m68k.md;
    fprintf(out, "m68k: mask %u, request level %u",
            register_of(command, CPU_M68K, "sr") >> M68K_MASK_SHIFT & M68K_LEVELS, md->m68k.level);
    say_sources(out, "enabled",
                (md->vdp.registers[VDP_MODE_1] & VDP_1_H_INTERRUPT ? MARS_IRQ_H : 0) |
                    (md->vdp.registers[VDP_MODE_2] & VDP_2_V_INTERRUPT ? MARS_IRQ_V : 0));
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++) {
        const struct sh2_board_state *board = &console_of(command)->sh2[cpu - CPU_MSH2];
        fprintf(out, "\n%s: mask %u, request level %u", cpu_name(cpu),
                register_of(command, cpu, "sr") >> SH2_MASK_SHIFT & SH2_MASK,
                board->chip.units.intc.irl);
        say_sources(out, "enabled", board->side.irq.enabled);
        say_sources(out, "pending", pending_sources(command, cpu));
        for (enum sh2_source source = 0; source < SH2_SOURCE_COUNT; source++)
            if (board->chip.units.intc.requests >> source & 1)
                fprintf(out, "; on the chip: %s", sh2_source_name(source));
    }
    fputc('\n', out);
    return true;
}

static void say_line(FILE *out, const char *title, const uint8_t line[SH2_LINE_BYTES])
{
    fprintf(out, "%-7s", title);
    for (unsigned i = 0; i < SH2_LINE_BYTES; i += 4)
        fprintf(out, " %08X", load32(line + i));
}

static void say_cached_line(const struct command *command, enum cpu cpu, uint32_t line,
                            const uint8_t memory[SH2_LINE_BYTES])
{
    FILE *out = command->session->out;
    const struct sh2_state *chip = &console_of(command)->sh2[cpu - CPU_MSH2].chip;
    int slot = sh2_cache_find(&chip->cache, line);
    if (slot == NO_SLOT) {
        fprintf(out, "%-7s not cached\n", cpu_name(cpu));
        return;
    }
    const uint8_t *cached = &chip->cache.data[sh2_data_offset((unsigned)slot, line)];
    say_line(out, cpu_name(cpu), cached);
    fprintf(out, "  way %d, %s%s\n", slot / SH2_CACHE_SETS,
            memcmp(cached, memory, SH2_LINE_BYTES) ? "stale" : "same as memory",
            sh2_is_cached(chip, line) ? "" : "; the cache is off");
}

bool command_cache(struct command *command)
{
    struct session *session = command->session;
    enum cpu cpu = command->seat->cpu == CPU_M68K ? CPU_MSH2 : command->seat->cpu;
    uint32_t address;
    if (!symbols_evaluate(session->news.report.symbols[cpu], command->words[0], &address,
                          &command->complaint))
        return true;
    uint32_t line = sh2_line_of(address);
    uint8_t memory[SH2_LINE_BYTES];
    for (uint32_t i = 0, byte = 0; i < SH2_LINE_BYTES; memory[i++] = (uint8_t)byte) {
        if (sh2_partition(address) > PARTITION_THROUGH ||
            !machine_peek(session->timeline.machine, cpu, THROUGH_BIT | (line + i), 1, &byte)) {
            error_format(&command->complaint, "an SH-2 has no memory to cache at 0x%08X", address);
            return true;
        }
    }
    fputs("line ", session->out);
    session_say_address(session, cpu, line);
    fprintf(session->out, ", set %u\n", sh2_set_of(line));
    say_line(session->out, "memory", memory);
    fputc('\n', session->out);
    say_cached_line(command, CPU_MSH2, line, memory);
    say_cached_line(command, CPU_SSH2, line, memory);
    return true;
}

bool command_screenshot(struct command *command)
{
    struct timeline *timeline = &command->session->timeline;
    uint64_t frame = timeline_frame_of(timeline, command->session->position.moment.stamp);
    const char *path = command->rest;
    if (strcasecmp(path_extension(path), ".png") != 0)
        error_format(&command->complaint, "%s: the name must end in .png", path);
    else if (frame == 0)
        error_format(&command->complaint, "no frame is whole yet");
    if (*command->complaint.message ||
        !output_check(path, &timeline->run->now.scenario->inputs, &command->complaint))
        return true;
    if (!timeline_seek(timeline, frame - 1) || !timeline_play(timeline, frame, true))
        return false;
    if (picture_write(path, machine_picture(timeline->machine), &command->complaint))
        fprintf(command->session->out, "Wrote the picture as of frame %" PRIu64 " to %s.\n", frame,
                path);
    return true;
}

bool command_findings(struct command *command)
{
    const struct report *report = &command->session->news.report;
    if (!report_count(report, STANDING_ACTIVE, SEVERITY_NOTE, SEVERITY_ERROR))
        fputs("Nothing has been found so far.\n", command->session->out);
    for (size_t i = 0; i < report->entry_count; i++)
        if (report->entries[i].standing == STANDING_ACTIVE)
            print_entry(command->session->out, report, &report->entries[i]);
    return true;
}
