/* The levels at which the 32X interrupts an SH-2. */
#ifndef COSIM_MARS_LEVELS_H
#define COSIM_MARS_LEVELS_H

#include <stddef.h>

enum mars_level {
    MARS_PWM_LEVEL = 6,
    MARS_CMD_LEVEL = 8,
    MARS_H_LEVEL = 10,
    MARS_V_LEVEL = 12,
    MARS_VRES_LEVEL = 14,
};

/* Of the source whose bit in enum mars_irq_source has this number. */
static inline unsigned mars_level_of(unsigned source)
{
    return MARS_PWM_LEVEL + 2 * source;
}

/* NULL for a level that the 32X never requests. */
static inline const char *mars_level_name(unsigned level)
{
    static const char *const names[] = {[MARS_PWM_LEVEL] = "PWM",
                                        [MARS_CMD_LEVEL] = "CMD",
                                        [MARS_H_LEVEL] = "H",
                                        [MARS_V_LEVEL] = "V",
                                        [MARS_VRES_LEVEL] = "VRES"};
    return level <= MARS_VRES_LEVEL ? names[level] : NULL;
}

#endif
