/* The CPU: interrupts, and one step of one thread at a time. */
#include "cosim/systems/nnsched/cpu.h"

enum { STEP, VI_MANAGER_PRIORITY = 254 };

static void cpu_start(struct model *model, void *state)
{
    static const enum parameter priorities[] = {[EVENT] = EVENT_PRIORITY,
                                                [AUDIO] = AUDIO_PRIORITY,
                                                [GRAPHICS] = GRAPHICS_PRIORITY,
                                                [CLIENT] = CLIENT_PRIORITY,
                                                [GAME] = GAME_PRIORITY};
    struct cpu *cpu = state;
    cpu->os.threads[VI_MANAGER].priority = VI_MANAGER_PRIORITY;
    for (enum thread_id id = EVENT; id < THREAD_COUNT; id++)
        cpu->os.threads[id].priority = (uint32_t)model_parameter(model, priorities[id]);
    cpu->os.wakes_first_comer = cpu_is(model, FIRST_COME_WAKE);
    cpu->os.never_preempts = cpu_is(model, NO_PREEMPTION);
    cpu->clients[cpu->client_count++] = CLIENT_QUEUE;
    if (model_parameter(model, DEAF_CLIENT))
        cpu->clients[cpu->client_count++] = DEAF_QUEUE;
    cpu->audio_start_by = MODEL_NEVER;
    model_set_timer(model, STEP, 0);
}

static void note_halt(struct model *model, struct cpu *cpu, const struct sp_status *status)
{
    cpu->sp_is_busy = false;
    cpu->sp_has_yielded = status->has_yielded;
    if (!status->has_yielded)
        *(status->task.is_audio ? &cpu->audio_done : &cpu->rsp_done) = status->task.serial;
    cpu->owed_interrupts++;
    model_set_deadline(model, N2_MISSING, model_now(model) + FIELD_NS);
}

static void note_rsp_interrupt(struct model *model, struct cpu *cpu)
{
    model_count(model, RSP_INTERRUPTS);
    if (model_check(model, N2_EXTRA, cpu->owed_interrupts > 0, "the RSP interrupts with no halt"))
        cpu->owed_interrupts--;
    if (!cpu->owed_interrupts)
        model_set_deadline(model, N2_MISSING, MODEL_NEVER);
}

static void cpu_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    static const enum event_code events[] = {[SP_INTERRUPT] = RSP_EVENT,
                                             [DP_INTERRUPT] = RDP_EVENT,
                                             [VI_INTERRUPT] = RETRACE_EVENT,
                                             [PRE_NMI] = PRE_NMI_EVENT};
    struct cpu *cpu = state;
    if (channel == SP_STATUS) {
        note_halt(model, cpu, message);
    } else if (channel == SP_INTERRUPT) {
        note_rsp_interrupt(model, cpu);
    } else if (channel == DP_INTERRUPT) {
        cpu->rdp_done = *(const uint32_t *)message;
        model_count(model, RDP_INTERRUPTS);
    } else if (channel == VI_INTERRUPT) {
        model_check(model, N5_FINISH, cpu->audio_done == cpu->audio_requests,
                    "audio task %u has not finished by the next retrace", cpu->audio_requests);
    }
    if (channel != SP_STATUS)
        cpu->pending[events[channel] - RETRACE_EVENT]++;
    if (cpu->is_resting)
        model_set_timer(model, STEP, model_now(model));
}

void cpu_post_rsp_message(struct model *model, struct cpu *cpu)
{
    model_check(model, N2_EXTRA, !cpu->os.queues[RSP_QUEUE].count,
                "the RSP queue holds two messages");
    os_post(&cpu->os, RSP_QUEUE, RSP_EVENT);
}

static void take_interrupts(struct model *model, struct cpu *cpu)
{
    static const enum queue_id queues[] = {VI_QUEUE, RSP_QUEUE, RDP_QUEUE, RETRACE_QUEUE};
    os_ring_alarms(&cpu->os, model_now(model));
    for (enum event_code event = RETRACE_EVENT; event <= PRE_NMI_EVENT; event++) {
        for (uint32_t *pending = &cpu->pending[event - RETRACE_EVENT]; *pending; --*pending) {
            if (event == RSP_EVENT)
                cpu_post_rsp_message(model, cpu);
            else
                os_post(&cpu->os, queues[event - RETRACE_EVENT], event);
        }
    }
}

