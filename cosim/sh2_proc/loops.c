#include "cosim/sh2_proc/loops.h"

#include "cosim/sh2_proc/access.h"

/* The checks are to see a loop's first hit on a line after the memory behind it has changed. */
static void record_hits(struct sh2_board *board)
{
    const struct trace *trace = &board->adapter.trace;
    struct actor *actor = &board->adapter.actor;
    for (const struct trace_event *event = trace->events + board->hits_seen;
         event < trace->next && actor->loop.steady_until; event++) {
        if (event->kind != TRACE_FETCH && !(event->kind == TRACE_READ && event->flags & TRACE_HIT))
            continue;
        struct mars_place place = mars_map_sh2(event->address);
        if (place.target == MARS_SDRAM)
            actor_loop_add_line(actor, ADAPTER_SDRAM, place.offset);
        else if (place.target == MARS_CARTRIDGE)
            actor->loop.filter.parts |= MARS_PART_CART;
        else
            actor_loop_limit(actor, 0);
    }
    board->hits_seen = (size_t)(trace->next - trace->events);
}

void sh2_board_end_run(struct sh2_board *board)
{
    record_hits(board);
    adapter_end_run(&board->adapter);
    board->hits_seen = 0;
}

static void begin_loop(void *context)
{
    struct sh2_board *board = context;
    board->hits_seen = (size_t)(board->adapter.trace.next - board->adapter.trace.events);
    adapter_loop_begin(&board->adapter, now(board));
}

static void end_loop(void *context)
{
    struct sh2_board *board = context;
    actor_loop_end(&board->adapter.actor);
}

static void narrow_loop(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct sh2_board *board = context;
    adapter_loop_narrow(&board->adapter, mars_decode_sh2(address), size, bits);
}

static uint64_t loop_steady_until(void *context, uint64_t limit)
{
    struct sh2_board *board = context;
    const struct sh2_side *side = &board->state->side;
    record_hits(board);
    /* A write from before the loop began may still await its sample, which no skip may pass. */
    actor_catch_up(&board->adapter.actor, now(board), side->inputs);
    return adapter_loop_steady_until(&board->adapter, now(board), side->inputs,
                                     time_min(limit, side->sample_at));
}

/* The checks and the faults are to see every store. */
static bool may_count(void *context, uint32_t address, unsigned size)
{
    struct sh2_board *board = context;
    struct mars_place place = mars_map_sh2(address);
    if (place.target != MARS_REGISTERS || !mars_is_comm(place.offset) || size == 4 ||
        board->state->adapter.faults.kinds || !actor_loop_allow_writes(&board->adapter.actor))
        return false;
    /* Another's write ends the count. */
    board->adapter.actor.loop.filter.parts |= mars_comm_parts(place.offset, size);
    return true;
}

static void post_count(void *context, struct sh2_count count)
{
    struct sh2_board *board = context;
    struct adapter *adapter = &board->adapter;
    uint32_t offset = mars_map_sh2(count.address).offset;
    uint32_t parts = mars_comm_parts(offset, count.size);
    uint32_t mask = size_mask(count.size);
    /* The last store is always a plain one. */
    if (count.passes > 1 && count.period <= LONGEST_COUNT_PERIOD) {
        uint32_t period = (uint32_t)count.period;
        board->has_counted = true;
        adapter_post(adapter, count.time, parts, EVENT_COUNT, period << 16 | (count.step & mask));
        adapter_trace(adapter, (struct trace_event){count.time, count.pc, period << 8 | offset,
                                                    count.step << 16 | (count.value & mask),
                                                    TRACE_COUNT, .size = count.size});
        count.time += (count.passes - 1) * period;
        count.value += (uint32_t)(count.passes - 1) * count.step;
        count.passes = 1;
        adapter_post(adapter, count.time, parts | BUS_SERIES_END, EVENT_COUNT_END, 0);
    }
    for (; count.passes--; count.time += count.period, count.value += count.step) {
        adapter_post(adapter, count.time, parts, count.size, offset << 16 | (count.value & mask));
        adapter_trace(adapter,
                      (struct trace_event){count.time, count.pc, count.address | MARS_SH2_THROUGH,
                                           count.value & mask, TRACE_WRITE, .size = count.size});
    }
}

static bool may_repeat(void *context, uint32_t address)
{
    struct sh2_board *board = context;
    struct mars_place place = mars_map_sh2(address);
    if (place.target != MARS_SDRAM || !actor_loop_allow_writes(&board->adapter.actor))
        return false;
    actor_loop_add_line(&board->adapter.actor, ADAPTER_SDRAM, place.offset);
    return true;
}

void loops_connect(struct sh2_bus *bus, struct sh2_board *board)
{
    bus->gate = (struct loop_gate){board, begin_loop, narrow_loop, loop_steady_until};
    bus->end_loop = end_loop;
    bus->may_count = may_count;
    bus->count = post_count;
    bus->may_repeat = may_repeat;
}
