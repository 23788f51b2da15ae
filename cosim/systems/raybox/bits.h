/* A string of up to 160 bits. Bit 0 is sent first, and is the top bit of the first word. */
#ifndef COSIM_SYSTEMS_RAYBOX_BITS_H
#define COSIM_SYSTEMS_RAYBOX_BITS_H

#include <stdint.h>

enum { BITS_WORDS = 5, BITS_IN_WORD = 32 };

struct bits {
    uint32_t words[BITS_WORDS];
};

/* In these two, `width` is from 1 to 32. */
static inline uint32_t bits_extract(const struct bits *bits, unsigned at, unsigned width)
{
    unsigned word = at / BITS_IN_WORD;
    uint64_t pair = (uint64_t)bits->words[word] << BITS_IN_WORD |
                    (word + 1 < BITS_WORDS ? bits->words[word + 1] : 0);
    return (uint32_t)(pair << at % BITS_IN_WORD >> (64 - width));
}

static inline void bits_insert(struct bits *bits, unsigned at, unsigned width, uint32_t value)
{
    unsigned word = at / BITS_IN_WORD;
    uint64_t changes =
        (uint64_t)(bits_extract(bits, at, width) ^ value) << (64 - width) >> at % BITS_IN_WORD;
    bits->words[word] ^= (uint32_t)(changes >> BITS_IN_WORD);
    if (word + 1 < BITS_WORDS)
        bits->words[word + 1] ^= (uint32_t)changes;
}

/* The two ranges are of different strings. */
static inline void bits_copy(struct bits *to, unsigned to_at, const struct bits *from,
                             unsigned from_at, unsigned count)
{
    for (unsigned done = 0; done < count; done += BITS_IN_WORD) {
        unsigned width = count - done < BITS_IN_WORD ? count - done : BITS_IN_WORD;
        bits_insert(to, to_at + done, width, bits_extract(from, from_at + done, width));
    }
}

#endif
