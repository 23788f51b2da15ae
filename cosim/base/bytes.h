/* Guest memories hold their bytes in the guest's order, which is big-endian. */
#ifndef COSIM_BASE_BYTES_H
#define COSIM_BASE_BYTES_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint16_t load16(const uint8_t *p)
{
    return (uint16_t)(p[0] << 8 | p[1]);
}

static inline uint32_t load32(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static inline void store16(uint8_t *p, uint16_t value)
{
    p[0] = (uint8_t)(value >> 8);
    p[1] = (uint8_t)value;
}

static inline void store32(uint8_t *p, uint32_t value)
{
    store16(p, (uint16_t)(value >> 16));
    store16(p + 2, (uint16_t)value);
}

/* `size` is 1, 2 or 4, here and below. */
static inline uint32_t size_mask(unsigned size)
{
    return UINT32_MAX >> (32 - 8 * size);
}

static inline uint32_t load_sized(const uint8_t *p, unsigned size)
{
    return size == 4 ? load32(p) : size == 2 ? load16(p) : *p;
}

static inline void store_sized(uint8_t *p, unsigned size, uint32_t value)
{
    if (size == 4)
        store32(p, value);
    else if (size == 2)
        store16(p, (uint16_t)value);
    else
        *p = (uint8_t)value;
}

#endif
