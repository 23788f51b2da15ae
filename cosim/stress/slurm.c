#include "cosim/stress/slurm.h"

#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/machine/self.h"
#include "shm/alloc.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>
#include <xxhash.h>

enum { SUBMISSIONS = 4, LOOK_MS = 100, BATCH_LIMIT_MIB = 8 };

/* No path or option of the user's is ever read by a shell. */
static const char script[] =
    "#!/bin/sh\nlog=$1\nshift\nexec \"$@\" 2>\"$log.$SLURM_ARRAY_TASK_ID\"\n";

struct batch {
    uint64_t identity;
    uint32_t count, tasks;
    struct trial trials[];
};

/* Each task has a stretch of the trials, which begins here. */
static size_t first_trial(size_t count, uint32_t tasks, uint32_t task)
{
    return count * task / tasks;
}

static char *results_path(const char *folder, uint32_t task)
{
    return text_format("%s/results.%u", folder, task);
}

static bool write_in(const char *folder, const char *name, const void *data, size_t bytes,
                     struct error *err)
{
    char *path = text_format("%s/%s", folder, name);
    bool ok = output_write(path, data, bytes, err);
    free(path);
    return ok;
}

/* A new folder for each batch, so that a task of an earlier one can spoil nothing. */
static bool write_batch(struct slurm *slurm, struct error *err)
{
    slurm->tasks = (uint32_t)time_min(slurm->max_tasks, slurm->count);
    char *folder = text_format("%s.slurm-XXXXXX", slurm->stem);
    slurm->folder = mkdtemp(folder) ? realpath(folder, NULL) : NULL;
    if (!slurm->folder)
        error_format(err, "%s: cannot make this folder: %s", folder, strerror(errno));
    free(folder);

    size_t bytes = sizeof(struct batch) + slurm->count * sizeof *slurm->trials;
    struct batch *batch = alloc_zeroed(1, bytes);
    *batch = (struct batch){slurm->identity, (uint32_t)slurm->count, slurm->tasks};
    memcpy(batch->trials, slurm->trials, slurm->count * sizeof *slurm->trials);
    bool ok = slurm->folder && write_in(slurm->folder, "batch", batch, bytes, err) &&
              write_in(slurm->folder, "task.sh", script, sizeof script - 1, err);
    free(batch);
    return ok;
}

/* As --array takes them; an empty string if all are done. */
static char *missing_tasks(const struct slurm *slurm, uint32_t *count)
{
    size_t bytes = slurm->tasks * sizeof ",4294967295";
    char *list = alloc_zeroed(1, bytes);
    *count = 0;
    for (uint32_t task = 0; task < slurm->tasks; task++) {
        char *path = results_path(slurm->folder, task);
        if (access(path, F_OK) != 0)
            text_append(list, bytes, (*count)++ ? ",%u" : "%u", task);
        free(path);
    }
    return list;
}

static uint32_t count_missing(const struct slurm *slurm)
{
    uint32_t count;
    free(missing_tasks(slurm, &count));
    return count;
}

static void note_exit(uv_process_t *process, int64_t status, int signal)
{
    (void)status;
    (void)signal;
    uv_close((uv_handle_t *)process, NULL);
}

/* With `slurm`, it stops waiting once the results are in: `sbatch --wait` looks only every 32 s. */
static bool run_tool(char **words, const struct slurm *slurm, struct error *err)
{
    uv_loop_t loop;
    uv_process_t process;
    uv_stdio_container_t stdio[] = {[STDERR_FILENO] = {UV_INHERIT_FD, .data.fd = STDERR_FILENO}};
    uv_process_options_t options = {note_exit, words[0], words, .stdio_count = STDERR_FILENO + 1,
                                    .stdio = stdio};
    int failure = uv_loop_init(&loop);
    if (failure)
        return error_set(err, "cannot watch processes: %s", uv_strerror(failure));
    failure = uv_spawn(&loop, &process, &options);
    if (failure)
        uv_close((uv_handle_t *)&process, NULL);
    while (uv_run(&loop, slurm ? UV_RUN_NOWAIT : UV_RUN_DEFAULT) && slurm) {
        if (uv_is_active((uv_handle_t *)&process) && (*slurm->interrupted || !count_missing(slurm)))
            uv_process_kill(&process, SIGKILL);
        uv_sleep(LOOK_MS);
    }
    uv_loop_close(&loop);
    return !failure || error_set(err, "cannot start %s: %s", words[0], uv_strerror(failure));
}

static bool submit(struct slurm *slurm, const char *tasks, struct error *err)
{
    char self[PATH_MAX];
    if (!self_path(self, err))
        return false;

    const char *folder = slurm->folder;
    struct paths words = {0};
    paths_add_copy(&words, "sbatch");
    paths_add_copy(&words, "--wait");
    paths_add_copy(&words, "--output=/dev/null");
    paths_add(&words, text_format("--array=%s", tasks));
    char *name = text_format("--job-name=cosim%s", strrchr(folder, '-'));
    paths_add(&words, name);
    paths_add(&words, text_format("%s/task.sh", folder));
    paths_add(&words, text_format("%s/log", folder));
    paths_add_copy(&words, self);
    paths_add_copy(&words, slurm->words[0]);
    paths_add(&words, text_format("--slurm-task=%s", folder));
    for (char *const *word = slurm->words + 1; *word; word++)
        paths_add_copy(&words, *word);
    paths_add(&words, NULL);
    bool ok = run_tool(words.items, slurm, err);

    if (*slurm->interrupted) {
        char *cancel[] = {"scancel", "--jobname", strchr(name, '=') + 1, NULL};
        run_tool(cancel, NULL, err);
        ok = error_set(err, "interrupted");
    }
    paths_free(&words);
    return ok;
}

