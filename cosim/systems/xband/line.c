/* The two modems and the telephone line between them. Its process also keeps the monitor. */
#include "cosim/systems/xband/monitor.h"

struct line {
    struct monitor monitor;
    uint64_t busy_until[2]; /* each console's modem */
    uint64_t carrier_back_at;
};

static uint64_t delay_ns(const struct model *model, enum actor from)
{
    bool has_stepped = model_now(model) / FRAME_NS >= (uint64_t)model_parameter(model, STEP_FRAME);
    return (uint64_t)NS_PER_US *
           (uint64_t)(model_parameter(model, DELAY_US) +
                      (from == MASTER) * model_parameter(model, IMBALANCE_US) +
                      has_stepped * model_parameter(model, STEP_US));
}

/* The byte was given to the modem a hop ago. */
static void send_byte(struct model *model, struct line *line, enum actor from, uint8_t data,
                      uint32_t late_ns, bool is_lost)
{
    uint64_t now = model_now(model), *busy_until = &line->busy_until[from];
    *busy_until = (*busy_until + HOP_NS > now ? *busy_until : now - HOP_NS) +
                  (uint64_t)model_parameter(model, BYTE_BITS) * NS_PER_MS * 1000 / BAUD;
    uint64_t arrival = *busy_until + delay_ns(model, from) + late_ns;
    if (!is_lost)
        model_send(model, RECEIVE + !from, &(struct received_byte){.data = data},
                   (uint32_t)(arrival - now - HOP_NS));
}

static void lose_carrier(struct model *model, struct line *line)
{
    line->carrier_back_at =
        model_now(model) + (uint64_t)model_parameter(model, CARRIER_LOSS_MS) * NS_PER_MS;
    for (enum actor console = MASTER; console <= SLAVE; console++)
        model_send(model, RECEIVE + console, &(struct received_byte){.has_lost_carrier = true}, 0);
}

/* A fault's place is a bit of the packet, and stands for that bit's byte where a byte is struck. */
static void carry(struct model *model, struct line *line, enum actor from, struct packet packet)
{
    struct model_strike carrier = model_pass(model, AT_CARRIER);
    struct model_strike strike = model_pass(model, packet.sort);
    if (carrier.fault == MODEL_DROP)
        lose_carrier(model, line);
    if (strike.fault == MODEL_FLIP)
        packet.bits ^= 1u << strike.place;
    if (packet.sort == AT_INPUT) {
        struct model_strike both = model_pass(model, AT_BOTH_COPIES);
        packet.bits ^= both.fault ? ((1u << FIELD_BITS) + 1) << both.place : 0;
    }

    uint32_t late_ns = carrier.delay_ns + (strike.fault == MODEL_STALL ? strike.delay_ns : 0);
    if (late_ns > line->monitor.disturbance_ns)
        line->monitor.disturbance_ns = late_ns;
    for (unsigned byte = PACKET_BYTES; byte-- > 0;) {
        uint8_t data = (uint8_t)(packet.bits >> 8 * byte);
        uint32_t fault = strike.place / 8 == byte ? strike.fault : 0;
        send_byte(model, line, from, data, late_ns,
                  fault == MODEL_DROP || model_now(model) < line->carrier_back_at);
        if (fault == MODEL_DOUBLE)
            send_byte(model, line, from, data, late_ns, false);
    }
}

static void line_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    struct line *line = state;
    if (channel >= REPORT)
        monitor_take(model, &line->monitor, channel - REPORT, message);
    else
        carry(model, line, channel - TRANSMIT, *(const struct packet *)message);
}

const struct model_actor line_actor = {sizeof(struct line), .receive = line_receive};
