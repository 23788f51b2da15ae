#include "cosim/systems/xband/xband.h"

enum {
    PACKET_FAULTS = MODEL_STALL | MODEL_DROP | MODEL_DOUBLE | MODEL_FLIP,
    PACKET_BITS = 8 * PACKET_BYTES,
    JITTER_NS = 300000,
    HOLD_UP_NS = 20000000,
    SLOW_GAME_NS = 6000000, /* the default game still ends within its frame */
    MAX_PPM = 5000,
};

/* clang-format off */
static const struct model_info info = {
    .name = "xband",
    .frame_ns = FRAME_NS,
    .actors = {[MASTER] = "master", [SLAVE] = "slave", [LINE] = "line"},
    .parameters = {
        [VARIANT] = {"variant", CODE, .about = "as the design note has it, or the Mortal Kombat II patch",
                     .choices = {"note", "code"}},
        [MUTANT] = {"mutant", NO_MUTANT, .about = "a deliberate mistake",
                    .choices = {"none", "reversed_slew", "no_slew", "no_deferral", "no_steering"}},
        [REGION] = {"region", 0, .about = "on PAL interlace shortens a frame, so the method fails",
                    .choices = {"ntsc"}},
        [MASTER_PPM] = {"master_ppm", 0, -MAX_PPM, MAX_PPM, .about = "error of the master's crystal"},
        [SLAVE_PPM] = {"slave_ppm", 0, -MAX_PPM, MAX_PPM, .about = "error of the slave's crystal"},
        [SLAVE_PHASE_US] = {"slave_phase_us", 3000, 0, FRAME_NS / NS_PER_US, .about = "how much later the slave's frames begin"},
        [HALF_LINE_CLOCKS] = {"interlace_clocks", LINE_CLOCKS / 2, 0, LINE_CLOCKS, .about = "what interlace adds to a frame"},
        [DELAY_US] = {"delay_us", 25000, 0, 120000, .about = "of the line, each way"},
        [IMBALANCE_US] = {"imbalance_us", 0, 0, 20000, .about = "more delay from master to slave"},
        [STEP_FRAME] = {"step_frame", 0, 0, 100000000, .about = "when the delay steps"},
        [STEP_US] = {"step_us", 0, 0, 50000, .about = "what it then gains, each way"},
        [BYTE_BITS] = {"byte_bits", 10, 10, 13, .about = "bits on the line for a byte"},
        [MARGIN] = {"margin", 0, 0, 20, .about = "counts before a console steers; 0 is the variant's, 3 or 8"},
        [RETRY_US] = {"retry_us", 2000, 0, 10000, .about = "how long a VBL waits for a missing packet"},
        [UART_BYTES] = {"uart_bytes", 96, PACKET_BYTES, 128, .about = "received bytes that a cartridge holds"},
        [HELLO_FRAMES] = {"hello_frames", 18, 2, 420, .about = "between the master's handshake packets"},
        [RECOVERY_FRAMES] = {"recovery_frames", 3000, 30, 100000, .about = "after which a console gives up"},
        [KEEP_LATENCY] = {"keep_latency", 0, 0, 1, .about = "a recovery keeps the old latency until both games are level"},
        [CHECK_ARGUMENT] = {"check_argument", 0, 0, 1, .about = "the copies of a sync packet's argument must agree too"},
        [GAME_US] = {"game_us", 10000, 0, 50000, .about = "the work of one game frame"},
        [PAD_SEED] = {"pad_seed", 1, 0, 1000000000, .about = "what the players' presses are drawn from"},
        [CARRIER_LOSS_MS] = {"carrier_loss_ms", 500, 1, 100000, .about = "how long a lost carrier stays lost"},
        [STUCK_FRAMES] = {"stuck_frames", 200, 1, 100000, .about = "how long stuck interlace stays stuck"},
    },
    .channels = {
        [TRANSMIT + MASTER] = {"master_transmit", MASTER, LINE, sizeof(struct packet), HOP_NS},
        [TRANSMIT + SLAVE] = {"slave_transmit", SLAVE, LINE, sizeof(struct packet), HOP_NS},
        [RECEIVE + MASTER] = {"master_receive", LINE, MASTER, sizeof(struct received_byte), HOP_NS},
        [RECEIVE + SLAVE] = {"slave_receive", LINE, SLAVE, sizeof(struct received_byte), HOP_NS},
        [REPORT + MASTER] = {"master_report", MASTER, LINE, sizeof(struct report), HOP_NS},
        [REPORT + SLAVE] = {"slave_report", SLAVE, LINE, sizeof(struct report), HOP_NS},
    },
    .points = {
        [AT_HELLO] = {"hello", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_PROBE] = {"probe", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_REPLY] = {"reply", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_SLEW] = {"slew", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_READY] = {"ready", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_LOCK] = {"lock", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_INPUT] = {"input", 1 << LINE, PACKET_FAULTS, JITTER_NS, PACKET_BITS},
        [AT_BOTH_COPIES] = {"both_copies", 1 << LINE, MODEL_FLIP, .places = FIELD_BITS},
        [AT_CARRIER] = {"carrier", 1 << LINE, MODEL_LATE | MODEL_DROP, .most_ns = HOLD_UP_NS},
        [AT_PAD] = {"pad", CONSOLES, .faults = MODEL_DROP},
        [AT_GAME] = {"game", CONSOLES, MODEL_STALL | MODEL_FREEZE, .most_ns = SLOW_GAME_NS},
        [AT_INTERLACE_OFF] = {"interlace_off", CONSOLES, .faults = MODEL_DROP},
    },
    .rules = {
        [X1] = {"X1", MODEL_INVARIANT, "a game frame gets different inputs on the two consoles"},
        [X2_LOCK] = {"X2", MODEL_INVARIANT, "the consoles hold different latencies or references"},
        [X2_START] = {"X2", MODEL_INVARIANT, "the consoles enter run mode on different VBLs"},
        [X3] = {"X3", MODEL_DEADLINE, "the VBLs are too far apart at lock"},
        [X4] = {"X4", MODEL_DEADLINE, "the VBLs drift too far apart in run mode"},
        [X5] = {"X5", MODEL_INVARIANT, "both consoles slew, or one goes the longer way round"},
        [X6_BALANCE] = {"X6", MODEL_INVARIANT, "a VBL does not send one packet, or the inputs under way do not total 2L"},
        [X6_DISTANCE] = {"X6", MODEL_INVARIANT, "the games are more than L frames apart"},
        [GAVE_UP] = {"gave_up", MODEL_DEADLOCK, "a console gives up, as synchronisation does not end"},
    },
    .values = {
        [STAGE_LANE] = {"stage", CONSOLES, MODEL_LANE, {"off", "establish", "measure", "slew", "lock", "run"}},
        [VIDEO_LANE] = {"video", CONSOLES, MODEL_LANE, {"plain", "interlace"}},
        [LATENCY] = {"latency", .actors = CONSOLES},
        [REFERENCE] = {"reference", .actors = CONSOLES},
        [DISTANCE] = {"distance", .actors = 1 << MASTER},
        [SLEW_FRAMES] = {"slew_frames", .actors = CONSOLES},
        [GAME_FRAMES] = {"game_frames", .actors = CONSOLES},
        [SKIPPED] = {"skipped", .actors = CONSOLES},
        [RUN_FRAMES] = {"run_frames", .actors = CONSOLES},
        [STEERED_FRAMES] = {"steered_frames", .actors = CONSOLES},
        [RECOVERIES] = {"recoveries", .actors = CONSOLES},
        [SYNC_MS] = {"sync_ms", .actors = 1 << MASTER},
        [INPUT_LAG_US] = {"input_lag_us", .actors = CONSOLES},
        [PHASE_ERROR_US] = {"phase_error_us", 1 << LINE, .display = MODEL_PLOT},
        [LOCK_ERROR_US] = {"lock_error_us", .actors = 1 << LINE},
        [PEAK_ERROR_US] = {"peak_error_us", .actors = 1 << LINE},
    },
};
/* clang-format on */

int main(int argc, char **argv)
{
    const struct model_actor actors[] = {
        [MASTER] = console_actor, [SLAVE] = console_actor, [LINE] = line_actor};
    return model_main(argc, argv, &info, actors);
}
