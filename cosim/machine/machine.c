#include "cosim/machine/state.h"

#include "cosim/tap/area.h"
#include "shm/alloc.h"
#include "shm/log.h"
#include "shm/wait.h"

#include <errno.h>
#include <unistd.h>

enum {
    DEFAULT_LOG_BYTES = 1 << 19,
    MAX_LOG_BYTES = 1 << 26,
    FREE_TURN_CYCLES = 256,
    FREE_SKEW_CYCLES = 2048,
    CHECK_MS = 100,
    NS_PER_MS = 1000000,
};

static uint32_t log_bytes_for(uint32_t wanted)
{
    uint32_t bytes = BUS_MIN_LOG_BYTES;
    while (bytes < (wanted ? wanted : DEFAULT_LOG_BYTES) && bytes < MAX_LOG_BYTES)
        bytes *= 2;
    return bytes;
}

static size_t padded_rom_bytes(const struct machine_config *config)
{
    return (config->rom_bytes + ADAPTER_ROM_PAGE_BYTES - 1) / ADAPTER_ROM_PAGE_BYTES *
           ADAPTER_ROM_PAGE_BYTES;
}

static void plan_console(const struct machine_config *config, struct bus_plan *plan)
{
    uint64_t window = config->tuning.window_cycles ? config->tuning.window_cycles : UINT32_MAX;
    plan->window = time_min(window, ADAPTER_MAX_WINDOW_CYCLES);
    plan->memory_bytes[ADAPTER_SDRAM] = MARS_SDRAM_BYTES;
    plan->memory_bytes[ADAPTER_FRAME] = 2 * MARS_BUFFER_BYTES;
    plan->memory_users[ADAPTER_SDRAM] = 1u << CPU_MSH2 | 1u << CPU_SSH2;
    if (config->wiring.sdram_window)
        plan->memory_users[ADAPTER_SDRAM] |= 1u << CPU_M68K;
    plan->memory_users[ADAPTER_FRAME] = (1u << CPU_COUNT) - 1;
    plan->wants_history = config->observer.sound != NULL;
    plan->system_bytes = sizeof(struct adapter_segment) + padded_rom_bytes(config) +
                         debug_port_bytes(config->wiring) +
                         (config->servers ? sizeof(struct tap_area) : 0);
    plan->turn_time = FREE_TURN_CYCLES;
    plan->skew = FREE_SKEW_CYCLES;
    plan->ordered_parts =
        MARS_PARTS_COMM | MARS_PART_CMD_MASTER | MARS_PART_CMD_SLAVE | MARS_PART_FILL;
    plan->ordered_memories = 1u << ADAPTER_SDRAM;
}

static struct bus_plan plan_for(const struct machine_config *config)
{
    struct bus_plan plan = {
        .actor_count = system_actor_count(config->system),
        .schedule = config->schedule == MACHINE_LOCKSTEP ? BUS_LOCKSTEP
                    : config->schedule == MACHINE_FREE   ? BUS_FREE
                                                         : BUS_EXACT,
        .log_bytes = log_bytes_for(config->tuning.log_bytes),
        .note_bytes = listener_traces(&config->observer) ? sizeof(struct trace_event) : 0,
    };
    (config->system ? models_plan : plan_console)(config, &plan);
    return plan;
}

static void set_up_console(struct machine *machine, const struct machine_config *config)
{
    struct adapter_segment *console = machine->console = bus_system(&machine->bus);
    machine->view = (struct machine_view){
        .state = &console->orders,
        .state_bytes = (size_t)((uint8_t *)&console->picture - (uint8_t *)&console->orders),
        .draw_frame = &console->orders.draw_frame,
        .picture = &console->picture,
        .faults = &console->faults,
    };
    console->pal = config->pal;
    console->wiring = config->wiring;
    console->interpret = config->tuning.interpret;
    console->run_loops = config->tuning.run_loops;
    memcpy(console->pads, config->pads, sizeof console->pads);
    memcpy(console->profiling, config->profiling, sizeof console->profiling);
    console->rom_bytes = (uint32_t)padded_rom_bytes(config);
    memcpy(console->rom, config->rom, config->rom_bytes);
    memset(console->rom + config->rom_bytes, 0xff, console->rom_bytes - config->rom_bytes);
    console->has_tap = config->servers;
    if (config->servers)
        tap_area(console)->servers = *config->servers;
}

