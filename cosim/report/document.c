#include "cosim/report/document.h"

#include "cosim/base/text.h"
#include "cosim/report/site.h"
#include "cosim/report/strike.h"
#include "shm/alloc.h"

#include <inttypes.h>
#include <string.h>

cJSON *document_text(const char *text)
{
    char *clean = text_clean(text_format("%s", text));
    cJSON *node = cJSON_CreateString(clean);
    free(clean);
    return node;
}

void document_add_text(cJSON *object, const char *key, const char *text)
{
    if (text)
        cJSON_AddItemToObject(object, key, document_text(text));
}

static char *document_print(const cJSON *document)
{
    char *text = alloc_checked(cJSON_Print(document));
    char *line = text_format("%s\n", text);
    free(text);
    return line;
}

void document_write(FILE *stream, const cJSON *document)
{
    char *text = document_print(document);
    fputs(text, stream);
    free(text);
}

bool document_save(const char *path, const cJSON *document, struct error *err)
{
    char *text = document_print(document);
    bool ok = output_write(path, text, strlen(text), err);
    free(text);
    return ok;
}

void document_add_verdict(cJSON *object, bool passed)
{
    document_add_text(object, "verdict", passed ? "pass" : "fail");
}

void document_add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

void document_add_address(cJSON *object, const char *key, uint32_t address)
{
    char text[sizeof "0x12345678"];
    snprintf(text, sizeof text, "0x%08X", address);
    cJSON_AddStringToObject(object, key, text);
}

void document_add_hash(cJSON *object, const char *key, uint64_t hash)
{
    char text[sizeof "0123456789abcdef"];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    cJSON_AddStringToObject(object, key, text);
}

static void add_texts(cJSON *object, const char *key, const struct paths *texts)
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < texts->count; i++)
        cJSON_AddItemToArray(list, document_text(texts->items[i]));
}

cJSON *document_append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

static void fill_call(cJSON *object, const struct site_call *call)
{
    document_add_address(object, "pc", call->pc);
    document_add_text(object, "symbol", call->symbol[0] ? call->symbol : NULL);
    document_add_text(object, "file", call->file);
    if (call->file)
        document_add_count(object, "line", call->line);
    if (call->inlined)
        cJSON_AddTrueToObject(object, "inlined");
}

static void fill_site(cJSON *object, const struct report *report, const struct finding_site *site)
{
    struct site_call calls[SITE_MAX_CALLS];
    size_t count = site_stack(report, site, calls);
    char instruction[SITE_TEXT_BYTES];
    site_instruction(site, instruction);

    document_add_text(object, "role", site->role);
    document_add_text(object, "cpu", report_actor(report, site->cpu));
    document_add_count(object, "frame", report_frame_at(report, site->time));
    document_add_count(object, "cycle", site->time);
    fill_call(object, &calls[0]);
    document_add_text(object, "instruction", instruction[0] ? instruction : NULL);
    cJSON *callers = cJSON_AddArrayToObject(object, "callers");
    for (size_t i = 1; i < count; i++)
        fill_call(document_append_object(callers), &calls[i]);
}

static void fill_entry(cJSON *object, const struct report *report, const struct report_entry *entry)
{
    const struct finding *finding = &entry->finding;
    const struct finding_site *guilty = &finding->sites[0];
    struct site_call calls[SITE_MAX_CALLS];
    site_stack(report, guilty, calls);
    char symbol[SITE_TEXT_BYTES];
    site_symbol(report, guilty->cpu, finding->address, symbol);

    document_add_text(object, "id", entry->id);
    document_add_text(object, "kind", finding_kind_names[finding->type->kind]);
    document_add_text(object, "type", finding->type->name);
    if (finding->type->rule)
        document_add_count(object, "rule", finding->type->rule);
    document_add_text(object, "severity", severity_names[finding->severity]);
    document_add_text(object, "cpu", report_actor(report, guilty->cpu));
    fill_call(object, &calls[0]);
    document_add_address(object, "address", finding->address);
    document_add_text(object, "address_symbol", symbol[0] ? symbol : NULL);
    document_add_count(object, "frame", report_frame_at(report, guilty->time));
    document_add_count(object, "count", finding->count);
    document_add_text(object, "message", finding->message);
    document_add_text(object, "detail", finding->detail);
    document_add_text(object, "why", finding->type->why);
    document_add_text(object, "fix", finding->type->fix);
    document_add_text(object, "reason", entry->reason);
    if (entry->expected)
        cJSON_AddTrueToObject(object, "expected");

    cJSON *sites = cJSON_AddArrayToObject(object, "sites");
    for (unsigned i = 0; i < finding->site_count; i++)
        fill_site(document_append_object(sites), report, &finding->sites[i]);
}

cJSON *document_findings(const struct report *report, enum standing standing)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < report->entry_count; i++)
        if (report->entries[i].standing == standing)
            fill_entry(document_append_object(list), report, &report->entries[i]);
    return list;
}

static void fill_handshake(cJSON *object, const struct report *report,
                           const struct handshake *handshake)
{
    document_add_address(object, "address", handshake->address);
    document_add_count(object, "count", handshake->count);
    document_add_count(object, "min_latency_cycles", handshake->min_latency_cycles);
    document_add_count(object, "max_latency_cycles", handshake->max_latency_cycles);
    if (handshake->slack_cycles == TIME_NEVER)
        cJSON_AddNullToObject(object, "slack_cycles");
    else
        document_add_count(object, "slack_cycles", handshake->slack_cycles);
    fill_site(cJSON_AddObjectToObject(object, "signal"), report, &handshake->signal);
    fill_site(cJSON_AddObjectToObject(object, "wait"), report, &handshake->wait);
}

