/* Sums the blocks' cycles by place, by function and by CPU, when the run has ended. */
#include "cosim/profile/state.h"

static int compare_functions(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;
    const uint64_t keys[][2] = {{split_busy(&b->self), split_busy(&a->self)},
                                {a->address, b->address}};
    return order_by(keys, COUNT_OF(keys));
}

static int compare_callers(const void *left, const void *right)
{
    const struct caller *a = left, *b = right;
    const uint64_t keys[][2] = {{b->busy_cycles, a->busy_cycles},
                                {a->function->address, b->function->address}};
    return order_by(keys, COUNT_OF(keys));
}

static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = left, *b = right;
    const uint64_t keys[][2] = {{b->cycles, a->cycles},
                                {a->cpu, b->cpu},
                                {a->pc, b->pc},
                                {a->cause, b->cause},
                                {a->signal.pc, b->signal.pc},
                                {a->signal.cpu, b->signal.cpu}};
    return order_by(keys, COUNT_OF(keys));
}

static void gather_blocks(struct profiler *profiler)
{
    struct profile *profile = &profiler->profile;
    profile->stretches = alloc_zeroed(profiler->blocks.count, sizeof *profile->stretches);
    for (size_t i = 0; i < profiler->blocks.count; i++) {
        struct block *block = profiler->blocks.items[i];
        struct cpu_profile *own = &profile->cpus[block->place->function->cpu];
        bool is_uncached = sh2_partition(block->start) == PARTITION_THROUGH;
        *(is_uncached ? &own->cache.uncached_fetches : &own->cache.fetches) +=
            block->instructions * block->count;
        own->cache.reads += block->reads * block->count;
        if (block->place->in_handler)
            split_as_interrupts(&block->split);
        if (!split_total(&block->split))
            continue;
        uint32_t end =
            block->kind == BLOCK_CUT && block->end != block->start ? block->end - 2 : block->end;
        profile->stretches[profile->stretch_count++] =
            (struct stretch){block->place, block->start, end, block->count, block->split};
        split_add(&block->place->self, &block->split);
        split_add(&own->split, &block->split);
    }
}

static bool is_recursive(const struct place *place)
{
    const struct place *older = place->parent;
    while (older && older->function != place->function)
        older = older->parent;
    return older != NULL;
}

static void add_caller(struct function *function, const struct place *place)
{
    struct caller *caller = function->callers;
    while (caller < function->callers + function->caller_count &&
           caller->function != place->parent->function)
        caller++;
    if (caller == function->callers + function->caller_count) {
        function->callers = alloc_room(function->callers, &function->caller_capacity,
                                       function->caller_count + 1, sizeof *caller);
        caller = &function->callers[function->caller_count++];
        *caller = (struct caller){.function = place->parent->function};
    }
    caller->calls += place->calls;
    caller->busy_cycles += is_recursive(place) ? 0 : split_busy(&place->total);
}

static void gather_places(struct profiler *profiler)
{
    struct profile *profile = &profiler->profile;
    profile->places = (struct place **)profiler->places.items;
    profile->place_count = profiler->places.count;
    for (size_t i = profile->place_count; i--;) {
        struct place *place = profile->places[i];
        struct function *function = place->function;
        split_add(&place->total, &place->self);
        split_add(&function->self, &place->self);
        function->calls += place->calls;
        if (!is_recursive(place))
            split_add(&function->total, &place->total);
        if (!place->parent || !split_total(&place->total))
            continue;
        split_add(&place->parent->total, &place->total);
        add_caller(function, place);
    }
}

static void gather_functions(struct profiler *profiler, enum cpu cpu)
{
    struct cpu_profile *own = &profiler->profile.cpus[cpu];
    own->functions = alloc_zeroed(profiler->functions.count, sizeof(struct function *));
    for (size_t i = 0; i < profiler->functions.count; i++) {
        struct function *function = profiler->functions.items[i];
        if (function->cpu != cpu || !split_total(&function->total))
            continue;
        own->functions[own->function_count++] = function;
        if (function->callers)
            qsort(function->callers, function->caller_count, sizeof *function->callers,
                  compare_callers);
    }
    qsort(own->functions, own->function_count, sizeof(struct function *), compare_functions);
}

void totals_gather(struct profiler *profiler)
{
    struct profile *profile = &profiler->profile;
    gather_blocks(profiler);
    gather_places(profiler);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        gather_functions(profiler, cpu);

    profile->waits = alloc_zeroed(profiler->waits.count, sizeof *profile->waits);
    for (size_t i = 0; i < profiler->waits.count; i++) {
        const struct wait *wait = profiler->waits.items[i];
        /* In SDRAM, what no loop ever waited for is data. */
        if (wait->count || wait->is_comm)
            profile->waits[profile->wait_count++] = *wait;
    }
    qsort(profile->waits, profile->wait_count, sizeof *profile->waits, compare_waits);
}

void totals_free(struct profiler *profiler)
{
    struct profile *profile = &profiler->profile;
    for (size_t i = 0; i < profiler->functions.count; i++) {
        struct function *function = profiler->functions.items[i];
        free(function->name);
        free(function->callers);
    }
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        free(profile->cpus[cpu].functions);
    free(profile->stretches);
    free(profile->waits);
}
