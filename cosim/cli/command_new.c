/* cosim new NAME */
#include "cosim/base/text.h"
#include "cosim/cli/command.h"
#include "cosim/scenario/source.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool copy_file(const char *from, const char *to, const char *name, struct error *err)
{
    char *source = text_format("%s/%s", from, name), *target = text_format("%s/%s", to, name);
    struct blob blob = {0};
    struct stat status;
    bool ok = (stat(source, &status) == 0 && S_ISDIR(status.st_mode)) ||
              (file_read(source, "file", 1, &blob, err) &&
               output_write(target, blob.data, blob.bytes, err));
    free(blob.data);
    free(source);
    free(target);
    return ok;
}

/* Copies the files of an installed folder, but not its folders. */
static bool copy_installed(const char *name, const char *to, struct error *err)
{
    char *from = source_find_installed(name);
    struct dirent **entries = NULL;
    int count = from ? scandir(from, &entries, NULL, alphasort) : -1;
    bool ok = count >= 0 || error_set(err, "this cosim was installed without share/cosim/%s", name);
    ok = ok && output_make_folder(to, false, err);
    for (int i = 0; i < count; i++) {
        ok = ok && copy_file(from, to, entries[i]->d_name, err);
        free(entries[i]);
    }
    free(entries);
    free(from);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

enum status command_new(const struct options *options, struct error *err)
{
    enum { DEPTH = 2 };
    if (options->operand_count != 1) {
        error_format(err, "name one folder to make, as in `cosim new my-protocol`");
        return STATUS_BAD_INPUT;
    }
    const char *name = options->operands[0];
    if (mkdir(name, 0777) != 0) {
        error_format(err, "%s: cannot make a new folder: %s", name, strerror(errno));
        return STATUS_BAD_INPUT;
    }
    char *lib = text_format("%s/lib", name);
    bool ok = copy_installed("starter", name, err) && copy_installed("scenarios/lib", lib, err);
    free(lib);
    if (!ok) {
        nftw(name, remove_entry, DEPTH, FTW_DEPTH | FTW_PHYS);
        return STATUS_SIMULATOR_FAILED;
    }
    text_print(
        stdout,
        "Made the project %s. In that folder, `make` builds and runs it; README.md tells more.\n",
        name);
    return STATUS_PASSED;
}
