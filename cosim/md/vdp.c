#include "cosim/md/vdp.h"

#include "cosim/base/bytes.h"
#include "cosim/md/beam.h"

/* The low four bits of the code register. */
enum target {
    READ_VRAM = 0x0,
    WRITE_VRAM = 0x1,
    WRITE_CRAM = 0x3,
    READ_VSRAM = 0x4,
    WRITE_VSRAM = 0x5,
    READ_CRAM = 0x8,
    READ_VRAM_BYTE = 0xc,
};

enum {
    CODE_TARGET = 0x0f,
    COMMAND_DMA = 0x80,
    CRAM_BITS = 0x0eee,
    VSRAM_BITS = 0x07ff,
    MODE_4_REGISTERS = 11,
};

/* The CPU and DMA get 16 memory cycles of a shown 32-cell line and 18 of a 40-cell one, or 167 and
 * 205 of a blank line. Here they are evenly spaced. Indexed by blank, wide, and cycles less one. */
static const uint16_t slot_mck[2][2][2] = {
    {{214, 428}, {190, 380}},
    {{20, 41}, {VDP_FASTEST_SLOT_MCK, 33}},
};

static unsigned slots_mck(const struct vdp_state *state, unsigned slots)
{
    return slot_mck[beam_blanked(state)][vdp_wide(state)][slots - 1];
}

static enum target target(const struct vdp_state *state)
{
    return state->code & CODE_TARGET;
}

/* VRAM is a byte wide. */
static unsigned word_mck(const struct vdp_state *state)
{
    return slots_mck(state, target(state) <= WRITE_VRAM ? 2 : 1);
}

void vdp_power_on(struct vdp_state *state, bool pal)
{
    *state = (struct vdp_state){.line_end_mck = BEAM_STEP_MCK, .pal = pal};
}

static void store_vram(const struct vdp *vdp, uint16_t address, uint8_t value)
{
    if (vdp->vram[address] != value) {
        journal_save(vdp->journal, &vdp->vram[address]);
        vdp->vram[address] = value;
    }
}

static unsigned word_index(const struct vdp_state *state)
{
    return state->address / 2 % VDP_CRAM_WORDS;
}

static void step_address(struct vdp_state *state)
{
    state->address += state->registers[VDP_INCREMENT];
}

/* Set up for 128 KiB, the VDP sends each word's upper half to a chip that is not there. */
static uint16_t interleaved_address(const struct vdp_state *state)
{
    unsigned address = state->address_bit_16 << 16 | state->address;
    return (~address >> 1 & 1) | (address >> 9 & 2) | (address & 0x3fc) | (address >> 1 & 0xfc00);
}

static void store_word(const struct vdp *vdp, uint16_t value)
{
    struct vdp_state *state = vdp->state;
    if (target(state) == WRITE_VRAM && state->registers[VDP_MODE_2] & VDP_2_128_KIB) {
        store_vram(vdp, interleaved_address(state), (uint8_t)value);
    } else if (target(state) == WRITE_VRAM) {
        uint8_t *place = &vdp->vram[state->address & ~1];
        uint16_t word = state->address & 1 ? __builtin_bswap16(value) : value;
        if (load16(place) != word) {
            journal_save(vdp->journal, place);
            store16(place, word);
        }
    } else if (target(state) == WRITE_CRAM) {
        state->cram[word_index(state)] = value & CRAM_BITS;
    } else if (target(state) == WRITE_VSRAM && word_index(state) < VDP_VSRAM_WORDS) {
        state->vsram[word_index(state)] = value & VSRAM_BITS;
    }
    step_address(state);
}

static void send_word(const struct vdp *vdp, uint16_t value)
{
    uint16_t *data = vdp->state->fifo_data;
    for (unsigned i = 1; i < VDP_FIFO_WORDS; i++)
        data[i - 1] = data[i];
    data[VDP_FIFO_WORDS - 1] = value;
    store_word(vdp, value);
}

static uint16_t register_pair(const struct vdp_state *state, enum vdp_register low)
{
    return state->registers[low] | state->registers[low + 1] << 8;
}

static uint16_t add_to_pair(struct vdp_state *state, enum vdp_register low, int amount)
{
    uint16_t sum = register_pair(state, low) + amount;
    state->registers[low] = (uint8_t)sum;
    state->registers[low + 1] = sum >> 8;
    return sum;
}

/* Every kind steps the source, which does not carry into its third register. True at the end. */
static bool count_dma(struct vdp_state *state, int steps)
{
    add_to_pair(state, VDP_DMA_SOURCE, steps);
    return add_to_pair(state, VDP_DMA_LENGTH, -steps) == 0;
}

static void step_fill_or_copy(const struct vdp *vdp)
{
    struct vdp_state *state = vdp->state;
    bool copy = state->dma == VDP_DMA_COPY;
    if (copy || target(state) == WRITE_VRAM) {
        uint8_t byte = copy ? vdp->vram[register_pair(state, VDP_DMA_SOURCE) ^ 1]
                            : state->fifo_data[VDP_FIFO_WORDS - 1] >> 8;
        store_vram(vdp, state->address ^ 1, byte);
        step_address(state);
    } else {
        store_word(vdp, state->fifo_data[0]); /* the wrong entry, as on a console */
    }
    state->dma_mck += slots_mck(state, copy ? 2 : 1);
    if (count_dma(state, 1))
        state->dma = VDP_DMA_IDLE;
}

static bool fills_or_copies(const struct vdp_state *state)
{
    return state->dma == VDP_DMA_FILL || state->dma == VDP_DMA_COPY;
}

