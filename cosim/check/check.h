/* The checks. They watch the merged, committed trace of the three CPUs and change nothing. */
#ifndef COSIM_CHECK_CHECK_H
#define COSIM_CHECK_CHECK_H

#include "cosim/base/error.h"
#include "cosim/base/finding.h"
#include "cosim/base/lanes.h"
#include "cosim/base/wiring.h"

/* A look at the stopped machine: what machine_peek() and machine_register() give. Registers are
 * numbered in GDB's order. */
struct check_probe {
    void *context;
    bool (*peek)(void *context, enum cpu cpu, uint32_t address, unsigned size, uint32_t *value);
    uint32_t (*get_register)(void *context, enum cpu cpu, int number);
};

/* One instruction's stores to a flag, and the loop on another CPU that waits for them. */
struct handshake {
    struct finding_site signal, wait; /* of the first exchange */
    uint32_t address;                 /* as the waiter gave it */
    uint64_t count;
    /* From the store until the waiter saw it. */
    uint64_t min_latency_cycles, max_latency_cycles;
    /* The least time from the waiter's seeing a value until a CPU other than the waiter replaced
     * it without having heard back: how much later the waiter could have been. TIME_NEVER if that
     * never happened, so that no delay loses a message. */
    uint64_t slack_cycles;
};

struct checker;

/* `rom` must outlive the checker. */
struct checker *checker_new(const uint8_t *rom, size_t rom_bytes, bool pal);
void checker_free(struct checker *checker);

/* Call before the first event, if the console is not a real one. */
void checker_set_wiring(struct checker *checker, struct wiring wiring);

/* A snapshot, to which the checker can go back again and again. It keeps all of it but the
 * findings, which are the caller's to free. */
bool checker_mark(struct checker *checker, struct findings *findings, struct error *err);
void checker_rewind(struct checker *checker, const struct findings *findings);

/* How the trace is cut into calls changes no result. */
void checker_feed(struct checker *checker, const struct lanes *lanes);

/* Call once, when the run has ended at `time` and before the machine is stopped. It settles what
 * was still open and looks for hangs. */
void checker_finish(struct checker *checker, uint64_t time, const struct check_probe *probe);

/* Appends to `news` a copy of each finding that is new since the last call, or graver than it was.
 * The time and CPU of its first site are those of the guilty instruction, which may lie some frames
 * back; for a hang they are a moment of the wait. No call changes what the run reports.
 *
 * Races and hangs need a `probe` of the machine, stopped at `time`: give one every frame or few.
 * Without one the machine may be running. A race of two writes is news at the first look, a hang
 * after 16 frames, and any other race once it has stood as long, since a program's habits may
 * excuse it. After checker_finish(), a call gives all that is left. A rewind takes back what was
 * told since the mark. */
void checker_news(struct checker *checker, uint64_t time, const struct check_probe *probe,
                  struct findings *news);

/* The list is the checker's. The caller may add to it, but must leave its items in place until
 * checker_finish() has returned. */
struct findings *checker_findings(struct checker *checker);

/* In the order of their first exchange. */
const struct handshake *checker_handshakes(const struct checker *checker, size_t *count);

/* Every type of finding that the checks make, and NULL past the last. */
const struct finding_type *checker_type(size_t index);

#endif
