#include "cosim/report/print.h"

#include "cosim/base/text.h"
#include "cosim/report/site.h"
#include "cosim/report/strike.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_COLUMNS = 100, MOST_SHOWN = 20 };

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

struct printer {
    FILE *stream;
    const struct report *report;
    struct print_style style;
};

static void paint(const struct printer *printer, const char *colour)
{
    if (printer->style.colour)
        fputs(colour, printer->stream);
}

/* Fills lines with words, each line but the first indented as far as `label` is long. */
static void print_filled(FILE *stream, const char *label, const char *text)
{
    int indent = (int)strlen(label), room = LINE_COLUMNS - indent;
    for (; *text; label = "") {
        int length = (int)strcspn(text, "\n");
        const char *space = length > room ? memrchr(text, ' ', room + 1) : NULL;
        if (space)
            length = (int)(space - text);
        text_print(stream, "%-*s%.*s\n", length ? indent : 0, label, length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_call(FILE *stream, const struct site_call *call)
{
    if (call->symbol[0])
        text_print(stream, "%s", call->symbol);
    else
        fprintf(stream, "0x%08X", call->pc);
    if (call->file)
        text_print(stream, " at %s:%u", call->file, call->line);
}

static void print_site(const struct printer *printer, const struct finding_site *site)
{
    FILE *stream = printer->stream;
    const struct report *report = printer->report;
    if (report->system) {
        uint64_t frame = report_frame_at(report, site->time);
        fprintf(stream, "  %s: %s, frame %" PRIu64 ", %" PRIu64 " ns into it\n", site->role,
                report_actor(report, site->cpu), frame, site->time % report->system->info.frame_ns);
        return;
    }
    bool pal = report->pal;
    uint64_t line = time_to_mck(site->time) / LINE_MCK % console_lines(pal);
    char instruction[SITE_TEXT_BYTES];
    site_instruction(site, instruction);
    fprintf(stream, "  %s: %s, frame %" PRIu64 ", scan line %" PRIu64 "\n      0x%08X%s%s\n",
            site->role, report_actor(report, site->cpu), frame_at_time(site->time, pal), line,
            site->pc, instruction[0] ? "  " : "", instruction);

    struct site_call calls[SITE_MAX_CALLS];
    size_t count = site_stack(printer->report, site, calls);
    for (size_t i = calls[0].symbol[0] || calls[0].file ? 0 : 1; i < count; i++) {
        const char *link = i == 0 ? "in" : calls[i - 1].inlined ? "inlined in" : "called from";
        fprintf(stream, "      %s ", link);
        print_call(stream, &calls[i]);
        fputc('\n', stream);
    }
}

static void print_headline(const struct printer *printer, const struct report_entry *entry)
{
    static const char *const colours[] = {CYAN, MAGENTA, RED};
    const struct finding *finding = &entry->finding;
    FILE *stream = printer->stream;

    paint(printer, BOLD);
    if (finding->type->kind != FINDING_EXPECTATION && printer->report->system) {
        fprintf(stream, "%s: ", report_actor(printer->report, finding->sites[0].cpu));
    } else if (finding->type->kind != FINDING_EXPECTATION) {
        struct site_call calls[SITE_MAX_CALLS];
        site_stack(printer->report, &finding->sites[0], calls);
        if (calls[0].file)
            text_print(stream, "%s:%u: ", calls[0].file, calls[0].line);
        else if (calls[0].symbol[0])
            text_print(stream, "%s: ", calls[0].symbol);
        else
            fprintf(stream, "%s 0x%08X: ", cpu_name(finding->sites[0].cpu), calls[0].pc);
    }
    paint(printer, colours[finding->severity]);
    fprintf(stream, "%s: ", severity_names[finding->severity]);
    paint(printer, PLAIN BOLD);
    text_print(stream, "%s", finding->message);
    paint(printer, PLAIN);
    fprintf(stream, " [%s]%s\n", entry->id, entry->expected ? " (expected)" : "");
}

static void print_body(const struct printer *printer, const struct report_entry *entry,
                       bool with_advice)
{
    const struct finding *finding = &entry->finding;
    FILE *stream = printer->stream;

    if (finding->type->kind != FINDING_EXPECTATION) {
        char symbol[SITE_TEXT_BYTES];
        site_symbol(printer->report, finding->sites[0].cpu, finding->address, symbol);
        if (symbol[0] && finding->address != finding->sites[0].pc)
            text_print(stream, "  address: 0x%08X is %s\n", finding->address, symbol);
        for (unsigned i = 0; i < finding->site_count; i++)
            print_site(printer, &finding->sites[i]);
    }
    if (finding->detail)
        print_filled(stream, "  ", finding->detail);
    if (finding->count > 1)
        fprintf(stream, "  count: %" PRIu64 " times; the first is shown\n", finding->count);
    if (entry->reason)
        print_filled(stream, "  suppressed: ", entry->reason);
    if (entry->standing == STANDING_KNOWN)
        fputs("  known: it is in the baseline\n", stream);
    if (with_advice && finding->type->kind != FINDING_EXPECTATION) {
        print_filled(stream, "  why: ", finding->type->why);
        if (!printer->report->system)
            print_filled(stream, "  fix: ", finding->type->fix);
    }
}

void print_entry(FILE *stream, const struct report *report, const struct report_entry *entry)
{
    struct printer printer = {stream, report, {0}};
    print_headline(&printer, entry);
    print_body(&printer, entry, true);
}

static bool is_shown(const struct printer *printer, const struct report_entry *entry,
                     enum severity severity)
{
    return entry->finding.severity == severity &&
           (entry->standing == STANDING_ACTIVE || printer->style.verbose);
}

/* Why and fix are said once for each type and severity. */
static bool is_first_of_type(const struct printer *printer, const struct report_entry *entry)
{
    for (const struct report_entry *other = printer->report->entries; other < entry; other++)
        if (other->finding.type == entry->finding.type &&
            is_shown(printer, other, entry->finding.severity))
            return false;
    return true;
}

static void print_findings(const struct printer *printer, enum severity severity)
{
    const struct report *report = printer->report;
    size_t shown = 0, hidden = 0;
    bool in_full =
        printer->style.verbose || severity > SEVERITY_NOTE || report->fail_on == FAIL_ON_NOTE;

    for (size_t i = 0; i < report->entry_count; i++) {
        const struct report_entry *entry = &report->entries[i];
        if (!is_shown(printer, entry, severity))
            continue;
        bool first = is_first_of_type(printer, entry);
        if (shown >= MOST_SHOWN && !first && !printer->style.verbose) {
            hidden++;
            continue;
        }
        shown++;
        print_headline(printer, entry);
        if (in_full) {
            print_body(printer, entry, first);
            fputc('\n', printer->stream);
        }
    }
    if (hidden > 0)
        fprintf(printer->stream, "... and %zu more %s%s of these types, which --verbose shows\n",
                hidden, severity_names[severity], text_plural(hidden));
    if (hidden > 0 || (shown > 0 && !in_full))
        fputc('\n', printer->stream);
}

static void print_handshake(const struct printer *printer, const struct handshake *handshake)
{
    FILE *stream = printer->stream;
    fprintf(stream,
            "handshake on 0x%08X: %" PRIu64 " time%s, seen after %" PRIu64 " to %" PRIu64
            " cycles, ",
            handshake->address, handshake->count, text_plural(handshake->count),
            handshake->min_latency_cycles, handshake->max_latency_cycles);
    if (handshake->slack_cycles == TIME_NEVER)
        fputs("no delay can lose it\n", stream);
    else
        fprintf(stream, "slack %" PRIu64 " cycles\n", handshake->slack_cycles);

    const struct finding_site *sides[] = {&handshake->signal, &handshake->wait};
    for (size_t i = 0; i < 2; i++) {
        struct site_call calls[SITE_MAX_CALLS];
        site_stack(printer->report, sides[i], calls);
        fprintf(stream, "  %s %s in ", cpu_name(sides[i]->cpu), i == 0 ? "signals" : "waits");
        print_call(stream, &calls[0]);
        fputc('\n', stream);
    }
}

static void print_stats(FILE *stream, const struct report *report)
{
    const struct machine_stats *stats = &report->stats;
    fprintf(stream, "  busd: process %d, %" PRIu64 " events in the history\n", stats->busd_pid,
            stats->history_events);
    for (enum cpu cpu = 0; cpu < system_actor_count(report->system); cpu++)
        fprintf(stream,
                "  %s: process %d, %" PRIu64 " hand-offs, %" PRIu64 " reruns of %" PRIu64
                " cycles in all, %" PRIu64 " cycles parked\n",
                report_actor(report, cpu), stats->pids[cpu], stats->hand_offs[cpu],
                stats->reruns[cpu], stats->rerun_cycles[cpu], stats->parked_cycles[cpu]);
}

static void print_tally(FILE *stream, const struct report *report)
{
    fputs("  findings: ", stream);
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        size_t count = report_count(report, STANDING_ACTIVE, severity, severity);
        fprintf(stream, "%s%zu %s%s", severity == SEVERITY_ERROR ? "" : ", ", count,
                severity_names[severity], text_plural(count));
    }
    size_t suppressed = report_count(report, STANDING_SUPPRESSED, SEVERITY_NOTE, SEVERITY_ERROR);
    size_t known = report_count(report, STANDING_KNOWN, SEVERITY_NOTE, SEVERITY_ERROR);
    if (suppressed > 0)
        fprintf(stream, "; %zu suppressed", suppressed);
    if (known > 0)
        fprintf(stream, "; %zu in the baseline", known);
    if (report->dropped > 0)
        fprintf(stream, "; %" PRIu64 " more were not kept", report->dropped);
    fputs(!report->checks ? " (the checks were off)\n"
          : report->schedule == MACHINE_FREE && report->system
              ? " (a free run judges no deadlines and no deadlocks)\n"
          : report->schedule == MACHINE_FREE
              ? " (a free run leaves out the rules that go by time)\n"
              : "\n",
          stream);

    unsigned judged = report->expectations_held + report->expectations_failed;
    if (judged + report->expectations_not_judged == 0)
        return;
    fprintf(stream, "  expectations: %u of %u held", report->expectations_held, judged);
    if (report->expectations_not_judged > 0)
        fprintf(stream, "; %u more could not be judged", report->expectations_not_judged);
    fputc('\n', stream);
}

/* Where to go from the first error or warning of the checks. */
static void print_hint(FILE *stream, const struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct finding *finding = &report->entries[i].finding;
        const struct finding_site *site = &finding->sites[0];
        if (report->entries[i].standing != STANDING_ACTIVE || finding->severity == SEVERITY_NOTE ||
            finding->type->kind == FINDING_EXPECTATION)
            continue;
        fprintf(stream, "  next: `cosim explain %s` tells more", finding->type->name);
        if (!symbols_find(report->symbols[site->cpu], site->pc).name)
            fprintf(stream, "; --symbols %s=FILE adds names and source lines",
                    site->cpu == CPU_M68K ? "m68k" : "sh2");
        fputc('\n', stream);
        return;
    }
}

static void print_figures(FILE *stream, const char *title, const struct figures *figures)
{
    char *text = figures_text(figures);
    if (*text)
        print_filled(stream, title, text);
    free(text);
}

void print_set_up(FILE *stream, const struct report *report)
{
    print_figures(stream, "  parameters: ", &report->parameters);
    for (size_t i = 0; i < report->what_if.count; i++)
        text_print(stream, "  what-if: %s, unlike any real console\n", report->what_if.items[i]);
}

void print_line(FILE *stream, const struct report *report, const struct report_line *line)
{
    text_print(stream, "%s, frame %" PRIu64 ": %s\n", cpu_name(line->cpu),
               frame_at_time(line->time, report->pal), line->text);
}

static void print_summary(const struct printer *printer)
{
    const struct report *report = printer->report;
    FILE *stream = printer->stream;
    bool passed = report_passed(report);

    paint(printer, passed ? GREEN : RED);
    fputs(passed ? "PASS" : "FAIL", stream);
    paint(printer, PLAIN);
    text_print(stream, " %s\n", report->name);
    fprintf(stream,
            "  ran: %" PRIu64 " %s frame%s in %.2f s (%.0f a second), %s schedule, state hash "
            "%016" PRIx64 "\n",
            report->frames,
            report->system ? report->system->info.name
            : report->pal  ? "PAL"
                           : "NTSC",
            text_plural(report->frames), report->seconds, (double)report->frames / report->seconds,
            schedule_names[report->schedule], report->state_hash);
    print_set_up(stream, report);
    print_figures(stream, "  values: ", &report->values);
    if (report->exit.happened)
        fprintf(stream, "  exit: status %u, from %s\n", report->exit.status,
                cpu_name(report->exit.cpu));
    print_tally(stream, report);
    for (size_t i = 0; i < report->written.count; i++)
        text_print(stream, "  wrote: %s\n", report->written.items[i]);
    for (size_t i = 0; i < report->remarks.count; i++)
        text_print(stream, "  remark: %s\n", report->remarks.items[i]);
    if (!report->system)
        print_hint(stream, report);
    if (printer->style.verbose)
        print_stats(stream, report);
}

static void print_strikes(const struct printer *printer)
{
    enum { BRIEF_STRIKES = 8 };
    const struct report *report = printer->report;
    size_t shown =
        time_min(report->strike_count, printer->style.verbose ? SIZE_MAX : BRIEF_STRIKES);
    for (size_t i = 0; i < shown; i++) {
        char text[STRIKE_TEXT_BYTES];
        strike_describe(report, &report->strikes[i], text);
        text_print(printer->stream, "Injected in frame %" PRIu64 ": %s.\n",
                   report_frame_at(report, report->strikes[i].time), text);
    }
    if (shown < report->strike_count)
        fprintf(printer->stream, "--verbose lists the other %zu.\n", report->strike_count - shown);
    if (report->fault_count && !report->strike_count)
        fputs("No injected fault met its chance to strike.\n", printer->stream);
}

void print_report(FILE *stream, const struct report *report, struct print_style style)
{
    struct printer printer = {stream, report, style};
    for (size_t i = 0; i < report->line_count; i++)
        print_line(stream, report, &report->lines[i]);
    if (report->dropped_lines)
        fprintf(stream, "%" PRIu64 " more lines were not kept.\n", report->dropped_lines);
    fputs(report->line_count ? "\n" : "", stream);
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        print_findings(&printer, severity);
    for (size_t i = 0; style.verbose && i < report->handshake_count; i++)
        print_handshake(&printer, &report->handshakes[i]);
    print_strikes(&printer);
    print_summary(&printer);
}

void print_verdict(FILE *stream, const struct report *report, struct print_style style)
{
    print_summary(&(struct printer){stream, report, style});
}

void print_type(FILE *stream, const struct finding_type *type)
{
    fprintf(stream, "%s: %s\n\nKind: %s\n", type->name, type->title,
            finding_kind_names[type->kind]);
    if (type->rule)
        fprintf(stream, "Rule: %u\n", type->rule);
    print_filled(stream, "Why:  ", type->why);
    print_filled(stream, "Fix:  ", type->fix);
    if (type->more) {
        fputc('\n', stream);
        print_filled(stream, "", type->more);
    }
}
