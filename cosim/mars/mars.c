#include "cosim/mars/mars.h"

#include "cosim/base/bytes.h"

#include <string.h>

void mars_init(struct mars *mars, bool pal)
{
    memset(mars, 0, sizeof *mars);
    mars_cart_init(&mars->cart);
    mars->fifo.length = 0xffff;
    mars->vdp.pal = pal;
}

static uint16_t read_m68k_control(const struct mars *mars, unsigned offset)
{
    const struct mars_cart *cart = &mars->cart;
    switch (offset) {
    case MARS_ADAPTER:
        return (mars->fm ? MARS_FM : 0) | MARS_REN | (cart->res ? MARS_RES : 0) | cart->aden;
    case MARS_CMD:
        return mars->cmd_requests;
    case MARS_BANK:
        return cart->bank;
    case MARS_CLEAR_CMD:
        return cart->sega_tv;
    default:
        return 0;
    }
}

static uint16_t read_sh2_control(const struct mars *mars, unsigned offset)
{
    if (offset == MARS_ADAPTER)
        return (mars->fm ? MARS_FM : 0) | MARS_SH2_ADEN | (mars->vdp.hen ? MARS_HEN : 0);
    return offset == MARS_BANK ? mars->vdp.h_count : 0;
}

static bool is_fifo(unsigned offset)
{
    return offset >= MARS_DREQ_CONTROL && offset <= MARS_FIFO;
}

static bool is_pwm(unsigned offset)
{
    return offset >= MARS_PWM_CONTROL && offset < MARS_SYSTEM_END;
}

struct mars_value mars_read(const struct mars *mars, enum cpu cpu, uint64_t time, unsigned offset)
{
    if (offset >= MARS_MODE)
        return mars_vdp_read(&mars->vdp, time, offset);
    if (is_pwm(offset))
        return mars_pwm_read(&mars->pwm, time, offset);

    struct mars_value value = {0, TIME_NEVER};
    if (mars_is_comm(offset))
        value.word = load16(mars->comm + (offset - MARS_COMM));
    else if (is_fifo(offset))
        value.word = mars_fifo_read(&mars->fifo, cpu, offset);
    else
        value.word =
            cpu == CPU_M68K ? read_m68k_control(mars, offset) : read_sh2_control(mars, offset);
    if (offset == MARS_DREQ_CONTROL)
        value.word |= mars->cart.rv;
    return value;
}

static void write_m68k_control(struct mars *mars, unsigned offset, struct mars_bits bits)
{
    mars_cart_write(&mars->cart, offset, bits);
    if (is_fifo(offset))
        mars_fifo_write(&mars->fifo, offset, bits);
    else if (offset == MARS_CMD)
        mars->cmd_requests = (uint8_t)bits.value;
}

static void write_sh2_control(struct mars *mars, enum cpu cpu, uint64_t time, unsigned offset,
                              struct mars_bits bits)
{
    struct mars_vdp *vdp = &mars->vdp;
    if (offset == MARS_ADAPTER && bits.mask & MARS_HEN)
        mars_vdp_set_hen(vdp, time, bits.value & MARS_HEN);
    else if (offset == MARS_BANK)
        mars_vdp_set_h_count(vdp, time, (uint8_t)bits.value);
    else if (offset == MARS_CLEAR_CMD)
        mars->cmd_requests &= ~(1u << (cpu - CPU_MSH2));
}

void mars_write(struct mars *mars, enum cpu cpu, uint64_t time, unsigned offset, unsigned size,
                uint16_t value)
{
    if (mars_is_comm(offset)) {
        store_sized(mars->comm + (offset - MARS_COMM), size, value);
        return;
    }
    struct mars_bits bits = mars_bits_of(cpu, offset, size, value);
    if (!bits.mask)
        return;
    offset &= ~1u;
    if (offset == MARS_ADAPTER && bits.mask & MARS_FM)
        mars->fm = (bits.value & MARS_FM) != 0;

    if (offset >= MARS_MODE)
        mars_vdp_write(&mars->vdp, time, offset, bits);
    else if (is_pwm(offset))
        mars_pwm_write(&mars->pwm, time, offset, bits);
    else if (cpu == CPU_M68K)
        write_m68k_control(mars, offset, bits);
    else
        write_sh2_control(mars, cpu, time, offset, bits);
}
