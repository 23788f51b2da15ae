#include "cosim/systems/raybox/monitor.h"

/* A view that has been latched is looked for among the newest so many, and as the last shown. */
enum { REMEMBERED_VIEWS = 64 };

void monitor_wires(const struct model *model, struct monitor *monitor,
                   const struct receiver *receiver)
{
    const struct wires *wires = &receiver->wires;
    unsigned last_step = receiver->step_count - 1;
    monitor->newest_serial = wires->serial;
    if (wires->serial == monitor->lost_serial)
        return;
    if (wires->outcome == CUT_SHORT && wires->deselects && !monitor->cut_ends_at) {
        monitor->cut_ends_at = receiver_step_edge(receiver, last_step) + SETTLING_EDGES;
        bool is_settling = monitor->sent[1].serial &&
                           monitor->sent[1].final_edge + SETTLING_EDGES > receiver->edge;
        monitor->completed_by_cut = receiver->completed + is_settling;
    } else if (wires->outcome == WHOLE || wires->outcome == WHOLE_SHORT) {
        unsigned final_step = variant_of(model) == SPI_SHORT ? last_step : 2u * wires->pulses;
        monitor->sent[0] = monitor->sent[1];
        monitor->sent[1] = (struct sent_payload){
            receiver_step_edge(receiver, final_step), wires->serial,
            wires->outcome == WHOLE ? payload_bits(variant_of(model)) : SHORT_BITS};
    }
}

void monitor_cut(struct model *model, struct monitor *monitor, const struct receiver *receiver)
{
    model_check(model, R4, receiver->completed == monitor->completed_by_cut,
                "a transfer that stopped short has changed the holding bank");
    monitor->cut_ends_at = 0;
}

/* A number for the blanking interval that an edge is in, or 0. */
static uint64_t blank_at(uint64_t edge)
{
    uint64_t line = edge / LINE_CLOCKS, into_frame = line % FRAME_LINES;
    if (into_frame >= VISIBLE_LINES)
        return line - into_frame + VISIBLE_LINES;
    return edge % LINE_CLOCKS >= VISIBLE_CLOCKS ? line + 1 : 0;
}

void monitor_direct_write(struct model *model, struct monitor *monitor,
                          const struct port_write *write, uint64_t edge)
{
    if (write->ordinal == 0)
        monitor->blank = blank_at(edge);
    model_check(model, R6, monitor->blank && blank_at(edge) == monitor->blank,
                "write %u of payload %u falls in column %u of line %u", write->ordinal + 1u,
                write->serial, (unsigned)(edge % LINE_CLOCKS),
                (unsigned)(edge / LINE_CLOCKS % FRAME_LINES));
}

static bool is_view(const struct model *model, const struct view *view, uint32_t serial,
                    unsigned bits)
{
    struct view sent = serial ? view_rounded(view_numbered(model, serial), bits) : view_at_reset;
    return view_equals(view, &sent);
}

static bool is_view_in_any_form(const struct model *model, const struct view *view, uint32_t serial)
{
    return is_view(model, view, serial, payload_bits(variant_of(model))) ||
           (variant_of(model) == SPI_SHORT && is_view(model, view, serial, SHORT_BITS));
}

bool monitor_knows(const struct model *model, const struct monitor *monitor,
                   const struct view *view)
{
    for (uint32_t age = 0; age < REMEMBERED_VIEWS && age < monitor->newest_serial; age++)
        if (is_view_in_any_form(model, view, monitor->newest_serial - age))
            return true;
    return is_view_in_any_form(model, view, 0) ||
           is_view_in_any_form(model, view, monitor->sent[1].serial) ||
           is_view_in_any_form(model, view, monitor->shown_serial);
}

void monitor_latch(struct model *model, struct monitor *monitor, const struct view *live,
                   uint64_t edge)
{
    bool is_whole = model_check(model, R2_LATCHED, monitor_knows(model, monitor, live),
                                "the latch takes a view that the host never sent");
    if (!is_whole || variant_of(model) >= ADDRESSED)
        return;
    struct sent_payload due = monitor->sent[monitor->sent[1].final_edge + SETTLING_EDGES <= edge];
    bool is_due = model_check(model, R3, is_view(model, live, due.serial, due.bits),
                              "the latch does not take payload %u, whose last edge was %u clocks "
                              "before it",
                              due.serial, (unsigned)(edge - due.final_edge));
    if (is_due && due.serial != monitor->shown_serial) {
        monitor->shown_serial = due.serial;
        model_set_value(model, FINAL_EDGE, (int32_t)(due.final_edge % FRAME_CLOCKS));
        model_set_value(model, TO_LIVE_CLOCKS, (int32_t)(edge - due.final_edge));
    }
}
