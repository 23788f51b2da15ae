#include "cosim/check/hang/wait.h"

#include "cosim/base/bytes.h"

#include <stdio.h>
#include <string.h>

enum { SEQUEL_DISTANCE = 200 };

static void add_range(struct code_ranges *ranges, const struct flow_block *block)
{
    ranges->items[ranges->count].start = block->entry.pc;
    ranges->items[ranges->count++].end = block->end;
}

/* How many frames in a row, up to the last, began in the loop. */
static uint64_t frames_in(const struct future *future, const struct wait *wait)
{
    const struct cpu_history *history = &future->history->cpus[wait->cpu];
    unsigned depth = time_min(future->cpus[wait->cpu].handlers, HISTORY_DEPTH - 1);
    uint64_t count = 0;
    while (
        count < time_min(history->frame_count, HISTORY_FRAMES) &&
        ranges_hold(&wait->loop,
                    address_on_bus(
                        wait->cpu,
                        history->pcs[(history->frame_count - 1 - count) % HISTORY_FRAMES][depth])))
        count++;
    return count;
}

/* Returns whether the CPU is confined to a small loop. */
static bool find_loop(struct future *future, struct wait *wait, enum future_scope scope)
{
    future_settle(future, wait->cpu, scope, NULL);
    const struct flow_walk *walk = future_walk(future, wait->cpu, FUTURE_LOOP_DISTANCE);
    if (walk->all_marks & (FLOW_LOST | FLOW_RESUMES) || walk->block_count > FUTURE_MAX_RANGES)
        return false;
    wait->reach.count = wait->loop.count = 0;
    wait->is_pure = true;
    for (unsigned i = 0; i < walk->block_count; i++) {
        add_range(&wait->reach, &walk->blocks[i]);
        if (flow_cycle_cost(walk, i, 0, 0) != FLOW_NO_CYCLE) {
            add_range(&wait->loop, &walk->blocks[i]);
            wait->is_pure &= !(walk->blocks[i].marks & FUTURE_VOLATILE);
        }
    }
    return true;
}

bool wait_can_end(struct future *future, const struct wait *wait)
{
    future->fence = &wait->reach;
    future->stops_at_fence = true;
    unsigned marks = future_walk(future, wait->cpu, 0)->all_marks;
    future->fence = NULL;
    future->stops_at_fence = false;
    return marks & (FUTURE_OUTSIDE | FLOW_LOST | FLOW_RESUMES);
}

static bool ends_on(struct future *future, const struct wait *wait, const struct future_read *read,
                    struct value value)
{
    future->forced = read;
    future->forced_value = value;
    bool ends = wait_can_end(future, wait);
    future->forced = NULL;
    return ends;
}

static bool accepts(struct future *future, const struct wait *wait, const struct awaited *awaited,
                    uint32_t value)
{
    return ends_on(future, wait, &awaited->read, value_of(value & size_mask(awaited->read.size)));
}

/* A value that ends the wait: zero, one that the loop compares with, or one bit away. */
static bool find_accepted(struct future *future, const struct wait *wait,
                          const struct awaited *awaited, uint32_t *found)
{
    uint32_t values[FLOW_MAX_COMPARED + 2 + 32] = {0};
    unsigned count = future->race->walk.compared_count;
    memcpy(values, future->race->walk.compared, count * sizeof values[0]);
    values[count++] = 0;
    for (uint32_t bit = 1; bit & size_mask(awaited->read.size); bit <<= 1)
        values[count++] = awaited->value ^ bit;
    values[count++] = UINT32_MAX;
    for (unsigned i = 0; i < count; i++) {
        *found = values[i] & size_mask(awaited->read.size);
        if (accepts(future, wait, awaited, *found))
            return true;
    }
    return false;
}

