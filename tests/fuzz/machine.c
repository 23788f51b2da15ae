/* The input as code for all three CPUs of a whole run, with every check on. The interpreter and
 * the recompiler must end in one state. */
#include "cosim/run/run.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* As in wild.s. */
#define MARK "random code here"
enum { CODE_BYTES = 0x1000 };

/* The boot leaves the code a third of the last frame, with the start of the vertical blank. */
enum { FRAMES = 3 };

/* The 68000's jump table. */
enum { JUMPS = 0x200, JUMP_BYTES = 6, JUMP_COUNT = 48, VBLANK_JUMP = 29 };

static void plant(struct blob *rom, const uint8_t *data, size_t bytes)
{
    uint8_t code[2 * CODE_BYTES];
    fuzz_fill(code, sizeof code, data, bytes);
    for (size_t half = 0; half < 2; half++) {
        uint8_t *place = memmem(rom->data, rom->bytes, MARK, strlen(MARK));
        fuzz_require(place, "the ROM has no place for the code");
        memcpy(place, code + half * CODE_BYTES, CODE_BYTES);
    }
    uint8_t *jumps = rom->data + JUMPS;
    for (size_t i = 1; i < JUMP_COUNT; i++)
        memmove(jumps + i * JUMP_BYTES, jumps + VBLANK_JUMP * JUMP_BYTES, JUMP_BYTES);
}

static uint64_t run(const struct scenario *scenario, bool interpret)
{
    struct run_options options = {.tuning.interpret = interpret};
    struct report report = {0};
    struct error err;
    fuzz_require(run_scenario(scenario, &options, &report, &err), err.message);
    uint64_t hash = report.state_hash;
    report_free(&report);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static const struct overrides overrides = {.frames = FRAMES};
    struct scenario scenario;
    struct error err;
    fuzz_require(scenario_load(&scenario, FUZZ_ROM, &overrides, ".", &err), err.message);
    plant(&scenario.rom, data, bytes);
    fuzz_require(run(&scenario, true) == run(&scenario, false), "the states differ");
    scenario_free(&scenario);
    return 0;
}
