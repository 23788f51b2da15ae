/* The DREQ FIFO, the SH-2s' DMA and PWM. */
#include "tests/rules/rig.h"

#define DMAC(offset) ON_CHIP(0x180 + (offset))

enum { SAR = 0x0, DAR = 0x4, TCR = 0x8, CHCR = 0xc, CHANNEL_1 = 0x10, DMAOR = 0x30 };
enum { FIFO_CHCR = 0x44e1, COPY_CHCR = 0x56e1, BUFFER = 0x26001000 };

static void arm(int cpu, unsigned channel, uint32_t source, unsigned count, uint16_t chcr)
{
    put(cpu, DMAC(DMAOR), 4, 1);
    put(cpu, DMAC(channel + SAR), 4, source);
    put(cpu, DMAC(channel + DAR), 4, BUFFER);
    put(cpu, DMAC(channel + TCR), 4, count);
    guilty();
    put(cpu, DMAC(channel + CHCR), 4, chcr);
}

static void arm_for_fifo(int cpu, unsigned words)
{
    arm(cpu, 0, reg(cpu, MARS_FIFO), words, FIFO_CHCR);
}

static void set_control(unsigned bits)
{
    put(M68K, reg(M68K, MARS_DREQ_CONTROL), 2, bits);
}

static void announce(unsigned words)
{
    put(M68K, reg(M68K, MARS_DREQ_LENGTH), 2, words);
    set_control(MARS_68S);
}

static void push(unsigned words)
{
    for (unsigned i = 0; i < words; i++)
        put(M68K, reg(M68K, MARS_FIFO), 2, i);
}

static void test_full(void)
{
    get(M68K, reg(M68K, MARS_DREQ_CONTROL + 1), 1);
}

static void full_untested(bool faulty)
{
    announce(12);
    arm_for_fifo(MASTER, 12);
    push(8);
    if (!faulty)
        test_full();
    guilty();
    push(4);
}

static void overflow(bool faulty)
{
    announce(12);
    push(8);
    if (!faulty)
        get(MASTER, reg(MASTER, MARS_FIFO), 2);
    test_full();
    guilty();
    push(1);
}

static void unarmed(bool faulty)
{
    announce(8);
    if (!faulty)
        arm_for_fifo(SLAVE, 8);
    guilty();
    push(4);
    uint32_t first_word = rig.guilty_pc;
    if (faulty)
        arm_for_fifo(SLAVE, 8);
    rig.guilty_pc = first_word;
}

static void ragged_length(bool faulty)
{
    guilty();
    announce(faulty ? 6 : 8);
    push(1);
}

static void length_not_set_again(bool faulty)
{
    announce(4);
    push(4);
    if (faulty)
        set_control(MARS_68S);
    else
        announce(4);
    guilty();
    push(1);
}

static void lengths_differ(bool faulty)
{
    arm_for_fifo(MASTER, faulty ? 16 : 8);
    announce(8);
    push(1);
}

static void word_too_many(bool faulty)
{
    announce(4);
    push(3 + faulty);
    guilty();
    push(1);
}

static void stopped_early(bool faulty)
{
    announce(8);
    arm_for_fifo(MASTER, 8);
    push(4 + faulty);
    guilty();
    set_control(0);
}

static void read_when_empty(bool faulty)
{
    announce(4);
    push(!faulty);
    guilty();
    get(SLAVE, reg(SLAVE, MARS_FIFO), 2);
}

static void capture_mode(bool faulty)
{
    guilty();
    set_control(MARS_68S | (faulty ? MARS_DREQ_DMA : 0));
}

static void wrong_source(bool faulty)
{
    arm(MASTER, 0, reg(MASTER, faulty ? MARS_DREQ_LENGTH : MARS_FIFO), 4, FIFO_CHCR);
}

static void wrong_pwm_mode(bool faulty)
{
    arm(SLAVE, CHANNEL_1, BUFFER, 4, faulty ? 0x1805 : 0x18e5);
}

static void burst_copy(bool faulty)
{
    arm(SLAVE, CHANNEL_1, BUFFER, 4, COPY_CHCR | (faulty ? 0x10 : 0));
}

static void finish_unit(int cpu)
{
    emit(cpu, TRACE_WRITE, BUFFER, 1, 2, TRACE_DMA);
}

