/* A 32X CPU's lane: what it shares with the others in the first row, and then its call stack. */
#include "cosim/base/text.h"
#include "cosim/check/calls.h"
#include "cosim/mars/map.h"
#include "cosim/page/follower.h"
#include "cosim/report/site.h"
#include "shm/alloc.h"

enum {
    OPEN_ACCESSES = 4,      /* instructions of one loop that can be followed at once */
    BURST_GAP_CYCLES = 400, /* accesses that are closer make one item */
    LINE_BYTES = 16,
    MAX_SUSPECTS = 64,
    SIGNAL_WEIGHT = 4,
    SUSPECT_WEIGHT = 16,
};

struct lane_state {
    struct call_stack stack;
    struct item calls[CALL_MAX_DEPTH]; /* by depth */
    unsigned depth;
    struct item accesses[OPEN_ACCESSES]; /* that may yet go on; a count of 0 is none */
    struct trace_event half;             /* of a 68000's longword; or with no flags */
};

struct console_state {
    struct timelines *timelines;
    struct mars_cart cart;
    uint32_t suspects[MAX_SUSPECTS]; /* the lines of SDRAM that findings name */
    size_t suspect_count;
    struct call_tree tree;
    struct lane_state lanes[CPU_COUNT];
};

static struct mars_place place_of(const struct mars_cart *cart, enum cpu cpu, uint32_t address)
{
    return cpu == CPU_M68K ? mars_map_m68k(cart, address) : mars_map_sh2(address);
}

static void name_address(const struct report *report, enum cpu cpu, uint32_t address,
                         char text[SITE_TEXT_BYTES])
{
    site_symbol(report, cpu, address, text);
    if (!text[0])
        snprintf(text, SITE_TEXT_BYTES, "0x%08X", address);
}

static void name_place(const struct report *report, const struct item *item,
                       char text[SITE_TEXT_BYTES])
{
    struct mars_place place = place_of(&(struct mars_cart){.aden = 1}, item->actor, item->address);
    bool is_register = place.target == MARS_REGISTERS && mars_reg(item->actor, place.offset)->name;
    if (is_register || mars_is_frame(place.target))
        snprintf(text, SITE_TEXT_BYTES, "%s",
                 is_register ? mars_reg(item->actor, place.offset)->name : "frame buffer");
    else
        name_address(report, item->actor, item->address, text);
}

static void describe(const struct report *report, const struct item *item, struct item_words *words)
{
    char subject[SITE_TEXT_BYTES], code[SITE_TEXT_BYTES];
    name_address(report, item->actor, item->pc, code);
    if (item->kind == ITEM_CALL || item->kind == ITEM_HANDLER) {
        name_address(report, item->actor, item->address, words->label);
        if (item->size)
            text_append(words->label, ITEM_TEXT_BYTES, " (level %u)", item->size);
        text_append(words->detail, ITEM_TEXT_BYTES, "%s %s",
                    item->kind == ITEM_CALL ? "called from" : "taken at", code);
        return;
    }
    name_place(report, item, subject);
    int digits = 2 * item->size;
    if (item->kind == ITEM_WAIT)
        text_append(words->label, ITEM_TEXT_BYTES, "polls %s", subject);
    else if (item->count > 1)
        text_append(words->label, ITEM_TEXT_BYTES, "%s %s \u00D7%u",
                    item->kind == ITEM_READ ? "reads" : "writes", subject, item->count);
    else
        text_append(words->label, ITEM_TEXT_BYTES, "%s %s 0x%0*X", subject,
                    item->kind == ITEM_READ ? "is" : "\u2190", digits, item->value);
    text_append(words->detail, ITEM_TEXT_BYTES, "at %s", code);
    if (item->count > 1)
        text_append(words->detail, ITEM_TEXT_BYTES, ", last 0x%0*X", digits, item->value);
}

static void *begin(const struct scenario *scenario, struct timelines *timelines, size_t points)
{
    (void)points;
    const struct report *report = timelines->report;
    struct console_state *state = alloc_zeroed(1, sizeof *state);
    state->timelines = timelines;
    state->cart = (struct mars_cart){.aden = 1, .sdram_window = scenario->wiring.sdram_window};
    for (size_t i = 0; i < report->entry_count && state->suspect_count < MAX_SUSPECTS; i++) {
        const struct finding *finding = &report->entries[i].finding;
        struct mars_place place = place_of(&state->cart, finding->sites[0].cpu, finding->address);
        if (place.target == MARS_SDRAM)
            state->suspects[state->suspect_count++] = place.offset / LINE_BYTES;
    }
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        state->lanes[cpu].stack.cpu = cpu;
    return state;
}

static void end_access(struct console_state *state, struct item *access)
{
    if (access->count)
        timelines_add(state->timelines, access);
    access->count = 0;
}

/* A loop that was skipped has not traced its last passes, so a wait that is cut off lasts until
 * `cut_at`. That is 0 where the CPU has gone on by itself. */
static void end_accesses(struct console_state *state, struct lane_state *lane, uint64_t cut_at)
{
    for (struct item *access = lane->accesses; access < lane->accesses + OPEN_ACCESSES; access++) {
        if (access->kind == ITEM_WAIT)
            access->end = time_max(access->end, cut_at);
        end_access(state, access);
    }
}

static void return_to(struct console_state *state, struct lane_state *lane, unsigned depth,
                      uint64_t time)
{
    for (; lane->depth > depth; lane->depth--) {
        lane->calls[lane->depth].end = time;
        timelines_add(state->timelines, &lane->calls[lane->depth]);
    }
}

