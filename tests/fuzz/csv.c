/* The input as a CSV file, and as the value of --press. */
#include "cosim/scenario/loader.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct blob text = fuzz_blob(data, bytes);
    struct scenario scenario = {.overrides = &(struct overrides){0}};
    struct error err;
    struct loader loader = {.scenario = &scenario, .err = &err};
    loader_csv(&loader, CARRIED_OPTION_INPUT, fuzz_file(data, bytes));
    loader_presses(&loader, (char *)text.data);
    for (size_t i = 0; i < scenario.step_count; i++)
        fuzz_require(scenario.steps[i].port < PAD_PORTS &&
                         scenario.steps[i].frame <= SCENARIO_MAX_FRAMES,
                     "a step is out of range");
    scenario_free(&scenario);
    free(text.data);
    return 0;
}
