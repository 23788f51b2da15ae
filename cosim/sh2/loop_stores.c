#include "cosim/sh2/access.h"

/* Registers and memory repeat in the address map, so only the low bits can tell two places apart.
 */
static bool overlaps(struct loop_store a, struct loop_store b, uint32_t period)
{
    return (a.address - b.address) % period < b.size || (b.address - a.address) % period < a.size;
}

enum { REGISTER_PERIOD = 0x40, MEMORY_PERIOD = 0x400 };

static struct loop_store access_of(const struct sh2_state *state, const struct sh2_insn *insn)
{
    uint32_t offset = insn->flags & INSN_PRE_DECREMENT ? -insn->size : insn->imm;
    return (struct loop_store){state->registers[insn->base] + state->registers[insn->index] +
                                   offset,
                               insn->size, sh2_low_bytes(state->registers[insn->s], insn->size)};
}

static bool is_same_place(struct loop_store a, struct loop_store b)
{
    return a.address == b.address && a.size == b.size;
}

bool loop_stores_expect_counter(struct sh2 *cpu, struct loop_store counter)
{
    bool may =
        cpu->bus.may_count(cpu->bus.context, counter.address & BUS_ADDRESS_MASK, counter.size);
    if (may)
        cpu->loops.stores.counter = counter;
    return may;
}

static enum store_verdict follow_new_store(struct sh2 *cpu, struct loop_store store)
{
    struct loop_stores *stores = &cpu->loops.stores;
    const struct sh2_bus *bus = &cpu->bus;
    unsigned partition = sh2_partition(store.address);
    uint32_t address = store.address & BUS_ADDRESS_MASK;
    if (store.address & (store.size - 1) || !bus->may_count)
        return STORE_HOPELESS;
    if (partition == PARTITION_THROUGH && !stores->counter.size &&
        loop_stores_expect_counter(cpu, store))
        return STORE_IRREGULAR;
    if (stores->repeat_count == MOST_REPEATS ||
        !(sh2_is_ram(cpu->state, store.address) ||
          (partition <= PARTITION_THROUGH && bus->may_repeat(bus->context, address))))
        return STORE_HOPELESS;
    stores->repeats[stores->repeat_count++] = store;
    return STORE_IRREGULAR;
}

static enum store_verdict follow_store(struct sh2 *cpu, struct loop_store store)
{
    struct loop_stores *stores = &cpu->loops.stores;
    if (is_same_place(store, stores->counter)) {
        stores->counter = store;
        stores->counter_pc = cpu->state->pc;
        stores->counts++;
        return STORE_COUNTS;
    }
    for (unsigned n = 0; n < stores->repeat_count; n++)
        if (overlaps(store, stores->repeats[n], MEMORY_PERIOD))
            return is_same_place(store, stores->repeats[n]) &&
                           store.value == stores->repeats[n].value
                       ? STORE_HARMLESS
                       : STORE_HOPELESS;
    if (stores->counter.size && overlaps(store, stores->counter, MEMORY_PERIOD))
        return STORE_HOPELESS;
    return follow_new_store(cpu, store);
}

/* Whether what was loaded from the counter serves only to make its next value. */
static bool follow_holder(struct loop_stores *stores, const struct sh2_insn *insn)
{
    bool in_place = insn->d == stores->holder;
    if (!(insn->reads >> stores->holder & 1)) {
        if (in_place && insn->flags & INSN_WRITES_D)
            stores->holder = SH2_ZERO;
        return true;
    }
    if (insn->op == OP_ADD && insn->s == SH2_ZERO) {
        stores->added += insn->imm;
        return true;
    }
    return in_place && (insn->op == OP_EXTU || insn->op == OP_EXTS) &&
           insn->size >= stores->counter.size;
}

static bool follow_load(struct loop_stores *stores, const struct sh2_state *state,
                        const struct sh2_insn *insn)
{
    struct loop_store load = access_of(state, insn);
    if (insn->op != OP_LOAD)
        return false;
    if (!is_same_place(load, stores->counter))
        return (insn->base == SH2_PC && sh2_is_cached(state, state->pc)) ||
               (sh2_is_cached(state, load.address) && !(state->units.ccr & CCR_OD)) ||
               !overlaps(load, stores->counter, REGISTER_PERIOD);
    if (stores->holder != SH2_ZERO || insn->d > SH2_SP)
        return false;
    stores->holder = insn->d;
    stores->added = 0;
    stores->loaded_at = state->now;
    return true;
}

enum store_verdict loop_stores_follow(struct sh2 *cpu, const struct sh2_insn *insn)
{
    struct loop_stores *stores = &cpu->loops.stores;
    if (insn->flags & INSN_STORES) {
        if (insn->op != OP_STORE)
            return STORE_HOPELESS;
        enum store_verdict verdict = follow_store(cpu, access_of(cpu->state, insn));
        bool misused = stores->holder != SH2_ZERO &&
                       (insn->base == stores->holder || insn->index == stores->holder ||
                        (insn->s == stores->holder && verdict != STORE_COUNTS));
        return misused ? STORE_HOPELESS : verdict;
    }
    if (!stores->counter.size)
        return STORE_HARMLESS;
    return follow_holder(stores, insn) &&
                   (!(insn->flags & INSN_MEMORY) || follow_load(stores, cpu->state, insn))
               ? STORE_HARMLESS
               : STORE_HOPELESS;
}