static void follow_stack(struct console_state *state, struct lane_state *lane,
                         const struct trace_event *event)
{
    bool is_handler = event->kind == TRACE_INTERRUPT || event->kind == TRACE_EXCEPTION;
    bool enters = is_handler || event->kind == TRACE_CALL;
    calls_follow(&lane->stack, &state->tree, event);
    if (enters || lane->stack.depth < lane->depth)
        end_accesses(state, lane, is_handler ? event->time : 0);
    return_to(state, lane, lane->stack.depth - enters, event->time);
    if (enters)
        lane->calls[++lane->depth] = (struct item){
            .start = event->time,
            .pc = event->pc,
            .address = event->address,
            .kind = is_handler ? ITEM_HANDLER : ITEM_CALL,
            .size = event->kind == TRACE_INTERRUPT ? event->size : 0,
            .actor = event->cpu,
            .row = (uint8_t)lane->stack.depth,
        };
}

/* -1 for an access that is not shown. */
static int weight_of(const struct console_state *state, const struct trace_event *event,
                     struct mars_place place)
{
    if (place.target == MARS_REGISTERS)
        return place.offset < MARS_PWM_CONTROL || place.offset == MARS_FRAME_CONTROL ? SIGNAL_WEIGHT
                                                                                     : 0;
    if (place.target != MARS_SDRAM)
        return mars_is_frame(place.target) || place.target == MARS_MEGA_DRIVE ? 0 : -1;
    for (size_t i = 0; i < state->suspect_count; i++)
        if (state->suspects[i] == place.offset / LINE_BYTES)
            return SUSPECT_WEIGHT;
    return event->cpu == CPU_M68K || event->address & MARS_SH2_THROUGH ? 0 : -1;
}

/* Whether the access goes on with an open item, which then holds it. */
static bool join(struct item *open, const struct item *access, bool in_bulk)
{
    bool is_wait = access->kind == ITEM_READ && open->kind != ITEM_WRITE &&
                   open->pc == access->pc && open->address == access->address &&
                   (open->count == 1 || open->kind == ITEM_WAIT);
    bool is_burst = open->kind == access->kind && access->start - open->end < BURST_GAP_CYCLES &&
                    (open->pc == access->pc || in_bulk) && open->weight == access->weight &&
                    open->address >> 24 == access->address >> 24;
    if (!open->count || !(is_wait || is_burst))
        return false;
    open->kind = is_wait ? ITEM_WAIT : open->kind;
    open->end = access->start;
    open->value = access->value;
    open->count++;
    return true;
}

static void follow_access(struct console_state *state, struct lane_state *lane,
                          const struct trace_event *event)
{
    struct mars_place place = place_of(&state->cart, event->cpu, event->address);
    int weight = event->flags & (TRACE_LITERAL | TRACE_Z80) ? -1 : weight_of(state, event, place);
    if (weight < 0)
        return;
    struct item access = {event->time,
                          event->time,
                          event->pc,
                          event->address,
                          event->value,
                          1,
                          event->kind == TRACE_READ ? ITEM_READ : ITEM_WRITE,
                          event->size,
                          event->cpu,
                          .weight = (uint8_t)weight};
    if (access.kind == ITEM_WRITE && weight > 0 &&
        !(place.target == MARS_REGISTERS && place.offset == MARS_FIFO)) {
        end_accesses(state, lane, 0);
        timelines_add(state->timelines, &access);
        return;
    }
    struct item *oldest = lane->accesses;
    for (struct item *open = lane->accesses; open < lane->accesses + OPEN_ACCESSES; open++) {
        if (join(open, &access, mars_is_frame(place.target)))
            return;
        if (access.kind == ITEM_WRITE && open->kind != ITEM_WRITE && open->weight > 0)
            end_access(state, open);
        oldest = !open->count || (oldest->count && open->end < oldest->end) ? open : oldest;
    }
    end_access(state, oldest);
    *oldest = access;
}

static void follow_half(struct console_state *state, struct lane_state *lane,
                        const struct trace_event *event)
{
    struct trace_event whole = lane->half;
    lane->half = *event;
    if (!whole.flags || whole.pc != event->pc || whole.kind != event->kind)
        return;
    whole.value = whole.address < event->address ? whole.value << 16 | event->value
                                                 : event->value << 16 | whole.value;
    whole.address = (uint32_t)time_min(whole.address, event->address);
    whole.size = 4;
    lane->half.flags = 0;
    follow_access(state, lane, &whole);
}

static void take(void *context, const struct trace_event *event)
{
    if (event->kind >= TRACE_PROFILING)
        return;
    struct console_state *state = context;
    struct lane_state *lane = &state->lanes[event->cpu];
    bool is_wanted = timelines_want(state->timelines, event->time);
    if (event->kind == TRACE_FRAME && !is_wanted)
        end_accesses(state, lane, event->time);
    if (event->kind > TRACE_FILL)
        follow_stack(state, lane, event);
    else if (is_wanted && event->kind <= TRACE_WRITE)
        (event->flags & TRACE_LONG ? follow_half : follow_access)(state, lane, event);
}

static void finish(void *context, uint64_t time, cJSON *plots)
{
    (void)plots;
    struct console_state *state = context;
    for (struct lane_state *lane = state->lanes; lane < state->lanes + CPU_COUNT; lane++) {
        end_accesses(state, lane, time);
        return_to(state, lane, 0, time);
    }
    free(state);
}

const struct follower console_follower = {describe, begin, take, finish};
