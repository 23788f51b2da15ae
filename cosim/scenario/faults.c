/* A scenario's faults: each pinned to a moment or an instruction, or scattered at a rate. */
#include "cosim/scenario/loader.h"
#include "cosim/sh2/state.h"
#include "shm/alloc.h"

enum {
    DEFAULT_CYCLES = 1000,
    DEFAULT_BUS_CYCLES = 2,
    MAX_RATE = 1000,
    TIMED_KINDS = FAULT_DELAY_KINDS | 1 << FAULT_SLOW_BUS | 1 << FAULT_ERRATUM | 1 << FAULT_FREEZE,
};

/* The keys that only some kinds have. */
static const struct {
    const char *key;
    uint32_t kinds, required;
} own_keys[] = {
    {"cycles", TIMED_KINDS, 0},
    {"address", FAULT_PLACED_KINDS | FAULT_WORD_KINDS,
     FAULT_PLACED_KINDS | 1 << FAULT_COMM_READ_LATE | 1 << FAULT_COMM_READ_TEAR},
    {"bytes", FAULT_CACHE_KINDS, 0},
    {"bits", 1 << FAULT_BIT_FLIP, 1 << FAULT_BIT_FLIP},
    {"level", FAULT_LEVEL_KINDS, 0},
    {"source", FAULT_LEVEL_KINDS, 0},
    {NULL, 0, 0},
};

static bool check_keys(const struct json *json, const cJSON *object, const struct fault *fault)
{
    for (size_t i = 0; own_keys[i].key; i++) {
        const cJSON *node = json_get(object, own_keys[i].key);
        if (node && !fault_is(fault, own_keys[i].kinds))
            return json_fail(json, node, "a fault of kind \"%s\" has no \"%s\"",
                             fault_kind_names[fault->kind], own_keys[i].key);
        if (fault_is(fault, own_keys[i].required) && !json_require(json, object, own_keys[i].key))
            return false;
    }
    return true;
}

static uint32_t default_amount(const struct fault *fault)
{
    switch (fault->kind) {
    case FAULT_SLOW_BUS:
        return DEFAULT_BUS_CYCLES;
    case FAULT_ERRATUM:
        return FAULT_ERRATUM_CYCLES;
    case FAULT_EVICT:
    case FAULT_RETAIN:
        return SH2_LINE_BYTES;
    default:
        return fault_is(fault, TIMED_KINDS & ~(1 << FAULT_FREEZE)) ? DEFAULT_CYCLES : 0;
    }
}

static bool read_source(const struct json *json, const cJSON *object, struct fault *fault)
{
    const cJSON *node = json_get(object, "source");
    int source = 0;
    if (!node)
        return (fault->kind != FAULT_SPURIOUS_INTERRUPT || json_require(json, object, "level")) &&
               json_count(json, json_get(object, "level"), 1, FAULT_ON_CHIP - 1, &fault->where);
    if (json_get(object, "level") || fault->cpu == CPU_M68K)
        return json_fail(json, node,
                         "a source is an SH-2's on-chip unit, and stands in place of a level");
    bool ok = json_word(json, node, "on-chip source", fault_source_names, &source);
    fault->where = FAULT_ON_CHIP + (uint32_t)source;
    return ok;
}

static bool read_effect(struct loader *loader, const cJSON *object, struct fault *fault)
{
    const struct json *json = loader->json;
    const cJSON *address = json_get(object, "address");
    uint32_t times = 1;
    fault->amount = default_amount(fault);
    if (!json_count(json, json_get(object, "cycles"), 1, FAULT_MAX_CYCLES, &fault->amount) ||
        !json_count(json, json_get(object, "bytes"), 1, FAULT_MAX_CYCLES, &fault->amount) ||
        !json_count(json, json_get(object, "bits"), 1, UINT8_MAX, &fault->amount) ||
        !read_source(json, object, fault) ||
        !json_count(json, json_get(object, "span"), 1, UINT32_MAX, &fault->span) ||
        !json_count(json, json_get(object, "times"), 1, UINT32_MAX, &times) ||
        !loader_address(loader, address, fault->cpu, 1, &fault->where) ||
        !loader_address(loader, json_get(object, "at"), fault->cpu, 2, &fault->pc))
        return false;
    fault->repeats = times - 1;
    const char *problem = fault_problem(fault);
    return !problem || json_fail(json, object, "%s", problem);
}

