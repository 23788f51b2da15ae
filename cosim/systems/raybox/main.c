#include "cosim/systems/raybox/raybox.h"

enum {
    VGA_KHZ = 25175,
    /* With the default response, this keeps a write within H blank. */
    START_JITTER_NS = 1900,
    PAUSE_NS = 100000,
    LATE_INTERRUPT_NS = 20000,
    PORT_BITS = 13,
};

/* clang-format off */
static const struct model_info info = {
    .name = "raybox",
    .frame_ns = (uint64_t)FRAME_CLOCKS * 1000000 / VGA_KHZ,
    .actors = {[HOST] = "host", [CHIP] = "chip"},
    .parameters = {
        [VARIANT] = {"variant", SPI_144, .about = "which interface",
                     .choices = {"spi144", "short", "spi74", "addressed", "burst", "unbuffered"}},
        [MUTANT] = {"mutant", NO_MUTANT, .about = "a deliberate mistake in a serial receiver",
                    .choices = {"none", "latch_at_once", "latch_from_shift", "latch_clears_ready",
                                "commit_on_deselect", "commit_at_80"}},
        [TRIGGER] = {"trigger", CONTINUOUS, .about = "when the host sends",
                     .choices = {"continuous", "each_frame", "vblank"}},
        [SELECT] = {"select", 0, .about = "how long /SS stays low", .choices = {"each", "always"}},
        [EXTEND] = {"extend", NEVER_EXTEND, .about = "whether a short write carries on to 144 bits",
                    .choices = {"never", "always", "alternate"}},
        [BANK] = {"bank", 0, .about = "where addressed and burst writes go", .choices = {"live", "holding"}},
        [PIXEL_KHZ] = {"pixel_khz", VGA_KHZ, 25000, VGA_KHZ, .about = "the chip's clock"},
        [HOST_KHZ] = {"host_khz", VGA_KHZ, 1000, 200000, .about = "the host's clock"},
        [HOST_PPM] = {"host_ppm", 40, -100000, 100000, .about = "its error"},
        [HOST_PHASE_NS] = {"host_phase_ns", 20, 0, 1000, .about = "the time of its first edge"},
        [STEP_CLOCKS] = {"step_clocks", 5, 1, 500, .about = "host clocks for half a bit, or for a byte"},
        [START_CLOCK] = {"start_clock", 0, 0, 100000000, .about = "the host clock of the first transfer"},
        [GAP_CLOCKS] = {"gap_clocks", 0, 0, 100000000, .about = "host clocks between continuous transfers"},
        [RESPONSE_CLOCKS] = {"response_clocks", 20, 0, 100000, .about = "host clocks from an interrupt to the transfer"},
        [SPLIT_LINE] = {"split_line", 240, 2, VISIBLE_LINES - 1, .about = "the first line of the second view"},
        [RELOAD] = {"reload", 1, 0, 1, .about = "whether an unbuffered write reloads the ray accumulator"},
        [TURN] = {"turn", 7, 1, 32768, .about = "how far the view turns for each payload, in 65536ths"},
        [EVERY_CLOCK] = {"every_clock", 0, 0, 1, .about = "takes no short cut through a payload; changes no result"},
    },
    .channels = {
        [WIRES] = {"wires", HOST, CHIP, sizeof(struct wires), WIRE_NS},
        [PORT] = {"port", HOST, CHIP, sizeof(struct port_write), WIRE_NS},
        [BLANK_INTERRUPT] = {"blank_interrupt", CHIP, HOST, 0, WIRE_NS},
    },
    .points = {
        [AT_START] = {"start", 1 << HOST, MODEL_STALL, .most_ns = START_JITTER_NS},
        [AT_PAUSE] = {"pause", 1 << HOST, MODEL_STALL | MODEL_FREEZE, PAUSE_NS, FULL_BITS},
        [AT_ABORT] = {"abort", 1 << HOST, MODEL_DROP, .places = FULL_BITS},
        [AT_MOSI] = {"mosi", 1 << HOST, MODEL_FLIP, .places = FULL_BITS},
        [AT_SCLK] = {"sclk", 1 << HOST, MODEL_DROP | MODEL_DOUBLE, .places = FULL_BITS},
        [AT_SELECT] = {"select", 1 << HOST, MODEL_FLIP, .places = FULL_BITS},
        [AT_WRITE] = {"write", 1 << HOST, MODEL_DROP | MODEL_DOUBLE | MODEL_FLIP, .places = PORT_BITS},
        [AT_BLANK] = {"blank", 1 << CHIP, MODEL_LATE | MODEL_DROP, .most_ns = LATE_INTERRUPT_NS},
        [AT_RESET] = {"reset", 1 << CHIP, MODEL_DROP, .places = FULL_BITS},
    },
    .rules = {
        [R1] = {"R1", MODEL_INVARIANT, "the live view changes away from the latch, or a picture has two views"},
        [R2_LATCHED] = {"R2", MODEL_INVARIANT, "the latch takes a view that the host never sent"},
        [R2_TRACED] = {"R2", MODEL_DEADLINE, "a line is traced from a blend of views"},
        [R3] = {"R3", MODEL_INVARIANT, "the latch does not take the newest payload that is in time"},
        [R4] = {"R4", MODEL_INVARIANT, "a transfer that stops short changes the holding bank"},
        [R5] = {"R5", MODEL_INVARIANT, "a completed payload is not shown, superseded or pending"},
        [R6] = {"R6", MODEL_DEADLINE, "the 18 direct writes do not fall inside one blanking interval"},
    },
    .values = {
        [HOST_LANE] = {"link", 1 << HOST, MODEL_LANE, {"idle", "transfer"}},
        [BEAM_LANE] = {"beam", 1 << CHIP, MODEL_LANE, {"blank", "picture"}},
        [SENT] = {"sent", .actors = 1 << HOST},
        [TRANSFER_NS] = {"transfer_ns", .actors = 1 << HOST},
        [CYCLE_NS] = {"cycle_ns", .actors = 1 << HOST},
        [COMPLETED] = {"completed", .actors = 1 << CHIP},
        [SHOWN] = {"shown", .actors = 1 << CHIP},
        [SUPERSEDED] = {"superseded", .actors = 1 << CHIP},
        [PENDING] = {"pending", .actors = 1 << CHIP},
        [FRAME_PAYLOADS] = {"frame_payloads", .actors = 1 << CHIP},
        [FINAL_EDGE] = {"final_edge", .actors = 1 << CHIP},
        [TO_LIVE_CLOCKS] = {"to_live_clocks", 1 << CHIP, .display = MODEL_PLOT},
        [TO_PICTURE_CLOCKS] = {"to_picture_clocks", .actors = 1 << CHIP},
        [PICTURE_VIEWS] = {"picture_views", .actors = 1 << CHIP},
        [BANK_FLIP_FLOPS] = {"bank_flip_flops", .actors = 1 << CHIP},
        [FLIP_FLOPS] = {"flip_flops", .actors = 1 << CHIP},
    },
};
/* clang-format on */

int main(int argc, char **argv)
{
    const struct model_actor actors[] = {[HOST] = host_actor, [CHIP] = chip_actor};
    return model_main(argc, argv, &info, actors);
}
