#include "cosim/machine/self.h"

#include <uv.h>

bool self_path(char path[PATH_MAX], struct error *err)
{
    size_t size = PATH_MAX;
    int failure = uv_exepath(path, &size);
    return !failure ||
           error_set(err, "cannot tell where cosim is installed: %s", uv_strerror(failure));
}
