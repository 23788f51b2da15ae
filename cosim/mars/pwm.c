#include "cosim/mars/pwm.h"

enum { EMPTY = 0x4000, OWN_SIDE = 1, OTHER_SIDE = 2 };

static unsigned timer_interval(const struct mars_pwm *pwm)
{
    return (((pwm->control >> 8) - 1u) & 15) + 1;
}

static void shift_queue(struct mars_pwm_side *side)
{
    for (unsigned i = 1; i < MARS_PWM_FIFO_WORDS; i++)
        side->queue[i - 1] = side->queue[i];
    side->count--;
}

bool mars_pwm_play(struct mars_pwm *pwm, uint64_t time)
{
    unsigned period = mars_pwm_period(pwm);
    if (!period || pwm->played_to + period > time || !(pwm->sides[0].count | pwm->sides[1].count))
        return false;
    pwm->played_to += period;
    for (struct mars_pwm_side *side = pwm->sides; side < pwm->sides + 2; side++) {
        if (side->count) {
            side->width = side->queue[0];
            shift_queue(side);
        }
    }
    return true;
}

static void drain(struct mars_pwm *pwm, uint64_t time)
{
    while (mars_pwm_play(pwm, time))
        ;
    unsigned period = mars_pwm_period(pwm);
    if (period && time >= pwm->played_to + period)
        pwm->played_to = time - (time - pwm->played_to) % period;
}

uint64_t mars_pwm_next_request(const struct mars_pwm *pwm, uint64_t time)
{
    uint64_t period = mars_pwm_period(pwm);
    if (!period)
        return TIME_NEVER;
    uint64_t first = pwm->origin + pwm->timer_left * period;
    uint64_t interval = timer_interval(pwm) * period;
    return time < first ? first : time - (time - first) % interval + interval;
}

/* The sample under way and the timer's count go on, unless the clock itself changes. */
static void configure(struct mars_pwm *pwm, uint64_t time, uint16_t control, uint16_t cycle)
{
    unsigned old_period = mars_pwm_period(pwm);
    unsigned old_interval = timer_interval(pwm);
    if (old_period)
        pwm->timer_left = (mars_pwm_next_request(pwm, time) - pwm->played_to) / old_period;
    pwm->control = control;
    pwm->cycle = cycle;
    if (mars_pwm_period(pwm) != old_period)
        pwm->played_to = time;
    if (!old_period || timer_interval(pwm) != old_interval)
        pwm->timer_left = timer_interval(pwm);
    pwm->origin = pwm->played_to;
}

static void push(struct mars_pwm_side *side, struct mars_bits bits)
{
    uint16_t width = mars_merge(side->high_byte, bits);
    side->high_byte = width & 0xff00;
    if (!(bits.mask & 0xff))
        return;
    if (side->count == MARS_PWM_FIFO_WORDS)
        shift_queue(side);
    side->queue[side->count++] = width;
}

void mars_pwm_write(struct mars_pwm *pwm, uint64_t time, unsigned offset, struct mars_bits bits)
{
    drain(pwm, time);
    if (offset == MARS_PWM_CONTROL) {
        configure(pwm, time, mars_merge(pwm->control, bits), pwm->cycle);
    } else if (offset == MARS_PWM_CYCLE) {
        configure(pwm, time, pwm->control, mars_merge(pwm->cycle, bits));
    } else {
        if (offset != MARS_PWM_RIGHT)
            push(&pwm->sides[0], bits);
        if (offset != MARS_PWM_LEFT)
            push(&pwm->sides[1], bits);
    }
}

struct mars_value mars_pwm_read(const struct mars_pwm *pwm, uint64_t time, unsigned offset)
{
    if (offset == MARS_PWM_CONTROL || offset == MARS_PWM_CYCLE)
        return (struct mars_value){offset == MARS_PWM_CYCLE ? pwm->cycle : pwm->control,
                                   TIME_NEVER};
    unsigned left = offset == MARS_PWM_RIGHT ? 0 : pwm->sides[0].count;
    unsigned right = offset == MARS_PWM_LEFT ? 0 : pwm->sides[1].count;
    unsigned count = left > right ? left : right;
    unsigned period = mars_pwm_period(pwm);
    uint64_t next_sample = pwm->played_to + period;
    for (; count && period && next_sample <= time; next_sample += period)
        count--;
    uint16_t flags = count == MARS_PWM_FIFO_WORDS ? MARS_PWM_FULL : count == 0 ? EMPTY : 0;
    return (struct mars_value){flags, count && period ? next_sample : TIME_NEVER};
}

int16_t mars_pwm_level(const struct mars_pwm *pwm, unsigned speaker)
{
    int period = (int)mars_pwm_period(pwm);
    for (unsigned side = 0; side < 2 && period; side++) {
        unsigned output = pwm->control >> (2 * side) & 3;
        int width = pwm->sides[side].width;
        if (output == (side == speaker ? OWN_SIDE : OTHER_SIDE) && width)
            return (int16_t)((2 * (width < period ? width : period) - period) * INT16_MAX / period);
    }
    return 0;
}
