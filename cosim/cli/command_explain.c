/* cosim explain [ID] */
#include "cosim/cli/command.h"
#include "cosim/cli/explain_system.h"
#include "cosim/input/word.h"
#include "cosim/report/print.h"
#include "cosim/scenario/catalog.h"

#include <string.h>

static void list_kind(enum finding_kind kind)
{
    printf("%s\n", finding_kind_names[kind]);
    const struct finding_type *type;
    for (size_t i = 0; (type = catalog_type(i)); i++)
        if (type->kind == kind)
            printf("  %-22s %s\n", type->name, type->title);
}

static bool explain(const char *name, struct error *err)
{
    int kind = word_find(name, finding_kind_names);
    int64_t rule = 0;
    bool is_rule = word_number(strncasecmp(name, "rule-", 5) == 0 ? name + 5 : name, &rule);
    if (kind >= 0) {
        list_kind(kind);
        return true;
    }

    unsigned count = 0;
    const struct finding_type *type;
    for (size_t i = 0; (type = catalog_type(i)); i++) {
        if (catalog_names(name, type) || (type->rule != 0 && type->rule == rule)) {
            fputs(count++ > 0 ? "\n" : "", stdout);
            print_type(stdout, type);
        }
    }
    if (count == 0 && is_rule)
        return error_set(err, "no finding is for rule %s; `cosim explain` lists the types", name);
    return count > 0 || explain_system(name) || catalog_check(name, err);
}

enum status command_explain(const struct options *options, struct error *err)
{
    if (options->operand_count > 1) {
        error_format(err, "explain takes one type, rule number or finding id");
        return STATUS_BAD_INPUT;
    }
    if (options->operand_count == 1)
        return explain(options->operands[0], err) ? STATUS_PASSED : STATUS_BAD_INPUT;

    for (enum finding_kind kind = 0; kind < FINDING_MODEL_RULE; kind++)
        list_kind(kind);
    puts("\n`cosim explain TYPE` says why one matters and how to mend it.");
    puts("`cosim explain raybox`, `nnsched` or `xband` lists that system's parameters and rules.");
    return STATUS_PASSED;
}
