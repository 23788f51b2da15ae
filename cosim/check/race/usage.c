#include "cosim/check/race/usage.h"

/* Unoptimised code takes about 20 instructions from a read in a getter to the branch on it. */
enum { HORIZON_INSTRUCTIONS = 64 };

enum {
    LOADS_HERE = FLOW_FIRST_OWN_MARK,       /* the instruction in question, from the same address */
    LOADS_AGAIN = FLOW_FIRST_OWN_MARK << 1, /* another, from that address */
    LOADS_OTHER = FLOW_FIRST_OWN_MARK << 2,
    STORES_BACK = FLOW_FIRST_OWN_MARK << 3,
};

struct study {
    const struct code_source *code;
    struct read_place place;
    struct value value; /* that the read gives */
    bool has_begun;
    struct value address;
    unsigned size;
};

static bool read_code(void *context, uint32_t address, unsigned size, uint32_t *value)
{
    const struct study *study = context;
    return study->code->read(study->code->context, study->place.cpu, address, size, value);
}

static bool is_on_stack(struct value address)
{
    return address.base == FLOW_SP + 1 || address.base == FLOW_FRAME_POINTER + 1;
}

static bool is_studied_address(const struct study *study, struct value address)
{
    return value_same(address, study->address) ||
           (value_is_known(address) &&
            !address_on_bus(study->place.cpu, address.bits ^ study->place.address));
}

static struct value load(struct flow_walk *walk, struct value address, unsigned size,
                         const struct value *stored)
{
    struct study *study = walk->world.context;
    if (study->has_begun && walk->pc == study->place.pc) {
        if (!study->size) {
            study->address = address;
            study->size = size;
        }
        bool is_same = is_studied_address(study, address);
        walk->marks |= is_same ? LOADS_HERE : 0;
        /* A getter that is called again may be given another address. */
        if (is_same || !value_is_known(address))
            return study->value;
    }
    if (size == study->size && is_studied_address(study, address)) {
        walk->marks |= LOADS_AGAIN;
        return study->value;
    }
    if (stored)
        return *stored;
    walk->marks |= is_on_stack(address) ? 0 : LOADS_OTHER;
    return (struct value){0};
}

static bool store(struct flow_walk *walk, struct value address, unsigned size, struct value value)
{
    const struct study *study = walk->world.context;
    if (value.tainted && size == study->size && is_studied_address(study, address))
        walk->marks |= STORES_BACK;
    return true;
}

static struct flow_walk *follow(struct study *study)
{
    struct flow_walk *walk = study->code->walk;
    walk->cpu = study->place.cpu;
    walk->world = (struct flow_world){study, read_code, load, store, NULL};
    walk->max_distance = HORIZON_INSTRUCTIONS;
    walk->outer_call = study->place.caller;
    struct flow_state start = flow_state_unknown(study->place.pc);
    flow_lead_in(walk, &start);
    study->has_begun = true;
    flow_walk(walk, &start);
    /* A comparison of two variables is one test. */
    for (unsigned i = 0; i < walk->block_count; i++) {
        if (walk->blocks[i].marks & (LOADS_HERE | LOADS_AGAIN))
            walk->blocks[i].marks &= ~LOADS_OTHER;
    }
    return walk;
}

/* The fewest stores in a loop through a block with this mark. */
static unsigned loop_stores(const struct flow_walk *walk, unsigned mark, unsigned barred)
{
    unsigned least = FLOW_NO_CYCLE;
    for (unsigned i = 0; i < walk->block_count; i++) {
        if (walk->blocks[i].marks & mark) {
            unsigned cost = flow_cycle_cost(walk, i, FLOW_STORES, barred);
            least = cost < least ? cost : least;
        }
    }
    return least;
}

struct usage usage_of(const struct code_source *code, struct read_place place)
{
    struct study study = {.code = code, .place = place, .value = {.tainted = true}};
    const struct flow_walk *walk = follow(&study);
    if (!study.size) {
        /* Code that cannot be seen may do anything. */
        bool is_seen = walk->blocks[0].marks & FLOW_STORES;
        return (struct usage){.is_dummy = is_seen && place.cpu == CPU_M68K, .branches = true};
    }
    unsigned loads = LOADS_HERE | LOADS_AGAIN, stores = loop_stores(walk, LOADS_HERE, 0);
    bool branches = walk->all_marks & FLOW_TAINTED_BRANCH;
    return (struct usage){
        .size = study.size,
        .branches = branches,
        .escapes = walk->all_marks & FLOW_TAINTED_RESULT,
        .addresses = walk->all_marks & FLOW_TAINTED_ADDRESS,
        .updates = walk->all_marks & STORES_BACK,
        .polls = loop_stores(walk, loads, LOADS_OTHER) == 0 &&
                 loop_stores(walk, loads, LOADS_OTHER | FLOW_TAINTED_BRANCH) != 0,
        .has_loop = branches && stores != FLOW_NO_CYCLE && stores == loop_stores(walk, loads, 0),
        .loop_stores = stores,
        .expected = walk->compared_count ? walk->compared[0] : 0,
    };
}

enum verdict usage_verdict(const struct code_source *code, struct read_place place,
                           const struct usage *usage, uint32_t value)
{
    struct study study = {.code = code, .place = place, .value = value_of(value)};
    study.value.tainted = true;
    const struct flow_walk *walk = follow(&study);
    if (loop_stores(walk, LOADS_HERE, 0) != usage->loop_stores)
        return VERDICT_LEAVES;
    for (unsigned i = 0; i < walk->block_count; i++) {
        if (walk->blocks[i].marks & FLOW_TAINTED_BRANCH && walk->blocks[i].marks & FLOW_UNDECIDED)
            return VERDICT_UNKNOWN;
    }
    return VERDICT_STAYS;
}
