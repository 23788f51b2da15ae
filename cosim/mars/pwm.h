/* The PWM sound source: a sample clock, a timer that counts samples, and a FIFO for each side. */
#ifndef COSIM_MARS_PWM_H
#define COSIM_MARS_PWM_H

#include "cosim/mars/regs.h"

enum { MARS_PWM_FIFO_WORDS = 3, MARS_PWM_RTP = 0x0080, MARS_PWM_FULL = 0x8000 };

struct mars_pwm_side {
    uint16_t queue[MARS_PWM_FIFO_WORDS];
    uint16_t count;
    uint16_t width;     /* now playing */
    uint16_t high_byte; /* waits for the low byte */
};

struct mars_pwm {
    uint64_t origin;     /* when a sample began */
    uint64_t played_to;  /* when the sample began that the FIFOs have been drained for */
    uint16_t timer_left; /* samples from `origin` to the timer's next request */
    uint16_t control, cycle;
    struct mars_pwm_side sides[2]; /* left, right */
};

/* In Sclk; 0 while nothing counts. */
static inline unsigned mars_pwm_period(const struct mars_pwm *pwm)
{
    enum { OUTPUTS = 0x000f, WIDTH_MASK = 0x0fff };
    return pwm->control & OUTPUTS ? (pwm->cycle - 1u) & WIDTH_MASK : 0;
}

struct mars_value mars_pwm_read(const struct mars_pwm *pwm, uint64_t time, unsigned offset);
void mars_pwm_write(struct mars_pwm *pwm, uint64_t time, unsigned offset, struct mars_bits bits);

/* The timer's first request after `time`, or TIME_NEVER. */
uint64_t mars_pwm_next_request(const struct mars_pwm *pwm, uint64_t time);

/* Plays the next sample that waits in a FIFO, if it begins by `time`. It began at `played_to`. */
bool mars_pwm_play(struct mars_pwm *pwm, uint64_t time);

/* What a loudspeaker gets: 0 is the left one. */
int16_t mars_pwm_level(const struct mars_pwm *pwm, unsigned speaker);

#endif
