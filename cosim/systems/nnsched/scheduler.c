/* The scheduler's audio and graphics threads. */
#include "cosim/systems/nnsched/cpu.h"

static void command_rsp(struct model *model, struct sp_command command)
{
    model_send(model, SP_COMMAND, &command, signal_extra_ns(model));
}

static bool check_rsp_is_free(struct model *model, const struct cpu *cpu, struct task task)
{
    enum rule rule = cpu->os.running == AUDIO  ? N1_AUDIO
                     : cpu->graphics_has_slept ? N1_WOKEN
                                               : N1_GRAPHICS;
    return model_check(model, rule, !cpu->sp_is_busy, "%s task %u is started on a busy RSP%s",
                       task.is_audio ? "audio" : "graphics", task.serial,
                       rule == N1_WOKEN ? ", with no second test after its suspension" : "");
}

static void upload(struct model *model, struct cpu *cpu, struct task wanted)
{
    struct task task = cpu->scratch;
    check_rsp_is_free(model, cpu, wanted);
    model_check(model, N1_DESCRIPTOR, task.is_audio == wanted.is_audio,
                "the start of task %u runs task %u of the other sort, which overwrote the scratch "
                "descriptor",
                wanted.serial, task.serial);
    if (task.is_audio)
        model_set_deadline(model, N5_START, cpu->audio_start_by = MODEL_NEVER);
    else
        model_check(model, N4_BUFFER,
                    !cpu_share_buffer(model, task.serial, cpu->current_picture) &&
                        !cpu_share_buffer(model, task.serial, cpu->next_picture),
                    "graphics task %u draws into the current or the next buffer", task.serial);
    cpu->sp_is_busy = true;
    command_rsp(model, (struct sp_command){SP_START, task});
}

/* One of the four steps of osSpTaskStart. Returns whether that was the last. */
static bool start_task(struct model *model, struct cpu *cpu, struct starting *call)
{
    switch (call->step++) {
    case COPY:
        cpu->scratch = call->task;
        if (cpu->os.running == GRAPHICS)
            cpu_pass(model, cpu, AT_COPIED);
        return false;
    case CLEAR:
        cpu->sp_has_yielded = false;
        command_rsp(model, (struct sp_command){.order = SP_CLEAR});
        return false;
    case SPIN:
        cpu->is_resting = !check_rsp_is_free(model, cpu, call->task);
        call->step -= cpu->is_resting;
        return false;
    default:
        upload(model, cpu, call->task);
        return true;
    }
}

static bool is_listing(const struct model *model)
{
    return model_parameter(model, VARIANT) == LISTING;
}

enum audio_step {
    AUDIO_AWAIT_REQUEST,
    AUDIO_READ_GRAPHICS,
    AUDIO_ASK_YIELD,
    AUDIO_AWAIT_YIELD,
    AUDIO_RECORD,
    AUDIO_START,
    AUDIO_AWAIT_END,
    AUDIO_WAKE_GRAPHICS,
    AUDIO_RESTORE,
    AUDIO_RESTART,
    AUDIO_REPLY,
};

/* Gives graphics back what audio took from it: the RSP, or the message. */
static enum audio_step restore_graphics(struct model *model, struct cpu *cpu)
{
    if (!cpu->interrupted)
        return AUDIO_REPLY;
    if (cpu->interrupted_has_yielded || cpu_is(model, ALWAYS_RESUME)) {
        cpu->audio_start = (struct starting){COPY, {false, cpu->interrupted, true}};
        return AUDIO_RESTART;
    }
    if (!cpu_is(model, NO_REPLACEMENT)) {
        model_count(model, REPLACEMENTS);
        cpu_post_rsp_message(model, cpu);
    }
    return AUDIO_REPLY;
}

