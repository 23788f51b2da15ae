/* Seeded random programs for all three CPUs, full of sharing, interrupts and DMA. They break the
 * console's rules freely; what they compute hangs on the order of every shared access. */
#ifndef TESTS_MACHINE_CHATTER_H
#define TESTS_MACHINE_CHATTER_H

/* From this seed on the 68000 mostly polls, writing as it does or with its trace bit set. */
enum { CHATTER_POLLING_SEEDS = 1000000 };

/* Leaves chatter.32x in the working folder. */
void chatter_build(unsigned seed);

/* Leaves chatter.json, which runs it with faults of every kind. */
void chatter_write_faults(unsigned seed);

#endif
