#include "cosim/check/race/torn.h"

#include "cosim/base/bytes.h"
#include "cosim/check/types.h"

void torn_handler_store(struct torn *torn, struct race *race, const struct trace_event *event,
                        uint32_t spot, uint64_t entry_time)
{
    uint32_t old = load_sized(race->context->memory + spot, event->size);
    if (old == event->value || event->value & ~old)
        return;
    const struct moment *raised = shadow_at(&race->shadow, LAYER_WRITES, spot);
    if (raised->time && raised->actor == event->cpu && !(raised->mark & MARK_HANDLER))
        *torn =
            (struct torn){true, spot, *raised, check_moment(race->context, event), entry_time, 0};
}

/* Whether this instruction wrote `spot` between the raising of the flag and the interrupt. */
static bool wrote_before(const struct torn *torn, struct race *race, uint32_t pc, uint32_t spot)
{
    if (spot >= SPOT_FRAMES)
        return false;
    const struct moment *write = shadow_at(&race->shadow, LAYER_WRITES, spot);
    return write->pc == pc && write->time > torn->raised.time && write->time < torn->entry_time;
}

static void report(const struct torn *torn, struct check_context *context,
                   const struct trace_event *event, struct moment read)
{
    struct finding *finding =
        check_report(context, &(struct check_claim){.type = &sharing_types[TYPE_EARLY_FLAG],
                                                    .severity = SEVERITY_WARNING,
                                                    .role = "written",
                                                    .at = check_moment(context, event),
                                                    .address = event->address});
    if (!finding)
        return;
    check_say(finding, "%s writes 0x%08X after its interrupt handler has read it: the flag in ",
              actor_name(event->cpu), event->address);
    check_say_spot(finding, torn->flag_spot, 1);
    check_say(finding,
              " was set before the stores, so the handler took half-written data and cleared it");
    check_add_site(context, finding, "flag set", torn->raised);
    check_add_site(context, finding, "flag cleared", torn->cleared);
    check_add_site(context, finding, "read", read);
}

void torn_main_store(struct torn *torn, struct race *race, const struct trace_event *event,
                     uint32_t spot)
{
    if (!torn->store_pc && (wrote_before(torn, race, event->pc, spot - event->size) ||
                            wrote_before(torn, race, event->pc, spot + event->size)))
        torn->store_pc = event->pc;
    const struct moment *read = shadow_at(&race->shadow, event->cpu, spot);
    bool was_read = read->time > torn->entry_time && read->mark & MARK_HANDLER;
    if (event->pc == torn->store_pc && was_read && spot != torn->flag_spot)
        report(torn, race->context, event, *read);
    torn->is_armed = event->pc == torn->store_pc && !was_read;
}
