#include "cosim/sh2_proc/inputs.h"

#include "cosim/sh2_proc/boot.h"
#include "cosim/sh2_proc/faults.h"

enum { IRQ_PARTS = MARS_PART_H_TIMER | MARS_PART_MODE | MARS_PART_PWM_TIMER };

static uint32_t request_fifo_words(struct sh2_board *board)
{
    const struct mars_fifo *fifo = &board->state->adapter.shared.mars.fifo;
    struct sh2_side *side = &board->state->side;
    if (!sh2_dma_wanted(board->cpu, 0))
        return 0;
    uint32_t given = fifo->trays[board->adapter.cpu - CPU_MSH2].given;
    if (given != side->tray_requested)
        sh2_dma_request(board->cpu, 0, (given - side->tray_requested) & MARS_TRAY_COUNT_MASK);
    side->tray_requested = given;
    return MARS_PART_FIFO;
}

void inputs_set_levels(struct sh2_board *board, unsigned levels)
{
    struct sh2_side *side = &board->state->side;
    unsigned level = highest_level(levels);
    if (profiling_is_on(&board->adapter.trace))
        adapter_trace(&board->adapter, (struct trace_event){board->state->chip.now, .value = levels,
                                                            .kind = TRACE_LINES});
    sh2_set_irl(board->cpu,
                board->state->adapter.faults.kinds ? faults_filter_level(board, level) : level);
    side->true_levels = (uint16_t)levels;
}

static void sample_running(struct sh2_board *board)
{
    const struct adapter_shared *shared = &board->state->adapter.shared;
    struct sh2_side *side = &board->state->side;
    enum cpu cpu = board->adapter.cpu;

    if (side->phase == SH2_HELD_BY_RV) {
        side->inputs |= MARS_PART_CART;
        if (!shared->mars.cart.rv)
            side->phase = SH2_RUNNING;
    }
    if (side->resets_seen != shared->resets)
        side->irq.latched |= MARS_IRQ_VRES;
    if (side->serial_seen != shared->serial_counts[cpu - CPU_MSH2])
        sh2_serial_receive(board->cpu, shared->serial_bytes[cpu - CPU_MSH2]);

    struct mars_irq_sample irq = mars_irq_sample(
        &side->irq, &shared->mars, cpu, board->state->chip.now, sh2_dma_wanted(board->cpu, 1) != 0);
    if (irq.dma_request)
        sh2_dma_request(board->cpu, 1, 1);
    inputs_set_levels(board, irq.levels);
    side->sample_at = irq.until;
    side->inputs |= irq.parts | request_fifo_words(board);
}

void inputs_sample(struct sh2_board *board)
{
    const struct adapter_shared *shared = &board->state->adapter.shared;
    struct sh2_side *side = &board->state->side;
    enum cpu cpu = board->adapter.cpu;
    uint32_t before = side->inputs;

    /* A sample may come to depend on parts that the last did not. */
    actor_catch_up(&board->adapter.actor, board->state->chip.now,
                   side->phase != SH2_RUNNING
                       ? BUS_EVERY_PART
                       : before | IRQ_PARTS | mars_part_cmd(cpu) |
                             (sh2_dma_wanted(board->cpu, 0) ? MARS_PART_FIFO : 0));
    side->sampled_stamp = actor_stamp(&board->adapter.actor, board->state->chip.now);
    side->sample_at = TIME_NEVER;
    side->inputs = MARS_PART_RESET | mars_part_serial(cpu);
    if (boot_advance(board))
        sample_running(board);
    side->resets_seen = shared->resets;
    side->serial_seen = shared->serial_counts[cpu - CPU_MSH2];
    struct actor *actor = &board->adapter.actor;
    if (actor->in_lockstep)
        actor_read_parts(actor, board->state->chip.now, before | side->inputs);
    else /* those that stay inputs are marked when the slice ends */
        actor_depend(actor, board->state->chip.now, before & ~side->inputs);
}
