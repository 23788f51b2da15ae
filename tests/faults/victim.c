#include "tests/faults/victim.h"

#include "cosim/base/text.h"

#include <stdlib.h>

void guest_build_as(const char *program, const char *name, const char *definition)
{
    char *source = text_format(SOURCE_DIR "/tests/faults/%s.s", program);
    struct outcome *built = outcome_wait(outcome_start((const char *const[]){
        (SOURCE_DIR "/scenarios/lib/build-rom"), source, name, definition, NULL}));
    free(source);
    ck_assert_status(built, 0);
    outcome_free(built);
}

void guest_build(const char *name, const char *definition)
{
    guest_build_as(name, name, definition);
}

void victim_write(const char *faults, const char *expectations)
{
    scratch_text(
        "victim.json",
        "{'rom': 'victim.32x', 'frames': 9, 'checks': false, 'faults': [%s], 'expect': [%s],"
        " 'symbols': {'m68k': 'victim.m68k.elf', 'sh2': 'victim.sh2.elf'}}",
        faults, expectations);
}
