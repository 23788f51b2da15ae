/* `cosim --gdb` and gdb-multiarch, driven as a user would. */
#ifndef TESTS_DEBUGGER_RIG_H
#define TESTS_DEBUGGER_RIG_H

#include "tests/debugger/remote.h"
#include "tests/support/cosim.h"

#define PATIENT BUILD_DIR "/tests/debugger/patient"
#define RUN_PATIENT "run", "patient.json"

enum {
    PATIENT_FRAMES = 12,
    ENDLESS_FRAMES = 100000000,
    GREETING_BYTES = 4096,
    GDB_OUTPUT_BYTES = 1 << 16
};

/* Writes patient.json. */
void patient_write(unsigned frames, const char *members);

/* The address of a CPU's COMM word, as that CPU reaches the one that `teller` counts in. */
uint32_t patient_word(enum cpu cpu, enum cpu teller);
const char *patient_count(enum cpu cpu);

struct target {
    struct outcome *outcome;
    const char *const *arguments;
    unsigned port;
    char greeting[GREETING_BYTES];
};

/* target("run", "a.json") adds --json and --gdb, and returns once it is held at reset. */
#define target(...) target_start(COSIM_ARGUMENTS(__VA_ARGS__, "--json"))
struct target target_start(const char *const arguments[]);

/* Waits for the end, which must be that of the same command with no debugger. */
void target_assert_unharmed(struct target *target);

/* Fails unless the two runs agree in status, state and findings. */
void assert_same_run(const struct outcome *one, const struct outcome *other);

struct gdb {
    pid_t pid;
    int commands, output;
    char text[GDB_OUTPUT_BYTES];
};

/* `stem` is that of the program's ELF files, or NULL. */
struct gdb *gdb_attach(const struct target *target, enum cpu cpu, const char *stem);

/* Starts it with no target. */
struct gdb *gdb_start(const char *file);

/* Each returns what GDB printed, which lasts until the next call. */
const char *gdb_do(struct gdb *gdb, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *gdb_await(struct gdb *gdb);

/* Returns once the stub has been told to continue. Then call gdb_await(). */
void gdb_continue(struct gdb *gdb);

uint32_t gdb_value(struct gdb *gdb, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Continues until the label is reached for this time. */
void run_to(struct gdb *gdb, const char *label, unsigned times);

uint32_t word_of(struct gdb *gdb, enum cpu cpu, enum cpu teller);
unsigned frame_of(struct gdb *gdb);

/* Quitting detaches. */
void gdb_quit(struct gdb *gdb);
void gdb_end(struct gdb *gdb, int signal);

#define ck_assert_says(gdb, part, ...)               \
    do {                                             \
        const char *said = gdb_do(gdb, __VA_ARGS__); \
        ck_assert_contains(said, part);              \
    } while (0)

#define ck_assert_at(gdb, label) \
    ck_assert_uint_eq(gdb_value(gdb, "$pc"), gdb_value(gdb, "&%s", label))

#endif
