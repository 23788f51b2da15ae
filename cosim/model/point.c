/* Named points, and the faults that strike at them. */
#include "cosim/model/state.h"
#include "cosim/model/system.h"

#include <limits.h>

struct passage {
    struct model *model;
    struct model_strike strike;
};

/* One fault strikes at each pass; any other waits for the next. */
static void take_fault(void *context, struct fault_slot *slot, const struct fault *fault)
{
    struct passage *passage = context;
    struct model_board *board = passage->model->board;
    if (passage->strike.fault) {
        slot->phase = FAULT_WAITING;
        return;
    }
    passage->strike = (struct model_strike){system_fault(fault->kind), 0, fault->where};
    if (fault->kind == FAULT_FREEZE)
        board->frozen_until = fault->amount ? board->now + fault->amount : TIME_NEVER;
    else
        passage->strike.delay_ns = fault->amount;
    watch_trace(passage->model, (struct trace_event){.pc = fault->pc,
                                                     .address = fault->where,
                                                     .value = slot->index,
                                                     .kind = TRACE_FAULT,
                                                     .size = fault->kind});
    fault_slot_end(slot, fault);
}

struct model_strike model_pass(struct model *model, unsigned point)
{
    struct model_board *board = model->board;
    unsigned self = model_self(model);
    assert(point < MODEL_MAX_POINTS && model->info->points[point].actors >> self & 1);
    watch_trace(model,
                (struct trace_event){.pc = point + 1,
                                     .value = system_point_kinds(&model->info->points[point]),
                                     .kind = TRACE_POINT});

    struct passage passage = {.model = model};
    if (board->faults.kinds || board->now >= board->faults.next_time) {
        board->faults.look_from = 0; /* several points may be passed at one time */
        fault_cursor_advance(
            &board->faults, &model->segment->faults,
            (struct fault_boundary){
                .cpu = (enum cpu)self, .time = board->now, .pc = point + 1, .is_running = true},
            &(struct fault_target){.context = &passage, .armed = take_fault});
    }
    return passage.strike;
}

void model_send_at(struct model *model, unsigned point, unsigned channel, const void *message,
                   uint32_t extra_ns)
{
    struct model_strike strike = model_pass(model, point);
    assert(channel < MODEL_MAX_CHANNELS);
    size_t bytes = model->info->channels[channel].bytes;
    uint8_t copy[MODEL_MAX_MESSAGE_BYTES] = {0};
    if (bytes)
        memcpy(copy, message, bytes);
    if (strike.fault == MODEL_FLIP && strike.place / CHAR_BIT < bytes)
        copy[strike.place / CHAR_BIT] ^= 1u << strike.place % CHAR_BIT;
    if (strike.fault == MODEL_DOUBLE)
        model_send(model, channel, copy, extra_ns);
    if (strike.fault != MODEL_DROP)
        model_send(model, channel, copy, extra_ns + strike.delay_ns);
}
