#include "cosim/scenario/model_file.h"

#include "cosim/base/text.h"
#include "cosim/machine/children.h"
#include "cosim/model/segment.h"
#include "cosim/parameter/expression.h"
#include "shm/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_FRAME_NS = 1000, MOST_FRAME_NS = 100000000, MOST_PLACES = 65536 };

const char *const model_file_names[] = {"raybox", "nnsched", "xband", NULL};

static bool is_name(const char *text)
{
    size_t length = strnlen(text, MODEL_NAME_BYTES);
    return length > 0 && length < MODEL_NAME_BYTES &&
           strspn(text, EXPRESSION_NAME_LETTERS) == length;
}

static bool find_installed(const char *name, char **program, struct error *err)
{
    char path[PATH_MAX];
    char *relative = text_format("systems/%s", name);
    bool found =
        is_name(name) && children_find_program(relative, path, err) && access(path, X_OK) == 0;
    free(relative);
    if (found) {
        *program = text_format("%s", path);
        return true;
    }
    error_format(err, "no system \"%.64s\" is installed; cosim comes with 32x", name);
    for (const char *const *known = model_file_names; *known; known++)
        text_append(err->message, sizeof err->message, ", %s", *known);
    text_append(err->message, sizeof err->message, "; --model names a model of your own");
    return false;
}

static bool ask(char *program, struct model_description *description, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(err, "cannot start %s: %s", program, strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t pid;
    int failure = posix_spawn(&pid, program, &actions, NULL,
                              (char *[]){program, MODEL_DESCRIBE, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *stream = alloc_checked(fdopen(ends[0], "r"));
    bool is_whole = fread(description, sizeof *description, 1, stream);
    fclose(stream);
    if (failure)
        return error_set(err, "cannot start %s: %s", program, strerror(failure));
    int status = 0;
    waitpid(pid, &status, 0);
    if (WIFSIGNALED(status) && !is_whole)
        return error_set(err, "%s died: %s", program, strsignal(WTERMSIG(status)));
    return (is_whole && description->version == MODEL_LAYOUT_VERSION &&
            description->segment_bytes == sizeof(struct model_segment)) ||
           error_set(err, "%s is not a model, or was built for another release of cosim", program);
}

/* Of a list whose items each begin with a name: how many come before the first that has none. */
static unsigned count_named(const void *items, size_t list_bytes, size_t item_bytes,
                            const char **problem)
{
    unsigned count = 0;
    for (; count * item_bytes < list_bytes; count++) {
        const char *name = (const char *)items + count * item_bytes;
        if (!*name)
            break;
        if (!is_name(name))
            *problem = "a name is not 1 to 23 letters, digits and underscores";
    }
    return count;
}

#define COUNT_NAMED(list) count_named(list, sizeof(list), sizeof *(list), &problem)

static bool are_actors(const struct system *system, uint32_t set)
{
    return set && set >> system->actor_count == 0;
}

static const char *count_lists(struct system *system)
{
    struct model_info *info = &system->info;
    const char *problem = NULL;
    system->actor_count = COUNT_NAMED(info->actors);
    system->parameter_count = COUNT_NAMED(info->parameters);
    system->channel_count = COUNT_NAMED(info->channels);
    system->point_count = COUNT_NAMED(info->points);
    system->rule_count = COUNT_NAMED(info->rules);
    system->value_count = COUNT_NAMED(info->values);
    for (unsigned i = 0; i < system->parameter_count; i++) {
        struct model_parameter *parameter = &info->parameters[i];
        unsigned choices = COUNT_NAMED(parameter->choices);
        parameter->about[MODEL_TEXT_BYTES - 1] = '\0';
        if (choices && (uint32_t)parameter->initial >= choices)
            problem = "a parameter begins as a choice that it does not have";
    }
    for (unsigned i = 0; i < system->value_count; i++)
        COUNT_NAMED(info->values[i].choices);
    for (unsigned i = 0; i < system->rule_count; i++)
        info->rules[i].title[MODEL_TEXT_BYTES - 1] = '\0';
    return problem;
}

static const char *find_problem(const struct system *system)
{
    const struct model_info *info = &system->info;
    if (!system->actor_count)
        return "it has no actor";
    if (info->frame_ns < LEAST_FRAME_NS || info->frame_ns > MOST_FRAME_NS)
        return "frame_ns is not from 1000 to 100000000";
    for (const struct model_channel *channel = info->channels;
         channel < info->channels + system->channel_count; channel++)
        if (channel->from >= system->actor_count || channel->to >= system->actor_count ||
            channel->from == channel->to || channel->bytes > MODEL_MAX_MESSAGE_BYTES ||
            !channel->latency_ns)
            return "a channel needs two actors, at most 40 bytes and a latency above 0";
    for (const struct model_point *point = info->points; point < info->points + system->point_count;
         point++)
        if (!are_actors(system, point->actors) || point->most_ns > MODEL_MAX_DELAY_NS ||
            (point->faults & (MODEL_STALL | MODEL_LATE) && !point->most_ns) ||
            point->places > MOST_PLACES)
            return "a point needs a set of actors, at most 65536 places and, for a delay, a "
                   "most_ns from 1 to 100000000";
    for (unsigned i = 0; i < system->rule_count; i++)
        if (info->rules[i].kind > MODEL_WARNING)
            return "a rule is of no kind";
    for (unsigned i = 0; i < system->value_count; i++)
        if (!are_actors(system, info->values[i].actors) || info->values[i].display > MODEL_PLOT)
            return "a value needs a set of actors, and a display";
    return NULL;
}

bool model_file_read(struct system *system, const char *name, const char *given, struct error *err)
{
    *system = (struct system){0};
    if (given)
        system->program = text_format("%s%s", strchr(given, '/') ? "" : "./", given);
    else if (!find_installed(name, &system->program, err))
        return false;

    struct model_description description;
    if (!ask(system->program, &description, err))
        return false;
    system->info = description.info;
    if (!is_name(name) || strncmp(name, system->info.name, MODEL_NAME_BYTES) != 0)
        return error_set(err, "%s is a model of \"%.*s\", not of \"%.64s\"", system->program,
                         MODEL_NAME_BYTES, system->info.name, name);
    const char *problem = count_lists(system);
    problem = problem ? problem : find_problem(system);
    return !problem || error_set(err, "%s: its description is wrong: %s", system->program, problem);
}
