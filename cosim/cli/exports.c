#include "cosim/cli/exports.h"

#include "cosim/base/text.h"
#include "cosim/profile/stacks.h"
#include "shm/alloc.h"

bool exports_begin(struct exports *exports, const struct profile_options *options,
                   struct profile_config *config, struct machine_tuning *tuning, struct error *err)
{
    for (enum export kind = 0; kind < EXPORT_COUNT; kind++) {
        struct export_file *file = &exports->files[kind];
        if (options->exports[kind])
            file->stream = alloc_checked(open_memstream(&file->text, &file->bytes));
    }
    struct profile_listener *listener = config->listeners;
    if (options->exports[EXPORT_PERFETTO]) {
        exports->perfetto = perfetto_new();
        *listener++ = perfetto_listener(exports->perfetto);
    }
    if (!options->exports[EXPORT_TRACE])
        return !options->filter || error_set(err, "--filter needs --trace");

    struct error cause;
    exports->listing = listing_new(options->filter, config->symbols, config->pal, &cause);
    if (!exports->listing)
        return error_set(err, "--filter: %s", cause.message);
    *listener = listing_attach(exports->listing, exports->files[EXPORT_TRACE].stream, config->cpus);
    tuning->run_loops = true;
    return true;
}

/* Returns a new string that says what was left out, or NULL. */
static char *complete(struct exports *exports, enum export kind, const struct profile *profile)
{
    FILE *stream = exports->files[kind].stream;
    if (kind == EXPORT_PERFETTO)
        return perfetto_print(stream, exports->perfetto, profile);
    if (kind == EXPORT_TRACE)
        return listing_finish(exports->listing);
    (kind == EXPORT_CALLGRIND ? stacks_print_callgrind : stacks_print_folded)(stream, profile);
    return NULL;
}

bool exports_write(struct exports *exports, const struct profile_options *options,
                   const struct profile *profile, struct report *report, struct error *err)
{
    for (enum export kind = 0; kind < EXPORT_COUNT; kind++) {
        struct export_file *file = &exports->files[kind];
        const char *path = options->exports[kind];
        if (!path)
            continue;
        char *loss = complete(exports, kind, profile);
        if (loss)
            paths_add(&report->remarks,
                      text_format("%s: %s; --from and --to choose fewer frames", path, loss));
        free(loss);
        if (fflush(file->stream) != 0 || ferror(file->stream))
            return error_set(err, "%s: there is not enough memory to make it", path);
        if (!output_write(path, file->text, file->bytes, err))
            return false;
        paths_add_copy(&report->written, path);
    }
    return true;
}

void exports_free(struct exports *exports)
{
    perfetto_free(exports->perfetto);
    listing_free(exports->listing);
    for (struct export_file *file = exports->files; file < exports->files + EXPORT_COUNT; file++) {
        if (file->stream)
            fclose(file->stream);
        free(file->text);
    }
}
