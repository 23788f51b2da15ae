/* Runs SingleStepTests' z80 vectors, comparing state, T-states and the time of every access. */
#include "cosim/base/bytes.h"
#include "cosim/z80/z80.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

enum { MAX_ACCESSES = 16 };

/* `pins` is as the vectors spell it, and `cycle` the T-state in which they show it. */
struct access {
    uint32_t cycle, address;
    const char *pins;
};

static uint8_t memory[UINT16_MAX + 1];
static struct z80_state state;
static struct access accesses[MAX_ACCESSES];
static unsigned access_count;
static uint8_t port_value;

static void record(uint16_t address, const char *pins, unsigned delay)
{
    accesses[access_count++ % MAX_ACCESSES] = (struct access){state.cycles + delay, address, pins};
}

static uint8_t bus_read(void *context, uint16_t address)
{
    record(address, "r-m-", 1);
    return ((uint8_t *)context)[address];
}

static bool bus_write(void *context, uint16_t address, uint8_t value)
{
    record(address, "-wm-", 1);
    ((uint8_t *)context)[address] = value;
    return false;
}

static uint8_t bus_in(void *context, uint16_t port)
{
    (void)context;
    record(port, "r--i", 2);
    return port_value;
}

static void bus_out(void *context, uint16_t port, uint8_t value)
{
    (void)context;
    record(port, "-w-i", 2);
    vectors_compare("the byte sent", value, port_value);
}

static struct z80_state state_of(const cJSON *side)
{
    static const char *const bytes[] = {"b", "c", "d", "e", "h", "l", "f", "a"};
    struct z80_state s = {
        .sp = vectors_number(side, "sp"),
        .pc = vectors_number(side, "pc"),
        .memptr = vectors_number(side, "wz"),
        .i = vectors_number(side, "i"),
        .refresh = vectors_number(side, "r") & 0x7f,
        .refresh_bit_7 = vectors_number(side, "r") & 0x80,
        .mode = vectors_number(side, "im"),
        .iff1 = vectors_number(side, "iff1"),
        .iff2 = vectors_number(side, "iff2"),
    };
    for (unsigned number = 0; number < COUNT_OF(bytes); number++)
        s.r[number] = vectors_number(side, bytes[number]);
    store16(&s.r[Z80_IXH], vectors_number(side, "ix"));
    store16(&s.r[Z80_IYH], vectors_number(side, "iy"));
    store16(&s.alternate[Z80_B], vectors_number(side, "bc_"));
    store16(&s.alternate[Z80_D], vectors_number(side, "de_"));
    store16(&s.alternate[Z80_H], vectors_number(side, "hl_"));
    store16(&s.alternate[Z80_F], __builtin_bswap16(vectors_number(side, "af_")));
    return s;
}

static void compare_state(const cJSON *side)
{
    struct z80_state expected = state_of(side);
    for (unsigned number = 0; number < Z80_REGISTERS; number++)
        vectors_compare(number == Z80_F ? "f" : "a register", state.r[number], expected.r[number]);
    for (unsigned number = 0; number < COUNT_OF(state.alternate); number++)
        vectors_compare("an alternate", state.alternate[number], expected.alternate[number]);
    vectors_compare("sp", state.sp, expected.sp);
    vectors_compare("pc", state.pc, expected.pc);
    vectors_compare("wz", state.memptr, expected.memptr);
    vectors_compare("i", state.i, expected.i);
    vectors_compare("r", state.refresh_bit_7 | (state.refresh & 0x7f), vectors_number(side, "r"));
    vectors_compare("im", state.mode, expected.mode);
    vectors_compare("iff1", state.iff1, expected.iff1);
    vectors_compare("iff2", state.iff2, expected.iff2);

    bool set_flags = state.last == Z80_LAST_SET_FLAGS || state.last == Z80_LAST_READ_IFF2;
    vectors_compare("q", set_flags ? state.r[Z80_F] : 0, vectors_number(side, "q"));
    vectors_compare("p", state.last == Z80_LAST_READ_IFF2, vectors_number(side, "p"));
    vectors_compare("ei", state.last == Z80_LAST_EI, vectors_number(side, "ei"));
    for (const cJSON *pair = vectors_member(side, "ram")->child; pair; pair = pair->next)
        vectors_compare("a byte", memory[(uint16_t)vectors_number_at(pair, 0)],
                        vectors_number_at(pair, 1));
}

static void compare_bus(const cJSON *cycles)
{
    unsigned cycle = 0, count = 0;
    for (const cJSON *item = cycles->child; item; item = item->next, cycle++) {
        const char *pins = cJSON_GetArrayItem(item, 2)->valuestring;
        if (strcmp(pins, "----") == 0)
            continue;
        const struct access *found = &accesses[count++ % MAX_ACCESSES];
        vectors_compare("an access's T-state", found->cycle, cycle);
        vectors_compare("an access's address", found->address, vectors_number_at(item, 0));
        vectors_compare("an access's kind", found->pins && strcmp(found->pins, pins) == 0, true);
    }
    vectors_compare("the count of accesses", access_count, count);
    vectors_compare("the count of T-states", state.cycles, cycle);
}

static const char *run_case(const cJSON *vector)
{
    const cJSON *initial = vectors_member(vector, "initial");
    const cJSON *ports = cJSON_GetObjectItem(vector, "ports");
    state = state_of(initial);
    state.last = vectors_number(initial, "q") ? Z80_LAST_SET_FLAGS : Z80_LAST_PLAIN;
    for (const cJSON *pair = vectors_member(initial, "ram")->child; pair; pair = pair->next)
        memory[(uint16_t)vectors_number_at(pair, 0)] = vectors_number_at(pair, 1);
    port_value = ports ? vectors_number_at(ports->child, 1) : 0;
    access_count = 0;

    struct z80 cpu = {
        .state = &state,
        .bus = {memory, bus_read, bus_write, bus_in, bus_out, NULL, {0}},
    };
    z80_run(&cpu, 1);

    compare_state(vectors_member(vector, "final"));
    compare_bus(vectors_member(vector, "cycles"));
    return vectors_difference();
}

Suite *test_suite(void)
{
    return vectors_suite("COSIM_Z80_VECTORS", ".", run_case);
}
