/* Guest memories hold their bytes in the guest's order, which is big-endian. */
#ifndef COSIM_BASE_BYTES_H
#define COSIM_BASE_BYTES_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint16_t load16(const uint8_t *p)
{
    uint16_t value;
    memcpy(&value, p, sizeof value);
    return be16toh(value);
}

static inline uint32_t load32(const uint8_t *p)
{
    uint32_t value;
    memcpy(&value, p, sizeof value);
    return be32toh(value);
}

static inline void store16(uint8_t *p, uint16_t value)
{
    memcpy(p, &(uint16_t){htobe16(value)}, sizeof value);
}

static inline void store32(uint8_t *p, uint32_t value)
{
    memcpy(p, &(uint32_t){htobe32(value)}, sizeof value);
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
