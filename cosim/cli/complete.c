#include "cosim/cli/complete.h"

#include "cosim/scenario/catalog.h"

#include <string.h>

static void offer(const char *candidate, const char *begun)
{
    if (strncmp(candidate, begun, strlen(begun)) == 0)
        puts(candidate);
}

static void offer_for(const struct command *command, const char *previous, const char *begun)
{
    const char *name;
    const char *const *values;
    for (size_t i = 0; (name = options_name(command->option_groups, i, &values)); i++) {
        if (*begun == '-')
            offer(name, begun);
        for (; values && *values && strcmp(name, previous) == 0; values++)
            offer(*values, begun);
    }
    if (*begun == '-')
        offer("--help", begun);

    const struct finding_type *type;
    for (size_t i = 0; command->perform == command_explain && (type = catalog_type(i)); i++)
        offer(type->name, begun);
}

void complete_print(const struct command *commands, size_t command_count, char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    for (size_t i = 0; i < command_count; i++) {
        if (count == 1)
            offer(commands[i].name, words[0]);
        else if (count > 1 && strcmp(commands[i].name, words[0]) == 0)
            offer_for(&commands[i], words[count - 2], words[count - 1]);
    }
    if (count == 1 && *words[0] == '-') {
        offer("--help", words[0]);
        offer("--version", words[0]);
    }
}
