#include "cosim/fault/fault.h"

#include "cosim/base/address.h"
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/m68k/m68k.h"
#include "cosim/mars/levels.h"
#include "cosim/mars/map.h"
#include "cosim/md/vdp.h"
#include "cosim/sh2/state.h"
#include "shm/alloc.h"

#include <string.h>

const char *const fault_kind_names[] = {
    [FAULT_STALL] = "stall",
    [FAULT_LATE_INTERRUPT] = "late-interrupt",
    [FAULT_EVICT] = "evict",
    [FAULT_RETAIN] = "retain",
    [FAULT_SLOW_BUS] = "slow-bus",
    [FAULT_SLOW_FILL] = "slow-fill",
    [FAULT_COMM_DROP] = "comm-drop",
    [FAULT_COMM_LATE] = "comm-late",
    [FAULT_COMM_DOUBLE] = "comm-double",
    [FAULT_COMM_TEAR] = "comm-tear",
    [FAULT_LOST_INTERRUPT] = "lost-interrupt",
    [FAULT_SPURIOUS_INTERRUPT] = "spurious-interrupt",
    [FAULT_ERRATUM] = "erratum",
    [FAULT_FIFO_DROP] = "fifo-drop",
    [FAULT_BIT_FLIP] = "bit-flip",
    [FAULT_FREEZE] = "freeze",
    [FAULT_COMM_READ_DROP] = "comm-read-drop",
    [FAULT_COMM_READ_LATE] = "comm-read-late",
    [FAULT_COMM_READ_TEAR] = "comm-read-tear",
    [FAULT_WRONG_VECTOR] = "wrong-vector",
    NULL,
};

const char *const fault_source_names[] = {
    "divu",         "dma0",    "dma1",      "wdt",          "sci-error", "sci-receive",
    "sci-transmit", "sci-end", "frt-match", "frt-overflow", NULL};
static_assert(COUNT_OF(fault_source_names) == SH2_SOURCE_COUNT + 1, "one for each source");

struct fault_place fault_place(enum cpu cpu, uint32_t address)
{
    struct mars_place place = mars_map_sh2(address);
    if (cpu == CPU_M68K) {
        address &= M68K_ADDRESS_MASK;
        if (address >= ADDRESS_M68K_RAM_MIRRORS)
            return (struct fault_place){FAULT_IN_WORK_RAM, (uint16_t)address};
        place = (struct mars_place){MARS_REGISTERS, address - MARS_M68K_REGISTERS};
    }
    if (place.target == MARS_REGISTERS && mars_is_comm(place.offset))
        return (struct fault_place){FAULT_IN_COMM, place.offset};
    return (struct fault_place){place.target == MARS_SDRAM ? FAULT_IN_SDRAM : FAULT_ELSEWHERE,
                                place.offset};
}

uint32_t fault_register_address(enum cpu cpu, unsigned offset)
{
    return offset + (cpu == CPU_M68K ? MARS_M68K_REGISTERS : MARS_SH2_THROUGH + MARS_SH2_REGISTERS);
}

static const char *level_problem(const struct fault *fault)
{
    bool is_any = fault->where == 0 && fault->kind != FAULT_SPURIOUS_INTERRUPT;
    if (fault->cpu == CPU_M68K)
        return is_any || fault->where == VDP_H_LEVEL || fault->where == VDP_V_LEVEL
                   ? NULL
                   : "the 68000's level is 4 (H) or 6 (V)";
    if (fault->where - FAULT_ON_CHIP < SH2_SOURCE_COUNT)
        return NULL;
    return is_any || mars_level_name(fault->where)
               ? NULL
               : "the level is 6 (PWM), 8 (CMD), 10 (H), 12 (V) or 14 (VRES)";
}

static const char *kind_problem(const struct fault *fault)
{
    enum fault_memory memory = fault_place(fault->cpu, fault->where).memory;
    bool may_be_any = fault_is(fault, FAULT_COMM_KINDS | 1 << FAULT_COMM_READ_DROP);
    if (fault_is(fault, FAULT_WORD_KINDS))
        return (may_be_any && !fault->where) || memory == FAULT_IN_COMM
                   ? NULL
                   : "the address is not in COMM";
    if (fault_is(fault, FAULT_LEVEL_KINDS))
        return level_problem(fault);
    if (fault->kind == FAULT_FIFO_DROP && fault->cpu != CPU_M68K)
        return "only the 68000 writes to the FIFO";
    if (fault->kind == FAULT_SLOW_BUS && fault->amount > FAULT_MAX_BUS_CYCLES)
        return "an access takes at most 64 cycles more";
    if (fault->kind != FAULT_BIT_FLIP)
        return NULL;
    if (memory == FAULT_ELSEWHERE)
        return "the address is not in this CPU's SDRAM, COMM or work RAM";
    return fault->amount && fault->amount <= UINT8_MAX ? NULL : "the bits are from 1 to 0xFF";
}