static bool explain_failure(const struct slurm *slurm, const char *tasks, struct error *err)
{
    char *path = text_format("%s/log.%.*s", slurm->folder, (int)strcspn(tasks, ","), tasks);
    struct blob log = {0};
    bool has_log = file_read(path, "log", 1, &log, err) && log.bytes > 0;
    error_format(err, "Slurm tasks %.64s gave no results in %d tries; %.600s", tasks, SUBMISSIONS,
                 has_log ? text_trim((char *)log.data)
                         : "is the cluster up, and do its nodes see cosim and the --out folder?");
    free(log.data);
    free(path);
    return false;
}

static bool run_batch(struct slurm *slurm, struct error *err)
{
    bool ok = write_batch(slurm, err);
    for (uint32_t missing = 1, tries = 0; ok && missing; tries++) {
        char *tasks = missing_tasks(slurm, &missing);
        slurm->repeated_tasks += tries ? missing : 0;
        if (missing)
            ok = (tries < SUBMISSIONS ? submit(slurm, tasks, err)
                                      : explain_failure(slurm, tasks, err));
        free(tasks);
    }
    return ok;
}

void slurm_give(struct slurm *slurm, const struct trial *trial)
{
    slurm->trials =
        alloc_room(slurm->trials, &slurm->capacity, slurm->count + 1, sizeof *slurm->trials);
    slurm->trials[slurm->count++] = *trial;
}

static bool read_result(FILE *file, struct trial_result *result)
{
    uint64_t checksum;
    return file && fread(result, TRIAL_RESULT_HEAD_BYTES, 1, file) == 1 &&
           result->target_count <= TARGETS_LIMIT &&
           fread(result->targets, sizeof *result->targets, result->target_count, file) ==
               result->target_count &&
           fread(&checksum, sizeof checksum, 1, file) == 1 &&
           checksum == XXH3_64bits(result, trial_result_bytes(result));
}

bool slurm_take(struct slurm *slurm, struct trial_result *result, struct error *err)
{
    if (slurm->taken == 0 && !run_batch(slurm, err))
        return false;
    for (uint32_t task = 0; task < slurm->tasks; task++) {
        if (first_trial(slurm->count, slurm->tasks, task) != slurm->taken)
            continue;
        if (slurm->results)
            fclose(slurm->results);
        char *path = results_path(slurm->folder, task);
        slurm->results = fopen(path, "rbe");
        free(path);
    }
    if (!read_result(slurm->results, result))
        return error_set(err, "%s: a task's results are damaged", slurm->folder);
    if (++slurm->taken == slurm->count)
        slurm_stop(slurm);
    return true;
}

static void remove_folder(const char *folder)
{
    uv_fs_t listing;
    uv_fs_scandir(NULL, &listing, folder, 0, NULL);
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;) {
        char *path = text_format("%s/%s", folder, entry.name);
        unlink(path);
        free(path);
    }
    uv_fs_req_cleanup(&listing);
    rmdir(folder);
}

void slurm_stop(struct slurm *slurm)
{
    if (slurm->results)
        fclose(slurm->results);
    if (slurm->folder)
        remove_folder(slurm->folder);
    free(slurm->folder);
    free(slurm->trials);
    slurm->results = NULL;
    slurm->folder = NULL;
    slurm->trials = NULL;
    slurm->count = slurm->capacity = slurm->taken = 0;
}

static bool do_share(struct bench *bench, const struct batch *batch, uint32_t task,
                     const char *folder, struct error *err)
{
    struct trial_result *result = alloc_zeroed(1, sizeof *result);
    char *data, *path = results_path(folder, task);
    size_t bytes, end = first_trial(batch->count, batch->tasks, task + 1);
    FILE *stream = alloc_checked(open_memstream(&data, &bytes));
    bool ok = true;
    for (size_t i = first_trial(batch->count, batch->tasks, task); ok && i < end; i++) {
        ok = (plan_is_sound(&batch->trials[i].plan) || error_set(err, "the batch is damaged")) &&
             trial_perform(bench, &batch->trials[i], result, err);
        uint64_t checksum = XXH3_64bits(result, trial_result_bytes(result));
        fwrite(result, trial_result_bytes(result), 1, stream);
        fwrite(&checksum, sizeof checksum, 1, stream);
    }
    fclose(stream);
    ok = ok && output_write(path, data, bytes, err);
    free(data);
    free(path);
    free(result);
    return ok;
}

static bool check_batch(struct blob blob, uint64_t identity, int64_t *task, struct error *err)
{
    const struct batch *batch = (const void *)blob.data;
    const char *number = getenv("SLURM_ARRAY_TASK_ID");
    if (blob.bytes < sizeof *batch ||
        blob.bytes != sizeof *batch + batch->count * sizeof *batch->trials)
        return error_set(err, "the batch is damaged");
    if (batch->identity != identity)
        return error_set(err, "this node has another ROM, scenario or version of cosim");
    return (number && word_number(number, task) && *task >= 0 && *task < batch->tasks) ||
           error_set(err, "SLURM_ARRAY_TASK_ID names no task of the batch");
}

bool slurm_serve(struct bench *bench, uint64_t identity, const char *folder, struct error *err)
{
    char *path = text_format("%s/batch", folder);
    struct blob blob = {0};
    int64_t task = 0;
    bool ok = file_read(path, "batch", BATCH_LIMIT_MIB, &blob, err) &&
              check_batch(blob, identity, &task, err) &&
              do_share(bench, (const void *)blob.data, (uint32_t)task, folder, err);
    free(blob.data);
    free(path);
    return ok;
}
