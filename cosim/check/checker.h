/* The parts of the checker. */
#ifndef COSIM_CHECK_CHECKER_H
#define COSIM_CHECK_CHECKER_H

#include "cosim/check/hang/history.h"
#include "cosim/check/news.h"
#include "cosim/check/race/torn.h"
#include "cosim/check/rules/rules.h"
#include "cosim/check/stale.h"

/* The findings are its only part on the heap: see checker_mark(). */
struct checker {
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

/* Makes the findings about hangs and races that the run would have if it ended at `time`. */
void checker_judge(struct checker *checker, uint64_t time, const struct check_probe *probe);

/* Gives the finding's sites the code that only the stopped machine has. */
void checker_add_code(struct finding *finding, const struct check_probe *probe);

#endif
