/* Run mode: one packet each way at each VBL, and a game that is a hash of its inputs. */
#include "cosim/systems/xband/console.h"

enum {
    PACKET_MASK = 0x5a5a5a,
    FIELD_MASK = (1 << FIELD_BITS) - 1,
    NO_DATA = 0x03, /* in the low byte: up and down together */
    MAX_SPREAD = 8,
    LATE_COUNTS = 47,
    LAG_SLOTS = 2 * HISTORY_FRAMES,
};

static uint32_t mix(uint32_t hash, uint32_t number)
{
    hash = (hash ^ number) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

static uint32_t latency_of(const struct model *model)
{
    return (uint32_t)model_value(model, LATENCY);
}

/* This console's input for a frame. */
static uint16_t local_input(const struct game *game, uint32_t frame)
{
    uint32_t lag = game->lags[frame % LAG_SLOTS];
    return frame < lag ? 0 : game->pads[(frame - lag) % HISTORY_FRAMES];
}

static uint32_t unsent_inputs(const struct model *model, const struct game *game)
{
    return game->frames + latency_of(model) - game->next_to_send;
}

/* After a recovery each side sends its inputs again from the frame of the one that is behind. The
 * one that is ahead discards as many, and pauses until it has sent all of its own. */
static void level_with(struct model *model, struct game *game, int32_t ahead)
{
    bool is_new_game = !game->frames && !ahead;
    uint32_t level = game->frames + (ahead < 0 ? (uint32_t)-ahead : 0);
    game->discards = ahead > 0 ? (uint32_t)ahead : 0;
    game->next_to_send = is_new_game ? latency_of(model) : game->frames - game->discards;
    game->is_neutral = is_new_game;
    game->silent_vbls = latency_of(model);
    game->fifo_count = game->vbls = game->packets = game->real_sent = game->real_received = 0;

    uint32_t frame = model_parameter(model, KEEP_LATENCY) ? level : game->frames - MAX_SPREAD;
    for (; frame != game->frames + HISTORY_FRAMES; frame++)
        game->lags[frame % LAG_SLOTS] = (uint8_t)latency_of(model);
}

void play_begin(struct model *model, struct console *console)
{
    uint32_t half = USER_BYTE_FRAMES / 2;
    int32_t ahead =
        (int32_t)((console->game.frames - console->peer_frames + half) % USER_BYTE_FRAMES - half);
    if (ahead > MAX_SPREAD || ahead < -MAX_SPREAD) {
        sync_give_up(model, console, "the games are more than 8 frames apart");
        return;
    }
    level_with(model, &console->game, ahead);
    model_set_deadline(model, GAVE_UP, MODEL_NEVER);
    if (model_self(model) == MASTER)
        model_set_value(model, SYNC_MS,
                        (int32_t)((model_now(model) - console->probe_time) / NS_PER_MS));
    console_report(model, console, STARTING);
    play_work(model, console);
}

static bool enqueue(struct game *game, uint32_t input)
{
    if (game->fifo_count == FIFO_ENTRIES)
        return false;
    game->fifo[(game->fifo_first + game->fifo_count++) % FIFO_ENTRIES] = (uint16_t)input;
    return true;
}

/* A packet that looks late means that this console is early. */
static void steer(struct model *model, struct console *console, uint32_t stamp)
{
    uint32_t limit = ((uint32_t)model_value(model, REFERENCE) + steering_margin(model)) % COUNTS;
    uint32_t past = (stamp + COUNTS - limit) % COUNTS;
    bool is_early = past >= 1 && past <= LATE_COUNTS && !console_is(model, NO_STEERING);
    console_interlace(model, console, is_early);
    if (is_early)
        model_count(model, STEERED_FRAMES);
}

/* False if the packet is damaged, or has no room. */
static bool take_packet(struct model *model, struct console *console, struct arrival arrival)
{
    struct game *game = &console->game;
    uint32_t bits = arrival.bits ^ PACKET_MASK, input = bits & FIELD_MASK;
    if (bits >> FIELD_BITS != input)
        return false;
    steer(model, console, arrival.stamp);
    if ((uint8_t)input == NO_DATA)
        return true;
    game->real_received++;
    if (!game->discards)
        return enqueue(game, input);
    game->discards--;
    return true;
}

static void read_pad(const struct model *model, struct console *console)
{
    struct game *game = &console->game;
    uint32_t seed = mix((uint32_t)model_parameter(model, PAD_SEED), model_self(model));
    uint32_t pad = mix(mix(seed, (uint32_t)console->vbls), seed) & FIELD_MASK;
    game->pads[game->frames % HISTORY_FRAMES] = (uint16_t)(pad & 1 ? pad & ~2u : pad);
    game->read_at[game->frames % HISTORY_FRAMES] = model_now(model);
}

/* With no test of syncFlag, a game that is still busy misses this pair of inputs. */
static void run_frame(struct model *model, struct console *console)
{
    struct game *game = &console->game;
    uint64_t now = model_now(model);
    uint32_t remote = game->fifo[game->fifo_first++ % FIFO_ENTRIES];
    uint32_t local = local_input(game, game->frames), lag = game->lags[game->frames % LAG_SLOTS];
    game->fifo_count--;
    if (game->frames >= lag)
        model_set_value(
            model, INPUT_LAG_US,
            (int32_t)((now - game->read_at[(game->frames - lag) % HISTORY_FRAMES]) / NS_PER_US));
    read_pad(model, console);
    if (game->busy_until <= now) {
        game->hash =
            mix(game->hash + 1, model_self(model) == MASTER ? local << FIELD_BITS | remote
                                                            : remote << FIELD_BITS | local);
        game->busy_until = now + (uint64_t)model_parameter(model, GAME_US) * NS_PER_US +
                           model_pass(model, AT_GAME).delay_ns;
    }
    game->lags[(game->frames++ + HISTORY_FRAMES) % LAG_SLOTS] = (uint8_t)latency_of(model);
    model_count(model, GAME_FRAMES);
    console_report(model, console, PLAYING);
}

static void send_input(struct model *model, struct game *game)
{
    uint32_t field = NO_DATA;
    if (unsent_inputs(model, game)) {
        uint32_t input = local_input(game, game->next_to_send++);
        field = model_pass(model, AT_PAD).fault ? NO_DATA : input;
    }
    game->real_sent += field != NO_DATA;
    game->packets++;
    console_send(model, AT_INPUT, field, PACKET_MASK);
}

/* The inputs that are in flight, in FIFOs and owed total 2L if each console accounts for L. */
static void check_balance(struct model *model, const struct game *game)
{
    uint32_t owed = game->is_neutral ? game->silent_vbls : 0;
    uint32_t balance = game->real_sent + unsent_inputs(model, game) + game->fifo_count + owed -
                       game->real_received - game->discards;
    model_check(model, X6_BALANCE, balance == latency_of(model) && game->packets == game->vbls,
                "it accounts for %d inputs, not %u, and has sent %u packets in %u VBLs",
                (int)balance, latency_of(model), game->packets, game->vbls);
}

/* False if the VBL cannot go on, now or at all. */
static bool receive(struct model *model, struct console *console)
{
    struct game *game = &console->game;
    struct arrival arrival;
    if (game->silent_vbls) {
        game->silent_vbls--;
        return !game->is_neutral || enqueue(game, 0);
    }
    game->awaits_packet = !console_take(console, &arrival);
    uint64_t retry_ns = (uint64_t)model_parameter(model, RETRY_US) * NS_PER_US;
    model_set_timer(model, RETRY_TIMER,
                    game->awaits_packet ? model_now(model) + retry_ns : MODEL_NEVER);
    if (game->awaits_packet)
        console_interlace(model, console, true);
    else if (take_packet(model, console, arrival))
        return true;
    else
        sync_recover(model, console);
    return false;
}

void play_work(struct model *model, struct console *console)
{
    struct game *game = &console->game;
    if (!receive(model, console))
        return;
    game->vbls++;
    model_count(model, RUN_FRAMES);
    bool is_busy = model_parameter(model, VARIANT) == NOTE && game->busy_until > model_now(model);
    if (game->fifo_count && !is_busy && !unsent_inputs(model, game))
        run_frame(model, console);
    else
        model_count(model, SKIPPED);
    send_input(model, game);
    check_balance(model, game);
}
