#include "cosim/base/loop_finder.h"

#include "cosim/base/console.h"

#include <limits.h>

/* A try costs about as much as ten passes of a short loop. */
enum { MAX_PATIENCE = 127 };

bool loop_finder_begin(struct loop_finder *finder, const struct loop_gate *gate, uint64_t now)
{
    if (!gate->begin || (now >= finder->rest_from && now < finder->rest_until)) {
        finder->countdown = gate->begin ? 0 : INT_MAX;
        return false;
    }
    finder->is_trying = true;
    finder->spoiled = false;
    gate->begin(gate->context);
    return true;
}

static uint64_t passes_before(uint64_t end, uint64_t now, uint64_t pass_cycles)
{
    return end > now ? (end - now) / pass_cycles : 0;
}

uint64_t loop_finder_end(struct loop_finder *finder, const struct loop_gate *gate, uint64_t now,
                         const uint64_t *until, uint64_t pass_cycles, uint64_t passes)
{
    uint64_t room = passes ? passes_before(*until, now, pass_cycles) : 0;
    bool outlasts_run = passes > room;
    passes = time_min(passes, room);
    if (passes) {
        uint64_t end = gate->steady_until(gate->context, now + passes * pass_cycles);
        passes = passes_before(time_min(end, *until), now, pass_cycles);
    }
    finder->is_trying = false;
    bool fills_run = outlasts_run && passes == room;
    if (fills_run) {
        finder->rest_from = now + passes * pass_cycles;
        finder->rest_until = *until;
    }
    if (passes)
        finder->patience = 0;
    else if (finder->patience < MAX_PATIENCE && !fills_run)
        finder->patience = 2 * finder->patience + 1;
    finder->countdown = finder->patience;
    return passes;
}

size_t loop_finder_mark(struct loop_finder *finder, const struct journal *journal)
{
    finder->saved_last = 0;
    return journal ? journal->count : 0;
}

bool loop_journal_is_unchanged(const struct journal *journal, size_t mark)
{
    for (size_t i = mark; journal && i < journal->count; i++) {
        const struct journal_entry *first = &journal->entries[mark];
        while (first->place != journal->entries[i].place)
            first++;
        if (memcmp(first->place, &first->old, sizeof first->old) != 0)
            return false;
    }
    return true;
}

static uint64_t passes_in_range(uint32_t value, int32_t step, unsigned bits)
{
    uint32_t half = UINT32_C(1) << (bits - 1), offset = value % half;
    bool negative = value & half;
    if (!negative && offset == 0)
        return 0;
    return step > 0 ? (half - 1 - offset) / step : (offset - !negative) / -step;
}

uint64_t loop_counter_passes(uint32_t before, int32_t step, unsigned bits)
{
    return time_min(passes_in_range(before, step, bits),
                    passes_in_range(before + step, step, bits));
}
