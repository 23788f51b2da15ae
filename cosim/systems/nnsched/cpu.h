/* The CPU's state, as its files see it. */
#ifndef COSIM_SYSTEMS_NNSCHED_CPU_H
#define COSIM_SYSTEMS_NNSCHED_CPU_H

#include "cosim/systems/nnsched/os.h"

enum event_code { RETRACE_EVENT = 666, RSP_EVENT, RDP_EVENT, PRE_NMI_EVENT };
enum client_code { CLIENT_RETRACE = 1, CLIENT_PRE_NMI = 3 };
enum { MAX_CLIENTS = 3 };

/* A thread's call of osSpTaskStart. */
struct starting {
    enum { COPY, CLEAR, SPIN, UPLOAD } step;
    struct task task;
};

struct cpu {
    struct os os;
    uint64_t held_until;     /* by a fault, the running thread */
    uint64_t audio_start_by; /* N5's deadline */
    uint64_t swapped_at;
    uint32_t is_resting; /* until an interrupt: idle, spinning or held */
    uint32_t pending[4]; /* interrupts, from RETRACE_EVENT on */
    uint32_t fields;

    /* The RSP's status register, and libultra's copy of a descriptor. */
    uint32_t sp_is_busy, sp_has_yielded;
    struct task scratch;

    /* The video library's. Pictures go by their task; at 0 the screen is black. */
    uint32_t current_picture, next_picture;

    /* The scheduler's. */
    enum queue_id clients[MAX_CLIENTS]; /* the newest last */
    uint32_t client_count;
    uint32_t current_graphics, current_audio, graphics_is_suspended;
    struct starting audio_start, graphics_start;
    uint32_t event, audio_serial, graphics_serial;
    uint32_t interrupted; /* the task that audio found on the RSP, or 0 */
    uint32_t interrupted_has_yielded, buffer_is_current, graphics_has_slept;

    /* The clients'. */
    uint32_t audio_requests, audio_replies, game_requests, game_replies;

    /* What has truly happened, for the invariants. */
    uint32_t audio_done, rsp_done, rdp_done;
    int32_t owed_interrupts; /* halts that have not made one yet */
    uint32_t unused;
};

static inline bool cpu_is(const struct model *model, enum mutant mutant)
{
    return model_parameter(model, MUTANT) == (int32_t)mutant;
}

/* Whether these two tasks, or 0 for none, draw into one buffer. */
static inline bool cpu_share_buffer(const struct model *model, uint32_t a, uint32_t b)
{
    uint32_t buffers = (uint32_t)model_parameter(model, BUFFERS);
    return a && b && a % buffers == b % buffers;
}

/* Passes a point. A stall there holds the thread until the next interrupt, and so forces that into
 * the window. It is void while audio is due, which it would only starve. */
void cpu_pass(struct model *model, struct cpu *cpu, enum point point);

/* Posts to the RSP queue. */
void cpu_post_rsp_message(struct model *model, struct cpu *cpu);

/* Each takes one step of its thread: scheduler.c, then clients.c. */
void audio_step(struct model *model, struct cpu *cpu, struct thread *thread);
void graphics_step(struct model *model, struct cpu *cpu, struct thread *thread);
void event_step(struct model *model, struct cpu *cpu, struct thread *thread);
void vi_manager_step(struct model *model, struct cpu *cpu, struct thread *thread);
void client_step(struct model *model, struct cpu *cpu, struct thread *thread);
void game_step(struct model *model, struct cpu *cpu, struct thread *thread);

/* Whether the audio client has a request to make, and could run. */
bool client_is_due(const struct cpu *cpu);

/* Whether the graphics thread sleeps until audio ends. */
bool graphics_awaits_audio(const struct cpu *cpu);

#endif
