/* The parts of the checker. */
#ifndef COSIM_CHECK_CHECKER_H
#define COSIM_CHECK_CHECKER_H

#include "cosim/check/hang/history.h"
#include "cosim/check/news.h"
#include "cosim/check/race/torn.h"
#include "cosim/check/rules/rules.h"
#include "cosim/check/stale.h"

/* The loops that count in COMM. All zeroes is none. */
struct counts {
    uint32_t parts; /* the bytes of COMM that they are in */
    struct count {
        struct trace_event next;
        uint32_t period, step, parts;
        bool is_quiet; /* its stores have ceased to teach anything */
    } cpus[CPU_COUNT];
};

/* The findings are its only part on the heap: see checker_mark(). */
struct checker {
    /* Until this time, an SH-2's plain store to the frame buffer breaks no rule and reaches the
     * buffer at `base`. */
    struct canvas {
        uint64_t until;
        uint32_t base;
    } canvas;
    struct counts counts;
    struct check_context context;
    struct stale stale;
    struct history history;
    struct torn torns[CPU_COUNT];
    struct race race;
    struct rules rules;
    struct check_ledger ledger;
    struct news news;
    bool has_booted; /* else SDRAM is as new, and to clear it would only touch its pages */
};

/* The frame buffer drops a byte of zero, and its overwrite image drops one inside a word too. */
static inline bool frame_drops(struct mars_place place, uint32_t value, unsigned size)
{
    return (size == 1 || place.target == MARS_OVERWRITE) &&
           (value - 0x01010101) & ~value & 0x80808080 & size_mask(size);
}

/* Takes any one event but a fill, which only quick.h knows, or one that is only for a profile. */
void checker_take(struct checker *checker, const struct trace_event *event);

/* The same for an event of a lane, by a short cut if it is one of the commonest device accesses. */
void checker_take_stamped(struct checker *checker, const struct trace_event *stamped);

/* Makes the findings about races, and perhaps hangs, that the run would have if it ended at `time`.
 */
void checker_judge(struct checker *checker, uint64_t time, const struct check_probe *probe,
                   bool with_hangs);

/* Gives the finding's sites the code that only the stopped machine has. */
void checker_add_code(struct finding *finding, const struct check_probe *probe);

#endif
