#include "cosim/report/pattern.h"

#include "cosim/base/address.h"

#include <strings.h>

static bool is_named(const char *name, const struct report_entry *entry)
{
    const struct finding_type *type = entry->finding.type;
    return strcasecmp(name, "any") == 0 || strcasecmp(name, entry->id) == 0 ||
           strcasecmp(name, type->name) == 0 ||
           strcasecmp(name, finding_kind_names[type->kind]) == 0;
}

bool pattern_matches(const struct pattern *pattern, const struct report *report,
                     const struct report_entry *entry)
{
    const struct finding *finding = &entry->finding;
    enum cpu cpu = finding->sites[0].cpu;

    if ((finding->type->kind == FINDING_EXPECTATION && !entry->by_guest) ||
        !is_named(pattern->name, entry) || !pattern->cpus[cpu] ||
        finding->severity < pattern->least || finding->severity > pattern->most ||
        (pattern->only_unexpected && entry->expected))
        return false;
    if (pattern->has_address && address_canonical(cpu, finding->address) != pattern->addresses[cpu])
        return false;
    return !pattern->symbol ||
           symbols_cover(report->symbols[cpu], pattern->symbol, finding->sites[0].pc);
}
