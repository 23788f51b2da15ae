/* What a tap does at given moments: edits, and the copy of the state. */
#include "cosim/gdb/server.h"
#include "cosim/tap/hits.h"
#include "shm/alloc.h"

/* Later than any run, and small enough to add to. */
#define UNTIL_RELEASED (UINT64_C(1) << 56)

/* The first time at which this CPU has reached a stamp. */
static uint64_t time_of(const struct tap *tap, uint64_t stamp)
{
    return stamp_time_for(stamp, tap->adapter->cpu);
}

/* NULL if this CPU has no more. */
static const struct tap_edit *next_edit(const struct tap *tap)
{
    const struct tap_edits *edits = &tap->area->edits[tap->adapter->cpu];
    return tap->results->next_edit < edits->count ? &edits->items[tap->results->next_edit] : NULL;
}

static void apply_edit(struct tap *tap, const struct tap_edit *edit, uint64_t time)
{
    void *context = tap->adapter->actor.model.context;
    struct fault_cursor *faults = &tap->adapter->state->faults;
    if (edit->kind == TAP_SET_REGISTER) {
        tap->board.set_register(context, edit->address, edit->value);
    } else if (edit->kind == TAP_STORE) {
        tap->board.store(context, edit->address, edit->size, edit->value);
    } else {
        faults->held_until =
            edit->kind == TAP_HOLD && !edit->value ? UNTIL_RELEASED : time + edit->value;
        fault_cursor_review(faults);
    }
}

static void apply_edits(struct tap *tap, uint64_t time, bool in_slot)
{
    tap->is_editing = true;
    for (const struct tap_edit *edit; (edit = next_edit(tap)) &&
                                      time >= time_of(tap, edit->stamp) &&
                                      edit->in_slot == in_slot;) {
        apply_edit(tap, edit, time);
        tap_set_result(tap, &tap->results->next_edit, tap->results->next_edit + 1);
    }
    tap->is_editing = false;
}

/* Every line counts as read, so that a store which comes late has the copy made again. A free run
 * has no late stores, and a read would cost it a turn. */
static void copy_memory(struct actor *actor, uint64_t time, unsigned memory, uint8_t *to)
{
    uint32_t bytes = actor->bus.segment->plan.memory_bytes[memory];
    if (actor->is_free)
        replica_catch_up_memory(actor, memory, STAMP_NEVER);
    for (uint32_t offset = 0; !actor->is_free && offset < bytes; offset += BUS_LINE_BYTES)
        actor_read_memory(actor, time, memory, offset, BUS_LINE_BYTES);
    memcpy(to, actor->images[memory].bytes, bytes);
}

static void copy_state(struct tap *tap, uint64_t time)
{
    struct adapter *adapter = tap->adapter;
    struct actor *actor = &adapter->actor;
    struct tap_copy *copy = &tap->area->copy;
    enum cpu focus = stamp_actor(tap->area->copy_at.stamp);
    if (adapter->cpu == focus) {
        actor_read_parts(actor, time, actor->is_free ? 0 : BUS_EVERY_PART);
        copy->shared = adapter->state->shared;
        copy_memory(actor, time, ADAPTER_FRAME, copy->frame);
    }
    bool has_sdram = actor->bus.segment->plan.memory_users[ADAPTER_SDRAM] >> focus & 1;
    if (adapter->cpu == (has_sdram ? focus : CPU_MSH2))
        copy_memory(actor, time, ADAPTER_SDRAM, copy->sdram);
    ptrdiff_t offset = (const uint8_t *)tap->board.state - (const uint8_t *)adapter->segment;
    memcpy(copy->boards + offset - TAP_BOARDS_START, tap->board.state, tap->board.state_bytes);
    tap_set_result(tap, &tap->results->has_copied, true);
}

static bool copies_in_slot(const struct tap *tap)
{
    struct tap_moment at = tap->area->copy_at;
    return at.in_slot && stamp_actor(at.stamp) == tap->adapter->cpu && !tap->results->has_copied;
}

static uint64_t copy_time(const struct tap *tap)
{
    return tap->results->has_copied ? TIME_NEVER : time_of(tap, tap->area->copy_at.stamp);
}

static bool tell(void *context, const struct spy_event *event)
{
    struct tap *tap = context;
    if (tap->is_editing)
        return false;
    if (event->is_write)
        tap->last_write = *event;
    bool awaits_slot = tap->spy.code_filter == tap->all_code;
    if (awaits_slot && event->in_slot && !event->size) {
        apply_edits(tap, event->time, true);
        if (copies_in_slot(tap) && event->time >= copy_time(tap))
            copy_state(tap, event->time);
    }
    return hits_judge(tap, event) || awaits_slot;
}

static void set_spy(struct tap *tap, bool wants_hits, bool awaits_slot)
{
    uint32_t kinds = 0;
    for (uint32_t i = 0; wants_hits && i < tap->orders->point_count; i++)
        kinds |= tap->orders->points[i].kinds;
    tap->spy.code_filter = awaits_slot ? tap->all_code : tap->orders->code_filter;
    tap->spy.wants_reads = kinds & TAP_READ;
    tap->spy.wants_writes = kinds & TAP_ANY_WRITE;
    tap->board.set_spy(tap->adapter->actor.model.context,
                       wants_hits || awaits_slot ? &tap->spy : NULL);
}

uint64_t tap_attend(struct tap *tap, uint64_t time)
{
    apply_edits(tap, time, false);
    if (time >= copy_time(tap) && !copies_in_slot(tap))
        copy_state(tap, time);

    /* No run ends before a delay slot, so one is awaited from the start of its frame. */
    const struct tap_edit *edit = next_edit(tap);
    bool edits_in_slot = edit && edit->in_slot;
    set_spy(tap, hits_are_wanted(tap, time),
            copies_in_slot(tap) ||
                (edits_in_slot && stamp_time(edit->stamp) < tap->adapter->state->frame_end));

    uint64_t due = copies_in_slot(tap) ? TIME_NEVER : copy_time(tap);
    if (edit)
        due = time_min(due, time_max(time_of(tap, edit->stamp), time + 1));
    return time < tap->orders->spy_from ? time_min(due, tap->orders->spy_from) : due;
}

void tap_note_write(struct tap *tap, uint64_t time, uint32_t address, unsigned size, uint32_t value)
{
    hits_judge(tap, &(struct spy_event){time, time - 1, .address = address, .value = value,
                                        .size = (uint8_t)size, .is_write = true});
}

struct tap *tap_new(struct adapter *adapter, const struct tap_board *board)
{
    struct tap_area *area = tap_area(adapter->segment);
    if (!area)
        return NULL;
    struct tap *tap = alloc_zeroed(1, sizeof *tap);
    *tap = (struct tap){
        adapter,
        *board,
        area,
        &area->orders[adapter->cpu],
        &area->results[adapter->cpu],
        .spy = {tap, .tell = tell, .interrupted = hits_note_interrupt, .covers = hits_cover}};
    memset(tap->all_code, 1, sizeof tap->all_code);
    adapter->on_fill = hits_note_fill;
    adapter->fill_context = tap;
    gdb_server_start(adapter->cpu, area->servers.first_port + adapter->cpu,
                     area->servers.links[adapter->cpu]);
    return tap;
}
