#include "tests/debugger/rig.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/mars/map.h"
#include "shm/alloc.h"
#include "tests/machine/same.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROMPT "(ready)"

enum { MOST_ARGUMENTS = 24, COMMAND_BYTES = 1024, POLL_US = 5000 };

void patient_write(unsigned frames, const char *members)
{
    scratch_text("patient.json",
                 "{'rom': '" PATIENT ".32x', 'frames': %u, %s"
                 " 'symbols': {'m68k': '" PATIENT ".m68k.elf', 'sh2': '" PATIENT ".sh2.elf'}}",
                 frames, members);
}

uint32_t patient_word(enum cpu cpu, enum cpu teller)
{
    uint32_t base = cpu == CPU_M68K ? MARS_M68K_REGISTERS : MARS_SH2_THROUGH + MARS_SH2_REGISTERS;
    return base + MARS_COMM + 4 * (teller + 1);
}

const char *patient_count(enum cpu cpu)
{
    return cpu == CPU_M68K ? "count" : cpu == CPU_MSH2 ? "master_count" : "slave_count";
}

struct target target_start(const char *const arguments[])
{
    struct target target = {.arguments = arguments, .port = remote_free_ports()};
    const char *all[MOST_ARGUMENTS] = {0};
    char option[32], *errors = target.greeting;
    size_t count = 0;
    for (; arguments[count]; count++)
        all[count] = arguments[count];
    snprintf(option, sizeof option, "--gdb=%u", target.port);
    all[count] = option;
    target.outcome = outcome_start(all);
    while (!strstr(errors, "monitor help")) {
        usleep(POLL_US);
        ck_assert_int_ge(pread(target.outcome->err_fd, errors, GREETING_BYTES - 1, 0), 0);
        ck_assert_msg(waitpid(target.outcome->pid, NULL, WNOHANG) == 0, "it ended: %s", errors);
    }
    return target;
}

void assert_same_run(const struct outcome *one, const struct outcome *other)
{
    ck_assert_status(one, other->status);
    assert_same_hash(one, other, "under a debugger");
    assert_same_findings(one, other, "under a debugger");
}

void target_assert_unharmed(struct target *target)
{
    struct outcome *plain = outcome_wait(outcome_start(target->arguments));
    assert_same_run(outcome_wait(target->outcome), plain);
    outcome_free(plain);
    outcome_free(target->outcome);
}

static const char *read_until(struct gdb *gdb, const char *mark)
{
    size_t length = 0, mark_length = strlen(mark);
    while (length < mark_length ||
           memcmp(gdb->text + length - mark_length, mark, mark_length) != 0) {
        gdb->text[length] = '\0';
        if (length == sizeof gdb->text - 1 || read(gdb->output, gdb->text + length++, 1) != 1)
            ck_abort_msg("no \"%s\" after: %.2000s", mark, gdb->text);
    }
    gdb->text[length - mark_length] = '\0';
    return gdb->text;
}

const char *gdb_await(struct gdb *gdb)
{
    return read_until(gdb, PROMPT);
}

struct gdb *gdb_start(const char *file)
{
    struct gdb *gdb = alloc_zeroed(1, sizeof *gdb);
    int commands[2], output[2];
    ck_assert(pipe2(commands, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    gdb->pid = fork();
    if (gdb->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(commands[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        execlp("gdb-multiarch", "gdb-multiarch", "-nx", "-q", "-iex", "set debuginfod enabled off",
               "-ex", "set prompt " PROMPT, "-ex", "set confirm off", "-ex", "set width 0", "-ex",
               "set height 0", "-ex", "set remotetimeout 300", file, NULL);
        _exit(EXIT_FAILURE);
    }
    close(commands[0]);
    close(output[1]);
    gdb->commands = commands[1];
    gdb->output = output[0];
    gdb_await(gdb);
    return gdb;
}

struct gdb *gdb_attach(const struct target *target, enum cpu cpu, const char *stem)
{
    char *elf = stem ? text_format("%s.%s.elf", stem, cpu == CPU_M68K ? "m68k" : "sh2") : NULL;
    struct gdb *gdb = gdb_start(elf);
    free(elf);
    ck_assert_says(gdb, "Remote debugging using", "target remote 127.0.0.1:%u", target->port + cpu);
    return gdb;
}

static const char *run_command(struct gdb *gdb, const char *before, const char *format,
                               va_list arguments)
{
    char command[COMMAND_BYTES];
    vsnprintf(command, sizeof command, format, arguments);
    dprintf(gdb->commands, "%s%s\n", before, command);
    return gdb_await(gdb);
}

const char *gdb_do(struct gdb *gdb, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run_command(gdb, "", format, arguments);
    va_end(arguments);
    return gdb->text;
}

uint32_t gdb_value(struct gdb *gdb, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run_command(gdb, "printf \"=%x\", ", format, arguments);
    va_end(arguments);
    ck_assert_msg(gdb->text[0] == '=', "%s: %.2000s", format, gdb->text);
    return (uint32_t)strtoull(gdb->text + 1, NULL, 16);
}

/* The log of the protocol tells when the packet has gone. */
void gdb_continue(struct gdb *gdb)
{
    dprintf(gdb->commands, "with debug remote on -- continue\n");
    read_until(gdb, "$vCont;c#");
    read_until(gdb, "wait: enter");
}

void gdb_end(struct gdb *gdb, int signal)
{
    kill(gdb->pid, signal);
    close(gdb->commands);
    ck_assert_int_eq(waitpid(gdb->pid, NULL, 0), gdb->pid);
    close(gdb->output);
    free(gdb);
}

void gdb_quit(struct gdb *gdb)
{
    dprintf(gdb->commands, "quit\n");
    gdb_end(gdb, 0);
}

void run_to(struct gdb *gdb, const char *label, unsigned times)
{
    gdb_do(gdb, "tbreak *%s", label);
    gdb_do(gdb, "ignore $bpnum %u", times - 1);
    gdb_do(gdb, "continue");
    ck_assert_at(gdb, label);
}

uint32_t word_of(struct gdb *gdb, enum cpu cpu, enum cpu teller)
{
    return gdb_value(gdb, "*(short *)%#x", patient_word(cpu, teller));
}

unsigned frame_of(struct gdb *gdb)
{
    ck_assert_says(gdb, "frame ", "monitor time");
    return (unsigned)atoi(gdb->text + strlen("frame "));
}
