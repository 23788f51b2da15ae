#include "cosim/debugger/timeline.h"

#include "shm/alloc.h"

/* Between those that are taken on the way forwards, where a scenario may stop at every frame. */
enum { LEAST_SNAPSHOT_FRAMES = 16 };

static void note_input(struct timeline *timeline)
{
    const struct adapter_orders *orders = &machine_console(timeline->machine)->orders;
    struct timeline_input input = {
        timeline->frame, {orders->pads[0], orders->pads[1]}, orders->press_reset};
    if (timeline->input_count) {
        const struct timeline_input *last = &timeline->inputs[timeline->input_count - 1];
        if (input.frame <= last->frame ||
            (!input.press_reset && memcmp(input.pads, last->pads, sizeof input.pads) == 0))
            return;
    }
    timeline->inputs = alloc_room(timeline->inputs, &timeline->input_capacity,
                                  timeline->input_count + 1, sizeof input);
    timeline->inputs[timeline->input_count++] = input;
}

/* Returns the frame of the next change. */
static uint64_t give_input(struct timeline *timeline)
{
    const struct timeline_input *end = timeline->inputs + timeline->input_count, *next = end;
    while (next[-1].frame > timeline->frame)
        next--;
    struct adapter_orders *orders = &machine_console(timeline->machine)->orders;
    memcpy(orders->pads, next[-1].pads, sizeof orders->pads);
    orders->press_reset = next[-1].press_reset && next[-1].frame == timeline->frame;
    return next < end ? next->frame : TIME_NEVER;
}

/* The machine has the turns up to where it stands, and forgets them when it goes back. */
static void keep_turns(struct timeline *timeline)
{
    const char *turns = machine_turns(timeline->machine);
    if (strlen(turns) <= strlen(timeline->turns))
        return;
    free(timeline->turns);
    timeline->turns = text_format("%s", turns);
}

static void take_snapshot(struct timeline *timeline)
{
    struct snapshots *snapshots = &timeline->snapshots;
    if (snapshots->count && snapshots_find(snapshots, timeline->frame)->frame == timeline->frame)
        return;
    struct snapshot snapshot = {timeline->frame, .machine = machine_snapshot(timeline->machine)};
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        snapshot.next_edits[cpu] = timeline->area->results[cpu].next_edit;
    snapshots_add(snapshots, snapshot);
}

static bool restore(struct timeline *timeline, const struct snapshot *snapshot)
{
    const struct report *report = timeline->run->now.report;
    keep_turns(timeline);
    if (!machine_restore(timeline->machine, snapshot->machine, timeline->err))
        return false;
    machine_follow_turns(timeline->machine, timeline->turns);
    machine_set_faults(timeline->machine, report->faults, report->fault_count);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        timeline->area->results[cpu].next_edit = snapshot->next_edits[cpu];
    timeline->frame = snapshot->frame;
    timeline->shown.stamp = STAMP_NEVER;
    return true;
}

static void clear_orders(struct tap_area *area)
{
    area->copy_at = (struct tap_moment){STAMP_NEVER, false};
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        memset(&area->orders[cpu], 0, offsetof(struct tap_orders, points));
        area->orders[cpu].spy_from = TIME_NEVER;
        area->results[cpu] = (struct tap_results){.next_edit = area->results[cpu].next_edit};
        shared_set(&area->earliest_hits[cpu], STAMP_NEVER);
    }
}

bool timeline_init(struct timeline *timeline, struct run *run, struct error *err)
{
    *timeline =
        (struct timeline){run, run->now.machine, tap_area(machine_console(run->now.machine)), err,
                          .shown.stamp = STAMP_NEVER};
    timeline->faults = alloc_zeroed(FAULT_LIST_LIMIT, sizeof *timeline->faults);
    timeline->fault_stamps = alloc_zeroed(FAULT_LIST_LIMIT, sizeof *timeline->fault_stamps);
    timeline->turns = text_format("%s", run->options->turns ? run->options->turns : "");
    machine_set_gate(timeline->machine, &timeline->gate);
    if (!machine_step_aside(timeline->machine, err))
        return false;
    note_input(timeline);
    take_snapshot(timeline);
    timeline->frame = TIME_NEVER;
    return true;
}

void timeline_free(struct timeline *timeline)
{
    snapshots_drop_from(&timeline->snapshots, 0);
    free(timeline->inputs);
    free(timeline->turns);
    free(timeline->faults);
    free(timeline->fault_stamps);
}

bool timeline_play(struct timeline *timeline, uint64_t frame, bool draw)
{
    while (timeline->frame < frame) {
        uint64_t next = time_min(frame, give_input(timeline));
        if (!machine_run(timeline->machine, next, draw && next == frame, timeline->err))
            return false;
        timeline->frame = next;
    }
    return true;
}

/* Leaves snapshots at half the distance, a quarter and so on, for a walk backwards. */
bool timeline_seek(struct timeline *timeline, uint64_t frame)
{
    const struct snapshot *snapshot = snapshots_find(&timeline->snapshots, frame);
    if ((timeline->frame > frame || timeline->frame < snapshot->frame) &&
        !restore(timeline, snapshot))
        return false;
    clear_orders(timeline->area);
    while (timeline->frame < frame) {
        if (!timeline_play(timeline, (timeline->frame + frame + 1) / 2, false))
            return false;
        take_snapshot(timeline);
    }
    return true;
}

