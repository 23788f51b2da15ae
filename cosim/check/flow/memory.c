/* Loads and stores during a walk. */
#include "cosim/check/flow/step.h"

#include <stddef.h>

/* A store this close above the stack pointer is to a local variable. */
enum { FRAME_BYTES = 256 };

static bool is_exact(struct value address)
{
    return address.base || value_is_known(address);
}

static bool comparable(struct value a, struct value b)
{
    return a.base == b.base && is_exact(a) && is_exact(b);
}

/* Unoptimised code keeps its variables by R14 or A6, whose distance from the stack pointer is not
 * known when a walk begins inside a function. */
static bool is_local(const struct flow_state *state, struct value address)
{
    struct value sp = state->registers[FLOW_SP];
    return address.base == FLOW_FRAME_POINTER + 1 ||
           (comparable(address, sp) && address.bits - sp.bits + 64 < FRAME_BYTES);
}

static bool overlaps(const struct flow_slot *slot, struct value address, unsigned size)
{
    return comparable(slot->address, address) && (address.bits - slot->address.bits < slot->size ||
                                                  slot->address.bits - address.bits < size);
}

static bool find_stored(const struct flow_state *state, struct value address, unsigned size,
                        struct value *stored)
{
    for (unsigned i = 0; i < state->slot_count; i++) {
        const struct flow_slot *slot = &state->slots[i];
        if (!overlaps(slot, address, size))
            continue;
        uint32_t below = slot->address.bits + slot->size - address.bits - size;
        if (size > slot->size || below > slot->size - size)
            *stored = value_mix(slot->value, slot->value);
        else
            *stored = below ? value_right(slot->value, 8 * below) : slot->value;
        return true;
    }
    *stored = (struct value){0};
    return state->spilled && is_local(state, address);
}

struct value flow_load(struct flow_walk *walk, struct value address, unsigned size)
{
    struct value stored;
    bool found = find_stored(&walk->state, address, size, &stored);
    if (address.tainted)
        walk->marks |= FLOW_TAINTED_ADDRESS;
    return value_unsigned(walk->world.load(walk, address, size, found ? &stored : NULL), size);
}

struct value flow_literal(struct flow_walk *walk, uint32_t address, unsigned size)
{
    uint32_t bits;
    if (!walk->world.code(walk->world.context, address, size, &bits))
        return (struct value){0};
    return value_of(bits);
}

static void add_slot(struct flow_state *state, struct flow_slot slot)
{
    if (state->slot_count < FLOW_MAX_SLOTS)
        state->slots[state->slot_count++] = slot;
    else
        state->spilled = true;
}

void flow_store(struct flow_walk *walk, struct value address, unsigned size, struct value value)
{
    struct flow_state *state = &walk->state;
    if (address.tainted)
        walk->marks |= FLOW_TAINTED_ADDRESS;
    bool is_kept = is_local(state, address);
    walk->marks |= is_kept ? 0 : FLOW_STORES;
    is_kept |= walk->world.store(walk, address, size, value);
    for (unsigned i = 0; i < state->slot_count; i++) {
        struct flow_slot *slot = &state->slots[i];
        if (!overlaps(slot, address, size))
            continue;
        bool is_same = slot->size == size && slot->address.bits == address.bits;
        slot->value = is_same && is_kept ? value : value_mix(value, value);
        is_kept &= !is_same;
    }
    if (is_kept && is_exact(address))
        add_slot(state, (struct flow_slot){address, value, size});
}

void flow_push(struct flow_walk *walk, unsigned size, struct value value)
{
    struct value *sp = &walk->state.registers[FLOW_SP];
    *sp = value_sub(*sp, value_of(size));
    flow_store(walk, *sp, size, value);
}

struct value flow_pop(struct flow_walk *walk, unsigned size)
{
    struct value *sp = &walk->state.registers[FLOW_SP];
    struct value value = flow_load(walk, *sp, size);
    *sp = value_add(*sp, value_of(size));
    return value;
}

struct value flow_equal(struct flow_walk *walk, struct value a, struct value b)
{
    struct value other = a.tainted ? b : a;
    if (a.tainted != b.tainted && value_is_known(other) && walk->compared_count < FLOW_MAX_COMPARED)
        walk->compared[walk->compared_count++] = other.bits;
    return value_equal(a, b);
}

static bool is_like(const struct flow_slot *slot, const struct flow_slot *like)
{
    return slot->address.bits == like->address.bits && slot->size == like->size &&
           value_same(slot->address, like->address);
}

/* Two paths mostly make their slots in one order, so `hint` is tried first. */
static const struct flow_slot *find_slot(const struct flow_state *state,
                                         const struct flow_slot *like, unsigned hint)
{
    if (hint < state->slot_count && is_like(&state->slots[hint], like))
        return &state->slots[hint];
    for (unsigned i = 0; i < state->slot_count; i++) {
        if (is_like(&state->slots[i], like))
            return &state->slots[i];
    }
    return NULL;
}

bool flow_join_slots(struct flow_state *into, const struct flow_state *other)
{
    bool changed = false, was_spilled = into->spilled;
    unsigned count = into->slot_count;
    for (unsigned i = 0; i < count; i++) {
        const struct flow_slot *twin = find_slot(other, &into->slots[i], i);
        changed |= value_join(&into->slots[i].value, twin ? twin->value : (struct value){0});
    }
    for (unsigned i = 0; i < other->slot_count; i++) {
        struct flow_slot slot = other->slots[i];
        if (find_slot(into, &slot, i))
            continue;
        slot.value = value_mix(slot.value, slot.value);
        add_slot(into, slot);
    }
    into->spilled |= other->spilled;
    return changed || into->slot_count != count || into->spilled != was_spilled;
}

void flow_drop_dead_slots(struct flow_state *state)
{
    struct value sp = state->registers[FLOW_SP];
    unsigned kept = 0;
    for (unsigned i = 0; i < state->slot_count; i++) {
        struct value address = state->slots[i].address;
        if (!comparable(address, sp) || sp.bits - address.bits - 1 >= FRAME_BYTES)
            state->slots[kept++] = state->slots[i];
    }
    state->slot_count = kept;
}