static enum audio_step next_audio_step(struct model *model, struct cpu *cpu, enum audio_step step)
{
    struct os *os = &cpu->os;
    uint32_t message;
    switch (step) {
    case AUDIO_AWAIT_REQUEST:
        return step + os_receive(os, AUDIO_QUEUE, &cpu->audio_serial);
    case AUDIO_READ_GRAPHICS:
        cpu->interrupted = cpu->current_graphics;
        if (!cpu->interrupted)
            return AUDIO_RECORD;
        cpu_pass(model, cpu, AT_GRAPHICS_READ);
        return AUDIO_ASK_YIELD;
    case AUDIO_ASK_YIELD:
        command_rsp(model, (struct sp_command){.order = SP_YIELD});
        return AUDIO_AWAIT_YIELD;
    case AUDIO_AWAIT_YIELD:
        cpu->interrupted_has_yielded = cpu->sp_has_yielded;
        return step + os_receive(os, RSP_QUEUE, &message);
    case AUDIO_RECORD:
        cpu->current_audio = cpu->audio_serial;
        cpu->audio_start = (struct starting){COPY, {true, cpu->audio_serial, false}};
        return AUDIO_START;
    case AUDIO_START:
    case AUDIO_RESTART:
        return step + start_task(model, cpu, &cpu->audio_start);
    case AUDIO_AWAIT_END:
        return step + os_receive(os, RSP_QUEUE, &message);
    case AUDIO_WAKE_GRAPHICS:
        cpu->current_audio = 0;
        return step + (!cpu->graphics_is_suspended || os_send(os, WAIT_QUEUE, RSP_EVENT));
    case AUDIO_RESTORE:
        return restore_graphics(model, cpu);
    default:
        model_check(model, N3_REPLY, cpu->audio_done == cpu->audio_serial,
                    "audio task %u is answered before it has ended", cpu->audio_serial);
        return os_send(os, AUDIO_REPLIES, cpu->audio_serial) ? AUDIO_AWAIT_REQUEST : step;
    }
}

void audio_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    thread->step = next_audio_step(model, cpu, thread->step);
}

enum graphics_step {
    AWAIT_REQUEST,
    /* Until the buffer is free. */
    READ_CURRENT,
    READ_NEXT,
    REGISTER,
    AWAIT_RETRACE,
    UNREGISTER,
    /* Not in the listing. */
    TEST_AUDIO,
    MARK_SUSPENDED,
    AWAIT_AUDIO,
    CLEAR_MARK,
    RECORD_EARLY,
    /* The task. */
    START,
    RECORD_LATE,
    AWAIT_RSP,
    CLEAR_RECORD,
    AWAIT_RDP,
    SWAP,
    REPLY,
};

bool graphics_awaits_audio(const struct cpu *cpu)
{
    return cpu->os.threads[GRAPHICS].step == AWAIT_AUDIO &&
           os_waits_on(&cpu->os, GRAPHICS, WAIT_QUEUE);
}

static enum graphics_step await_buffer(struct model *model, struct cpu *cpu,
                                       enum graphics_step step)
{
    bool is_current = cpu_share_buffer(model, cpu->graphics_serial, cpu->current_picture);
    bool is_next = cpu_share_buffer(model, cpu->graphics_serial, cpu->next_picture);
    uint32_t message;
    switch (step) {
    case READ_CURRENT:
        cpu->buffer_is_current = is_current;
        cpu_pass(model, cpu, AT_BUFFER_HALF_READ);
        return READ_NEXT;
    case READ_NEXT:
        if ((!cpu->buffer_is_current && !is_next) || cpu_is(model, NO_BUFFER_WAIT))
            return is_listing(model) ? START : TEST_AUDIO;
        cpu_pass(model, cpu, AT_BUFFER_TESTED);
        return REGISTER;
    case REGISTER:
        cpu->clients[cpu->client_count++] = WAIT_QUEUE;
        model_check(model, WASTED_FIELD, is_current || is_next || cpu->os.queues[WAIT_QUEUE].count,
                    "graphics task %u waits a field for a buffer that a retrace has just freed",
                    cpu->graphics_serial);
        return AWAIT_RETRACE;
    case AWAIT_RETRACE:
        return step + os_receive(&cpu->os, WAIT_QUEUE, &message);
    default:
        cpu->client_count--;
        return READ_CURRENT;
    }
}

