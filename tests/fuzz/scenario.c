#include "cosim/scenario/scenario.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct blob text = fuzz_blob(data, bytes);
    struct overrides overrides = {.carried[CARRIED_SCENARIO] = (char *)text.data};
    struct scenario scenario;
    struct error err = {0};
    bool ok = scenario_load(&scenario, BUILD_DIR "/tests/fuzz/s.json", &overrides, "out", &err);
    fuzz_require(ok || *err.message, "a refusal has no message");
    scenario_free(&scenario);
    free(text.data);
    return 0;
}
