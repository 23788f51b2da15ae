/* Expands each row of the table into one handler for each of its sizes and commonest modes. */
#include "cosim/m68k/arithmetic.h"
#include "cosim/m68k/control.h"
#include "cosim/m68k/moves.h"

/* clang-format off */
#define EACH_SIZE_B(MODES, ...) MODES(__VA_ARGS__, BYTE)
#define EACH_SIZE_W(MODES, ...) MODES(__VA_ARGS__, WORD)
#define EACH_SIZE_L(MODES, ...) MODES(__VA_ARGS__, LONG)
#define EACH_SIZE_WL6(...) EACH_SIZE_W(__VA_ARGS__) EACH_SIZE_L(__VA_ARGS__)
#define EACH_SIZE_WL8 EACH_SIZE_WL6
#define EACH_SIZE_WL12 EACH_SIZE_WL6
#define EACH_SIZE_BWL(...) EACH_SIZE_B(__VA_ARGS__) EACH_SIZE_WL6(__VA_ARGS__)
#define EACH_SIZE_MOVE EACH_SIZE_BWL

#define EACH_MODE_NONE(F, ...) F(__VA_ARGS__, REGISTER)
#define EACH_MODE_CONTROL(F, ...) F(__VA_ARGS__, INDIRECT) F(__VA_ARGS__, DISPLACEMENT) F(__VA_ARGS__, OTHER)
#define EACH_MODE_SAVE EACH_MODE_CONTROL
#define EACH_MODE_MEMORY(F, ...) EACH_MODE_CONTROL(F, __VA_ARGS__) F(__VA_ARGS__, POSTINCREMENT)
#define EACH_MODE_RESTORE EACH_MODE_MEMORY
#define EACH_MODE_ALTERABLE(F, ...) EACH_MODE_MEMORY(F, __VA_ARGS__) F(__VA_ARGS__, REGISTER)
#define EACH_MODE_VARIABLE EACH_MODE_ALTERABLE
#define EACH_MODE_DATA(F, ...) EACH_MODE_ALTERABLE(F, __VA_ARGS__) F(__VA_ARGS__, IMMEDIATE)
#define EACH_MODE_ALL EACH_MODE_DATA
/* clang-format on */

/* Tells the compiler which modes a MODE_OTHER handler can meet. */
ALWAYS_INLINE enum m68k_mode actual_mode(enum m68k_mode mode, unsigned opcode)
{
    if (mode != MODE_OTHER)
        return mode;
    mode = m68k_mode_of(opcode);
    if (mode < MODE_OTHER)
        __builtin_unreachable();
    return mode;
}

typedef void handler_fn(struct m68k *cpu, unsigned opcode, unsigned chain);

/* Each handler ends by calling the next, because a host predicts many indirect jumps better than
 * one. This bounds the stack where the compiler does not turn those calls into jumps. */
enum { MAX_CHAIN = 255 };

static handler_fn decode;

/* A program uses a few thousand opcodes, so finding each at its first use beats listing them all.
 */
static handler_fn *decoded[UINT16_MAX + 1];

ALWAYS_INLINE void dispatch(struct m68k *cpu, unsigned chain)
{
    struct m68k_state *s = cpu->state;
    unsigned opcode = s->opcode = s->ir;
    s->pc = s->irc_address - WORD;
    (decoded[opcode] ? decoded[opcode] : decode)(cpu, opcode, chain);
}

#define AS_FUNCTION(name, form, argument, size, mode)                                     \
    static void name##_##size##_##mode(struct m68k *cpu, unsigned opcode, unsigned chain) \
    {                                                                                     \
        run_##form(cpu, opcode, size, actual_mode(MODE_##mode, opcode), argument);        \
        if (LIKELY(cpu->state->cycles < cpu->pause_at && chain))                          \
            dispatch(cpu, chain - 1);                                                     \
    }
#define AS_FUNCTIONS(name, mask, bits, sizes, modes, form, argument, syntax) \
    EACH_SIZE_##sizes(EACH_MODE_##modes, AS_FUNCTION, name, form, argument)
M68K_ROWS(AS_FUNCTIONS)

#define AS_ENTRY(name, size, mode) \
    [ROW_##name][(size) / WORD][MODE_##mode] = name##_##size##_##mode,
#define AS_ENTRIES(name, mask, bits, sizes, modes, form, argument, syntax) \
    EACH_SIZE_##sizes(EACH_MODE_##modes, AS_ENTRY, name)
static handler_fn *const handlers[ROW_NONE][LONG / WORD + 1][MODE_OTHER + 1] = {
    M68K_ROWS(AS_ENTRIES)};

static void decode(struct m68k *cpu, unsigned opcode, unsigned chain)
{
    enum m68k_row_number number = m68k_find_row(opcode);
    if (number == ROW_NONE) {
        decoded[opcode] = illegal_WORD_REGISTER;
    } else {
        const struct m68k_row *row = &m68k_rows[number];
        enum m68k_mode mode = row->modes == MODES_NONE ? MODE_REGISTER : m68k_mode_of(opcode);
        decoded[opcode] = handlers[number][m68k_row_size(row, opcode) / WORD]
                                  [mode < MODE_OTHER ? mode : MODE_OTHER];
    }
    decoded[opcode](cpu, opcode, chain);
}

void m68k_execute(struct m68k *cpu)
{
    do
        dispatch(cpu, MAX_CHAIN);
    while (cpu->state->cycles < cpu->pause_at);
}