struct machine *machine_start(const struct machine_config *config, struct error *err)
{
    struct machine *machine = alloc_zeroed(1, sizeof *machine);
    struct bus_plan plan = plan_for(config);
    int fd = bus_create(&machine->bus, &plan);
    if (fd < 0) {
        error_format(err, "cannot make the bus's shared memory in /dev/shm: %s%s", strerror(errno),
                     errno == ENOSPC ? "; a run needs 2 MiB and its ROM's size there, so run fewer "
                                       "at once, or enlarge it as with `docker run --shm-size`"
                                     : "");
        free(machine);
        return NULL;
    }
    machine->system = config->system;
    machine->pal = config->pal;
    if (config->system)
        models_set_up(machine);
    else
        set_up_console(machine, config);
    listener_init(&machine->listener, &machine->bus, config);
    machine->given_turns = config->turns ? config->turns : "";
    machine->checked_at = uv_hrtime();
    bool started = children_start(&machine->children, config->system, fd, err);
    close(fd);
    if (started)
        return machine;
    machine_stop(machine);
    return NULL;
}

void machine_stop(struct machine *machine)
{
    children_end(&machine->children);
    listener_free(&machine->listener);
    bus_detach(&machine->bus);
    free(machine->turns);
    free(machine);
}

static bool has_halted(struct machine *machine)
{
    uint64_t stop = shared_get(&machine->bus.segment->stop);
    for (unsigned cpu = 0; cpu < system_actor_count(machine->system); cpu++) {
        struct inbox_peer *peer = &machine->listener.notes.peers[cpu];
        status_read(&machine->bus.segment->statuses[cpu], &peer->version, &peer->status);
        if (peer->status.halted_at != stop)
            return false;
    }
    return true;
}

bool machine_supervise(struct machine *machine, struct error *err)
{
    const struct machine_observer *observer = &machine->listener.observer;
    uint64_t now = uv_hrtime();
    if (now - machine->checked_at < (uint64_t)CHECK_MS * NS_PER_MS)
        return true;
    machine->checked_at = now;
    uint64_t committed = stamp_time(shared_get(&machine->bus.segment->committed));
    if (observer->progress)
        observer->progress(observer->context,
                           system_frame_at(machine->system, committed, machine->pal));
    return children_check(&machine->children, observer, err);
}

bool machine_await(struct machine *machine, bool (*is_done)(struct machine *), struct error *err)
{
    for (;;) {
        bool done = is_done(machine);
        listener_pump(&machine->listener, &machine->bus);
        if (!machine_supervise(machine, err))
            return false;
        if (done)
            break;
        bus_doze(&machine->bus, CHECK_MS);
    }
    bus_wait_over(&machine->bus);
    return true;
}

static bool run_to(struct machine *machine, uint64_t frames, bool draw, struct error *err)
{
    struct bus *bus = &machine->bus;
    *machine->view.draw_frame = draw ? frames : 0;
    shared_set(&bus->segment->stop, machine_frame_stamp(machine, frames));
    bus_wake(bus, bus_actors(bus));

    if (!machine_await(machine, has_halted, err))
        return false;
    machine_stand_at(machine, frames);
    if (machine->console)
        machine->console->orders.press_reset = false;
    return true;
}

bool machine_run(struct machine *machine, uint64_t frames, bool draw, struct error *err)
{
    if (machine->bus.segment->plan.schedule != BUS_FREE)
        return frames <= machine->frames || run_to(machine, frames, draw, err);
    /* A stop lines the CPUs up, so a free run has one at every frame, wanted or not. */
    while (machine->frames < frames) {
        turns_give(machine);
        if (!run_to(machine, machine->frames + 1, draw && machine->frames + 1 == frames, err))
            return false;
        turns_keep(machine);
    }
    return true;
}

void machine_set_pad(struct machine *machine, unsigned port, uint16_t buttons)
{
    machine->console->orders.pads[port] = buttons;
}

void machine_press_reset(struct machine *machine)
{
    machine->console->orders.press_reset = true;
}

void machine_set_faults(struct machine *machine, const struct fault *faults, size_t count)
{
    assert(count <= FAULT_LIST_LIMIT);
    machine->view.faults->count = count;
    for (size_t i = 0; i < count; i++)
        machine->view.faults->items[i] = faults[i];
}

struct machine_stats machine_stats(const struct machine *machine)
{
    struct bus_segment *segment = machine->bus.segment;
    struct machine_stats stats = {
        .busd_pid = machine->children.all[system_actor_count(machine->system)].process.pid,
        .history_events = shared_get(&segment->history_events),
    };
    for (unsigned cpu = 0; cpu < system_actor_count(machine->system); cpu++) {
        stats.pids[cpu] = machine->children.all[cpu].process.pid;
        stats.hand_offs[cpu] = segment->counters[cpu].hand_offs;
        stats.reruns[cpu] = segment->counters[cpu].reruns;
        stats.rerun_cycles[cpu] = segment->counters[cpu].rerun_time;
        stats.parked_cycles[cpu] = segment->counters[cpu].parked_time;
    }
    return stats;
}
