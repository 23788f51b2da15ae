#include "cosim/profile/listing.h"

#include "cosim/base/address.h"
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/input/cpus.h"
#include "cosim/input/word.h"
#include "cosim/mars/map.h"
#include "cosim/profile/list.h"
#include "cosim/profile/target.h"
#include "cosim/report/site.h"

#include <inttypes.h>

enum subject { READS, WRITES, INTERRUPTS, CALLS, INSTRUCTIONS, NO_SUBJECT };
static const char *const subject_names[] = {"reads", "writes",       "interrupts",
                                            "calls", "instructions", NULL};

enum region { COMM, REGISTERS, SDRAM, FRAME_BUFFER, CARTRIDGE, NO_REGION };
static const char *const region_names[] = {"comm",         "registers", "sdram",
                                           "frame-buffer", "rom",       NULL};

enum { BUS_SUBJECTS = 1 << READS | 1 << WRITES | 1 << INTERRUPTS };

struct cpu_filter {
    LIST_OF(struct extent) extents;
    struct trace_event last; /* that was listed */
    uint64_t repeats;        /* of that, since */
};

struct listing {
    struct report names; /* for its symbols */
    FILE *stream;
    unsigned cpus, subjects, regions; /* sets */
    bool has_places;
    struct cpu_filter filters[CPU_COUNT];
    uint64_t full_at; /* the time at which it reached its limit, or 0 */
};

static bool add_place(struct listing *listing, const char *word, struct error *err)
{
    bool any = false;
    struct error cause;
    for (enum cpu cpu = CPU_COUNT; cpu--;) {
        struct extent extent;
        if (extent_read(listing->names.symbols, cpu, word, &extent, &cause)) {
            *LIST_GROW(listing->filters[cpu].extents) = extent;
            any = true;
        }
    }
    return any ||
           error_set(err,
                     "\"%.64s\" is not a CPU, a symbol, an address, or one of reads, writes, "
                     "interrupts, calls, instructions, comm, registers, sdram, "
                     "frame-buffer and rom",
                     word);
}

static bool add_word(struct listing *listing, const char *word, struct error *err)
{
    int subject = word_find(word, subject_names), region = word_find(word, region_names);
    listing->cpus |= cpus_named(word);
    listing->subjects |= subject >= 0 ? 1U << subject : 0;
    listing->regions |= region >= 0 ? 1U << region : 0;
    if (cpus_named(word) || subject >= 0)
        return true;
    listing->has_places = true;
    return region >= 0 || add_place(listing, word, err);
}

struct listing *listing_new(const char *filter, struct symbols *const *symbols, bool pal,
                            struct error *err)
{
    struct listing *listing = alloc_zeroed(1, sizeof *listing);
    listing->names = (struct report){.symbols = symbols, .pal = pal};
    char *copy = filter ? text_format("%s", filter) : NULL;
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = add_word(listing, text_trim(strsep(&rest, ",")), err);
    free(copy);
    listing->cpus = listing->cpus ? listing->cpus : (1U << CPU_COUNT) - 1;
    listing->subjects = listing->subjects ? listing->subjects : BUS_SUBJECTS;
    if (ok)
        return listing;
    listing_free(listing);
    return NULL;
}

void listing_free(struct listing *listing)
{
    for (enum cpu cpu = 0; listing && cpu < CPU_COUNT; cpu++)
        free(listing->filters[cpu].extents.items);
    free(listing);
}

/* A cache hit is no bus event, and which hits are traced varies with the schedule. */
static enum subject subject_of(const struct trace_event *event)
{
    switch (event->kind) {
    case TRACE_READ:
    case TRACE_FETCH:
        return event->flags & TRACE_HIT ? NO_SUBJECT : READS;
    case TRACE_WRITE:
        return WRITES;
    case TRACE_INTERRUPT:
    case TRACE_EXCEPTION:
    case TRACE_RESUME:
        return INTERRUPTS;
    case TRACE_CALL:
    case TRACE_RETURN:
        return CALLS;
    default:
        return event->kind == TRACE_STEP ? INSTRUCTIONS : NO_SUBJECT;
    }
}

static struct mars_place place_of(enum cpu cpu, uint32_t address)
{
    static const struct mars_cart in_use = {.aden = 1};
    return cpu == CPU_M68K ? mars_map_m68k(&in_use, address) : mars_map_sh2(address);
}

static unsigned regions_of(struct mars_place place)
{
    if (place.target == MARS_REGISTERS)
        return 1U << REGISTERS | (unsigned)mars_is_comm(place.offset) << COMM;
    return 1U << (place.target == MARS_SDRAM       ? SDRAM
                  : place.target == MARS_CARTRIDGE ? CARTRIDGE
                  : mars_is_frame(place.target)    ? FRAME_BUFFER
                                                   : NO_REGION);
}

static bool covers(const struct cpu_filter *filter, enum cpu cpu, uint32_t address, unsigned size)
{
    address = address_canonical(cpu, address);
    for (size_t i = 0; i < filter->extents.count; i++)
        if (address <= filter->extents.items[i].last &&
            address + (size - 1) >= filter->extents.items[i].first)
            return true;
    return false;
}

