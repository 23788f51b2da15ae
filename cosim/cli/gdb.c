#include "cosim/cli/gdb.h"

#include "cosim/base/text.h"

#include <stdlib.h>

/* As one word for a shell, and no option. */
static void print_path(const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
    char *clean = text_clean(text_format("%s%s", *path == '-' ? "./" : "", path));
    const char *quote = clean[strspn(clean, plain)] ? "'" : "";
    fprintf(stderr, " %s", quote);
    for (const char *c = clean; *c; c++)
        fprintf(stderr, *c == '\'' ? "'\\%c'" : "%c", *c);
    fputs(quote, stderr);
    free(clean);
}

/* On standard error, which --json leaves free. */
static void print_lines_to_paste(const struct debugger *debugger, const struct scenario *scenario,
                                 const struct machine_stats *processes)
{
    fputs("cosim: the machine is held at reset. Attach to any of its CPUs:\n", stderr);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const char *elf = symbols_elf_path(scenario->symbols[cpu]);
        fprintf(stderr, "# %s, in process %d\ngdb-multiarch -q", cpu_name(cpu),
                processes->pids[cpu]);
        if (elf)
            print_path(elf);
        fprintf(stderr, " -ex 'target remote 127.0.0.1:%u'\n", debugger->first_port + cpu);
    }
    fprintf(stderr, "# busd is process %d\n", processes->busd_pid);
    fprintf(stderr,
            "cosim: the run ends after %u frame%s. In GDB, `monitor help` lists more commands.\n",
            scenario->frames, text_plural(scenario->frames));
}

bool gdb_suits(const struct options *options, const struct scenario *scenario, struct error *err)
{
    return !options->gdb_port || !scenario->system ||
           error_set(err, "%s: --gdb is for the 32X; this system has no CPU to attach to",
                     scenario->path);
}

bool gdb_begin(struct debugger *debugger, const struct options *options,
               struct run_options *run_options, struct error *err)
{
    *debugger = (struct debugger){(uint16_t)options->gdb_port, .on_ready = print_lines_to_paste};
    if (!options->gdb_port)
        return true;
    run_options->progress = NULL;
    run_options->driver = &debugger->driver;
    return debugger_open(debugger, err);
}

void gdb_end(struct debugger *debugger)
{
    if (debugger->first_port)
        debugger_close(debugger);
}

bool gdb_allows_output(const struct debugger *debugger, const char *path, struct report *report)
{
    if (!path || !debugger->has_edits)
        return true;
    paths_add(&report->remarks,
              text_format("%s was not written, since a debugger's writes and holds cannot be "
                          "played again",
                          path));
    return false;
}
