#include "cosim/systems/nnsched/os.h"

static void set_state(struct os *os, struct thread *thread, enum thread_state state)
{
    thread->state = state;
    thread->ticket = ++os->tickets;
}

static bool block(struct os *os, enum thread_state state, enum queue_id queue)
{
    set_state(os, &os->threads[os->running], state);
    os->threads[os->running].queue = queue;
    return false;
}

static bool outranks(const struct thread *a, const struct thread *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->ticket < b->ticket;
}

/* A message is not handed over: the thread looks again when it runs. */
static void wake_one(struct os *os, enum thread_state state, enum queue_id queue)
{
    struct thread *best = NULL;
    for (struct thread *thread = os->threads; thread < os->threads + THREAD_COUNT; thread++)
        if (thread->state == state && thread->queue == queue &&
            (!best ||
             (os->wakes_first_comer ? thread->ticket < best->ticket : outranks(thread, best))))
            best = thread;
    if (best)
        set_state(os, best, RUNNABLE);
}

bool os_receive(struct os *os, enum queue_id id, uint32_t *message)
{
    struct message_queue *queue = &os->queues[id];
    if (!queue->count)
        return block(os, RECEIVING, id);
    *message = queue->messages[queue->first++ % QUEUE_SLOTS];
    queue->count--;
    wake_one(os, SENDING, id);
    return true;
}

bool os_post(struct os *os, enum queue_id id, uint32_t message)
{
    struct message_queue *queue = &os->queues[id];
    if (queue->count == QUEUE_SLOTS)
        return false;
    queue->messages[(queue->first + queue->count++) % QUEUE_SLOTS] = message;
    wake_one(os, RECEIVING, id);
    return true;
}

bool os_send(struct os *os, enum queue_id queue, uint32_t message)
{
    return os_post(os, queue, message) || block(os, SENDING, queue);
}

void os_sleep(struct os *os, uint64_t until)
{
    set_state(os, &os->threads[os->running], SLEEPING);
    os->threads[os->running].wakes_at = until;
}

uint64_t os_next_alarm(const struct os *os)
{
    uint64_t first = MODEL_NEVER;
    for (const struct thread *thread = os->threads; thread < os->threads + THREAD_COUNT; thread++)
        if (thread->state == SLEEPING && thread->wakes_at < first)
            first = thread->wakes_at;
    return first;
}

void os_ring_alarms(struct os *os, uint64_t now)
{
    for (struct thread *thread = os->threads; thread < os->threads + THREAD_COUNT; thread++)
        if (thread->state == SLEEPING && thread->wakes_at <= now)
            set_state(os, thread, RUNNABLE);
}

bool os_is_masked(const struct os *os)
{
    return os->threads[os->running].state == RUNNABLE && os->threads[os->running].is_masked;
}

void os_dispatch(struct os *os)
{
    if (os->never_preempts && os->running != IDLE && os->threads[os->running].state == RUNNABLE)
        return;
    os->running = IDLE;
    for (enum thread_id id = IDLE; id < THREAD_COUNT; id++)
        if (os->threads[id].state == RUNNABLE &&
            outranks(&os->threads[id], &os->threads[os->running]))
            os->running = id;
}

uint32_t os_highest_rival(const struct os *os)
{
    uint32_t highest = 0;
    for (enum thread_id id = IDLE; id < THREAD_COUNT; id++)
        if (id != os->running && os->threads[id].state == RUNNABLE &&
            os->threads[id].priority > highest)
            highest = os->threads[id].priority;
    return highest;
}
