#include "cosim/m68k/core.h"

#include <string.h>

static const char *const names[M68K_REGISTERS] = {
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0",  "a1",
    "a2", "a3", "a4", "a5", "a6", "a7", "sr", "pc", "usp", "ssp",
};

/* Whether this is the one of USP and SSP that is not A7. */
static bool is_other_sp(const struct m68k_state *s, enum m68k_register number)
{
    return number == (s->system & SR_SUPERVISOR ? M68K_USP : M68K_SSP);
}

uint32_t m68k_get_register(const struct m68k_state *state, enum m68k_register number)
{
    if (number == M68K_SR)
        return get_sr(state);
    if (number == M68K_PC)
        return state->pc;
    if (is_other_sp(state, number))
        return state->other_sp;
    return state->r[number < M68K_SP ? number : M68K_SP];
}

void m68k_set_register(struct m68k_state *state, enum m68k_register number, uint32_t value)
{
    if (number == M68K_SR) {
        set_system(state, value);
        set_ccr(state, value);
    } else if (number == M68K_PC) {
        state->pc = value & ~UINT32_C(1);
        state->irc_address = state->pc + WORD;
    } else if (is_other_sp(state, number)) {
        state->other_sp = value;
    } else {
        state->r[number < M68K_SP ? number : M68K_SP] = value;
    }
}

void m68k_refill(struct m68k_state *state, uint16_t first, uint16_t second)
{
    state->ir = first;
    state->irc = second;
}

const char *m68k_register_name(enum m68k_register number)
{
    return names[number];
}

int m68k_find_register(const char *name)
{
    for (int number = 0; number < M68K_REGISTERS; number++)
        if (strcmp(name, names[number]) == 0)
            return number;
    return strcmp(name, "sp") == 0 ? M68K_SP : -1;
}
