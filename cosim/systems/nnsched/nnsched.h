/* The Nintendo 64's sample scheduler: what its four actors share. See docs/nnsched.md. */
#ifndef COSIM_SYSTEMS_NNSCHED_NNSCHED_H
#define COSIM_SYSTEMS_NNSCHED_NNSCHED_H

#include "cosim/model/model.h"

enum actor { CPU, RSP, RDP, VI };

enum parameter {
    VARIANT,
    MUTANT,
    AUDIO_US,
    GRAPHICS_US,
    YIELD_US,
    RDP_US,
    POLL_CYCLES,
    STEP_NS,
    SIGNAL_NS,
    OVERHEAD_US,
    EVENT_PRIORITY,
    AUDIO_PRIORITY,
    GRAPHICS_PRIORITY,
    CLIENT_PRIORITY,
    GAME_PRIORITY,
    AUDIO_REQUESTS,
    AUDIO_LAG_US,
    GAME_TASKS,
    GAME_LAG_US,
    BUFFERS,
    RETRACE_FIELDS,
    DEAF_CLIENT,
    PRE_NMI_US,
    PATIENCE_FIELDS,
};

enum variant { LISTING, SHIPPED, GUARDED };

enum mutant {
    NO_MUTANT,
    FIRST_COME_WAKE,
    NO_REPLACEMENT,
    ALWAYS_RESUME,
    NO_RDP_WAIT,
    NO_BUFFER_WAIT,
    NO_PREEMPTION,
    FULL_REPLY_QUEUE,
};

/* The RSP's status comes before its interrupt. */
enum channel {
    SP_COMMAND,
    SP_STATUS,
    SP_INTERRUPT,
    DP_COMMAND,
    DP_INTERRUPT,
    VI_ORIGIN,
    VI_INTERRUPT,
    PRE_NMI,
};

enum point {
    AT_BUFFER_HALF_READ,
    AT_BUFFER_TESTED,
    AT_AUDIO_TESTED,
    AT_SUSPENDING,
    AT_WOKEN,
    AT_RECORDED,
    AT_COPIED,
    AT_STARTED,
    AT_RECEIVED,
    AT_GRAPHICS_READ,
    AT_AUDIO_SUBMIT,
    AT_GAME_SUBMIT,
    AT_AUDIO_TASK,
    AT_GRAPHICS_TASK,
    AT_YIELD,
    AT_FULL_SYNC,
    AT_RSP_DONE,
    AT_RDP_DONE,
    AT_RETRACE,
};

enum rule {
    N1_GRAPHICS,
    N1_WOKEN,
    N1_AUDIO,
    N1_DESCRIPTOR,
    N2_EXTRA,
    N2_MISSING,
    N2_RESUME,
    N3_REPLY,
    N4_BUFFER,
    N4_RETRACE,
    N5_START,
    N5_FINISH,
    N6_PRIORITY,
    N6_AUDIO_HALTED,
    N6_GRAPHICS_HALTED,
    N6_LOST_WAKE_UP,
    N6_NO_AUDIO,
    N6_NO_GRAPHICS,
    WASTED_FIELD,
    DROPPED_PICTURE,
};

enum value {
    THREAD_LANE,
    RSP_LANE,
    RDP_LANE,
    BUFFER_LANE,
    RETRACES,
    PICTURES,
    PICTURE_FIELDS,
    SWAP_WAIT_US,
    AUDIO_TASKS,
    GRAPHICS_TASKS,
    YIELDS,
    REPLACEMENTS,
    RSP_INTERRUPTS,
    RDP_INTERRUPTS,
    LOST_MESSAGES,
    PRE_NMIS,
};

enum {
    NS_PER_US = 1000,
    RCP_CYCLE_NS = 16, /* 62.5 MHz */
    VI_HZ = 48681812,
    LINE_VI_CLOCKS = 3094,
    FIELD_LINES = 263,
    FIELD_NS = (uint64_t)LINE_VI_CLOCKS * FIELD_LINES * 1000000000 / VI_HZ,
    LEAST_SIGNAL_NS = 100,
};

/* Each sort is numbered from 1. */
struct task {
    uint32_t is_audio, serial;
    uint32_t resumes; /* it has yielded */
};

struct sp_command {
    enum { SP_CLEAR, SP_START, SP_YIELD } order;
    struct task task;
};

/* The RSP has halted. */
struct sp_status {
    struct task task;
    uint32_t has_yielded;
};

struct dp_command {
    uint32_t serial, is_full_sync;
};

static inline uint64_t parameter_ns(const struct model *model, enum parameter microseconds)
{
    return (uint64_t)model_parameter(model, microseconds) * NS_PER_US;
}

/* What a signal takes beyond its channel's latency. */
static inline uint32_t signal_extra_ns(const struct model *model)
{
    return (uint32_t)model_parameter(model, SIGNAL_NS) - LEAST_SIGNAL_NS;
}

extern const struct model_actor cpu_actor, rsp_actor, rdp_actor, vi_actor;

#endif
