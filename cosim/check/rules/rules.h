/* The hardware rules. Each function is called before its event is applied to the context's
 * registers, memory and call stacks. */
#ifndef COSIM_CHECK_RULES_RULES_H
#define COSIM_CHECK_RULES_RULES_H

#include "cosim/base/bytes.h"
#include "cosim/check/rules/state.h"
#include "cosim/check/rules/table.h"
#include "shm/inline.h"

/* One word or byte of a register access. A longword is two. */
struct register_access {
    unsigned offset;       /* even */
    struct mars_bits bits; /* of a write */
};

void rules_init(struct rules *rules, const struct check_context *context);
void rules_finish(struct rules *rules, struct check_context *context, uint64_t time);

/* For an access outside SDRAM, unless it is a read of COMM or a read that hits the cache. */
void rules_access(struct rules *rules, struct check_context *context,
                  const struct trace_event *event, struct mars_place place);

/* For an event that is neither an access nor a fill. */
void rules_control(struct rules *rules, struct check_context *context,
                   const struct trace_event *event);

/* Short cuts to what rules_access() does with an access that has no flags: an SH-2's to its own
 * chip, or a word's to a PWM width or an interrupt's clear; the 68000's to the Mega Drive. */
void rules_on_chip(struct rules *rules, struct check_context *context,
                   const struct trace_event *event);
void rules_register(struct rules *rules, struct check_context *context,
                    const struct trace_event *event, struct register_access access);
void rules_mega_drive(struct rules *rules, struct check_context *context,
                      const struct trace_event *event);

enum { RULES_RARE_FLAGS = TRACE_DMA | TRACE_TAS | TRACE_Z80 };

/* Needed only for a store with one of those flags, or one that is new. */
void rules_sdram_store(struct rules *rules, struct check_context *context,
                       const struct trace_event *event, uint32_t offset);

ALWAYS_INLINE bool rules_store_is_new(const struct rules *rules, const struct trace_event *event,
                                      uint32_t offset)
{
    unsigned use = rules->word_uses[offset / 4];
    unsigned other_stack = WORD_MASTER_STACK + WORD_SLAVE_STACK - event->cpu;
    return event->flags & TRACE_STACK ? use != event->cpu
           : use                      ? use == other_stack
                                      : event->value != 0;
}

static inline bool rules_flip_is_pending(const struct mars_vdp *vdp, uint64_t time)
{
    return time < vdp->flip_at && vdp->fs_wanted != vdp->fs_before;
}

/* From `time` until this, and while no register is written, the side with FM may use the frame
 * buffer and it does not flip. */
static inline uint64_t rules_frame_open_until(const struct rules *rules,
                                              const struct check_context *context, uint64_t time)
{
    const struct mars_vdp *vdp = &context->mars.vdp;
    if (time < vdp->fill_end || (!rules->video.flip_reported && rules_flip_is_pending(vdp, time)))
        return 0;
    return time < vdp->flip_at ? vdp->flip_at : TIME_NEVER;
}

/* `index` is in the two buffers end to end, here and below. */
static inline void rules_pixels_stored(struct rules *rules, uint32_t index, unsigned size)
{
    if (rules->video.zero_writer_count)
        store_sized(&rules->video.dropped[index], size, 0);
}

/* Takes a store of a zero byte by the instruction that made this CPU's last; false for another's.
 */
ALWAYS_INLINE bool rules_zero_again(struct rules *rules, struct check_context *context,
                                    const struct trace_event *event, uint32_t index)
{
    struct rules_video *video = &rules->video;
    const struct rules_zero_store *last = &video->zero_stores[event->cpu];
    bool is_dropped = context->memory[SPOT_FRAMES + index];
    if (!last->group || last->pc != event->pc || (is_dropped && !last->writer) ||
        context->crash_times[event->cpu])
        return false;
    check_count(context, last->group);
    if (is_dropped) {
        video->dropped[index] = last->writer;
        video->zero_writers[last->writer - 1] = check_own_moment(context, event);
    }
    return true;
}

static inline void rules_comm_read(struct rules *rules, enum cpu cpu, unsigned offset)
{
    if ((offset - MARS_COMM) / 4 == 1 && rules->boot.running[CPU_SSH2])
        rules->boot.slave_ok_seen[cpu] = true;
}

/* Takes a TRACE_CALL; or returns false, and leaves it to rules_control(). To take one twice is
 * harmless. */
ALWAYS_INLINE bool rules_call(struct rules *rules, const struct check_context *context,
                              const struct trace_event *event)
{
    const struct call_stack *stack = &context->stacks[event->cpu];
    if (event->cpu == CPU_M68K)
        return !((stack->sp ^ event->value) >> 16);
    if (LIKELY(!stack->handlers))
        return true;
    struct rules_handler *handler =
        &rules->sh2[event->cpu - CPU_MSH2].handlers[stack->handlers % RULES_NESTING];
    for (unsigned i = 0; i < handler->call_count; i++) {
        if (handler->calls[i] == event->address)
            return true;
    }
    if (handler->call_count < RULES_HANDLER_CALLS)
        handler->calls[handler->call_count++] = event->address;
    return true;
}

ALWAYS_INLINE void rules_fill(struct rules *rules, const struct trace_event *event)
{
    unsigned slot = event->value % SH2_CACHE_WAYS * SH2_CACHE_SETS + sh2_set_of(event->address);
    rules->sh2[event->cpu - CPU_MSH2].lines[slot] = event->address + 1;
}

#endif
