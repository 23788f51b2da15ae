#include "cosim/check/race/devices.h"

#include "cosim/check/race/race.h"
#include "cosim/check/race/wakeups.h"

#include <string.h>

/* SH7604 hardware manual, sections 9.1.4 and 13.1.4. */
#define DMAC_OPERATION 0xffffffb0U
#define SCI_TRANSMIT 0xfffffe03U
#define SCI_STATUS 0xfffffe04U
#define SCI_RECEIVE 0xfffffe05U
enum { SCI_RECEIVED = 0x40 };

enum view { VIEW_FM, VIEW_CMD, VIEW_DREQ, VIEW_FLIP };

/* A loop that reads one value may be skipped, so only its first pass can count. */
static bool is_news(struct race *race, const struct trace_event *event, enum view which,
                    uint32_t value)
{
    struct register_view *view = &race->devices.views[event->cpu][which];
    struct register_view now = {race->context->progress[event->cpu], value};
    bool differs = view->progress != now.progress || view->value != now.value;
    *view = now;
    return differs;
}

static void see(struct race *race, const struct trace_event *event, const struct moment *signal)
{
    race_signal(race, order_actor(event_actor(event)), event->time, signal);
}

void devices_read(struct race *race, const struct trace_event *event, unsigned offset)
{
    struct device_signals *devices = &race->devices;
    const struct mars *mars = &race->context->mars;
    unsigned word = offset & ~1U;
    bool has_low_byte = event->size > 1 || offset & 1;
    if (offset == MARS_ADAPTER) {
        if (is_news(race, event, VIEW_FM, mars->fm))
            see(race, event, &devices->fm);
    } else if (word == MARS_CMD && event->cpu == CPU_M68K) {
        if (!is_news(race, event, VIEW_CMD, mars->cmd_requests))
            return;
        for (unsigned i = 0; i < 2; i++) {
            if (!(mars->cmd_requests >> i & 1))
                see(race, event, &devices->clears[i]);
        }
    } else if (word == MARS_FIFO) {
        race->context->is_fed[event_actor(event)] = event->flags & TRACE_DMA;
        see(race, event, &devices->fifo);
    } else if (word == MARS_DREQ_CONTROL || word == MARS_DREQ_LENGTH) {
        if (is_news(race, event, VIEW_DREQ, mars->cart.rv | mars->fifo.control))
            see(race, event, &devices->dreq);
    } else if (word == MARS_FRAME_CONTROL && has_low_byte && mars_owns_vdp(mars, event->cpu)) {
        unsigned shown = mars_vdp_shown(&mars->vdp, event->time);
        if (is_news(race, event, VIEW_FLIP, shown) && shown == mars->vdp.fs_wanted)
            see(race, event, &devices->flip);
    }
}

static void raise_flag(struct race *race, struct moment *signal, struct moment now)
{
    *signal = now;
    if (now.actor < ACTOR_M68K_AIDE)
        race->signals[now.actor][race->context->stacks[now.actor].in_handler].raised = now.time;
}

static void note_requests(struct race *race, struct moment now, unsigned before, unsigned after)
{
    for (unsigned i = 0; i < 2; i++) {
        if (before >> i & 1 && !(after >> i & 1) && now.actor != ACTOR_M68K)
            raise_flag(race, &race->devices.clears[i], now);
        if (after >> i & 1 && !(before >> i & 1)) {
            wakeups_request(race, now, i);
            raise_flag(race, &race->devices.requests[i], now);
            race->messages[CPU_M68K][race->context->stacks[CPU_M68K].in_handler] =
                (struct message){now, SPOT_END, 0};
        }
    }
}

void devices_write(struct race *race, const struct trace_event *event, unsigned offset,
                   unsigned size, uint16_t value)
{
    struct device_signals *devices = &race->devices;
    struct mars *mars = &race->context->mars;
    struct mars_cart cart = mars->cart;
    unsigned fm = mars->fm, requests = mars->cmd_requests, dreq = mars->fifo.control;
    unsigned wanted = mars->vdp.fs_wanted;
    mars_write(mars, event->cpu, event->time, offset, size, value);

    struct moment now = check_moment(race->context, event);
    if (mars->fm != fm)
        raise_flag(race, &devices->fm, now);
    if (mars->cmd_requests != requests)
        note_requests(race, now, requests, mars->cmd_requests);
    if (mars->cart.rv != cart.rv || mars->fifo.control != dreq)
        devices->dreq = now;
    if (mars->vdp.fs_wanted != wanted)
        devices->flip = now;
    if (mars->cart.res && !cart.res)
        devices->reset = now;
    if (memcmp(mars->cart.pages, cart.pages, sizeof cart.pages) != 0)
        devices->mapper = now;
    if (event->cpu == CPU_M68K && offset == MARS_FIFO)
        devices->fifo = now;
}

