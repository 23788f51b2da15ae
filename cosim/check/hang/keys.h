/* One name for all that a CPU can wait on, and sets of these. */
#ifndef COSIM_CHECK_HANG_KEYS_H
#define COSIM_CHECK_HANG_KEYS_H

#include "cosim/check/context.h"

enum { KEY_WORK_RAM_BYTES = 0x10000, KEY_CACHE_RAM_BYTES = 0x1000 };

/* A "key" names a byte whatever address it is reached by. Those below SPOT_END are spots. */
enum {
    KEY_WORK_RAM = SPOT_END,
    KEY_CACHE_RAM = KEY_WORK_RAM + KEY_WORK_RAM_BYTES, /* the master's, then the slave's */
    KEY_FM = KEY_CACHE_RAM + 2 * KEY_CACHE_RAM_BYTES,
    KEY_RESET,
    KEY_CMD,
    KEY_DREQ, /* with RV, the FIFO and the DMACs */
    KEY_FLIP,
    KEY_PWM,
    KEY_COUNT,
    KEY_CONSTANT = KEY_COUNT, /* ROM */
    KEY_VOLATILE,             /* whatever changes by itself */
};

uint32_t key_of(const struct check_context *context, enum cpu cpu, uint32_t address);

/* The first of an SH-2's. */
static inline uint32_t key_of_cache_ram(enum cpu cpu)
{
    return KEY_CACHE_RAM + (cpu - CPU_MSH2) * KEY_CACHE_RAM_BYTES;
}

/* A register has one key, whatever the size. */
static inline uint32_t key_end(uint32_t key, unsigned size)
{
    return key >= KEY_FM ? key + 1 : time_min(key + size, KEY_FM);
}

/* Of those below KEY_COUNT. All zeroes is empty. */
struct key_set {
    uint8_t bits[(KEY_COUNT + 7) / 8];
};

static inline bool keys_have(const struct key_set *set, uint32_t key)
{
    return set->bits[key / 8] >> key % 8 & 1;
}

/* Returns whether any was new. */
bool keys_add(struct key_set *set, uint32_t key, uint32_t end);

#endif
