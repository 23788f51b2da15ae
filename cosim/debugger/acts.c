/* The monitor commands that change the run, or where it stops. */
#include "cosim/debugger/commands.h"
#include "cosim/input/cpus.h"
#include "cosim/input/word.h"
#include "cosim/scenario/loader.h"

#include <stdlib.h>

static bool choose_cpu(struct command *command, const char *word, enum cpu *cpu)
{
    int chosen =
        word ? word_choose(word, "CPU", cpu_names, &command->complaint) : (int)command->seat->cpu;
    *cpu = (enum cpu)chosen;
    return chosen >= 0;
}

static bool has_room(struct command *command, enum cpu cpu)
{
    return access_has_room(command->session, cpu, 1) ||
           error_set(&command->complaint, "more than the limit of %d edits to a CPU",
                     TAP_MAX_EDITS);
}

static bool set_hold(struct command *command, struct tap_edit edit)
{
    FOR_EACH_SEAT (seat, command->session)
        seat->holds &= ~(1u << edit.cpu);
    if (edit.kind == TAP_HOLD && !edit.value)
        command->seat->holds |= 1u << edit.cpu;
    return access_edit(command->session, edit);
}

bool command_hold(struct command *command)
{
    char *const *words = command->words;
    int64_t cycles = 0;
    const char *name = *words && !word_number(*words, &cycles) ? *words++ : NULL;
    enum cpu cpu;
    if (!choose_cpu(command, name, &cpu) || !has_room(command, cpu) ||
        (*words && !word_number_in(*words, 1, FAULT_MAX_CYCLES, &cycles, &command->complaint)))
        return true;
    if (cycles)
        fprintf(command->session->out, "%s is held for %u cycles.\n", cpu_name(cpu),
                (unsigned)cycles);
    else
        fprintf(command->session->out, "%s is held until `monitor release %s`.\n", cpu_name(cpu),
                cpu_name(cpu));
    return set_hold(command, (struct tap_edit){.value = (uint32_t)cycles, cpu, TAP_HOLD});
}

bool command_release(struct command *command)
{
    enum cpu cpu;
    if (!choose_cpu(command, command->words[0], &cpu) || !has_room(command, cpu))
        return true;
    fprintf(command->session->out, "%s is free to run.\n", cpu_name(cpu));
    return set_hold(command, (struct tap_edit){.cpu = cpu, TAP_RELEASE});
}

/* The words as a scenario's list of one fault; NULL if one is not KEY=VALUE. */
static char *fault_as_json(struct command *command)
{
    cJSON *list = cJSON_CreateArray(), *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    cJSON_AddStringToObject(object, "kind", command->words[0]);
    for (char **word = command->words + 1; *word; word++) {
        char *value = *word;
        const char *key = strsep(&value, "=");
        if (!value || word_find(key, (const char *const[]){"frame", "rate", NULL}) >= 0)
            error_format(&command->complaint,
                         "%s: expected KEY=VALUE, with a key of a scenario's "
                         "faults other than frame and rate",
                         key);
        else
            cJSON_AddStringToObject(object, key, value);
    }
    if (!json_get(object, "cpu"))
        cJSON_AddStringToObject(object, "cpu", cpu_name(command->seat->cpu));
    char *text = *command->complaint.message ? NULL : cJSON_PrintUnformatted(list);
    cJSON_Delete(list);
    return text;
}

static bool read_fault(struct command *command, struct fault *fault)
{
    char *text = fault_as_json(command);
    if (!text)
        return false;
    struct scenario scratch = {0};
    memcpy(scratch.symbols, command->session->news.report.symbols, sizeof scratch.symbols);
    struct json json;
    struct error cause;
    struct loader loader = {&scratch, &json, .err = &cause};
    bool ok = json_parse(&json, "", &(struct blob){(uint8_t *)text, strlen(text)}, &cause) &&
              loader_faults(&loader, json.root);
    /* The place in a text that the user never saw is left out. */
    const char *path = ok ? NULL : strstr(cause.message, "[0]");
    if (ok)
        *fault = scratch.faults[0];
    else
        error_format(&command->complaint, "%s",
                     path ? path + strspn(path, "[0].: ") : cause.message);
    json_free(&json);
    free(scratch.faults);
    free(text);
    return ok;
}

bool command_inject(struct command *command)
{
    struct session *session = command->session;
    struct timeline *timeline = &session->timeline;
    struct fault fault;
    if (timeline->run->now.report->fault_count == FAULT_LIST_LIMIT)
        error_format(&command->complaint, "more than the limit of %d faults in a run",
                     FAULT_LIST_LIMIT);
    if (*command->complaint.message || !read_fault(command, &fault))
        return true;
    fault.time += machine_cpu_time(timeline->machine, fault.cpu);
    char text[FINDING_MESSAGE_BYTES] = "";
    fault_describe(&fault, text, sizeof text);
    fputs("From ", session->out);
    session_say_time(session, fault.time);
    fprintf(session->out, ": %s.\n", text);
    access_note_change(session);
    return timeline_inject(timeline, session->position.moment.stamp, fault);
}

bool command_stop_on(struct command *command)
{
    static const char *const levels[] = {"note", "warning", "error", "none", NULL};
    int level = word_choose(command->words[0], "level", levels, &command->complaint);
    if (level >= 0)
        command->session->stop_on = (unsigned)level;
    return true;
}

bool command_stop_at(struct command *command)
{
    struct session *session = command->session;
    int64_t frame;
    if (word_number_in(command->words[0], 0, session->timeline.run->now.scenario->frames, &frame,
                       &command->complaint))
        session->stop_at = timeline_stamp_of(&session->timeline, (uint64_t)frame);
    session->is_searching = false;
    return true;
}
