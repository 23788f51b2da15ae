/* The input as an SH-2's registers and code. The interpreter and the recompiler must agree. */
#include "cosim/base/bytes.h"
#include "tests/fuzz/fuzz.h"
#include "tests/sh2/rig.h"

enum { ROUNDS = 64, ROUND_CYCLES = 300, ROUND_BYTES = 32, REGISTERS = 16 };

/* Random code soon ends in a handler, so each round begins at another place in it. */
static struct rig *run(const uint8_t *start, unsigned mode)
{
    struct rig *rig = rig_new(mode);
    struct sh2_state *state = &rig->state;
    for (size_t i = 0; i < REGISTERS; i++)
        state->r[i] = load32(start + 4 * i);
    memcpy(&rig->memory[RIG_CODE], start + sizeof state->r, (size_t)ROUNDS * ROUND_BYTES);
    for (unsigned round = 0; round < ROUNDS; round++) {
        state->pc = RIG_CODE + round * ROUND_BYTES;
        state->asleep = false;
        state->pipeline = (struct sh2_pipeline){0};
        rig->promised = 0;
        rig->frame_is_open = round % 4;
        sh2_state_changed(rig->cpu);
        sh2_run(rig->cpu, state->now + ROUND_CYCLES);
        rig_drain(rig);
    }
    return rig;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    uint8_t start[4 * REGISTERS + ROUNDS * ROUND_BYTES];
    fuzz_fill(start, sizeof start, data, bytes);
    struct rig *plain = run(start, RIG_SHORTCUTS | RIG_TRACE);
    struct rig *fast = run(start, RIG_SHORTCUTS | RIG_RECOMPILE | (bytes % 4 * RIG_SKIP));
    fuzz_require(sh2_hash(&plain->state) == sh2_hash(&fast->state), "the states differ");
    fuzz_require(plain->write_digest == fast->write_digest, "the writes differ");
    rig_free(plain);
    rig_free(fast);
    return 0;
}
