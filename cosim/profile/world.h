/* The console as the trace shows it: its registers, and the memories that can hold code. */
#ifndef COSIM_PROFILE_WORLD_H
#define COSIM_PROFILE_WORLD_H

#include "cosim/base/bytes.h"
#include "cosim/mars/boot.h"
#include "cosim/mars/mars.h"
#include "cosim/md/state.h"
#include "cosim/sh2/cache.h"

/* Offsets in `memory`. */
enum {
    WORLD_SDRAM = 0,
    WORLD_WORK_RAM = WORLD_SDRAM + MARS_SDRAM_BYTES,
    WORLD_DATA_ARRAYS = WORLD_WORK_RAM + MD_WORK_RAM_BYTES,
    WORLD_BYTES = WORLD_DATA_ARRAYS + 2 * (DATA_ARRAY_MASK + 1),
    WORLD_NOWHERE = -1,
};

struct world {
    struct mars_rom rom;
    struct mars mars;
    uint32_t generation; /* goes up when code that has run may have changed */
    uint8_t memory[WORLD_BYTES];
    bool is_code[WORLD_BYTES / 2];
};

/* Where a CPU's address lies in `memory`, or WORLD_NOWHERE. */
int32_t world_offset(enum cpu cpu, uint32_t address);

bool world_code(const struct world *world, enum cpu cpu, uint32_t address, uint16_t *word);

/* Returns whether the store changed anything. */
static inline bool world_store(struct world *world, uint32_t offset, unsigned size, uint32_t value)
{
    uint8_t *bytes = &world->memory[offset];
    if (load_sized(bytes, size) == (value & size_mask(size)))
        return false;
    store_sized(bytes, size, value);
    world->generation += world->is_code[offset / 2] | world->is_code[(offset + size - 1) / 2];
    return true;
}

/* The master has left its boot ROM. */
void world_boot(struct world *world);

#endif
