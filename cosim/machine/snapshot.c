/* Snapshots. At a stop, all guest state is plain data in the segment. */
#include "cosim/machine/state.h"

#include "shm/alloc.h"
#include "shm/rewind.h"

enum { STATE_AREA = BUS_MEMORIES, AREA_COUNT };

struct machine_snapshot {
    uint64_t frames;
    struct adapter_shared heard;
    size_t turns_length, fault_count;
    struct fault faults[]; /* and after them the areas */
};

struct area {
    void *start;
    size_t bytes;
};

static struct area area_of(const struct machine *machine, unsigned index)
{
    if (index == STATE_AREA)
        return (struct area){machine->view.state, machine->view.state_bytes};
    return (struct area){bus_memory(&machine->bus, index),
                         machine->bus.segment->plan.memory_bytes[index]};
}

struct machine_snapshot *machine_snapshot(const struct machine *machine)
{
    const struct fault_list *faults = machine->view.faults;
    size_t fault_bytes = faults->count * sizeof *faults->items;
    size_t bytes = fault_bytes;
    for (unsigned i = 0; i < AREA_COUNT; i++)
        bytes += area_of(machine, i).bytes;
    struct machine_snapshot *snapshot = alloc_checked(malloc(sizeof *snapshot + bytes));
    snapshot->frames = machine->frames;
    snapshot->heard = machine->listener.shared;
    snapshot->fault_count = faults->count;
    void *next = mempcpy(snapshot->faults, faults->items, fault_bytes);
    for (unsigned i = 0; i < AREA_COUNT; i++)
        next = mempcpy(next, area_of(machine, i).start, area_of(machine, i).bytes);
    snapshot->turns_length = machine->turns_length;
    return snapshot;
}

static bool stands_aside(struct machine *machine)
{
    return rewind_is_ready(&machine->bus);
}

bool machine_step_aside(struct machine *machine, struct error *err)
{
    rewind_begin(&machine->bus);
    return machine_await(machine, stands_aside, err);
}

bool machine_restore(struct machine *machine, const struct machine_snapshot *snapshot,
                     struct error *err)
{
    if (!machine_step_aside(machine, err))
        return false;
    machine_stand_at(machine, snapshot->frames);
    machine->listener.shared = snapshot->heard;
    machine_set_faults(machine, snapshot->faults, snapshot->fault_count);
    const char *next = (const char *)(snapshot->faults + snapshot->fault_count);
    for (unsigned i = 0; i < AREA_COUNT; i++) {
        struct area area = area_of(machine, i);
        memcpy(area.start, next, area.bytes);
        next += area.bytes;
    }
    turns_cut(machine, snapshot->turns_length);

    uint64_t stamp = machine_frame_stamp(machine, machine->frames);
    inbox_rewind(&machine->listener.notes, stamp);
    rewind_finish(&machine->bus, stamp);
    return true;
}
