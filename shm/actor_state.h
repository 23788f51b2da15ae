/* The state of an actor's process. Models use it only through actor.h. */
#ifndef SHM_ACTOR_STATE_H
#define SHM_ACTOR_STATE_H

#include "shm/image.h"
#include "shm/inbox.h"
#include "shm/journal.h"
#include "shm/slices.h"

enum { BUS_EVENT_CHANNELS = BUS_NOTES };

/* What the bus needs of the thing that an actor simulates. Its run must be a function of its state
 * and of what it reads through the actor, however it is cut into calls of `run`. */
struct actor_model {
    void *context;
    void *state; /* plain data, which a checkpoint copies */
    size_t state_bytes;
    void *shared; /* the part of that which is the fold of control events, and nothing else */
    size_t shared_bytes;
    struct journal *journal; /* of its larger private memories, or NULL */

    uint64_t (*now)(void *context);
    /* Runs on by at least one step, and stops at `until` or soon after; it may stop sooner. A loop
     * that is being skipped may go on to `skip_limit`. */
    void (*run)(void *context, uint64_t until, uint64_t skip_limit);
    /* Folds one actor's control events, which change `parts`, into `shared`. It may be given the
     * same ones again, after `shared` alone has been put back. */
    void (*apply)(void *context, const struct bus_event *events, size_t count, uint32_t parts);
    /* The state has been put back to a checkpoint. */
    void (*restored)(void *context);
    /* The observer has put the state back to a stop at this time. `restored` follows. */
    void (*rewound)(void *context, uint64_t time);
    /* Optional: the observer lets the actors go on from a stop. */
    void (*resume)(void *context);
    /* Optional, when running ahead: others' events on `previewed`, a set of channels, as they
     * arrive and before they are applied. Returns a stamp to rerun from, or STAMP_NEVER. */
    uint64_t (*preview)(void *context, unsigned channel, const struct bus_event *events,
                        size_t count);
    uint32_t previewed;
    /* Optional, for talk.h. News has come during a read at this time. The model makes its
     * actor_depend() calls, and drops what it has been told by actor_next_change(). */
    void (*hear)(void *context, uint64_t time);
    uint32_t talk_parts; /* those that it always reads before it uses them */
};

struct checkpoint {
    uint64_t stamp; /* nothing at or after it had been read */
    uint64_t cursors[BUS_EVENT_CHANNELS][BUS_MAX_ACTORS];
    uint64_t posted[BUS_EVENT_CHANNELS];
    uint64_t image_moments[BUS_MEMORIES], model_journal;
    void *state;
};

struct actor_talk {
    uint32_t partners; /* a set of actors; empty out of a talk */
    unsigned waits_left;
    uint64_t heard_at; /* the stamp of the last wait that was of use */
};

/* An event that came too late. */
struct late_event {
    struct bus_event event;
    unsigned channel;
};

struct actor_ahead {
    struct checkpoint *checkpoints; /* oldest first; those past `count` keep their buffers */
    size_t count, capacity;
    uint64_t model_forgotten; /* entries dropped from the front of the model's journal */
    uint64_t retract_from;    /* a retraction still to be sent, or STAMP_NEVER */
    uint64_t rerun_to;        /* the log already holds what a rerun does before this stamp */
    bool awaits_echo;         /* the others have yet to act on a retraction of events */
    bool is_in_slice;
    uint64_t parked_to;   /* the last stamp to which the model was told that nothing changes */
    uint64_t doomed_from; /* a rerun that waits for the slice to end, or STAMP_NEVER */
    struct late_event doom;
    struct actor_talk talk;

    /* Pace: see pace.c. */
    uint64_t risky_to, work_at_risk;
    uint64_t hot_until[BUS_PARTS];
    uint32_t hot_parts, read_parts;
    bool read_hot;
};

struct actor_lockstep {
    uint64_t versions[BUS_MAX_ACTORS], scanned[BUS_MAX_ACTORS]; /* of each parked peer */
    uint32_t uncommitted_parts; /* changed by others' events that may not be in the history yet */
    uint64_t uncommitted_to;
};

/* It starts afresh at each stop. All but the places are times. */
struct actor_free {
    struct queue relay;
    struct queue slices; /* since the stop, if it takes notes */
    void *folded;        /* the model's `shared` as of its last turn */
    struct slice slice;
    uint64_t entered[BUS_EVENT_CHANNELS]; /* its events before these places are in the history */
    uint64_t turn_at;                     /* of its last turn */
    uint64_t seen_time;   /* of the latest event that it has seen, which may be in its future */
    uint64_t unread_from; /* it has read nothing from here on */
    uint64_t promised;    /* the model has been told that nothing changes before this */
    uint64_t woken_at;    /* it has parked, and takes its next turn then; or 0 */
    uint64_t given_at;    /* of a replay's next timed turn */
    uint32_t given_next;  /* the place in the list after that */
    uint64_t fences_since;
    uint32_t fences;
    bool is_given, holds_lock;
    bool keeps_bus; /* it holds the lock until its next timed turn, and so needs no fences */
};

/* What the model has read since it began to look for a loop. */
struct actor_loop {
    struct bus_filter filter;
    uint64_t since;        /* nothing that passes the filter happened in the loop before this */
    uint32_t actors;       /* whose events count */
    uint64_t steady_until; /* a time; 0 once the filter has overflowed */
};

struct actor {
    uint64_t ceiling; /* no access is stamped later than this time */
    uint64_t
        due[BUS_EVENT_CHANNELS]; /* no event of another's that has yet to be applied is earlier */
    struct queue *own_queues[BUS_CHANNELS];
    uint64_t committed;
    uint64_t agreed;          /* what the daemon will have committed, once it gets a core */
    uint32_t unapplied_parts; /* at least those that its own unapplied events change */
    uint32_t talk_parts;      /* a read of these may wait: see talk.h */
    bool in_lockstep;         /* or free: in both, a read may wait and nothing is rerun */
    bool is_free;
    struct actor_loop loop;
    /* The last stamp at which each part was read, and changed. */
    uint64_t part_reads[BUS_PARTS], part_writes[BUS_PARTS];
    struct image images[BUS_MEMORIES];

    struct bus bus;
    struct actor_model model;
    struct inbox inbox; /* with its own events, too */
    uint64_t sent[BUS_EVENT_CHANNELS];
    uint64_t dropped_before; /* the queues may lack events before this stamp */
    uint64_t notes_clock;
    struct bus_status status; /* as last published */
    uint32_t owed_wakes;      /* the parties that have not been woken for it */
    uint64_t woke_at;
    uint64_t stop;
    bool is_halted;
    struct bus_counters *counters;

    struct actor_ahead ahead;
    struct actor_lockstep lockstep;
    struct actor_free free;
};

static inline uint64_t actor_clock(const struct actor *actor)
{
    return bus_stamp(actor->model.now(actor->model.context), actor->bus.self);
}

static inline struct queue *actor_own_queue(struct actor *actor, unsigned channel)
{
    return actor->own_queues[channel];
}

#endif
