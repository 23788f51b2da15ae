/* A wait that may be a hang. */
#ifndef COSIM_CHECK_HANG_SUSPECT_H
#define COSIM_CHECK_HANG_SUSPECT_H

#include "cosim/check/hang/wait.h"
#include "cosim/check/stale.h"

/* Why a wait is not just idleness. */
enum need {
    NEED_NONE,
    NEED_STALE,
    NEED_MISSED,
    NEED_HANDLER,
    NEED_LOCK,
    NEED_DEVICE,
    NEED_MUTUAL,
    NEED_CLEAR,
    NEED_ANSWER,
    NEED_SEQUEL,
};

struct search {
    struct future future;
    struct stale *stale;
    struct wait waits[CPU_COUNT];
};

/* One thing that one CPU waits for. */
struct suspect {
    const struct wait *wait;
    const struct awaited *awaited;
    struct moment at;
    const struct moment *change;
    const struct message *request;
    struct message unread; /* what `request` may point to */
    const struct loss *miss;
    enum cpu partner; /* of NEED_MUTUAL */
};

/* Gives its finding a message, the other sites and the recent COMM traffic. */
void suspect_describe(struct finding *finding, struct search *search, const struct suspect *suspect,
                      enum need need);

#endif