const char *fault_problem(const struct fault *fault)
{
    if (fault->kind >= FAULT_KIND_COUNT || fault->cpu >= CPU_COUNT)
        return "there is no such kind or CPU";
    if (fault->amount > FAULT_MAX_CYCLES)
        return "the amount is above the limit of 100000000";
    if (fault->cpu == CPU_M68K && fault_is(fault, FAULT_SH2_KINDS))
        return "this kind is for an SH-2";
    return kind_problem(fault);
}

static int compare_places(const void *left, const void *right)
{
    const struct fault *a = *(const struct fault *const *)left;
    const struct fault *b = *(const struct fault *const *)right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a < b ? -1 : 1;
}

void faults_sort(struct fault *faults, size_t count)
{
    struct fault *copy = alloc_zeroed(count, sizeof *copy);
    const void **places = alloc_zeroed(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        copy[i] = faults[i];
        places[i] = &copy[i];
    }
    qsort(places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++)
        faults[i] = *(const struct fault *)places[i];
    free(places);
    free(copy);
}

#define SAY(...) text_append(text, text_bytes, __VA_ARGS__)

static const char *interrupt_name(const struct fault *fault)
{
    if (!fault->where)
        return "next";
    if (fault->cpu == CPU_M68K)
        return fault->where == VDP_H_LEVEL ? "H" : "V";
    return fault->where >= FAULT_ON_CHIP ? fault_source_names[fault->where - FAULT_ON_CHIP]
                                         : mars_level_name(fault->where);
}

static void describe_subject(const struct fault *fault, char *text, size_t text_bytes)
{
    if (fault_is(fault, FAULT_LEVEL_KINDS))
        SAY("'s %s interrupt", interrupt_name(fault));
    if (!fault_is(fault, FAULT_WORD_KINDS))
        return;
    SAY("'s %s COMM", fault_is(fault, FAULT_READ_KINDS) ? "read of" : "write to");
    if (fault->where)
        SAY("%u", (fault_place(fault->cpu, fault->where).offset - MARS_COMM) / 2);
}

void fault_describe(const struct fault *fault, char *text, size_t text_bytes)
{
    static const char *const cpus[] = {"the 68000", "the master", "the slave"};
    /* The amount, if any, stands between the two, as a count of cycles. */
    static const char *const phrases[FAULT_KIND_COUNT][2] = {
        [FAULT_STALL] = {" is held", ""},
        [FAULT_LATE_INTERRUPT] = {" comes", " late"},
        [FAULT_EVICT] = {"'s cache loses"},
        [FAULT_RETAIN] = {"'s cache keeps"},
        [FAULT_SLOW_BUS] = {"'s bus takes", " more for each access"},
        [FAULT_SLOW_FILL] = {"'s fill takes", " more"},
        [FAULT_COMM_DROP] = {" is lost"},
        [FAULT_COMM_LATE] = {" arrives", " late"},
        [FAULT_COMM_DOUBLE] = {" arrives again", " later"},
        [FAULT_COMM_TEAR] = {" arrives with its low byte", " late"},
        [FAULT_LOST_INTERRUPT] = {" is lost"},
        [FAULT_SPURIOUS_INTERRUPT] = {" comes with no cause"},
        [FAULT_ERRATUM] = {" misses a request while it takes a lower one"},
        [FAULT_FIFO_DROP] = {"'s word for the FIFO is lost"},
        [FAULT_BIT_FLIP] = {"'s byte"},
        [FAULT_FREEZE] = {" freezes for", ""},
        [FAULT_COMM_READ_DROP] = {" gives all ones"},
        [FAULT_COMM_READ_LATE] = {" gives the old value for", ""},
        [FAULT_COMM_READ_TEAR] = {" gives the old low byte"},
        [FAULT_WRONG_VECTOR] = {" takes an interrupt through a lower one's vector"},
    };
    const char *const *phrase = phrases[fault->kind];
    SAY("%s", cpus[fault->cpu]);
    describe_subject(fault, text, text_bytes);
    SAY("%s", phrase[0]);
    if (fault->kind == FAULT_FREEZE && !fault->amount)
        SAY(" ever");
    else if (phrase[1])
        SAY(" %u cycle%s%s", fault->amount, text_plural(fault->amount), phrase[1]);
    else if (fault->kind == FAULT_BIT_FLIP)
        SAY(" at 0x%08X has the bits 0x%02X flipped", fault->where, fault->amount);
    else if (fault_is(fault, FAULT_CACHE_KINDS))
        SAY(" the %u bytes from 0x%08X", fault->amount, fault->where);
}
