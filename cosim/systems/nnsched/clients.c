/* The way of a retrace to the scheduler's clients, and the two clients that submit tasks. */
#include "cosim/systems/nnsched/cpu.h"

static void show_next_picture(struct model *model, struct cpu *cpu)
{
    uint32_t picture = cpu->current_picture = cpu->next_picture;
    uint32_t buffer = picture % (uint32_t)model_parameter(model, BUFFERS);
    int32_t wait_us = (int32_t)((model_now(model) - cpu->swapped_at) / NS_PER_US);
    model_check(model, N4_BUFFER, picture <= cpu->rdp_done,
                "picture %u is shown before it is complete", picture);
    if (wait_us > model_value(model, SWAP_WAIT_US))
        model_set_value(model, SWAP_WAIT_US, wait_us);
    model_send(model, VI_ORIGIN, &buffer, signal_extra_ns(model));
}

void vi_manager_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    (void)thread;
    uint32_t message;
    if (!os_receive(&cpu->os, VI_QUEUE, &message))
        return;
    if (cpu->next_picture != cpu->current_picture)
        show_next_picture(model, cpu);
    if (cpu->fields++ % (uint32_t)model_parameter(model, RETRACE_FIELDS) == 0)
        os_post(&cpu->os, RETRACE_QUEUE, RETRACE_EVENT);
}

void event_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    enum { AWAIT_EVENT, BROADCAST };
    if (thread->step == AWAIT_EVENT) {
        thread->step += os_receive(&cpu->os, RETRACE_QUEUE, &cpu->event);
        return;
    }
    for (uint32_t i = cpu->client_count; i-- > 0;)
        if (!os_post(&cpu->os, cpu->clients[i],
                     cpu->event == RETRACE_EVENT ? CLIENT_RETRACE : CLIENT_PRE_NMI))
            model_count(model, LOST_MESSAGES);
    thread->step = AWAIT_EVENT;
}

static void lag(struct model *model, struct cpu *cpu, enum parameter lag_us, enum point point)
{
    uint64_t delay_ns = parameter_ns(model, lag_us) + model_pass(model, point).delay_ns;
    if (delay_ns)
        os_sleep(&cpu->os, model_now(model) + delay_ns);
}

/* A reply is a hang's worth overdue after twice its work, and the patience. */
static void expect_reply(struct model *model, enum rule rule, enum parameter work_us)
{
    uint64_t work_ns = parameter_ns(model, work_us) + parameter_ns(model, RDP_US);
    model_set_deadline(model, rule,
                       model_now(model) + 2 * work_ns +
                           (uint64_t)model_parameter(model, PATIENCE_FIELDS) * FIELD_NS);
}

static bool take_reply(struct model *model, struct cpu *cpu, enum queue_id queue, uint32_t *replies)
{
    uint32_t serial;
    if (!os_receive(&cpu->os, queue, &serial))
        return false;
    ++*replies;
    model_check(model, N3_REPLY, serial == *replies, "reply %u comes in place of %u", serial,
                *replies);
    return true;
}

static void submit_audio(struct model *model, struct cpu *cpu)
{
    if (cpu->audio_requests == cpu->audio_replies) {
        cpu->audio_start_by = model_now(model) + parameter_ns(model, YIELD_US) +
                              parameter_ns(model, OVERHEAD_US) +
                              (uint64_t)model_parameter(model, POLL_CYCLES) * RCP_CYCLE_NS;
        model_set_deadline(model, N5_START, cpu->audio_start_by);
    }
    expect_reply(model, N6_NO_AUDIO, AUDIO_US);
    for (int32_t i = 0; i < model_parameter(model, AUDIO_REQUESTS); i++)
        os_post(&cpu->os, AUDIO_QUEUE, ++cpu->audio_requests);
}

enum client_step { AWAIT_RETRACE, REQUEST, AWAIT_REPLIES };

bool client_is_due(const struct cpu *cpu)
{
    const struct thread *client = &cpu->os.threads[CLIENT];
    return client->state == RUNNABLE &&
           (client->step != AWAIT_REPLIES || cpu->os.queues[CLIENT_QUEUE].count);
}

/* It falls silent at a pre-NMI. */
void client_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    uint32_t message;
    if (thread->step == REQUEST) {
        submit_audio(model, cpu);
        thread->step = AWAIT_REPLIES;
    } else if (thread->step == AWAIT_REPLIES) {
        if (take_reply(model, cpu, AUDIO_REPLIES, &cpu->audio_replies) &&
            cpu->audio_replies == cpu->audio_requests) {
            model_set_deadline(model, N6_NO_AUDIO, MODEL_NEVER);
            thread->step = AWAIT_RETRACE;
        }
    } else if (os_receive(&cpu->os, CLIENT_QUEUE, &message)) {
        if (message == CLIENT_PRE_NMI) {
            model_count(model, PRE_NMIS);
        } else if (!model_value(model, PRE_NMIS) && model_parameter(model, AUDIO_REQUESTS)) {
            lag(model, cpu, AUDIO_LAG_US, AT_AUDIO_SUBMIT);
            thread->step = REQUEST;
        }
    }
}

void game_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    enum { PREPARE, SUBMIT, AWAIT_REPLY };
    if (thread->step == PREPARE) {
        lag(model, cpu, GAME_LAG_US, AT_GAME_SUBMIT);
        thread->step = SUBMIT;
    } else if (thread->step == SUBMIT) {
        if (!os_send(&cpu->os, GRAPHICS_QUEUE, cpu->game_requests + 1))
            return;
        cpu->game_requests++;
        expect_reply(model, N6_NO_GRAPHICS, GRAPHICS_US);
        bool has_room =
            cpu->game_requests - cpu->game_replies < (uint32_t)model_parameter(model, GAME_TASKS);
        thread->step = has_room || cpu_is(model, FULL_REPLY_QUEUE) ? PREPARE : AWAIT_REPLY;
    } else if (take_reply(model, cpu, GAME_REPLIES, &cpu->game_replies)) {
        model_set_deadline(model, N6_NO_GRAPHICS, MODEL_NEVER);
        thread->step = PREPARE;
    }
}
