/* What has been learnt about each instruction that reads or writes shared data. */
#ifndef COSIM_CHECK_RACE_SITES_H
#define COSIM_CHECK_RACE_SITES_H

#include "cosim/check/context.h"
#include "cosim/check/race/usage.h"

/* The most that a counter or a ring's index is taken to go up by. */
enum { COUNTER_STEP = 64 };

enum { SITE_SLOT_BITS = 13, SITE_LIMIT = 3 << (SITE_SLOT_BITS - 2), SITE_VERDICTS = 6 };

/* An instruction, under one caller, since a getter may serve both flags and data. */
struct site {
    struct read_place place;
    bool is_write, is_studied;
    uint8_t actor;
    uint8_t size;       /* of its accesses */
    struct usage usage; /* of a read; see sites_usage() */

    /* Habits are judged by the first spot that it was seen to use. */
    uint32_t spot;
    uint64_t first_time, last_time;
    uint32_t paced, free; /* visits with a signal to or from another CPU since the last; without */

    /* Reads. */
    bool is_lock;        /* TAS */
    bool has_idled;      /* it read again with nothing changed and no signal between */
    bool has_reread;     /* likewise, with or without a signal */
    bool is_wide;        /* it reads other longwords too */
    uint64_t write_time; /* of the write that it last read */
    uint64_t first_signal, last_signal; /* when it got them, or 0 */
    uint32_t ordered, unordered;        /* first reads of another's write */
    uint32_t credits;                   /* times that it alone ordered an access to other data */
    const struct site *announcer; /* the store of the flag that last came before one in order */
    uint32_t source_pc;           /* of the last write that it read in order */
    uint8_t verdict_count;        /* ever worked out */
    uint8_t verdicts[SITE_VERDICTS];
    uint32_t verdict_values[SITE_VERDICTS];

    /* Writes. */
    uint8_t pollers;                 /* a bit for each CPU that has taken one as a signal */
    bool half_is_silent, half_steps; /* the first of a 68000's longword */
    uint64_t silent_time;            /* of the last store to SDRAM of what was there */
    uint32_t stores, silent;
    uint32_t steps;     /* stores of a little more than was there */
    uint32_t prompt;    /* stores soon after raising a flag */
    uint32_t trailing;  /* stores straight after raising a flag elsewhere */
    uint32_t answered;  /* stores with a signal got since the last */
    uint32_t announced; /* stores with a flag raised since the last */
};

/* All zeroes but `code` is empty. */
struct sites {
    struct code_source code;
    unsigned count;
    uint16_t slots[1 << SITE_SLOT_BITS]; /* an index, plus 1 */
    struct site items[SITE_LIMIT];
};

/* Makes a site in an empty slot. NULL once the table is full. */
struct site *sites_add(struct sites *sites, unsigned slot, struct moment access, uint32_t caller,
                       bool is_write, uint32_t spot);

/* The site of an access, added if it is new. */
static inline struct site *sites_find(struct sites *sites, const struct check_context *context,
                                      const struct moment *access, bool is_write, uint32_t spot)
{
    uint32_t caller = access->stack == CALL_ROOT ? 0 : context->tree.edges[access->stack - 1].pc;
    unsigned slot = (access->pc + is_write + caller * 31) * 0x9e3779b1U >> (32 - SITE_SLOT_BITS);
    for (; sites->slots[slot]; slot = (slot + 1) % COUNT_OF(sites->slots)) {
        struct site *site = &sites->items[sites->slots[slot] - 1];
        if (site->place.pc == access->pc && site->place.caller == caller &&
            site->actor == access->actor && site->is_write == is_write)
            return site;
    }
    return sites_add(sites, slot, *access, caller, is_write, spot);
}

/* Gives a read's address, which lets a loop be seen that works it out afresh in each pass. */
static inline void sites_locate(struct site *site, uint32_t address)
{
    site->place.address = address;
    site->is_studied = false;
}

/* Looks at the code after a read. */
void sites_study(struct sites *sites, struct site *site);

static inline const struct usage *sites_usage(struct sites *sites, struct site *site)
{
    if (UNLIKELY(!site->is_studied))
        sites_study(sites, site);
    return &site->usage;
}

/* Whether the read's value may decide where its CPU goes or what it touches. */
static inline bool sites_steers(struct sites *sites, struct site *site)
{
    const struct usage *usage = sites_usage(sites, site);
    return usage->branches || usage->addresses || usage->escapes;
}

/* Whether the read is known to be that of a flag or a lock. */
static inline bool sites_is_flag(struct sites *sites, struct site *site)
{
    const struct usage *usage = sites_usage(sites, site);
    /* A scan of results may come to order something by chance, but not most of the time. */
    bool is_credited = site->credits && (!site->is_wide || 2 * site->credits >= site->unordered);
    return site->is_lock || usage->polls || (sites_steers(sites, site) && site->has_idled) ||
           is_credited;
}

enum verdict sites_verdict(struct sites *sites, struct site *site, uint32_t value);

/* Takes code from `code` from now on, and looks again at the reads whose code could not be seen. */
void sites_restudy(struct sites *sites, struct code_source code);

#endif