static void both_armed(bool faulty)
{
    arm_for_fifo(MASTER, 1 + faulty);
    finish_unit(MASTER);
    arm_for_fifo(SLAVE, 4);
}

static void both_copy(bool faulty)
{
    arm(MASTER, 0, BUFFER, 1 + faulty, COPY_CHCR);
    finish_unit(MASTER);
    arm(SLAVE, 0, BUFFER, 4, COPY_CHCR);
}

static void restart_unread(bool faulty)
{
    arm(MASTER, 0, BUFFER, 1, COPY_CHCR);
    finish_unit(MASTER);
    if (!faulty)
        get(MASTER, DMAC(CHCR), 4);
    put(MASTER, DMAC(CHCR), 4, 0);
    arm(MASTER, 0, BUFFER, 1, COPY_CHCR);
}

static void copy_with_interrupts(bool faulty)
{
    put(SLAVE, reg(SLAVE, MARS_ADAPTER + 1), 1, faulty);
    arm(MASTER, 0, BUFFER, 4, COPY_CHCR);
}

static void sh2_width_byte(bool faulty)
{
    guilty();
    emit(SLAVE, faulty ? TRACE_WRITE : TRACE_READ, reg(SLAVE, MARS_PWM_MONO), 1, 1, 0);
}

static void m68k_low_byte_first(bool faulty)
{
    for (unsigned i = 0; i < 4; i++) {
        if (i == 0)
            guilty();
        put(M68K, reg(M68K, MARS_PWM_LEFT + (i + faulty) % 2), 1, 1);
    }
}

static void both_to_one_side(bool faulty)
{
    guilty();
    put(SLAVE, reg(SLAVE, MARS_PWM_CONTROL), 2, faulty ? 0x9 : 0xa);
}

static void queue_samples(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        put(SLAVE, reg(SLAVE, MARS_PWM_MONO), 2, 100);
    guilty();
}

static void sample_into_full(bool faulty)
{
    queue_samples(2 + faulty);
    put(SLAVE, reg(SLAVE, MARS_PWM_LEFT), 2, 100);
}

static void waits_while_stopped(bool faulty)
{
    put(SLAVE, reg(SLAVE, MARS_PWM_CONTROL), 2, faulty ? 0 : 5);
    queue_samples(3);
    get(SLAVE, reg(SLAVE, MARS_PWM_MONO), 2);
}

const struct rule_case transfer_cases[] = {
    {RULE_FIFO_UNTESTED, SEVERITY_WARNING, full_untested},
    {RULE_FIFO_UNTESTED, SEVERITY_WARNING, overflow},
    {RULE_FIFO_UNARMED, SEVERITY_WARNING, unarmed},
    {RULE_DREQ_LENGTH, SEVERITY_ERROR, ragged_length},
    {RULE_DREQ_LENGTH, SEVERITY_ERROR, length_not_set_again},
    {RULE_DREQ_LENGTH, SEVERITY_ERROR, lengths_differ},
    {RULE_FIFO_MISUSED, SEVERITY_NOTE, word_too_many},
    {RULE_FIFO_MISUSED, SEVERITY_NOTE, stopped_early},
    {RULE_FIFO_MISUSED, SEVERITY_NOTE, read_when_empty},
    {RULE_CAPTURE_DMA, SEVERITY_ERROR, capture_mode},
    {RULE_DMA_SETTINGS, SEVERITY_ERROR, wrong_source},
    {RULE_DMA_SETTINGS, SEVERITY_ERROR, wrong_pwm_mode},
    {RULE_DMA_SETTINGS, SEVERITY_WARNING, burst_copy},
    {RULE_DMA_SETTINGS, SEVERITY_ERROR, both_armed},
    {RULE_BOTH_DMA, SEVERITY_NOTE, both_copy},
    {RULE_STALE_DMA_END, SEVERITY_WARNING, restart_unread},
    {RULE_DMA_DELAYS, SEVERITY_NOTE, copy_with_interrupts},
    {RULE_PWM_BYTE, SEVERITY_ERROR, sh2_width_byte},
    {RULE_PWM_BYTE, SEVERITY_ERROR, m68k_low_byte_first},
    {RULE_PWM_MISUSED, SEVERITY_NOTE, both_to_one_side},
    {RULE_PWM_MISUSED, SEVERITY_NOTE, sample_into_full},
    {RULE_PWM_MISUSED, SEVERITY_NOTE, waits_while_stopped},
    {0},
};
