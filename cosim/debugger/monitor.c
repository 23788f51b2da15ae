#include "cosim/base/bytes.h"
#include "cosim/debugger/commands.h"
#include "cosim/input/word.h"

#include <stdlib.h>

static bool help(struct command *command);

/* clang-format off */
static const struct entry {
    const char *name, *arguments, *help;
    unsigned least_words, most_words;
    bool (*run)(struct command *command);
} table[] = {
    {"time", "", "the frame, the beam, and where each CPU is", 0, 0, command_time},
    {"comm", "", "the COMM words, and the last writes that changed them", 0, 0, command_comm},
    {"interrupts", "", "each CPU's mask, enables and requests", 0, 0, command_interrupts},
    {"cache", "ADDRESS", "that line in each SH-2's cache, against memory", 1, 1, command_cache},
    {"screenshot", "OUT.png", "write the last whole frame", 1, COMMAND_MAX_WORDS, command_screenshot},
    {"findings", "", "all that has been found so far", 0, 0, command_findings},
    {"hold", "[CPU] [CYCLES]", "hold a CPU while the others run", 0, 2, command_hold},
    {"release", "[CPU]", "end that", 0, 1, command_release},
    {"inject", "KIND [KEY=VALUE]...", "a fault from now on, with a scenario's keys", 1, COMMAND_MAX_WORDS, command_inject},
    {"stop-on", "LEVEL", "the least finding that stops: note, warning, error or none", 1, 1, command_stop_on},
    {"stop-at", "FRAME", "stop once at that frame's start, going either way", 1, 1, command_stop_at},
    {"help", "", "this list", 0, 0, help},
};
/* clang-format on */

static bool help(struct command *command)
{
    enum { NAME_COLUMNS = 27 };
    for (const struct entry *entry = table; entry < table + COUNT_OF(table); entry++)
        fprintf(command->session->out, "%s %-*s%s\n", entry->name,
                NAME_COLUMNS - (int)strlen(entry->name), entry->arguments, entry->help);
    return true;
}

static const struct entry *find_entry(const char *name, struct error *err)
{
    const char *names[COUNT_OF(table) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        names[i] = table[i].name;
    int index = word_choose(*name ? name : "help", "command", names, err);
    return index < 0 ? NULL : &table[index];
}

static bool has_fit_words(struct command *command, const struct entry *entry, char *text)
{
    unsigned count = 0;
    for (char *word; (word = strsep(&text, " \t"));)
        if (*word && count++ < COMMAND_MAX_WORDS)
            command->words[count - 1] = word;
    return (count >= entry->least_words && count <= entry->most_words) ||
           error_set(&command->complaint, "usage: monitor %s %s", entry->name, entry->arguments);
}

bool monitor_run(struct session *session, struct seat *seat, const char *line)
{
    char *copy = text_format("%s", line), *rest = text_trim(copy);
    const char *name = strsep(&rest, " \t");
    struct command command = {session, seat, .rest = rest ? text_trim(rest) : NULL};
    char *words = text_format("%s", rest ? rest : "");
    const struct entry *entry = find_entry(name, &command.complaint);
    bool ok = !entry || !has_fit_words(&command, entry, words) ||
              (access_show(session) && entry->run(&command));
    if (*command.complaint.message)
        fprintf(session->out, "%s\n", command.complaint.message);
    session_flush(session, seat_alone(seat));
    /* GDB would call a failure an error of the protocol. */
    seat_answer(seat, true);
    free(words);
    free(copy);
    return ok;
}
