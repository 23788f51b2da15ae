#include "cosim/check/race/race.h"

#include "cosim/check/race/access.h"
#include "cosim/check/race/channels.h"

enum {
    /* No actor has this bit of a cell's users, so it keeps the cell from ever being private. */
    USED_BY_ALL = 1 << ACTOR_M68K_AIDE,
};

static bool read_code(void *context, enum cpu cpu, uint32_t address, unsigned size, uint32_t *value)
{
    return check_read_code(context, cpu, address, size, value);
}

void race_share(struct race *race, uint32_t spot)
{
    shadow_cell(&race->shadow, spot)->users = USED_BY_ALL;
    shadow_cell(&race->shadow, spot)->is_exchanged = true;
}

void race_init(struct race *race, struct check_context *context)
{
    race->context = context;
    race->sites.code = (struct code_source){context, read_code, &race->walk};
    for (uint32_t spot = SPOT_COMM; spot < SPOT_END; spot += CELL_BYTES) {
        channels_open(race, spot);
        race_share(race, spot);
    }
}

void race_forget_sdram(struct race *race)
{
    for (uint32_t spot = SPOT_SDRAM; spot < SPOT_FRAMES; spot += CELL_BYTES) {
        if (!shadow_cell(&race->shadow, spot)->users)
            continue;
        for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
            *shadow_claim(&race->shadow, layer, spot, CELL_BYTES) = (struct moment){0};
        *shadow_cell(&race->shadow, spot) = (struct cell){0};
    }
}

void race_signal(struct race *race, enum actor actor, uint64_t now, const struct moment *signal)
{
    if (order_acquire(&race->order, actor, now, signal)) {
        race->signals[actor][race_in_handler(race, actor)].got = now;
        race->context->progress[actor] = now;
    }
}

/* Orders that need no signal of the program's. */
static bool is_ordered_by_hardware(const struct race *race, const struct access *access,
                                   const struct moment *earlier)
{
    /* A DMAC keeps up with the FIFO, so what the 68000 does later is later. */
    struct moment feeder = {.time = earlier->time, .actor = ACTOR_M68K};
    return earlier->mark & MARK_BOOT || race_is_across_fm(access->spot, access->actor, earlier) ||
           (earlier->mark & MARK_FED && order_holds(&race->order, access->actor, &feeder));
}

bool access_is_ordered(struct race *race, const struct access *access, const struct moment *earlier,
                       struct site **own_test)
{
    *own_test = NULL;
    if (order_is_firm(&race->order, access->actor, earlier) ||
        is_ordered_by_hardware(race, access, earlier))
        return true;
    if (!order_holds(&race->order, access->actor, earlier))
        return false;
    struct guess *guess = order_find_guess(&race->order, access->actor, earlier);
    if (!guess)
        return true;
    if (guess->site->place.pc == access->at.pc || guess->spot - access->spot < access->size ||
        access->spot - guess->spot < guess->site->usage.size) {
        *own_test = guess->site;
        return true;
    }
    guess->site->credits += !guess->is_credited;
    guess->is_credited = true;
    order_make_firm(&race->order, access->actor, guess);
    return true;
}

bool race_is_ordered(struct race *race, const struct trace_event *event, uint32_t spot,
                     const struct moment *earlier)
{
    struct access access = access_of(race, event, spot, event->size, event->value);
    struct site *own_test;
    return access_is_ordered(race, &access, earlier, &own_test);
}