/* The rate of a fill or a copy depends on the line. */
void vdp_advance(const struct vdp *vdp, uint64_t mck)
{
    struct vdp_state *state = vdp->state;
    while (state->mck < mck) {
        uint64_t end = fills_or_copies(state) ? time_min(mck, state->line_end_mck) : mck;
        while (fills_or_copies(state) && state->dma_mck < end)
            step_fill_or_copy(vdp);
        beam_move(state, end);
    }
}

static uint64_t fifo_drained(const struct vdp_state *state)
{
    return time_max(state->mck, state->fifo_mck[VDP_FIFO_WORDS - 1]);
}

/* The word is stored at once. The FIFO only decides how long its writer waits. */
uint64_t vdp_write_data(const struct vdp *vdp, uint16_t value)
{
    struct vdp_state *state = vdp->state;
    uint64_t accepted = time_max(state->mck, state->fifo_mck[0]);
    uint64_t last_slot = state->mck - state->mck % slots_mck(state, 1);
    uint64_t leaves = time_max(last_slot, state->fifo_mck[VDP_FIFO_WORDS - 1]) + word_mck(state);
    for (unsigned i = 1; i < VDP_FIFO_WORDS; i++)
        state->fifo_mck[i - 1] = state->fifo_mck[i];
    state->fifo_mck[VDP_FIFO_WORDS - 1] = leaves;

    state->half_command = false;
    send_word(vdp, value);
    if (state->dma == VDP_DMA_FILL_ARMED) {
        state->dma = VDP_DMA_FILL;
        state->dma_mck = leaves;
    }
    return accepted;
}

/* Bits that the memory lacks come from the FIFO. With a code for writing, a console would hang. */
static uint16_t load_word(const struct vdp *vdp)
{
    const struct vdp_state *state = vdp->state;
    unsigned index = word_index(state);
    switch (target(state)) {
    case READ_VRAM:
        return load16(&vdp->vram[state->address & ~1]);
    case READ_VRAM_BYTE:
        return vdp->vram[state->address ^ 1] | (state->fifo_data[0] & 0xff00);
    case READ_CRAM:
        return state->cram[index] | (state->fifo_data[0] & ~CRAM_BITS);
    case READ_VSRAM:
        return state->vsram[index < VDP_VSRAM_WORDS ? index : 0] |
               (state->fifo_data[0] & ~VSRAM_BITS);
    default:
        return state->fifo_data[0];
    }
}

uint64_t vdp_read_data(const struct vdp *vdp, uint16_t *value)
{
    struct vdp_state *state = vdp->state;
    *value = load_word(vdp);
    state->half_command = false;
    step_address(state);
    return fifo_drained(state) + word_mck(state);
}

static void write_register(struct vdp_state *state, unsigned number, uint8_t value)
{
    bool mode_5 = state->registers[VDP_MODE_2] & VDP_2_MODE_5;
    if (number >= (mode_5 ? VDP_REGISTERS : MODE_4_REGISTERS))
        return;
    if (number == VDP_MODE_1 && value & VDP_1_LATCH_HV)
        state->latched_hv = beam_hv_counter(state, state->mck);
    if (number <= VDP_MODE_2)
        state->level_mck = state->mck + BEAM_LEVEL_DELAY_MCK;
    state->registers[number] = value;
}

static void finish_command(struct vdp_state *state, uint16_t value)
{
    static const uint8_t kinds[] = {VDP_DMA_BUS, VDP_DMA_BUS, VDP_DMA_FILL_ARMED, VDP_DMA_COPY};

    state->half_command = false;
    state->address = (state->address & 0x3fff) | value << 14;
    state->address_bit_16 = value >> 2 & 1;
    state->code = (state->code & 0x03) | (value >> 2 & 0x0c);
    if (state->registers[VDP_MODE_2] & VDP_2_DMA) {
        state->dma =
            value & COMMAND_DMA ? kinds[state->registers[VDP_DMA_KIND] >> 6] : VDP_DMA_IDLE;
        state->dma_mck = fifo_drained(state);
    }
}

void vdp_write_control(struct vdp_state *state, uint16_t value)
{
    if (state->half_command) {
        finish_command(state, value);
        return;
    }
    /* A write to a register goes through the address and code too. */
    state->address = (state->address & 0xc000) | (value & 0x3fff);
    state->code = (state->code & 0x0c) | value >> 14;
    if (value >> 14 == 2)
        write_register(state, value >> 8 & 0x1f, (uint8_t)value);
    else
        state->half_command = true;
}

uint32_t vdp_dma_source(const struct vdp_state *state)
{
    return (state->registers[VDP_DMA_KIND] & 0x7f) << 17 | register_pair(state, VDP_DMA_SOURCE)
                                                               << 1;
}

void vdp_dma_put(const struct vdp *vdp, const uint8_t *words, unsigned count, uint64_t end_mck)
{
    struct vdp_state *state = vdp->state;
    unsigned each_mck = word_mck(state);
    unsigned left = (uint16_t)(register_pair(state, VDP_DMA_LENGTH) - 1) + 1;
    count = time_min(time_min(count, left), (end_mck - state->dma_mck - 1) / each_mck + 1);
    for (unsigned i = 0; i < count; i++)
        send_word(vdp, load16(&words[2 * i]));
    state->dma_mck += (uint64_t)count * each_mck;
    if (count_dma(state, (int)count))
        state->dma = VDP_DMA_BUS_DONE;
}