/* A symbol or an address matches what is reached, and also the instruction that reaches it. */
static bool is_wanted(const struct listing *listing, const struct trace_event *event,
                      enum subject subject)
{
    const struct cpu_filter *filter = &listing->filters[event->cpu];
    uint32_t address = subject == INSTRUCTIONS ? event->pc : event->address;
    if (!(listing->cpus >> event->cpu & 1) || !(listing->subjects >> subject & 1))
        return false;
    return !listing->has_places ||
           (listing->regions & regions_of(place_of(event->cpu, address)) &&
            subject != INTERRUPTS) ||
           covers(filter, event->cpu, address, subject <= WRITES ? event->size : 1) ||
           covers(filter, event->cpu, event->pc, 1);
}

static void print_line(const struct listing *listing, const struct trace_event *event,
                       const char *text)
{
    bool pal = listing->names.pal;
    fprintf(listing->stream, "%6" PRIu64 " %4" PRIu64 " %12" PRIu64 " %s %08X  ",
            frame_at_time(event->time, pal),
            time_to_mck(event->time) / LINE_MCK % console_lines(pal), event->time,
            cpu_name(event->cpu), event->pc);
    char symbol[SITE_TEXT_BYTES] = "";
    if (!(event->flags & TRACE_Z80) || event->kind > TRACE_FETCH)
        site_symbol(&listing->names, event->cpu, event->pc, symbol);
    text_print(listing->stream, *symbol ? "%-48s ; %s\n" : "%s%s\n", text, symbol);
}

static void print_instruction(const struct listing *listing, const struct profiler *profiler,
                              const struct trace_event *event)
{
    struct finding_site site = {.cpu = event->cpu, .pc = event->pc};
    for (uint16_t word; site.code_bytes < sizeof site.code &&
                        profiler_code(profiler, site.cpu, site.pc + site.code_bytes, &word);
         site.code_bytes += 2)
        store16(site.code + site.code_bytes, word);
    char text[SITE_TEXT_BYTES];
    site_instruction(&site, text);
    print_line(listing, event, text);
}

static void describe(const struct listing *listing, const struct trace_event *event, char *text,
                     size_t size)
{
    static const char *const verbs[] = {
        [TRACE_READ] = "read",     [TRACE_WRITE] = "write",         [TRACE_FETCH] = "fetch",
        [TRACE_CALL] = "call",     [TRACE_INTERRUPT] = "interrupt", [TRACE_EXCEPTION] = "exception",
        [TRACE_RETURN] = "return", [TRACE_RESUME] = "resume"};
    bool is_access = event->kind <= TRACE_FETCH;
    text_append(text, size, "%s%s",
                !is_access                 ? ""
                : event->flags & TRACE_DMA ? "dma-"
                : event->flags & TRACE_Z80 ? "z80-"
                                           : "",
                verbs[event->kind]);
    if (is_access)
        text_append(text, size, "%u %08X %0*X", 8 * event->size, event->address, 2 * event->size,
                    event->value);
    else
        text_append(text, size, " %08X", event->address);
    if (event->kind == TRACE_INTERRUPT || event->kind == TRACE_EXCEPTION)
        text_append(text, size, " vector %u level %u", event->value, event->size);

    char symbol[SITE_TEXT_BYTES];
    struct mars_place place = place_of(event->cpu, event->address);
    const char *name =
        place.target == MARS_REGISTERS ? mars_reg(event->cpu, place.offset)->name : NULL;
    site_symbol(&listing->names, event->cpu, event->address, symbol);
    if (name || *symbol)
        text_append(text, size, " %s", name ? name : symbol);
}

static void end_repeats(const struct listing *listing, struct cpu_filter *filter)
{
    if (!filter->repeats)
        return;
    fprintf(listing->stream,
            "%24s %s %08X  (that read %" PRIu64 " more time%s, until %" PRIu64 ")\n", "",
            cpu_name(filter->last.cpu), filter->last.pc, filter->repeats,
            text_plural(filter->repeats), filter->last.time);
    filter->repeats = 0;
}

static void on_event(void *context, const struct profiler *profiler,
                     const struct trace_event *event)
{
    struct listing *listing = context;
    struct cpu_filter *filter = &listing->filters[event->cpu];
    enum subject subject = subject_of(event);
    if (listing->full_at || !is_wanted(listing, event, subject))
        return;
    struct trace_event last = filter->last;
    last.time = event->time;
    bool repeats = subject == READS && memcmp(&last, event, sizeof last) == 0;
    if (!repeats)
        end_repeats(listing, filter);
    filter->last = *event;
    filter->repeats += repeats;
    if (subject == INSTRUCTIONS) {
        print_instruction(listing, profiler, event);
    } else if (!repeats) {
        char text[2 * SITE_TEXT_BYTES] = "";
        describe(listing, event, text, sizeof text);
        print_line(listing, event, text);
    }
    if (!repeats && ftell(listing->stream) >= (long)LISTING_LIMIT_MIB << 20)
        listing->full_at = event->time;
}

struct profile_listener listing_attach(struct listing *listing, FILE *stream,
                                       struct profiling cpus[CPU_COUNT])
{
    listing->stream = stream;
    fputs("#frame line        cycle cpu  pc        event\n", stream);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        cpus[cpu].traces_steps = listing->cpus >> cpu & listing->subjects >> INSTRUCTIONS & 1;
    return (struct profile_listener){.context = listing, .event = on_event};
}

char *listing_finish(struct listing *listing)
{
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        end_repeats(listing, &listing->filters[cpu]);
    if (!listing->full_at)
        return NULL;
    char *loss = text_format("it reached its limit of %d MiB in frame %" PRIu64, LISTING_LIMIT_MIB,
                             frame_at_time(listing->full_at, listing->names.pal));
    fprintf(listing->stream, "# The trace ends here: %s.\n", loss);
    return loss;
}