void cpu_pass(struct model *model, struct cpu *cpu, enum point point)
{
    uint32_t delay_ns = model_pass(model, point).delay_ns;
    if (!delay_ns || client_is_due(cpu))
        return;
    cpu->held_until = model_now(model) + delay_ns;
    if (cpu->os.running == AUDIO && cpu->audio_start_by != MODEL_NEVER)
        model_set_deadline(model, N5_START, cpu->audio_start_by += delay_ns);
}

/* With the CPU idle, whoever waits must have something to wait for. */
static void check_waits(struct model *model, const struct cpu *cpu)
{
    bool rsp_will_speak = cpu->sp_is_busy || cpu->owed_interrupts;
    model_check(model, N6_AUDIO_HALTED, rsp_will_speak || !os_waits_on(&cpu->os, AUDIO, RSP_QUEUE),
                "audio task %u waits for an RSP that has halted", cpu->audio_serial);
    model_check(model, N6_GRAPHICS_HALTED,
                rsp_will_speak || !os_waits_on(&cpu->os, GRAPHICS, RSP_QUEUE),
                "graphics task %u waits for an RSP that has halted", cpu->graphics_serial);
    model_check(model, N6_LOST_WAKE_UP, cpu->current_audio || !graphics_awaits_audio(cpu),
                "graphics task %u has missed its wake-up from audio task %u", cpu->graphics_serial,
                cpu->audio_serial);
}

/* The RDP's interrupt wakes no thread that could cut in. */
static bool has_interrupt(const struct model *model, const struct cpu *cpu)
{
    bool any = os_next_alarm(&cpu->os) <= model_now(model);
    for (enum event_code event = RETRACE_EVENT; event <= PRE_NMI_EVENT; event++)
        any |= event != RDP_EVENT && cpu->pending[event - RETRACE_EVENT];
    return any;
}

static void take_step(struct model *model, struct cpu *cpu)
{
    static void (*const steps[])(struct model *, struct cpu *, struct thread *) = {
        [VI_MANAGER] = vi_manager_step, [EVENT] = event_step,   [AUDIO] = audio_step,
        [GRAPHICS] = graphics_step,     [CLIENT] = client_step, [GAME] = game_step};
    struct os *os = &cpu->os;
    if (!os_is_masked(os))
        take_interrupts(model, cpu);
    os_dispatch(os);
    struct thread *thread = &os->threads[os->running];
    model_set_value(model, THREAD_LANE, (int32_t)os->running);
    model_check(model, N6_PRIORITY, thread->priority >= os_highest_rival(os),
                "a thread of priority %u runs, and one of %u could", thread->priority,
                os_highest_rival(os));
    cpu->is_resting = os->running == IDLE;
    if (os->running == IDLE)
        check_waits(model, cpu);
    else
        steps[os->running](model, cpu, thread);
}

static void cpu_wake(struct model *model, void *state, unsigned timer)
{
    struct cpu *cpu = state;
    uint64_t now = model_now(model);
    if (cpu->held_until > now && !has_interrupt(model, cpu)) {
        cpu->is_resting = true;
    } else {
        cpu->held_until = 0;
        take_step(model, cpu);
    }

    uint64_t next = now + (uint64_t)model_parameter(model, STEP_NS);
    if (cpu->is_resting) {
        uint64_t alarm = os_next_alarm(&cpu->os);
        next = alarm > now ? alarm : MODEL_NEVER; /* else it is masked */
        next = cpu->held_until && cpu->held_until < next ? cpu->held_until : next;
    }
    model_set_timer(model, timer, next);
}

const struct model_actor cpu_actor = {sizeof(struct cpu), cpu_start, cpu_receive, .wake = cpu_wake};
