/* The input as the code of a Mega Drive's 68000 and Z80. Skipping loops must change nothing. */
#include "tests/fuzz/fuzz.h"
#include "tests/md/rig.h"

enum {
    CODE = 0x4000,
    CODE_BYTES = 0x400,
    Z80_BYTES = 0x40,
    VECTORS = 64,
    RUN_CYCLES = 100000,
    ADD_TO_WORD = 0x0679,
    AND_WORD = 0x0279,
};

/* Each exception leads here, and from here to another place in the code. */
static void emit_restart(struct rig *rig)
{
    static const uint32_t pointers[] = {VDP_DATA, VDP_CONTROL, Z80_RAM, Z80_REQUEST,
                                        RIG_RAM,  RIG_MAILBOX, 0,       RIG_STACK};
    for (unsigned vector = 2; vector < VECTORS; vector++)
        store32(&rig->rom[4 * vector], rig->here);
    for (unsigned n = 0; n < COUNT_OF(pointers); n++)
        EMIT(rig, 0x41f9 | n << 9, LONG(pointers[n])); /* lea */
    EMIT(rig, ADD_TO_WORD, 0x26, LONG(RIG_STACK), AND_WORD, CODE_BYTES - 2, LONG(RIG_STACK));
    EMIT(rig, 0x3c57, 0x4eee, CODE); /* movea.w (sp),a6; jmp CODE(a6) */
}

static uint64_t run(const uint8_t *code, struct rig_options options)
{
    struct rig *rig = rig_new();
    memcpy(&rig->rom[CODE], code, CODE_BYTES);
    emit_video_mode(rig, 0);
    emit_z80_program(rig, code + CODE_BYTES - Z80_BYTES, Z80_BYTES);
    emit_restart(rig);
    rig_power_on(rig, options);
    md_set_drawing(rig->md, options.trace);
    rig_run(rig, RUN_CYCLES);
    uint64_t hash = md_hash(&rig->state, &rig->memory) ^ rig->cartridge.digest;
    rig_free(rig);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    uint8_t code[CODE_BYTES];
    fuzz_fill(code, sizeof code, data, bytes);
    fuzz_require(run(code, (struct rig_options){.trace = true}) ==
                     run(code, (struct rig_options){.skip_loops = true}),
                 "the states differ");
    return 0;
}
