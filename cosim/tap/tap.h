/* The debugger's hold on one CPU, inside that CPU's process. */
#ifndef COSIM_TAP_TAP_H
#define COSIM_TAP_TAP_H

#include "cosim/adapter/adapter.h"
#include "cosim/tap/area.h"

/* What a tap needs of a board. The context is that of the actor's model. */
struct tap_board {
    const void *state; /* all the guest state that is this CPU's alone */
    size_t state_bytes;
    void (*set_register)(void *context, unsigned number, uint32_t value);
    void (*store)(void *context, uint32_t address, unsigned size, uint32_t value);
    void (*set_spy)(void *context, const struct spy *spy);
};

struct tap {
    struct adapter *adapter;
    struct tap_board board;
    struct tap_area *area;
    const struct tap_orders *orders;
    struct tap_results *results;
    struct spy spy;
    struct spy_event last_write; /* that the spy has told of */
    bool is_editing;
    uint8_t all_code[SPY_FILTER_BYTES];
};

/* Starts this CPU's GDB server too. NULL in a run without a debugger. */
struct tap *tap_new(struct adapter *adapter, const struct tap_board *board);

/* Call between instructions, before each run of the CPU. Returns when to call again. */
uint64_t tap_attend(struct tap *tap, uint64_t time);

/* A write to shared state that no instruction makes. */
void tap_note_write(struct tap *tap, uint64_t time, uint32_t address, unsigned size,
                    uint32_t value);

#endif
