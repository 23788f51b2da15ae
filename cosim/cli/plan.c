#include "cosim/cli/plan.h"

#include "cosim/base/path.h"
#include "cosim/base/text.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_FOLDER "cosim-out"

const char *plan_root_folder(const struct options *options)
{
    return options->out ? options->out : DEFAULT_FOLDER;
}

/* With several scenarios, "tests/menu.json" writes into "FOLDER/tests-menu"; and at a point of a
 * sweep, into "FOLDER/tests-menu,a=1". */
static char *folder_for(const struct plan *plan, const char *path, const char *point)
{
    const char *root = plan_root_folder(plan->options);
    if (plan->run_count == 1)
        return text_format("%s", root);

    path += strspn(path, "./");
    int length = path_stem_length(path);
    char *folder =
        text_format("%s/%.*s%s%s", root, length, path, point ? "," : "", point ? point : "");
    for (char *p = folder + strlen(root) + 1; (p = strchr(p, '/'));)
        *p = '-';
    return folder;
}

static const char *operand_of(const struct plan *plan, size_t index)
{
    return plan->options->operands[index / sweep_points(&plan->sweep)];
}

const struct scenario *plan_scenario(struct plan *plan, size_t index, struct error *err)
{
    if (plan->loaded == index)
        return &plan->scenario;
    scenario_free(&plan->scenario);
    plan->overrides.swept = plan->points.items[index];
    bool ok = scenario_load(&plan->scenario, operand_of(plan, index), &plan->overrides,
                            plan->folders.items[index], err);
    plan->loaded = ok ? index : SIZE_MAX;
    return ok ? &plan->scenario : NULL;
}

static void add_copy(struct paths *paths, const char *path)
{
    if (path)
        paths_add_copy(paths, path);
}

/* Adds the folder to `wanted` if the scenario writes there. */
static bool add_run(struct plan *plan, size_t index, struct paths *wanted, struct error *err)
{
    const char *path = operand_of(plan, index);
    size_t point_index = index % sweep_points(&plan->sweep);
    const char *point = paths_add(&plan->points, sweep_settings(&plan->sweep, point_index));
    const char *folder = paths_add(&plan->folders, folder_for(plan, path, point));
    paths_add(&plan->names,
              point ? text_format("%s --set %s", path, point) : text_format("%s", path));
    const struct scenario *scenario = plan_scenario(plan, index, err);
    if (!scenario)
        return false;
    for (size_t i = 0; point_index == 0 && i < scenario->inputs.count; i++)
        add_copy(&plan->inputs, scenario->inputs.items[i]);
    for (size_t i = 0; i < scenario->output_count; i++)
        add_copy(&plan->outputs, scenario->outputs[i].path);
    if (scenario->uses_output_folder)
        add_copy(wanted, folder);
    return true;
}

static bool make_folders(const struct plan *plan, const struct paths *wanted, struct error *err)
{
    const struct options *options = plan->options;
    if (wanted->count > 0 &&
        !output_make_folder(plan_root_folder(options), options->out != NULL, err))
        return false;
    for (size_t i = 0; i < wanted->count && plan->run_count > 1; i++)
        if (!output_make_folder(wanted->items[i], false, err))
            return false;
    return true;
}

static bool check_outputs(const struct plan *plan, struct error *err)
{
    for (size_t i = 0; i < plan->outputs.count; i++) {
        const char *path = plan->outputs.items[i];
        for (size_t j = 0; j < i; j++)
            if (strcmp(path, plan->outputs.items[j]) == 0)
                return error_set(err, "%s: this file would be written twice", path);
        if (!output_check(path, &plan->inputs, err))
            return false;
    }
    return true;
}

static bool read_sweep(struct plan *plan, struct error *err)
{
    const struct options *options = plan->options;
    if (!sweep_option_read(&plan->sweep, options, err))
        return false;
    plan->run_count = options->operand_count * sweep_points(&plan->sweep);
    return !options->record || plan->run_count == 1 ||
           error_set(err, "--record takes one run, so name one file and sweep nothing");
}

bool plan_make(struct plan *plan, const struct options *options, struct error *err)
{
    *plan = (struct plan){.options = options, .overrides = options->overrides, .loaded = SIZE_MAX};
    add_copy(&plan->inputs, options->baseline);
    add_copy(&plan->inputs, options->profile.against);
    for (enum export kind = 0; kind < EXPORT_COUNT; kind++)
        add_copy(&plan->outputs, options->profile.exports[kind]);
    add_copy(&plan->outputs, options->junit);
    add_copy(&plan->outputs, options->record);
    add_copy(&plan->outputs, options->report);
    add_copy(&plan->outputs, options->write_baseline);

    struct paths wanted = {0};
    bool ok = read_sweep(plan, err);
    for (size_t i = 0; ok && i < plan->run_count; i++)
        ok = add_run(plan, i, &wanted, err);
    ok = ok && make_folders(plan, &wanted, err) && check_outputs(plan, err);
    paths_free(&wanted);
    return ok;
}

void plan_free(struct plan *plan)
{
    scenario_free(&plan->scenario);
    sweep_free(&plan->sweep);
    paths_free(&plan->names);
    paths_free(&plan->points);
    paths_free(&plan->folders);
    paths_free(&plan->inputs);
    paths_free(&plan->outputs);
}