static enum actor dma_actor(enum cpu cpu, unsigned channel)
{
    return (cpu == CPU_MSH2 ? ACTOR_MSH2_DMA0 : ACTOR_SSH2_DMA0) + channel;
}

static void see_dma(struct race *race, const struct trace_event *event, unsigned channel)
{
    order_acquire(&race->order, event->cpu, event->time,
                  &race->devices.dma_accesses[dma_actor(event->cpu, channel)]);
}

/* Programming a channel ends what it did before, and starts what it does next. */
static void program_dma(struct race *race, const struct trace_event *event, unsigned channel)
{
    struct moment now = check_moment(race->context, event);
    race->context->dma_starts[dma_actor(event->cpu, channel)] = now;
    see_dma(race, event, channel);
    order_acquire(&race->order, dma_actor(event->cpu, channel), event->time, &now);
    race->context->is_fed[dma_actor(event->cpu, channel)] &=
        event->address % DMAC_CHANNEL_BYTES != 0;
}

void devices_on_chip(struct race *race, const struct trace_event *event)
{
    bool is_write = event->kind == TRACE_WRITE;
    unsigned channel = (event->address - DMAC_ADDRESS) / DMAC_CHANNEL_BYTES;
    bool is_control = event->address % DMAC_CHANNEL_BYTES == DMAC_CHCR;
    if (channel < 2 && is_write) {
        program_dma(race, event, channel);
    } else if (channel < 2 && (!is_control || event->value & CHCR_TE)) {
        see_dma(race, event, channel);
    } else if (event->address == DMAC_OPERATION && is_write) {
        struct moment now = check_moment(race->context, event);
        for (channel = 0; channel < 2; channel++)
            order_acquire(&race->order, dma_actor(event->cpu, channel), event->time, &now);
    } else if (event->address == SCI_TRANSMIT && is_write) {
        raise_flag(race, &race->devices.serial[event->cpu == CPU_MSH2],
                   check_moment(race->context, event));
    } else if (!is_write && (event->address == SCI_RECEIVE ||
                             (event->address == SCI_STATUS && event->value & SCI_RECEIVED))) {
        see(race, event, &race->devices.serial[event->cpu - CPU_MSH2]);
    }
}

void devices_interrupt(struct race *race, const struct trace_event *event)
{
    if (event->cpu == CPU_M68K)
        return;
    unsigned own = event->cpu - CPU_MSH2;
    if ((event->size & ~1U) == MARS_CMD_LEVEL) {
        see(race, event, &race->devices.requests[own]);
        race->devices.wakeups[own] = (struct wakeup){.entry_time = event->time};
    }
    /* The trace does not name the source, but one that has asked since is likely to be it. */
    for (unsigned channel = 0; channel < 2; channel++) {
        if (race->devices.dma_levels[own][channel] == event->size) {
            race->devices.dma_levels[own][channel] = 0;
            see_dma(race, event, channel);
        }
    }
    if (event->size < MARS_PWM_LEVEL)
        see(race, event, &race->devices.serial[own]);
}

void devices_request(struct race *race, const struct trace_event *event)
{
    if (event->cpu != CPU_M68K && event->value - SH2_SOURCE_DMA0 < 2)
        race->devices.dma_levels[event->cpu - CPU_MSH2][event->value - SH2_SOURCE_DMA0] =
            event->size;
}

void devices_start(struct race *race, const struct trace_event *event)
{
    if (event->cpu == CPU_M68K)
        return;
    order_acquire(&race->order, event->cpu, event->time, &race->devices.reset);
    /* Nothing that the SH-2s did before their reset can still be going on. */
    for (enum actor actor = ACTOR_MSH2; actor < ACTOR_COUNT; actor++) {
        struct moment before = {.time = race->devices.reset.time, .actor = actor};
        if (actor != ACTOR_M68K_AIDE)
            order_acquire(&race->order, event->cpu, event->time, &before);
    }
}