static bool add_fault(struct loader *loader, const cJSON *object, struct fault fault)
{
    struct scenario *scenario = loader->scenario;
    if (scenario->fault_count == FAULT_LIST_LIMIT)
        return json_fail(loader->json, object, "more than the limit of %d faults in a run",
                         FAULT_LIST_LIMIT);
    scenario->faults = alloc_room(scenario->faults, &scenario->fault_capacity,
                                  scenario->fault_count + 1, sizeof fault);
    scenario->faults[scenario->fault_count++] = fault;
    return true;
}

/* POSIX fixes erand48()'s sequence, so a seed means the same everywhere. A longer run begins with
 * the faults of a shorter one. */
static bool scatter(struct loader *loader, const cJSON *object, struct fault fault, uint32_t seed)
{
    const struct scenario *scenario = loader->scenario;
    const cJSON *node = json_get(object, "rate");
    double rate = 0;
    if (!parameter_number(loader->json, node, &rate) || rate <= 0 || rate > MAX_RATE)
        return json_fail(loader->json, node, "expected a number above 0 and at most %d", MAX_RATE);

    uint64_t mixed = ((uint64_t)seed << 8 | fault.kind << 2 | fault.cpu) * 0x9e3779b97f4a7c15;
    unsigned short state[3] = {mixed >> 16, mixed >> 32, mixed >> 48};
    double longest_gap = 2 * (double)scenario_frame_start(scenario, 1) / rate;
    double end = (double)scenario_frame_start(scenario, scenario->frames);
    double time = (double)fault.time;
    uint32_t most = fault.amount;
    while ((time += erand48(state) * longest_gap) < end) {
        fault.time = (uint64_t)time;
        if (fault_is(&fault, TIMED_KINDS) && most)
            fault.amount = 1 + (uint32_t)(erand48(state) * most);
        if (!add_fault(loader, object, fault))
            return false;
    }
    return true;
}

static bool read_fault(struct loader *loader, const cJSON *object)
{
    static const char *const keys[] = {"kind",  "cpu",   "frame",  "cycle",  "at",      "span",
                                       "times", "rate",  "seed",   "cycles", "address", "bytes",
                                       "bits",  "level", "source", NULL};
    static const char *const point_keys[] = {"kind", "actor",    "frame", "ns",
                                             "at",   "span_ns",  "times", "rate",
                                             "seed", "delay_ns", "place", NULL};
    const struct json *json = loader->json;
    const struct system *system = loader->scenario->system;
    int kind = 0;
    enum cpu cpu = 0;
    uint32_t frame = 0, cycle = 0, seed = 0;
    if (!json_object(json, object, system ? point_keys : keys) ||
        !json_require(json, object, "kind") ||
        !json_word(json, json_get(object, "kind"), "kind of fault", fault_kind_names, &kind) ||
        (!system && !loader_cpu(loader, object, &cpu)) ||
        !loader_frame(loader, json_get(object, "frame"), 0, &frame) ||
        !json_count(json, json_get(object, "cycle"), 0, UINT32_MAX, &cycle) ||
        !json_count(json, json_get(object, "seed"), 0, UINT32_MAX, &seed) ||
        (json_get(object, "seed") && !json_require(json, object, "rate")))
        return false;

    struct fault fault = {.time = scenario_frame_start(loader->scenario, frame) + cycle,
                          .kind = (uint8_t)kind,
                          .cpu = (uint8_t)cpu};
    if (system ? !loader_system_fault(loader, object, &fault)
               : !check_keys(json, object, &fault) || !read_effect(loader, object, &fault))
        return false;
    return json_get(object, "rate") ? scatter(loader, object, fault, seed)
                                    : add_fault(loader, object, fault);
}

bool loader_faults(struct loader *loader, const cJSON *list)
{
    if (!json_list(loader->json, list))
        return false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (!read_fault(loader, item))
            return false;
    faults_sort(loader->scenario->faults, loader->scenario->fault_count);
    return true;
}
