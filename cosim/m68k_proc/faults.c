/* The 68000's injected faults. */
#include "cosim/adapter/faults.h"
#include "cosim/m68k_proc/board.h"
#include "cosim/md/beam.h"

static void armed(void *context, struct fault_slot *slot, const struct fault *fault)
{
    struct m68k_board *board = context;
    struct fault_place place = fault_place(CPU_M68K, fault->where);
    if (fault->kind == FAULT_BIT_FLIP && place.memory == FAULT_IN_WORK_RAM) {
        uint8_t *byte = &board->adapter.segment->md_memory.work_ram[place.offset];
        journal_save(&board->journal, byte);
        *byte ^= fault->amount;
    }
    uint64_t now = md_time(&board->state->md);
    if (fault->kind == FAULT_SPURIOUS_INTERRUPT) {
        adapter_fault_struck(&board->adapter, slot, now, fault->where);
        fault_slot_activate(slot, TIME_NEVER, fault->where);
    }
    adapter_fault_armed(&board->adapter, slot, now);
    /* Else the end of the hold would pass for another visit to the instruction. */
    uint64_t *held_until = &board->state->adapter.faults.held_until;
    *held_until = (*held_until + SCLK_PER_M68K - 1) / SCLK_PER_M68K * SCLK_PER_M68K;
}

static void expired(void *context, struct fault_slot *slot, const struct fault *fault)
{
    struct m68k_board *board = context;
    (void)fault;
    adapter_fault_expired(&board->adapter, slot, md_time(&board->state->md));
}

void m68k_board_meet_faults(struct m68k_board *board)
{
    const struct md_state *md = &board->state->md;
    struct fault_boundary at = {CPU_M68K, md_time(md), md->m68k.pc,
                                .is_running = !vdp_holds_bus(&md->vdp),
                                .is_asleep = md->m68k.activity != M68K_RUNNING};
    fault_cursor_advance(&board->state->adapter.faults, &board->adapter.segment->faults, at,
                         &(struct fault_target){board, armed, expired});
}

static unsigned lose_request(struct m68k_board *board, unsigned level)
{
    struct md_state *md = &board->state->md;
    FOR_EACH_FAULT (slot, &board->state->adapter.faults, FAULT_ARMED, 1U << FAULT_LOST_INTERRUPT) {
        uint32_t wanted = adapter_fault(&board->adapter, slot)->where;
        if ((wanted && wanted != level) || !beam_withdraw(&md->vdp, level))
            continue;
        adapter_fault_struck(&board->adapter, slot, md_time(md), level);
        adapter_fault_activate(&board->adapter, slot, 0, 0);
        return beam_interrupt_level(&md->vdp, 0);
    }
    return level;
}

unsigned m68k_board_filter_level(void *context, unsigned level)
{
    struct m68k_board *board = context;
    struct fault_cursor *cursor = &board->state->adapter.faults;
    if (!(cursor->kinds & FAULT_LEVEL_KINDS))
        return level;
    level = lose_request(board, level);
    FOR_EACH_FAULT (slot, cursor, FAULT_ACTIVE, 1U << FAULT_SPURIOUS_INTERRUPT) {
        level = (unsigned)time_max(level, slot->kept);
    }
    return level;
}

bool m68k_board_acknowledged(void *context, unsigned level)
{
    struct m68k_board *board = context;
    FOR_EACH_FAULT (slot, &board->state->adapter.faults, FAULT_ACTIVE,
                    1U << FAULT_SPURIOUS_INTERRUPT) {
        if (slot->kept == level) {
            adapter_fault_activate(&board->adapter, slot, 0, 0);
            board->state->md.vdp.level_mck = 0;
            return false;
        }
    }
    return true;
}

static uint32_t core_pc(void *context)
{
    const struct m68k_board *board = context;
    return board->state->md.m68k.pc;
}

static void core_stop(void *context, uint64_t time)
{
    struct m68k_board *board = context;
    md_stop(board->md, time);
}

const struct adapter_core m68k_board_core = {core_pc, core_stop};
