#include "cosim/profile/shape.h"

#include "cosim/check/flow/step.h"

enum {
    MOST_INSTRUCTIONS = 256,
    /* A value that is only handed on from pass to pass has dropped out after this many. */
    SETTLING_PASSES = 3,
    /* A wait may keep a count and a time limit; and an endless loop may count, if it is tiny. */
    MOST_COUNTS = 2,
    SPIN_INSTRUCTIONS = 8,
    MOST_POINTERS = 16,
    FIRST_POINTER_BASE = 128,
    LOCAL_BYTES = 256,
    FRAME_POINTER = 14,
};

/* What one pass leaves tainted for the next. */
struct carried {
    bool registers[FLOW_REGISTERS];
    unsigned slot_count;
    struct flow_slot slots[FLOW_MAX_SLOTS];
};

struct pass {
    struct flow_walk *walk;
    const struct world *world;
    const struct code_span *spans;
    size_t span_count;
    const struct carried *carried;
    bool taints_loads;

    struct shape shape;
    unsigned instructions, pointer_count;
    struct value pointers[MOST_POINTERS]; /* the places from which longwords were loaded */
    bool is_lost;
    uint32_t tainted_branches; /* a bit for each, in the order met; the last stands for the rest */
};

static bool read_code(void *context, uint32_t address, unsigned size, uint32_t *value)
{
    const struct pass *pass = context;
    uint16_t word = 0;
    *value = 0;
    for (unsigned i = 0; i < size; i += 2) {
        if (!world_code(pass->world, pass->walk->cpu, address + i, &word))
            return false;
        *value = *value << 16 | word;
    }
    return true;
}

static bool is_local(struct value address)
{
    return (address.base == FLOW_SP + 1 || address.base == FRAME_POINTER + 1) &&
           address.bits + LOCAL_BYTES < 2 * LOCAL_BYTES;
}

/* A pointer that is loaded gets a name, so that a count behind it can be followed. */
static uint8_t name_pointer(struct pass *pass, struct value address)
{
    unsigned i = 0;
    while (i < pass->pointer_count && !value_same(pass->pointers[i], address))
        i++;
    if (i == MOST_POINTERS)
        return 0;
    pass->pointers[i] = address;
    pass->pointer_count += i == pass->pointer_count;
    return FIRST_POINTER_BASE + i;
}

static struct value load(struct flow_walk *walk, struct value address, unsigned size,
                         const struct value *stored)
{
    struct pass *pass = walk->world.context;
    if (stored && is_local(address))
        return *stored;
    struct value value = {.base = size == 4 ? name_pointer(pass, address) : 0};
    if (stored)
        value = *stored;
    for (unsigned i = 0; i < pass->carried->slot_count && !stored; i++)
        value.tainted |= value_same(pass->carried->slots[i].address, address);
    if (!is_local(address)) {
        pass->shape.loads |= pc_bit(walk->pc);
        value.tainted |= pass->taints_loads;
    }
    return value;
}

static bool store(struct flow_walk *walk, struct value address, unsigned size, struct value value)
{
    struct pass *pass = walk->world.context;
    (void)size;
    pass->shape.stores |= pc_bit(walk->pc);
    if (value.tainted || is_local(address))
        pass->shape.idle_stores |= pc_bit(walk->pc);
    return true;
}

static void run_pass(struct pass *pass)
{
    struct flow_walk *walk = pass->walk;
    walk->world = (struct flow_world){pass, read_code, load, store, NULL};
    walk->state = flow_state_unknown(0);
    walk->marks = walk->compared_count = 0;
    for (unsigned i = 0; i < FLOW_REGISTERS; i++)
        walk->state.registers[i].tainted = pass->carried->registers[i];

    unsigned branches = 0;
    for (const struct code_span *span = pass->spans; span < pass->spans + pass->span_count;
         span++) {
        for (uint32_t pc = span->start; pc - span->start < span->end - span->start;) {
            struct flow_step step =
                walk->cpu == CPU_M68K ? flow_step_m68k(walk, pc) : flow_step_sh2(walk, pc);
            pass->is_lost = step.exit == EXIT_LOST || ++pass->instructions > MOST_INSTRUCTIONS;
            if (pass->is_lost)
                return;
            if (step.exit == EXIT_CALL && walk->cpu == CPU_M68K)
                flow_push(walk, 4, value_of(step.next));
            if (step.exit == EXIT_BRANCH || step.exit == EXIT_JUMP || step.exit == EXIT_CALL) {
                bool is_tainted = (step.exit == EXIT_BRANCH ? step.condition : step.target).tainted;
                pass->tainted_branches |= (uint32_t)is_tainted << time_min(branches++, 31);
            }
            pc = step.next;
        }
    }
}

/* At first all that the pass changes; then, of that, what has stayed tainted. Returns how many
 * registers and variables these are. */
static unsigned find_carried(const struct flow_state *state, bool is_first, struct carried *carried)
{
    unsigned count = carried->slot_count = 0;
    for (unsigned i = 0; i < FLOW_REGISTERS; i++) {
        struct value value = state->registers[i];
        carried->registers[i] =
            is_first ? value.base != i + 1 || value.bits : carried->registers[i] && value.tainted;
        count += carried->registers[i] && i <= FLOW_SP;
    }
    for (const struct flow_slot *slot = state->slots; slot < state->slots + state->slot_count;
         slot++)
        if (is_first || slot->value.tainted)
            carried->slots[carried->slot_count++] = *slot;
    return (unsigned)time_max(count, carried->slot_count);
}

struct shape shape_of(struct flow_walk *walk, const struct world *world, enum cpu cpu,
                      const struct code_span *spans, size_t count)
{
    static const struct carried nothing;
    struct carried carried = nothing;
    const struct pass fresh = {walk, world, spans, count, &carried, .taints_loads = false};
    struct pass moving = fresh;
    unsigned moving_count = 0;
    walk->cpu = cpu;
    for (unsigned round = 0; round <= SETTLING_PASSES + 1; round++) {
        moving = fresh;
        run_pass(&moving);
        if (moving.is_lost)
            return (struct shape){.kind = SHAPE_WORK};
        moving_count = find_carried(&walk->state, round == 0, &carried);
    }
    struct shape shape = moving.shape;
    if (walk->marks & FLOW_TAINTED_ADDRESS)
        return (struct shape){.kind = SHAPE_WORK};

    struct pass polled = {walk, world, spans, count, &nothing, .taints_loads = true};
    run_pass(&polled);
    bool polls = polled.tainted_branches & ~moving.tainted_branches;
    if (moving.tainted_branches)
        shape.kind = polls && moving_count <= MOST_COUNTS ? SHAPE_TIMEOUT : SHAPE_DELAY;
    else if (polls)
        shape.kind = SHAPE_POLL;
    else if (!moving_count || moving.instructions <= SPIN_INSTRUCTIONS)
        shape.kind = SHAPE_SPIN;
    return shape;
}