static void add_by_cpu(cJSON *object, const struct report *report, const char *key,
                       const uint64_t counts[ACTOR_LIMIT])
{
    cJSON *by_cpu = cJSON_AddObjectToObject(object, key);
    for (enum cpu cpu = 0; cpu < system_actor_count(report->system); cpu++)
        document_add_count(by_cpu, report_actor(report, cpu), counts[cpu]);
}

/* All that may differ between two runs of one scenario. */
static void add_host_figures(cJSON *root, const struct report *report)
{
    const struct machine_stats *stats = &report->stats;
    cJSON *processes = cJSON_AddObjectToObject(root, "processes");
    cJSON_AddNumberToObject(processes, "busd", stats->busd_pid);
    for (enum cpu cpu = 0; cpu < system_actor_count(report->system); cpu++)
        cJSON_AddNumberToObject(processes, report_actor(report, cpu), stats->pids[cpu]);

    cJSON *object = cJSON_AddObjectToObject(root, "stats");
    cJSON_AddNumberToObject(object, "seconds", report->seconds);
    document_add_count(object, "history_events", stats->history_events);
    add_by_cpu(object, report, "hand_offs", stats->hand_offs);
    add_by_cpu(object, report, "reruns", stats->reruns);
    add_by_cpu(object, report, "rerun_cycles", stats->rerun_cycles);
    add_by_cpu(object, report, "parked_cycles", stats->parked_cycles);
}

static void fill_strike(cJSON *object, const struct report *report,
                        const struct fault_strike *strike)
{
    const struct fault *fault = &report->faults[strike->index];
    char text[STRIKE_TEXT_BYTES];
    strike_describe(report, strike, text);
    document_add_text(object, "kind", fault_kind_names[fault->kind]);
    document_add_text(object, "cpu", report_actor(report, fault->cpu));
    document_add_address(object, "pc", strike->pc);
    document_add_text(object, "point", strike_point(report, fault));
    document_add_count(object, "frame", report_frame_at(report, strike->time));
    document_add_count(object, "time", strike->time);
    document_add_text(object, "message", text);
}

void document_add_set_up(cJSON *object, const struct report *report)
{
    cJSON_AddItemToObject(object, "parameters", figures_document(&report->parameters));
    add_texts(object, "what_if", &report->what_if);
}

static void add_debug_port(cJSON *root, const struct report *report)
{
    cJSON *lines = cJSON_AddArrayToObject(root, "printed");
    for (size_t i = 0; i < report->line_count; i++) {
        const struct report_line *line = &report->lines[i];
        cJSON *object = document_append_object(lines);
        document_add_text(object, "cpu", cpu_name(line->cpu));
        document_add_count(object, "frame", frame_at_time(line->time, report->pal));
        document_add_count(object, "time", line->time);
        document_add_text(object, "text", line->text);
    }
    document_add_count(root, "dropped_lines", report->dropped_lines);
    if (report->exit.happened) {
        cJSON *object = cJSON_AddObjectToObject(root, "exit");
        document_add_text(object, "cpu", cpu_name(report->exit.cpu));
        document_add_count(object, "status", report->exit.status);
    }
}

cJSON *document_report(const struct report *report)
{
    cJSON *root = cJSON_CreateObject();
    document_add_verdict(root, report_passed(report));
    document_add_text(root, "file", report->name);
    document_add_count(root, "frames", report->frames);
    document_add_text(root, "system", report->system ? report->system->info.name : "32x");
    if (!report->system)
        document_add_text(root, "region", report->pal ? "pal" : "ntsc");
    document_add_text(root, "schedule", schedule_names[report->schedule]);
    cJSON_AddBoolToObject(root, "checks", report->checks);
    document_add_hash(root, "state_hash", report->state_hash);
    document_add_hash(root, "picture_hash", report->picture_hash);
    document_add_set_up(root, report);
    cJSON_AddItemToObject(root, "values", figures_document(&report->values));

    cJSON *expectations = cJSON_AddObjectToObject(root, "expectations");
    document_add_count(expectations, "held", report->expectations_held);
    document_add_count(expectations, "failed", report->expectations_failed);
    document_add_count(expectations, "not_judged", report->expectations_not_judged);

    cJSON_AddItemToObject(root, "findings", document_findings(report, STANDING_ACTIVE));
    cJSON_AddItemToObject(root, "suppressed", document_findings(report, STANDING_SUPPRESSED));
    cJSON_AddItemToObject(root, "known", document_findings(report, STANDING_KNOWN));
    document_add_count(root, "dropped_findings", report->dropped);
    cJSON *handshakes = cJSON_AddArrayToObject(root, "handshakes");
    for (size_t i = 0; i < report->handshake_count; i++)
        fill_handshake(document_append_object(handshakes), report, &report->handshakes[i]);

    cJSON *strikes = cJSON_AddArrayToObject(root, "faults");
    for (size_t i = 0; i < report->strike_count; i++)
        fill_strike(document_append_object(strikes), report, &report->strikes[i]);

    add_debug_port(root, report);
    add_texts(root, "outputs", &report->written);
    add_texts(root, "remarks", &report->remarks);
    add_host_figures(root, report);
    return root;
}