static void find_goal(struct future *future, const struct wait *wait, struct awaited *awaited)
{
    uint32_t mask = size_mask(awaited->read.size), value, bits = 0;
    int digits = 2 * (int)awaited->read.size;
    snprintf(awaited->goal, sizeof awaited->goal, "to change");
    if (!find_accepted(future, wait, awaited, &value))
        return;
    awaited->wants_zero =
        accepts(future, wait, awaited, 0) && !accepts(future, wait, awaited, mask);
    for (uint32_t bit = 1; bit & mask; bit <<= 1)
        bits |= accepts(future, wait, awaited, value ^ bit) ? 0 : bit;
    /* Where other values do as well, the bits that matter to this one say nothing. */
    if (!bits || (bits != mask && accepts(future, wait, awaited, ~value)))
        return;
    if (bits == mask)
        snprintf(awaited->goal, sizeof awaited->goal, "to become 0x%0*X", digits, value);
    else if ((value & bits) == 0 || (value & bits) == bits)
        snprintf(awaited->goal, sizeof awaited->goal, "to have bits 0x%0*X %s", digits, bits,
                 value & bits ? "set" : "cleared");
    else
        snprintf(awaited->goal, sizeof awaited->goal, "to have 0x%0*X in bits 0x%0*X", digits,
                 value & bits, digits, bits);
}

static uint64_t frames_unchanged(const struct future *future, const struct future_read *read)
{
    const struct moment *change = future_last_change(future, read);
    bool pal = future->race->context->pal;
    return change ? frame_at_time(future->time - change->time, pal) : UINT64_MAX;
}

static void add_awaited(struct future *future, struct wait *wait, struct future_read read,
                        unsigned least_frames)
{
    struct awaited awaited = {
        .read = read,
        .value = future_peek(future, wait->cpu, read.address, read.size),
        .frames = frames_in(future, wait),
        .is_stale =
            !future->has_purged && future_is_stale(future, wait->cpu, read.address, read.size),
    };
    if (!awaited.is_stale)
        awaited.frames = time_min(awaited.frames, frames_unchanged(future, &read));
    if (awaited.frames < least_frames || !ranges_hold(&wait->loop, read.pc) ||
        !ends_on(future, wait, &read, (struct value){.tainted = true}))
        return;
    /* A pointer to the flag ends the loop too, but nobody waits for it. */
    if (!(future->race->walk.all_marks & FLOW_TAINTED_BRANCH))
        return;
    find_goal(future, wait, &awaited);
    wait->awaited[wait->count++] = awaited;
}

void wait_find(struct future *future, enum cpu cpu, unsigned least_frames, struct wait *wait)
{
    *wait = (struct wait){.cpu = cpu};
    if (!future_is_running(future, cpu) || !future->cpus[cpu].is_known ||
        !find_loop(future, wait, FUTURE_MAIN) || frames_in(future, wait) < least_frames)
        return;
    wait->is_finished = future->read_count == 0;
    if (wait->is_finished || !find_loop(future, wait, FUTURE_HANDLERS))
        return;
    struct future_read reads[FUTURE_MAX_READS];
    unsigned count = future->read_count;
    memcpy(reads, future->reads, sizeof reads);
    /* Of two values that the loop compares, the one that the CPU set itself is not awaited. */
    for (int own = 0; own < 2; own++) {
        for (unsigned i = 0; i < count && wait->count < WAIT_MAX_READS; i++) {
            const struct moment *change = future_last_change(future, &reads[i]);
            if ((change && change->actor == cpu) == own)
                add_awaited(future, wait, reads[i], least_frames);
        }
    }
}

bool wait_comes_round(struct future *future, const struct wait *wait,
                      const struct finding_site *site, const struct finding_site *avoided)
{
    future->fence = &wait->loop;
    future->followed = site;
    future->avoided = avoided;
    future->changes_all = true;
    const struct flow_walk *walk = future_walk(future, wait->cpu, 0);
    future->fence = NULL;
    future->followed = future->avoided = NULL;
    future->changes_all = false;

    for (unsigned i = 0; i < walk->block_count; i++) {
        const struct flow_block *block = &walk->blocks[i];
        if (!(block->marks & FUTURE_OUTSIDE) || i == 0)
            continue;
        /* A jump through a table is a dispatch of commands. */
        if (block->marks & FLOW_LOST || flow_block_holds(block, site->pc))
            return true;
        for (unsigned j = 0; j < block->successor_count; j++) {
            if (ranges_hold(&wait->loop, walk->blocks[block->successors[j]].entry.pc))
                return true;
        }
    }
    return false;
}

bool wait_holds_up(struct future *future, const struct wait *wait, const struct future_read *read)
{
    future_forget_changes(future);
    future->changes_all = future->is_learning = future->ignores_pointers = true;
    future_walk(future, wait->cpu, SEQUEL_DISTANCE);
    future->changes_all = future->is_learning = future->ignores_pointers = false;
    return future_may_change(future, read->key, read->size);
}
