/* The 68000's side of the 32X. */
#include "cosim/adapter/debug_port.h"
#include "cosim/adapter/m68k_map.h"
#include "cosim/m68k_proc/board.h"

/* In 68000 cycles, from the hardware manual; of a range, the least. */
enum { VDP_READ_WAITS = 2, PALETTE_WRITE_WAITS = 3, FRAME_READ_WAITS = 2 };

static const uint8_t *page_bytes(const struct m68k_board *board, uint32_t address)
{
    const struct adapter *adapter = &board->adapter;
    struct mars_place place = mars_map_m68k(&board->state->cart, address);
    if (place.target != MARS_CARTRIDGE || m68k_map_save_ram(adapter->segment, address) >= 0)
        return NULL;
    /* With RV set the first page has bytes that are not safe to read, so the checks must see it. */
    if (board->state->cart.rv && address == 0)
        return NULL;
    uint32_t offset = mars_cart_rom_offset(&board->state->cart, place.offset);
    return offset < adapter->rom.size ? adapter->rom.bytes + offset : NULL;
}

void m68k_board_map_pages(struct m68k_board *board)
{
    if (memcmp(&board->mapped, &board->state->cart, sizeof board->mapped) == 0)
        return;
    board->mapped = board->state->cart;
    for (uint32_t address = 0; address < MARS_CART_BYTES; address += MD_PAGE_BYTES)
        md_map(board->md, address, page_bytes(board, address));
    for (uint32_t address = MARS_M68K_FIXED_ROM; address < MARS_M68K_BANKED_END;
         address += MD_PAGE_BYTES)
        md_map(board->md, address, page_bytes(board, address));
    /* The H interrupt's vector is RAM. */
    md_map_vectors(board->md, board->adapter.segment->vector_rom,
                   board->mapped.aden && !board->mapped.rv ? MARS_H_VECTOR / sizeof(uint32_t) : 0);
}

static uint32_t stall_waits(uint32_t sclk)
{
    return (sclk + SCLK_PER_M68K - 1) / SCLK_PER_M68K;
}

static struct md_read read_port(void *context, uint64_t time, uint32_t address, unsigned size)
{
    struct m68k_board *board = context;
    struct mars_place place = mars_map_m68k(&board->state->cart, address);
    struct md_read read = {(uint16_t)(ADAPTER_OPEN_BUS & size_mask(size)), 0};
    if (place.target == MARS_REGISTERS) {
        struct adapter_access access =
            adapter_read_register(&board->adapter, time, place.offset, size);
        read.value = (uint16_t)access.value;
        if (place.offset >= MARS_MODE)
            read.wait_cycles = VDP_READ_WAITS + stall_waits(access.stall_cycles);
    } else if (mars_is_frame(place.target)) {
        const uint8_t *bytes = adapter_read_frame(&board->adapter, time, place.offset, size);
        if (bytes)
            read.value = (uint16_t)load_sized(bytes, size);
        read.wait_cycles = FRAME_READ_WAITS;
    } else if (place.target == MARS_SDRAM) {
        /* No console has this path, so it takes the frame buffer's times. */
        read.value = (uint16_t)load_sized(
            actor_read_memory(&board->adapter.actor, time, ADAPTER_SDRAM, place.offset, size),
            size);
        read.wait_cycles = FRAME_READ_WAITS;
    } else {
        uint16_t value = read.value; /* with `read` in memory, the host would stall on its return */
        m68k_map_read(board->adapter.segment, address, size, &value);
        read.value = value;
    }
    return read;
}

static uint32_t write_register(struct m68k_board *board, uint64_t time, unsigned offset,
                               unsigned size, uint16_t value)
{
    struct adapter_access access =
        adapter_write_register(&board->adapter, time, offset, size, value);
    if (access.value & (MARS_PART_CART | MARS_PART_RESET)) {
        mars_cart_write(&board->state->cart, offset, mars_bits_of(CPU_M68K, offset, size, value));
        m68k_board_map_pages(board);
    }
    return offset >= MARS_PALETTE ? PALETTE_WRITE_WAITS + stall_waits(access.stall_cycles) : 0;
}

static uint32_t write_port(void *context, uint64_t time, uint32_t address, unsigned size,
                           uint16_t value)
{
    struct m68k_board *board = context;
    struct m68k_board_state *state = board->state;
    struct mars_place place = mars_map_m68k(&state->cart, address);
    if (size == 1)
        value &= 0xff;
    if (place.target == MARS_REGISTERS)
        return write_register(board, time, place.offset, size, value);

    int32_t saved = m68k_map_save_ram(board->adapter.segment, address);
    if (mars_is_frame(place.target)) {
        adapter_write_frame(&board->adapter, time, place, size, value);
    } else if (place.target == MARS_SDRAM) {
        adapter_store(&board->adapter, time, ADAPTER_SDRAM, bus_store(place.offset, size, value));
    } else if (saved >= 0 && !(state->cart.save_control & MARS_SAVE_PROTECTED)) {
        journal_save(&board->journal, board->adapter.segment->save_ram + saved);
        store_sized(board->adapter.segment->save_ram + saved, size, value);
    } else if (place.target == MARS_BOOT_ROM &&
               place.offset - MARS_H_VECTOR < sizeof state->h_vector) {
        store_sized(state->h_vector + (place.offset - MARS_H_VECTOR), size, value);
    } else {
        debug_port_write(&board->adapter, time, address, size, value);
    }
    return 0;
}

static void begin_loop(void *context)
{
    struct m68k_board *board = context;
    adapter_loop_begin(&board->adapter, md_time(&board->state->md));
}

static void narrow_loop(void *context, uint32_t address, unsigned size, uint32_t bits)
{
    struct m68k_board *board = context;
    adapter_loop_narrow(&board->adapter, mars_map_m68k(&board->state->cart, address), size, bits);
}

static uint64_t loop_steady_until(void *context, uint64_t limit)
{
    struct m68k_board *board = context;
    return adapter_loop_steady_until(&board->adapter, md_time(&board->state->md), 0, limit);
}

static bool allow_writes(void *context)
{
    struct m68k_board *board = context;
    return !board->state->adapter.faults.kinds && actor_loop_allow_writes(&board->adapter.actor);
}

struct md_port m68k_board_port(struct m68k_board *board)
{
    return (struct md_port){
        .context = board,
        .read = read_port,
        .write = write_port,
        .line = m68k_board_draw_line,
        .allow_writes = allow_writes,
        .filter_level = m68k_board_filter_level,
        .acknowledged = m68k_board_acknowledged,
        .gate = {board, begin_loop, narrow_loop, loop_steady_until},
        .storage_address = MARS_M68K_REGISTERS + MARS_COMM,
        /* In a free run a write that is left out would change the turns. */
        .storage_bytes = board->adapter.actor.is_free ? 0 : MARS_COMM_BYTES,
    };
}
