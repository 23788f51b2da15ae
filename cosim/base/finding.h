/* A finding, as the checks and the expectations make it and the reports show it. */
#ifndef COSIM_BASE_FINDING_H
#define COSIM_BASE_FINDING_H

#include "cosim/base/console.h"

#include <stddef.h>

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

enum finding_kind {
    FINDING_STALE_CACHE,
    FINDING_RACE,
    FINDING_BAD_ACCESS,
    FINDING_HARDWARE_RULE,
    FINDING_EXCEPTION,
    FINDING_HANG,
    FINDING_EXPECTATION,
    FINDING_NOT_MODELLED,
    FINDING_MODEL_RULE, /* is spelt as an expectation, but judged as the checks' findings are */
};

/* As reports and scenarios spell them. Each list ends with NULL. */
extern const char *const severity_names[];
extern const char *const finding_kind_names[];

/* One sort of finding. These are constant tables, which `cosim explain` prints. */
struct finding_type {
    const char *name; /* "rule-13", "stale-read" */
    enum finding_kind kind;
    unsigned rule;     /* its number among the hardware rules, or 0 */
    const char *title; /* what happens, in a line */
    const char *why;   /* why it matters on a console */
    const char *fix;   /* the usual fix */
    const char *more;  /* further text for `cosim explain`, or NULL */
};

enum { FINDING_MAX_SITES = 4, FINDING_MAX_CALLERS = 8, FINDING_MESSAGE_BYTES = 512 };

/* A moment in one CPU's run. */
struct finding_site {
    const char *role; /* a constant: "read", "written", "line filled", "last purge" */
    enum cpu cpu;
    uint64_t time;
    uint32_t pc;
    uint8_t code[10]; /* the bytes at `pc`, for the disassembler */
    uint8_t code_bytes;
    uint8_t caller_count;
    uint32_t callers[FINDING_MAX_CALLERS]; /* call instructions, innermost first */
};

struct finding {
    const struct finding_type *type;
    enum severity severity;
    uint32_t address; /* as the first site's CPU gave it */
    uint64_t count;   /* repeats, this one included */
    char message[FINDING_MESSAGE_BYTES];
    char *detail;        /* further lines, such as recent COMM traffic, or NULL; owned */
    unsigned site_count; /* at least 1; the first is the guilty instruction */
    struct finding_site sites[FINDING_MAX_SITES];
};

/* The findings of a run, in the order of their first occurrence. All zeroes is an empty list. */
struct findings {
    struct finding *items;
    size_t count, capacity;
    uint64_t dropped; /* distinct findings past the list's limit */
};

/* Appends a copy, which takes over `detail`, and returns its index; or returns -1 and counts it as
 * dropped. Errors have room of their own, so that no number of warnings hides one. */
ptrdiff_t findings_add(struct findings *findings, const struct finding *finding);
void findings_copy(struct findings *to, const struct findings *from);
void findings_free(struct findings *findings);

#endif
