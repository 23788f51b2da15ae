/* Measures a run under a debugger, and prints a Markdown table. */
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "tests/bench/child.h"
#include "tests/debugger/remote.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { FRAMES = 10000, ROUNDS = 3, STEPS = 20, NS_PER_MS = 1000000, KIB = 1024 };

/* The master's debugger, in a process of its own. */
struct client {
    const char *point; /* a Z packet that is never hit, or NULL */
    bool steps_back;
    uint32_t frames;
    double *worst_ms; /* shared: of a step back, with the registers read as GDB would */
};

/* The first of them goes into a frame that has no snapshot yet. */
static void time_steps_back(struct remote *remote, const struct client *client)
{
    char *stop = text_format("stop-at %u", client->frames);
    remote_monitor(remote, stop);
    remote_ask(remote, "c");
    for (unsigned i = 0; i < STEPS; i++) {
        uint64_t start_ns = uv_hrtime();
        if (strcmp(remote_ask(remote, "bs"), "T05") != 0)
            errx(EXIT_FAILURE, "a step back gave %s", remote->reply);
        remote_ask(remote, "g");
        double ms = (double)(uv_hrtime() - start_ns) / NS_PER_MS;
        *client->worst_ms = ms > *client->worst_ms ? ms : *client->worst_ms;
    }
    free(stop);
}

static _Noreturn void be_client(const struct client *client, unsigned port)
{
    struct remote remote;
    remote_open(&remote, port + CPU_MSH2);
    remote_monitor(&remote, "stop-on none");
    if (client->point)
        remote_ask(&remote, "%s", client->point);
    if (client->steps_back)
        time_steps_back(&remote, client);
    if (*remote_ask(&remote, "c") != 'W')
        errx(EXIT_FAILURE, "the run stopped: %s", remote.console);
    exit(EXIT_SUCCESS);
}

/* With no client there is no debugger. */
static struct child_result run(const char *file, uint32_t frames, const struct client *client,
                               bool watch_memory)
{
    unsigned port = remote_free_ports();
    char *length = text_format("--frames=%u", frames), *option = text_format("--gdb=%u", port);
    fflush(stdout);
    pid_t pid = client ? fork() : -1;
    if (pid == 0)
        be_client(client, port);
    const char *arguments[] = {COSIM_PATH, "run", file, length, client ? option : NULL, NULL};
    struct child_result result;
    struct error failure;
    int status = 0;
    if (!child_run(arguments, watch_memory, &result, &failure))
        errx(EXIT_FAILURE, "%s", failure.message);
    if (result.status > 1 || (client && (waitpid(pid, &status, 0) < 0 || status != 0)))
        errx(EXIT_FAILURE, "%s: exit status %d: %s", file, result.status, result.errors);
    free(result.output);
    free(result.errors);
    free(length);
    free(option);
    return result;
}

static void print_row(const char *file, uint32_t frames, double *worst_ms)
{
    enum { PLAIN, IDLE, BREAK, WATCH, CASES };
    const struct client clients[CASES] = {
        [BREAK].point = "Z0,603fffe,2", [WATCH].point = "Z2,603f000,4"};
    double seconds[CASES] = {0};
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < (round ? BREAK : CASES); i++) {
            double took = run(file, frames, i == PLAIN ? NULL : &clients[i], false).seconds;
            seconds[i] = round && seconds[i] < took ? seconds[i] : took;
        }
    }
    *worst_ms = 0;
    struct client stepper = {.steps_back = true, frames, worst_ms};
    run(file, frames, &stepper, false);
    double ms = *worst_ms;
    printf("| %s | %.0f | %+.1f%% | %.1fx | %.1fx | %.0f | %.0f |\n", basename(file),
           frames / seconds[PLAIN], 100 * (seconds[IDLE] / seconds[PLAIN] - 1),
           seconds[BREAK] / seconds[PLAIN], seconds[WATCH] / seconds[PLAIN], ms,
           (double)run(file, frames, &stepper, true).peak_kib / KIB);
}

int main(int argc, char **argv)
{
    int64_t frames = FRAMES;
    int first = argc > 1 && word_number(argv[1], &frames) ? 2 : 1;
    if (first >= argc || frames < 1 || frames > INT32_MAX)
        errx(2, "usage: gdb-bench [FRAMES] ROM...");
    double *worst_ms =
        mmap(NULL, sizeof *worst_ms, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    puts("| ROM | frames a second | attached, idle | with a breakpoint | with a watchpoint | "
         "slowest step back, ms | peak MiB |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (int i = first; i < argc; i++)
        print_row(argv[i], (uint32_t)frames, worst_ms);
    return 0;
}
