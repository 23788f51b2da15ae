/* The daemon in the free schedule: see shm/turns.h. */
#ifndef COSIM_BUSD_ARBITER_H
#define COSIM_BUSD_ARBITER_H

#include "cosim/busd/daemon.h"

struct arbiter {
    struct daemon *daemon;
    struct queue relay; /* from its cursor on, what the actors have yet to be sent */
    uint64_t tickets[BUS_MAX_ACTORS], served[BUS_MAX_ACTORS];
    uint64_t times[BUS_MAX_ACTORS]; /* at which each asked for a turn, or is to wake */
    /* The place in the relay up to which each has seen it, or has seen all that it waits for. */
    uint64_t known[BUS_MAX_ACTORS];
    uint32_t asking, parked, arrived, finished; /* sets of actors; the last two since the stop */
    uint32_t to_wake;                           /* once the relay has been sent */
    unsigned lock_holder;
    uint32_t turns;        /* since the stop */
    uint64_t control_time; /* of the last control event */
    uint64_t history_time;
};

void arbiter_init(struct arbiter *arbiter, struct daemon *daemon);

/* Receives, and gives what turns it can. */
void arbiter_serve(struct arbiter *arbiter);

#endif
