#include "cosim/run/debug_port.h"

#include "cosim/scenario/catalog.h"

#include <string.h>

enum { MAX_FAILED_ASSERTIONS = 1000 };

static void end_line(struct debug_port *port, const struct moment *now, enum cpu cpu)
{
    struct debug_speaker *speaker = &port->speakers[cpu];
    report_add_line(now->report, cpu, speaker->last.time, speaker->line);
    speaker->line[0] = '\0';
}

static void put(struct debug_port *port, const struct moment *now, enum cpu cpu, const char *text)
{
    char *line = port->speakers[cpu].line;
    if (strlen(line) + strlen(text) >= DEBUG_LINE_BYTES)
        end_line(port, now, cpu);
    text_append(line, DEBUG_LINE_BYTES, "%s", text);
}

static void put_character(struct debug_port *port, const struct moment *now, enum cpu cpu, char c)
{
    if (c == '\n')
        end_line(port, now, cpu);
    else if (c != '\r')
        put(port, now, cpu, (char[]){(char)(c == '\t' ? ' ' : c), '\0'});
}

/* Counts a repeat of a finding that the report has already. */
static void add_failure(const struct moment *now, const struct finding_type *type, enum cpu cpu,
                        const struct debug_write *write, const char *words)
{
    struct report *report = now->report;
    for (size_t i = 0; i < report->entry_count; i++) {
        struct finding *old = &report->entries[i].finding;
        if (old->type == type && old->sites[0].cpu == cpu && old->sites[0].pc == write->pc &&
            strcmp(old->message, words) == 0) {
            old->count++;
            return;
        }
    }
    if (type == &failed_assertion_type && report->entry_count >= MAX_FAILED_ASSERTIONS) {
        report->dropped++;
        return;
    }
    struct finding finding = {
        .type = type,
        .severity = SEVERITY_ERROR,
        .count = 1,
        .site_count = 1,
        .sites = {{.role = "reported", .cpu = cpu, .time = write->time, .pc = write->pc}},
    };
    say(finding.message, "%s", words);
    report_add(report, &finding);
    report->entries[report->entry_count - 1].by_guest = true;
}

static void fail(struct debug_speaker *speaker, const struct moment *now, enum cpu cpu)
{
    char words[FINDING_MESSAGE_BYTES] = "";
    say(words, "an assertion of %s failed%s%s", cpu_name(cpu), *speaker->line ? ": " : "",
        speaker->line);
    add_failure(now, &failed_assertion_type, cpu, &speaker->last, words);
    speaker->line[0] = '\0';
}

static bool expects_exit(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->expectation_count; i++)
        if (scenario->expectations[i].kind == EXPECT_EXIT)
            return true;
    return false;
}

static void leave(const struct moment *now, enum cpu cpu, const struct debug_write *write)
{
    struct report *report = now->report;
    char words[FINDING_MESSAGE_BYTES] = "";
    report->exit = (struct report_exit){true, cpu, (uint16_t)write->value};
    say(words, "%s exited with status %u", cpu_name(cpu), report->exit.status);
    if (report->exit.status && !expects_exit(now->scenario))
        add_failure(now, &failed_exit_type, cpu, write, words);
}

static void take_number(struct debug_port *port, const struct moment *now, enum cpu cpu)
{
    struct debug_speaker *speaker = &port->speakers[cpu];
    struct debug_write write = speaker->last;
    if (write.offset % 4 + write.size < 4) {
        speaker->high_word = (uint16_t)write.value;
        return;
    }
    uint32_t value =
        write.size == 4 ? write.value : (uint32_t)speaker->high_word << 16 | write.value;
    char text[sizeof "-2147483648"];
    if (write.offset < DEBUG_DECIMAL)
        snprintf(text, sizeof text, "0x%08X", value);
    else
        snprintf(text, sizeof text, "%d", (int32_t)value);
    speaker->high_word = 0;
    put(port, now, cpu, text);
}

static void take(struct debug_port *port, const struct moment *now, enum cpu cpu,
                 const struct debug_write *write)
{
    port->speakers[cpu].last = *write;
    if (write->offset < DEBUG_HEX)
        put_character(port, now, cpu, (char)write->value);
    else if (write->offset < DEBUG_FAIL)
        take_number(port, now, cpu);
    else if (write->offset < DEBUG_EXIT)
        fail(&port->speakers[cpu], now, cpu);
    else
        leave(now, cpu, write);
}

void debug_port_listen(struct debug_port *port, const struct moment *now)
{
    const struct debug_write *next[CPU_COUNT];
    size_t left[CPU_COUNT];
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        next[cpu] = machine_debug_writes(now->machine, cpu, &left[cpu]);

    while (!now->report->exit.happened) {
        enum cpu first = CPU_COUNT;
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
            if (left[cpu] && (first == CPU_COUNT || next[cpu]->time < next[first]->time))
                first = cpu;
        if (first == CPU_COUNT)
            return;
        take(port, now, first, next[first]++);
        left[first]--;
    }
}

void debug_port_finish(struct debug_port *port, const struct moment *now)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (port->speakers[cpu].line[0])
            end_line(port, now, cpu);
}