uint64_t timeline_next_due(const struct timeline *timeline)
{
    const struct run *run = timeline->run;
    return timeline->is_finished ? run->now.frame
                                 : time_min(run->next_frame, run->now.scenario->frames);
}

bool timeline_advance(struct timeline *timeline, uint64_t frame)
{
    struct run *run = timeline->run;
    uint64_t end = timeline_stamp_of(timeline, frame);
    bool is_due = frame == timeline_next_due(timeline) && !timeline->is_finished;
    timeline->gate.is_open = true;
    bool ok = timeline_play(timeline, frame, is_due && run_draws(run, (uint32_t)frame));
    gate_close(&timeline->gate, end);
    if (!ok)
        return false;
    if (frame >= snapshots_find(&timeline->snapshots, frame)->frame + LEAST_SNAPSHOT_FRAMES)
        take_snapshot(timeline);
    if (!is_due || timeline->gate.heard < end)
        return true;
    ok = run_until(run, (uint32_t)frame, timeline->err);
    /* Only now, since the guest's exit makes a frame the last. */
    timeline->is_finished = frame == run->now.scenario->frames;
    if (timeline->is_finished)
        return ok && run_finish(run, timeline->err);
    note_input(timeline);
    return ok;
}

static bool have_all_copied(const struct tap_area *area)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (!area->results[cpu].has_copied)
            return false;
    return true;
}

bool timeline_show(struct timeline *timeline, struct tap_moment moment)
{
    if (timeline->shown.stamp == moment.stamp && timeline->shown.in_slot == moment.in_slot)
        return true;
    if (!timeline_seek(timeline, timeline_frame_of(timeline, moment.stamp)))
        return false;
    timeline->area->copy_at = moment;
    /* A CPU's next boundary may lie in the next frame. */
    while (!have_all_copied(timeline->area))
        if (!timeline_play(timeline, timeline->frame + 1, false))
            return false;
    timeline->frame = TIME_NEVER;
    timeline->shown = moment;
    return machine_show_copy(timeline->machine, timeline->err);
}

/* The checks cannot go back, so they start again at power-on and catch up. */
static bool restart_run(struct timeline *timeline)
{
    struct run *run = timeline->run;
    if (!timeline_seek(timeline, 0))
        return false;
    run->now.machine = NULL;
    run_end(run);
    report_free(run->now.report);
    run->now.machine = timeline->machine;
    timeline->gate.heard = 0;
    timeline->is_finished = false;
    return run_begin(run, timeline->err);
}

/* Keeps those up to the end of `frame`, so that what has been seen of it stays so. */
static void cut_turns(struct timeline *timeline, uint64_t frame)
{
    keep_turns(timeline);
    char *end = timeline->turns;
    for (uint64_t i = 0; *end && i <= frame; i++)
        end += strcspn(end, " ") + (strchr(end, ' ') != NULL);
    *end = '\0';
    machine_follow_turns(timeline->machine, timeline->turns);
}

/* The run is about to differ from this stamp on. */
static bool forget_after(struct timeline *timeline, uint64_t stamp)
{
    struct tap_area *area = timeline->area;
    uint64_t frame = timeline_frame_of(timeline, stamp);
    for (struct tap_edits *edits = area->edits; edits < area->edits + CPU_COUNT; edits++)
        while (edits->count && edits->items[edits->count - 1].stamp > stamp)
            edits->count--;
    while (timeline->fault_count && timeline->fault_stamps[timeline->fault_count - 1] > stamp)
        timeline->fault_count--;
    while (timeline->inputs[timeline->input_count - 1].frame > frame)
        timeline->input_count--;
    cut_turns(timeline, frame);
    snapshots_drop_from(&timeline->snapshots, frame + 1);
    timeline->is_edited = true;
    bool ok = stamp >= timeline->gate.heard || restart_run(timeline);
    timeline->frame = TIME_NEVER;
    timeline->shown.stamp = STAMP_NEVER;
    return ok;
}

static bool give_faults(struct timeline *timeline)
{
    return run_set_faults(timeline->run, timeline->faults, timeline->fault_count, timeline->err);
}

bool timeline_edit(struct timeline *timeline, struct tap_edit edit)
{
    if (!forget_after(timeline, edit.stamp))
        return false;
    /* Of one stamp, those in the slot come before those at the boundary after it. */
    struct tap_edit *edits = timeline->area->edits[edit.cpu].items;
    size_t place = timeline->area->edits[edit.cpu].count++;
    for (; place > 0 && edits[place - 1].stamp == edit.stamp &&
           edits[place - 1].in_slot < edit.in_slot;
         place--)
        edits[place] = edits[place - 1];
    edits[place] = edit;
    return give_faults(timeline);
}

bool timeline_inject(struct timeline *timeline, uint64_t stamp, struct fault fault)
{
    if (!forget_after(timeline, stamp))
        return false;
    timeline->faults[timeline->fault_count] = fault;
    timeline->fault_stamps[timeline->fault_count++] = stamp;
    return give_faults(timeline);
}
