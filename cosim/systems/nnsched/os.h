/* The N64's threads and message queues. A thread is a machine of steps, between any two of which an
 * interrupt can land. A step that blocks is taken again when the thread next runs. */
#ifndef COSIM_SYSTEMS_NNSCHED_OS_H
#define COSIM_SYSTEMS_NNSCHED_OS_H

#include "cosim/systems/nnsched/nnsched.h"

/* In the order of the lane's choices. */
enum thread_id { IDLE, VI_MANAGER, EVENT, AUDIO, GRAPHICS, CLIENT, GAME, THREAD_COUNT };

enum queue_id {
    VI_QUEUE,
    RETRACE_QUEUE,
    RSP_QUEUE,
    RDP_QUEUE,
    AUDIO_QUEUE,
    GRAPHICS_QUEUE,
    WAIT_QUEUE,
    CLIENT_QUEUE,
    DEAF_QUEUE,
    AUDIO_REPLIES,
    GAME_REPLIES,
    QUEUE_COUNT,
};

enum { QUEUE_SLOTS = 8 };

struct thread {
    uint64_t wakes_at; /* while it sleeps */
    enum thread_state { RUNNABLE, RECEIVING, SENDING, SLEEPING } state;
    enum queue_id queue; /* that it waits on */
    uint32_t ticket;     /* for first come, first served */
    uint32_t priority, step, is_masked;
};

struct message_queue {
    uint32_t first, count;
    uint32_t messages[QUEUE_SLOTS];
};

struct os {
    struct thread threads[THREAD_COUNT];
    struct message_queue queues[QUEUE_COUNT];
    enum thread_id running;
    uint32_t tickets;
    uint32_t wakes_first_comer, never_preempts; /* mutations */
};

/* These three are the running thread's. The first two return false if it has blocked. */
bool os_receive(struct os *os, enum queue_id queue, uint32_t *message);
bool os_send(struct os *os, enum queue_id queue, uint32_t message);
void os_sleep(struct os *os, uint64_t until);

/* Returns false, and drops the message, if the queue is full. */
bool os_post(struct os *os, enum queue_id queue, uint32_t message);

/* When the first sleeper is due, or MODEL_NEVER. */
uint64_t os_next_alarm(const struct os *os);
void os_ring_alarms(struct os *os, uint64_t now);

/* Whether the running thread keeps interrupts off. */
bool os_is_masked(const struct os *os);

/* Chooses the running thread. */
void os_dispatch(struct os *os);

/* The highest priority of the threads that could run, other than the running one; 0 if none can. */
uint32_t os_highest_rival(const struct os *os);

static inline bool os_waits_on(const struct os *os, enum thread_id thread, enum queue_id queue)
{
    return os->threads[thread].state == RECEIVING && os->threads[thread].queue == queue;
}

#endif
