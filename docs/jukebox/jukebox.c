/* A sound chip plays a block each millisecond and asks a CPU for another. */
#include <cosim/model/model.h>

enum { CHIP, CPU };                   /* actors */
enum { BUFFERS, CHIP_PPM };           /* parameters */
enum { REQUEST, DATA };               /* channels */
enum { AT_REQUEST, AT_MIX };          /* points */
enum { IN_ORDER, ANSWERED, NOT_DRY }; /* rules */
enum { PLAYED, LEVEL };               /* values */
enum { TICK };                        /* the chip's timer */
enum { BLOCK_HZ = 1000, MIX_NS = 300000, PATIENCE_NS = 10000000 };

static const struct model_info info = {
    .name = "jukebox",
    .frame_ns = 10000000,
    .actors = {[CHIP] = "chip", [CPU] = "cpu"},
    .parameters =
        {
            [BUFFERS] = {"buffers", 2, 1, 8, .about = "blocks that the chip holds"},
            [CHIP_PPM] = {"chip_ppm", 50, -1000, 1000, .about = "error of the chip's crystal"},
        },
    .channels =
        {
            [REQUEST] = {"request", CHIP, CPU, .bytes = 0, .latency_ns = 1000},
            [DATA] = {"data", CPU, CHIP, .bytes = sizeof(uint32_t), .latency_ns = 20000},
        },
    .points =
        {
            [AT_REQUEST] = {"request", 1 << CHIP, .faults = MODEL_DROP | MODEL_DOUBLE},
            [AT_MIX] = {"mix", 1 << CPU, .faults = MODEL_STALL, .most_ns = 2000000},
        },
    .rules =
        {
            [IN_ORDER] = {"in_order", MODEL_INVARIANT, "a block is out of order, or has no room"},
            [ANSWERED] = {"answered", MODEL_DEADLOCK, "no block has come for 10 ms"},
            [NOT_DRY] = {"not_dry", MODEL_DEADLINE, "the chip has nothing to play"},
        },
    .values =
        {
            [PLAYED] = {"played", 1 << CHIP, .display = MODEL_COUNTER},
            [LEVEL] = {"level", 1 << CHIP, .display = MODEL_PLOT},
        },
};

struct chip {
    struct model_clock clock;
    uint32_t ticks, received;
};

static void chip_start(struct model *model, void *state)
{
    struct chip *chip = state;
    chip->clock = (struct model_clock){.hz = BLOCK_HZ, .ppm = model_parameter(model, CHIP_PPM)};
    model_set_value(model, LEVEL, model_parameter(model, BUFFERS));
    model_set_timer(model, TICK, 0);
}

static void chip_wake(struct model *model, void *state, unsigned timer)
{
    struct chip *chip = state;
    int32_t level = model_value(model, LEVEL);
    if (model_check(model, NOT_DRY, level > 0, "nothing to play at tick %u", chip->ticks)) {
        model_set_value(model, LEVEL, level - 1);
        model_count(model, PLAYED);
        model_send_at(model, AT_REQUEST, REQUEST, NULL, 0);
    }
    model_set_timer(model, timer, model_clock_time(chip->clock, ++chip->ticks));
}

static void chip_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    struct chip *chip = state;
    uint32_t block = *(const uint32_t *)message;
    bool has_room = model_value(model, LEVEL) < model_parameter(model, BUFFERS);
    if (model_check(model, IN_ORDER, block == chip->received++ && has_room,
                    "block %u is out of order, or has no room", block))
        model_count(model, LEVEL);
    model_set_deadline(model, ANSWERED, model_now(model) + PATIENCE_NS);
}

struct cpu {
    uint32_t mixed;
};

static void cpu_receive(struct model *model, void *state, unsigned channel, const void *message)
{
    (void)channel;
    (void)message;
    struct cpu *cpu = state;
    model_send(model, DATA, &cpu->mixed, MIX_NS + model_pass(model, AT_MIX).delay_ns);
    cpu->mixed++;
}

int main(int argc, char **argv)
{
    static const struct model_actor actors[] = {
        [CHIP] = {sizeof(struct chip), chip_start, chip_receive, .wake = chip_wake},
        [CPU] = {sizeof(struct cpu), .receive = cpu_receive},
    };
    return model_main(argc, argv, &info, actors);
}
