/* What an actor shows the observer: values, broken rules and missed deadlines. They are part of its
 * state, so a rerun takes them back. */
#include "cosim/model/state.h"

#include <stdarg.h>
#include <stdio.h>

void watch_trace(struct model *model, struct trace_event event)
{
    struct actor *actor = &model->actor;
    event.time = actor_stamp(actor, model->board->now);
    event.cpu = (uint8_t)model_self(model);
    if (actor->bus.segment->plan.note_bytes && !actor_has_noted(actor, event.time))
        memcpy(actor_add_notes(actor, sizeof event), &event, sizeof event);
}

int32_t model_value(const struct model *model, unsigned value)
{
    assert(value < MODEL_MAX_VALUES && model->info->values[value].actors >> model_self(model) & 1);
    return model->board->values[value];
}

void model_set_value(struct model *model, unsigned value, int32_t number)
{
    bool changes = model_value(model, value) != number;
    uint32_t display = model->info->values[value].display;
    model->board->values[value] = number;
    if (display == MODEL_PLOT || (display == MODEL_LANE && changes))
        watch_trace(model, (struct trace_event){
                               .address = value, .value = (uint32_t)number, .kind = TRACE_VALUE});
}

bool model_check(struct model *model, unsigned rule, bool holds, const char *format, ...)
{
    assert(rule < MODEL_MAX_RULES && model->info->rules[rule].name[0]);
    struct model_breach *breach = &model->board->breaches[rule];
    if (holds || breach->count++)
        return holds;
    breach->time = model->board->now;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(breach->message, sizeof breach->message, format, arguments);
    va_end(arguments);
    return false;
}

void model_set_deadline(struct model *model, unsigned rule, uint64_t time)
{
    struct model_board *board = model->board;
    assert(rule < MODEL_MAX_RULES);
    board->deadlines[rule] = time;
    board->first_deadline = TIME_NEVER;
    for (unsigned i = 0; i < MODEL_MAX_RULES; i++)
        board->first_deadline = time_min(board->first_deadline, board->deadlines[i]);
}

void watch_deadlines(struct model *model)
{
    struct model_board *board = model->board;
    for (unsigned rule = 0; board->first_deadline <= board->now; rule++) {
        if (board->deadlines[rule] <= board->now) {
            model_check(model, rule, false, "%s", model->info->rules[rule].title);
            model_set_deadline(model, rule, TIME_NEVER);
        }
    }
}