/* Only the guarded variant masks interrupts. */
static void mask(const struct model *model, struct cpu *cpu, bool on)
{
    cpu->os.threads[GRAPHICS].is_masked = on && model_parameter(model, VARIANT) == GUARDED;
}

static enum graphics_step await_audio(struct model *model, struct cpu *cpu, enum graphics_step step)
{
    uint32_t message;
    switch (step) {
    case TEST_AUDIO:
        mask(model, cpu, true);
        cpu_pass(model, cpu, cpu->current_audio ? AT_SUSPENDING : AT_AUDIO_TESTED);
        return cpu->current_audio ? MARK_SUSPENDED : RECORD_EARLY;
    case MARK_SUSPENDED:
        cpu->graphics_is_suspended = cpu->graphics_has_slept = true;
        return AWAIT_AUDIO;
    case AWAIT_AUDIO:
        mask(model, cpu, false);
        return step + os_receive(&cpu->os, WAIT_QUEUE, &message);
    case CLEAR_MARK:
        cpu->graphics_is_suspended = false;
        cpu_pass(model, cpu, AT_WOKEN);
        return model_parameter(model, VARIANT) == GUARDED ? TEST_AUDIO : RECORD_EARLY;
    default:
        cpu->current_graphics = cpu->graphics_serial;
        cpu_pass(model, cpu, AT_RECORDED);
        return START;
    }
}

static void swap(struct model *model, struct cpu *cpu)
{
    model_check(model, DROPPED_PICTURE, cpu->next_picture == cpu->current_picture,
                "picture %u is replaced before it has been shown", cpu->next_picture);
    cpu->next_picture = cpu->graphics_serial;
    cpu->swapped_at = model_now(model);
}

static enum graphics_step run_task(struct model *model, struct cpu *cpu, enum graphics_step step)
{
    struct os *os = &cpu->os;
    uint32_t serial = cpu->graphics_serial, message;
    switch (step) {
    case START:
        if (!start_task(model, cpu, &cpu->graphics_start))
            return step;
        mask(model, cpu, false);
        cpu_pass(model, cpu, AT_STARTED);
        return is_listing(model) ? RECORD_LATE : AWAIT_RSP;
    case RECORD_LATE:
        cpu->current_graphics = serial;
        return AWAIT_RSP;
    case AWAIT_RSP:
        if (!os_receive(os, RSP_QUEUE, &message))
            return step;
        mask(model, cpu, true);
        cpu_pass(model, cpu, AT_RECEIVED);
        return CLEAR_RECORD;
    case CLEAR_RECORD:
        cpu->current_graphics = 0;
        mask(model, cpu, false);
        return cpu_is(model, NO_RDP_WAIT) ? SWAP : AWAIT_RDP;
    case AWAIT_RDP:
        return step + os_receive(os, RDP_QUEUE, &message);
    case SWAP:
        swap(model, cpu);
        return REPLY;
    default:
        model_check(model, N3_REPLY, cpu->rsp_done == serial && cpu->rdp_done == serial,
                    "graphics task %u is answered before the RSP and the RDP have ended it",
                    serial);
        return os_send(os, GAME_REPLIES, serial) ? AWAIT_REQUEST : step;
    }
}

void graphics_step(struct model *model, struct cpu *cpu, struct thread *thread)
{
    enum graphics_step step = thread->step;
    if (step != AWAIT_REQUEST) {
        thread->step = (step < TEST_AUDIO ? await_buffer
                        : step < START    ? await_audio
                                          : run_task)(model, cpu, step);
    } else if (os_receive(&cpu->os, GRAPHICS_QUEUE, &cpu->graphics_serial)) {
        cpu->graphics_start = (struct starting){COPY, {false, cpu->graphics_serial, false}};
        cpu->graphics_has_slept = false;
        thread->step = READ_CURRENT;
    }
}
