#include "cosim/report/strike.h"

#include "cosim/base/text.h"
#include "cosim/report/site.h"

const char *strike_point(const struct report *report, const struct fault *fault)
{
    return report->system ? system_point(report->system, fault->pc)->name : NULL;
}

static void describe_at_point(const struct report *report, const struct fault *fault, char *text)
{
    static const char *const phrases[FAULT_KIND_COUNT] = {
        [FAULT_STALL] = "is held",        [FAULT_COMM_LATE] = "is late",
        [FAULT_COMM_DROP] = "loses one",  [FAULT_COMM_DOUBLE] = "doubles one",
        [FAULT_BIT_FLIP] = "flips a bit", [FAULT_FREEZE] = "freezes",
    };
    const struct model_point *point = system_point(report->system, fault->pc);
    snprintf(text, STRIKE_TEXT_BYTES, "%s %s at %s", report_actor(report, fault->cpu),
             phrases[fault->kind], point->name);
    if (point->places > 1)
        text_append(text, STRIKE_TEXT_BYTES, "[%u]", fault->where);
    if (fault->amount)
        text_append(text, STRIKE_TEXT_BYTES, " for %u ns", fault->amount);
}

void strike_describe_fault(const struct report *report, const struct fault *fault,
                           char text[STRIKE_TEXT_BYTES])
{
    text[0] = '\0';
    if (report->system)
        describe_at_point(report, fault, text);
    else
        fault_describe(fault, text, STRIKE_TEXT_BYTES);
}

void strike_describe(const struct report *report, const struct fault_strike *strike,
                     char text[STRIKE_TEXT_BYTES])
{
    struct fault fault = report->faults[strike->index];
    if (fault_is(&fault, FAULT_WORD_KINDS | FAULT_LEVEL_KINDS))
        fault.where = strike->where;
    strike_describe_fault(report, &fault, text);
    if (report->system)
        return;

    char symbol[SITE_TEXT_BYTES];
    site_symbol(report, fault.cpu, strike->pc, symbol);
    if (!strike->pc)
        text_append(text, STRIKE_TEXT_BYTES, " during its boot");
    else if (symbol[0])
        text_append(text, STRIKE_TEXT_BYTES, " at %s", symbol);
    else
        text_append(text, STRIKE_TEXT_BYTES, " at 0x%08X", strike->pc);
}
