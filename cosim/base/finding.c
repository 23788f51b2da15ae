#include "cosim/base/finding.h"

#include "shm/alloc.h"

#include <string.h>

enum { LESSER_LIMIT = 2000, ERROR_LIMIT = 4000 };

const char *const severity_names[] = {"note", "warning", "error", NULL};

const char *const finding_kind_names[] = {
    [FINDING_STALE_CACHE] = "stale-cache", [FINDING_RACE] = "race",
    [FINDING_BAD_ACCESS] = "bad-access",   [FINDING_HARDWARE_RULE] = "hardware-rule",
    [FINDING_EXCEPTION] = "exception",     [FINDING_HANG] = "hang",
    [FINDING_EXPECTATION] = "expectation", [FINDING_NOT_MODELLED] = "not-modelled",
    [FINDING_MODEL_RULE] = "expectation",  NULL,
};

ptrdiff_t findings_add(struct findings *findings, const struct finding *finding)
{
    if (findings->count >= (finding->severity == SEVERITY_ERROR ? ERROR_LIMIT : LESSER_LIMIT)) {
        free(finding->detail);
        findings->dropped++;
        return -1;
    }
    findings->items = alloc_room(findings->items, &findings->capacity, findings->count + 1,
                                 sizeof *findings->items);
    findings->items[findings->count] = *finding;
    return (ptrdiff_t)findings->count++;
}

void findings_copy(struct findings *to, const struct findings *from)
{
    *to = *from;
    to->items = alloc_zeroed(from->capacity, sizeof *to->items);
    for (size_t i = 0; i < from->count; i++) {
        to->items[i] = from->items[i];
        if (from->items[i].detail)
            to->items[i].detail = alloc_checked(strdup(from->items[i].detail));
    }
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->items[i].detail);
    free(findings->items);
    *findings = (struct findings){0};
}
