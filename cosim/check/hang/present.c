/* Where each CPU stands when the run ends. */
#include "cosim/check/hang/future.h"

enum { TRANSIENT_FRAMES = 2 };

static struct flow_state present_state(const struct check_probe *probe, enum cpu cpu)
{
    static const uint8_t sh2_numbers[] = {SH2_PR, SH2_GBR, SH2_VBR, SH2_SR};
    bool is_m68k = cpu == CPU_M68K;
    struct flow_state state =
        flow_state_unknown(probe->get_register(probe->context, cpu, is_m68k ? M68K_PC : SH2_PC));
    for (int i = 0; i <= (is_m68k ? FLOW_SP : FLOW_SR); i++) {
        int number = i <= FLOW_SP ? i : sh2_numbers[i - FLOW_PR];
        state.registers[i] = value_of(probe->get_register(probe->context, cpu, number));
    }
    if (is_m68k) {
        state.pc &= M68K_ADDRESS_MASK;
        state.registers[FLOW_SR] = value_of(probe->get_register(probe->context, cpu, M68K_SR));
    }
    flow_unpack_flags(&state, cpu);
    return state;
}

/* A handler that lowers the mask and then waits is entered again and again, each time in that wait.
 */
static bool is_reentered(const struct call_stack *stack, uint32_t pc)
{
    const struct call_frame *handler = calls_handler(stack);
    return stack->handlers > 1 && handler->level &&
           ((handler->pc - pc + FUTURE_LOOP_BYTES) & M68K_ADDRESS_MASK) < 2 * FUTURE_LOOP_BYTES;
}

/* A run may end inside any handler. One that began just now is run to its end. */
static void leave_handlers(struct future *future, enum cpu cpu)
{
    static const struct finding_site no_calls;
    const struct call_stack *stack = &future->race->context->stacks[cpu];
    struct future_cpu *own = &future->cpus[cpu];
    future->followed = &no_calls;
    future->changes_all = true;
    while (own->handlers && (own->handlers > HISTORY_DEPTH ||
                             future->history->cpus[cpu].entry_times[own->handlers - 1] >
                                 future_frames_ago(future, TRANSIENT_FRAMES))) {
        const struct flow_walk *walk = future_walk(future, cpu, 0);
        while (!stack->frames[own->depth].is_handler)
            own->depth--;
        own->is_known = walk->all_marks & FLOW_RESUMES;
        if (!own->is_known)
            break;
        own->start = walk->resumed;
        own->start.pc = address_on_bus(cpu, stack->frames[own->depth--].pc);
        own->start.distance = own->start.slot_count = own->start.call_count = 0;
        own->handlers--;
        own->has_left_handler = true;
    }
    future->followed = NULL;
    future->changes_all = false;
}

void future_init(struct future *future)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const struct call_stack *stack = &future->race->context->stacks[cpu];
        future->cpus[cpu] = (struct future_cpu){.is_known = true,
                                                .start = present_state(future->probe, cpu),
                                                .handlers = stack->handlers,
                                                .depth = stack->depth};
        future->cpus[cpu].is_reentered = is_reentered(stack, future->cpus[cpu].start.pc);
        if (future_is_running(future, cpu) && !future->cpus[cpu].is_reentered)
            leave_handlers(future, cpu);
    }
}

bool future_is_running(const struct future *future, enum cpu cpu)
{
    const struct cpu_history *history = &future->history->cpus[cpu];
    return !history->is_dead &&
           (cpu == CPU_M68K || (future->race->context->mars.cart.res &&
                                history->start_time > future->race->devices.reset.time));
}
