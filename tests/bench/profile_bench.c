/* What a profile costs: `cosim profile` beside `cosim run`, each timed as a whole process. */
#include "tests/bench/child.h"
#include "tests/bench/corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GUEST_FAILED = 1, BAD_USAGE = 2, REPEATS = 2, WAYS = 3 };

/* The first is what the others are compared with. */
static const char *const ways[WAYS][2] = {{"run", "on"}, {"profile", "off"}, {"profile", "on"}};

static bool time_run(const struct corpus_rom *rom, const char *frames, unsigned way,
                     double *seconds, struct error *err)
{
    const char *arguments[] = {
        COSIM_PATH,   ways[way][0], rom->path,    "--frames",
        frames,       "--checks",   ways[way][1], rom->presses ? "--press" : NULL,
        rom->presses, NULL};
    struct child_result child = {0};
    bool ok = child_run(arguments, false, &child, err) &&
              (child.status <= GUEST_FAILED || error_set(err, "%s: %s", rom->name, child.errors));
    *seconds = fmin(*seconds, child.seconds);
    free(child.output);
    free(child.errors);
    return ok;
}

static bool print_table(const struct corpus *corpus, const char *frames, struct error *err)
{
    double logs[WAYS] = {0};
    puts("| ROM | `run`, s | `profile`, times that | with `--checks on` |\n| --- | ---: | ---: | "
         "---: |");
    for (const struct corpus_rom *rom = corpus->roms; rom < corpus->roms + corpus->count; rom++) {
        double seconds[WAYS] = {INFINITY, INFINITY, INFINITY};
        for (unsigned turn = 0; turn < REPEATS * WAYS; turn++)
            if (!time_run(rom, frames, turn % WAYS, &seconds[turn % WAYS], err))
                return false;
        for (unsigned way = 1; way < WAYS; way++)
            logs[way] += log(seconds[way] / seconds[0]) / (double)corpus->count;
        printf("| %s | %.2f | %.2f | %.2f |\n", rom->name, seconds[0], seconds[1] / seconds[0],
               seconds[2] / seconds[0]);
        fflush(stdout);
    }
    printf("| **Geometric mean** | | **%.2f** | **%.2f** |\n", exp(logs[1]), exp(logs[2]));
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 4) {
        fputs("usage: profile-bench FOLDER [FRAMES [NAME,...]]\n", stderr);
        return BAD_USAGE;
    }
    struct corpus corpus = {0};
    struct error err;
    bool ok = corpus_read(&corpus, LIST_PATH, argv[1], &err) &&
              (argc < 4 || corpus_choose(&corpus, argv[3], &err)) &&
              print_table(&corpus, argc > 2 ? argv[2] : "1800", &err);
    if (!ok)
        fprintf(stderr, "%s\n", err.message);
    corpus_free(&corpus);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
