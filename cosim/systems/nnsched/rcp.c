/* The RSP, the RDP and the video interface. */
#include "cosim/systems/nnsched/nnsched.h"

enum rsp_timer { HALT, POLL };
enum rsp_activity { HALTED, ON_AUDIO, ON_GRAPHICS, YIELDING };

struct rsp {
    uint64_t started_at, ends_at;
    uint64_t saved_ns; /* of work that the yielded task has left */
    struct task task;
    uint32_t saved_serial; /* or 0 */
    uint32_t is_asked_to_yield, unused;
};

static void await_poll(struct model *model, const struct rsp *rsp)
{
    uint64_t period = (uint64_t)model_parameter(model, POLL_CYCLES) * RCP_CYCLE_NS;
    uint64_t now = model_now(model);
    if (rsp->is_asked_to_yield && model_value(model, RSP_LANE) == ON_GRAPHICS)
        model_set_timer(model, POLL, now + period - (now - rsp->started_at) % period);
}

static uint64_t begin_graphics(struct model *model, struct rsp *rsp)
{
    const struct task *task = &rsp->task;
    model_check(model, N2_RESUME, rsp->saved_serial == (task->resumes ? task->serial : 0),
                "graphics task %u is %s, but the one that has yielded is %u (0 is none)",
                task->serial, task->resumes ? "resumed" : "begun", rsp->saved_serial);
    rsp->saved_serial = 0;
    if (task->resumes)
        return rsp->saved_ns + parameter_ns(model, YIELD_US) / 2;
    model_send(model, DP_COMMAND, &(struct dp_command){task->serial, false},
               signal_extra_ns(model));
    return parameter_ns(model, GRAPHICS_US) + model_pass(model, AT_GRAPHICS_TASK).delay_ns;
}

static void rsp_begin(struct model *model, struct rsp *rsp, struct task task)
{
    rsp->task = task;
    rsp->started_at = model_now(model);
    rsp->ends_at = rsp->started_at + (task.is_audio ? parameter_ns(model, AUDIO_US) +
                                                          model_pass(model, AT_AUDIO_TASK).delay_ns
                                                    : begin_graphics(model, rsp));
    model_set_value(model, RSP_LANE, task.is_audio ? ON_AUDIO : ON_GRAPHICS);
    model_set_timer(model, HALT, rsp->ends_at);
}

static void rsp_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    struct rsp *rsp = state;
    const struct sp_command *command = message;
    if (command->order == SP_START)
        rsp_begin(model, rsp, command->task);
    else
        rsp->is_asked_to_yield = command->order == SP_YIELD && !model_pass(model, AT_YIELD).fault;
    await_poll(model, rsp);
}

static void rsp_halt(struct model *model, const struct rsp *rsp)
{
    enum rsp_activity activity = (enum rsp_activity)model_value(model, RSP_LANE);
    uint32_t extra_ns = signal_extra_ns(model);
    model_count(model, activity == ON_AUDIO      ? AUDIO_TASKS
                       : activity == ON_GRAPHICS ? GRAPHICS_TASKS
                                                 : YIELDS);
    if (activity == ON_GRAPHICS)
        model_send_at(model, AT_FULL_SYNC, DP_COMMAND, &(struct dp_command){rsp->task.serial, true},
                      extra_ns);
    model_set_value(model, RSP_LANE, HALTED);
    model_send(model, SP_STATUS, &(struct sp_status){rsp->task, activity == YIELDING}, extra_ns);
    model_send_at(model, AT_RSP_DONE, SP_INTERRUPT, NULL, extra_ns);
}

static void rsp_wake(struct model *model, void *state, unsigned timer)
{
    struct rsp *rsp = state;
    uint64_t now = model_now(model);
    if (timer == HALT) {
        rsp_halt(model, rsp);
    } else if (rsp->is_asked_to_yield && model_value(model, RSP_LANE) == ON_GRAPHICS) {
        rsp->saved_serial = rsp->task.serial;
        rsp->saved_ns = rsp->ends_at > now ? rsp->ends_at - now : 0;
        model_set_value(model, RSP_LANE, YIELDING);
        model_set_timer(model, HALT, now + parameter_ns(model, YIELD_US) / 2);
    }
}

const struct model_actor rsp_actor = {sizeof(struct rsp), .receive = rsp_receive, .wake = rsp_wake};

struct rdp {
    uint32_t drawing, finishing; /* tasks */
};

static void rdp_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    struct rdp *rdp = state;
    const struct dp_command *command = message;
    rdp->drawing = command->serial;
    model_set_value(model, RDP_LANE, true);
    if (command->is_full_sync) {
        rdp->finishing = command->serial;
        model_set_timer(model, 0, model_now(model) + parameter_ns(model, RDP_US));
    }
}

static void rdp_wake(struct model *model, void *state, unsigned timer)
{
    (void)timer;
    const struct rdp *rdp = state;
    model_set_value(model, RDP_LANE, rdp->drawing != rdp->finishing);
    model_send_at(model, AT_RDP_DONE, DP_INTERRUPT, &rdp->finishing, signal_extra_ns(model));
}

const struct model_actor rdp_actor = {sizeof(struct rdp), .receive = rdp_receive, .wake = rdp_wake};

/* The reset button has no actor of its own. */
enum vi_timer { RETRACE, BUTTON };
enum { BLANK_LINES = FIELD_LINES - 240, BLANK_NS = (uint64_t)FIELD_NS * BLANK_LINES / FIELD_LINES };

struct vi {
    uint64_t retrace_at;
    int64_t last_change; /* a count of retraces */
};

static void vi_start(struct model *model, void *state)
{
    (void)state;
    model_set_timer(model, RETRACE, 0);
    if (model_parameter(model, PRE_NMI_US))
        model_set_timer(model, BUTTON, parameter_ns(model, PRE_NMI_US));
}

static void vi_wake(struct model *model, void *state, unsigned timer)
{
    struct vi *vi = state;
    if (timer == BUTTON) {
        model_send(model, PRE_NMI, NULL, signal_extra_ns(model));
        return;
    }
    vi->retrace_at = model_now(model);
    model_count(model, RETRACES);
    model_send_at(model, AT_RETRACE, VI_INTERRUPT, NULL, signal_extra_ns(model));
    uint64_t clocks = (uint64_t)model_value(model, RETRACES) * FIELD_LINES * LINE_VI_CLOCKS;
    model_set_timer(model, RETRACE, model_clock_time((struct model_clock){.hz = VI_HZ}, clocks));
}

static void vi_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    struct vi *vi = state;
    uint32_t buffer = *(const uint32_t *)message;
    uint32_t into_field_us = (uint32_t)((model_now(model) - vi->retrace_at) / NS_PER_US);
    model_check(model, N4_RETRACE, into_field_us < BLANK_NS / NS_PER_US,
                "the displayed buffer changes %u us after the retrace", into_field_us);
    model_set_value(model, BUFFER_LANE, 1 + (int32_t)buffer);
    model_set_value(model, PICTURE_FIELDS,
                    (int32_t)(model_value(model, RETRACES) - vi->last_change));
    vi->last_change = model_value(model, RETRACES);
    model_count(model, PICTURES);
}

const struct model_actor vi_actor = {sizeof(struct vi), vi_start, vi_receive, .wake = vi_wake};
