#include "cosim/stress/survey.h"

#include "cosim/m68k/m68k.h"
#include "cosim/mars/map.h"
#include "cosim/mars/regs.h"
#include "cosim/sh2/state.h"
#include "cosim/stress/dice.h"
#include "shm/alloc.h"

#include <string.h>

enum {
    /* A cell is what counts as one variable: a longword of SDRAM, or a register. */
    SDRAM_CELLS = MARS_SDRAM_BYTES / 4,
    CELL_COUNT = SDRAM_CELLS + MARS_OFFSET_END / 2,
    SH2_BUS_END = 0x40000000,
    MAX_NESTING = 16,
    RECENT_ACCESSES = 16,
    DMA_PAUSE_CYCLES = 4096, /* a longer one begins another transfer */
    UNAIMED_FLAGS = TRACE_STACK | TRACE_LITERAL | TRACE_Z80,
};

/* One pass of a target. */
struct touch {
    uint64_t time;
    struct target *target; /* NULL if there was none */
};

struct cell {
    uint32_t run; /* the rest is of this run only */
    uint32_t value;
    uint64_t epochs[CPU_COUNT]; /* of each CPU's last read */
    struct touch write, reads[CPU_COUNT];
    struct target *readers[CPU_COUNT]; /* each CPU's absence from the last write */
};

struct line {
    uint64_t filled_at;
    bool is_stale;
};

struct handler {
    uint64_t entered_at;
    uint8_t level; /* 0 for an exception */
};

struct walker {
    uint64_t epoch; /* advances with all that a waiting loop does not do */
    uint64_t dma_at;
    struct handler handlers[MAX_NESTING], last_handler;
    uint64_t resumed_at; /* from the last handler */
    unsigned depth;
    struct touch recent[RECENT_ACCESSES];
    unsigned recent_count;
};

struct survey {
    uint32_t delay_cycles, run;
    struct wiring wiring;
    uint64_t from;
    struct dice dice;
    struct walker walkers[CPU_COUNT];
    struct targets targets;
    uint64_t epochs[TARGETS_LIMIT]; /* of each target's last pass */
    struct line lines[2][MARS_SDRAM_BYTES / SH2_LINE_BYTES];
    struct cell cells[CELL_COUNT];
};

struct survey *survey_new(uint32_t delay_cycles, struct wiring wiring)
{
    struct survey *survey = alloc_zeroed(1, sizeof *survey);
    survey->delay_cycles = delay_cycles;
    survey->wiring = wiring;
    return survey;
}

void survey_begin(struct survey *survey, uint64_t from, uint64_t seed)
{
    survey->run++;
    survey->from = from;
    survey->dice = (struct dice){.seed = seed};
    targets_clear(&survey->targets);
    memset(survey->lines, 0, sizeof survey->lines);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        survey->walkers[cpu] = (struct walker){.epoch = 1};
}

uint64_t survey_start(const struct survey *survey)
{
    return survey->from;
}

/* Targets are told apart by their instruction, and by their level if they have one. An instruction
 * that makes several sorts of access is one target, of the most particular sort. */
static struct target *find(struct survey *survey, enum target_sort sort, enum cpu cpu, uint32_t pc,
                           uint32_t where, enum target_rank rank)
{
    bool has_level = sort == TARGET_INTERRUPT || sort == TARGET_REQUEST || sort == TARGET_WINDOW ||
                     sort == TARGET_HANDLER;
    enum target_sort family = target_is_access(sort) ? TARGET_ACCESS : sort;
    struct target like = {
        .key = (uint64_t)pc << 32 | (has_level ? where : 0) << 16 | family << 8 | cpu,
        .pc = pc,
        .where = where,
        .gap_cycles = GAP_UNKNOWN,
        .sort = sort,
        .cpu = cpu,
        .rank = rank,
    };
    struct target *target = targets_find(&survey->targets, &like);
    if (target && sort > target->sort) {
        target->sort = sort;
        target->where = where;
    }
    return target;
}

static void promote(struct target *target, enum target_rank rank)
{
    if (target && rank < target->rank)
        target->rank = rank;
}

static struct touch pass(struct survey *survey, struct target *target, uint64_t time)
{
    if (!target)
        return (struct touch){0};
    if (target->passes++ == 0)
        target->times[TARGET_FIRST] = target->times[TARGET_CLOSEST] = time;
    if (dice_below(&survey->dice, time_max(target->passes, 1)) == 0)
        target->times[TARGET_ANY] = time;
    target->times[TARGET_LAST] = time;
    return (struct touch){time, target};
}

/* Something that conflicts with the touch came `gap` after it. */
static void note_gap(const struct survey *survey, struct touch touch, uint64_t gap)
{
    if (!touch.target || gap >= touch.target->gap_cycles)
        return;
    touch.target->gap_cycles = (uint32_t)gap;
    touch.target->times[TARGET_CLOSEST] = touch.time;
    promote(touch.target, gap < survey->delay_cycles ? RANK_THIN : RANK_SHARED);
}

static void note_conflict(const struct survey *survey, struct touch earlier, struct touch later)
{
    if (!earlier.target || !later.target || earlier.target->cpu == later.target->cpu)
        return;
    note_gap(survey, earlier, later.time - earlier.time);
    promote(later.target, RANK_SHARED);
}

static struct cell *cell_at(struct survey *survey, struct mars_place place)
{
    if (place.target != MARS_SDRAM && place.target != MARS_REGISTERS)
        return NULL;
    /* A CMD request and its clearing change one flag. */
    if (place.target == MARS_REGISTERS && place.offset / 2 == MARS_CLEAR_CMD / 2)
        place.offset = MARS_CMD;
    struct cell *cell = &survey->cells[place.target == MARS_SDRAM ? place.offset / 4
                                                                  : SDRAM_CELLS + place.offset / 2];
    if (cell->run != survey->run)
        *cell = (struct cell){.run = survey->run};
    return cell;
}

static struct mars_place place_of(const struct survey *survey, const struct trace_event *event)
{
    if (event->cpu != CPU_M68K)
        return event->address < SH2_BUS_END ? mars_map_sh2(event->address) : (struct mars_place){0};
    if (survey->wiring.sdram_window == wiring_window_at(event->address))
        return (struct mars_place){MARS_SDRAM, event->address % MARS_SDRAM_BYTES};
    uint32_t offset = (event->address & M68K_ADDRESS_MASK) - MARS_M68K_REGISTERS;
    return (struct mars_place){offset < MARS_SYSTEM_END ? MARS_REGISTERS : MARS_NOTHING, offset};
}

static bool is_register(struct mars_place place, enum mars_offset offset)
{
    return place.target == MARS_REGISTERS && place.offset / 2 == offset / 2;
}

static struct target *find_access(struct survey *survey, const struct trace_event *event,
                                  struct mars_place place)
{
    enum target_sort sort = TARGET_ACCESS;
    bool in_registers = place.target == MARS_REGISTERS;
    if (event->kind == TRACE_WRITE && in_registers && mars_is_comm(place.offset))
        sort = TARGET_COMM_WRITE;
    else if (event->kind == TRACE_WRITE && event->cpu == CPU_M68K && is_register(place, MARS_FIFO))
        sort = TARGET_FIFO_WRITE;
    return find(survey, sort, event->cpu, event->pc, event->address,
                in_registers ? RANK_SHARED : RANK_OTHER);
}

static struct touch pass_access(struct survey *survey, struct target *target, uint64_t time)
{
    struct touch touch = pass(survey, target, time);
    struct walker *walker = &survey->walkers[target->cpu];
    survey->epochs[target - survey->targets.items] = walker->epoch;
    if (walker->depth == 0)
        walker->recent[walker->recent_count++ % RECENT_ACCESSES] = touch;
    return touch;
}

static void take_read(struct survey *survey, const struct trace_event *event,
                      struct mars_place place)
{
    uint64_t epoch = survey->walkers[event->cpu].epoch;
    struct cell *cell = cell_at(survey, place);
    struct target *target = find_access(survey, event, place);
    if (!target)
        return;
    bool is_repeat = target->passes && survey->epochs[target - survey->targets.items] == epoch;
    if (is_repeat && (!cell || cell->epochs[event->cpu] == epoch))
        return;
    struct touch touch = pass_access(survey, target, event->time);
    if (!cell)
        return;
    note_conflict(survey, cell->write, touch);
    cell->reads[event->cpu] = touch;
    cell->epochs[event->cpu] = epoch;
}

/* A reader that is away from this write until the next misses a value. */
static void write_cell(struct survey *survey, struct cell *cell, struct touch touch,
                       const struct trace_event *event)
{
    note_conflict(survey, cell->write, touch);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        note_conflict(survey, cell->reads[cpu], touch);
        if (cpu != event->cpu && cell->value != event->value)
            note_gap(survey, (struct touch){cell->write.time, cell->readers[cpu]},
                     event->time - cell->write.time);
        cell->readers[cpu] = NULL;
        if (cpu == event->cpu || !cell->epochs[cpu])
            continue;
        cell->readers[cpu] =
            find(survey, TARGET_READER, cpu, event->pc, event->address, RANK_SHARED);
        pass(survey, cell->readers[cpu], event->time);
        struct fault_place place = fault_place(event->cpu, event->address);
        if (place.memory == FAULT_IN_COMM && cell->value != event->value)
            pass(survey,
                 find(survey, TARGET_COMM_READER, cpu, event->pc,
                      fault_register_address(cpu, place.offset & ~1U), RANK_SHARED),
                 event->time);
    }
    cell->write = (struct touch){event->time, touch.target};
    cell->value = event->value;
}

static void write_behind_caches(struct survey *survey, const struct trace_event *event,
                                uint32_t offset)
{
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++) {
        struct line *line = &survey->lines[cpu - CPU_MSH2][offset / SH2_LINE_BYTES];
        if ((cpu == event->cpu && !(event->flags & TRACE_DMA)) || !line->filled_at ||
            line->is_stale)
            continue;
        line->is_stale = true;
        pass(survey,
             find(survey, TARGET_CACHED, cpu, event->pc, MARS_SH2_SDRAM + offset, RANK_SHARED),
             event->time);
    }
}

static void note_window(struct survey *survey, const struct trace_event *event)
{
    const struct walker *walker = &survey->walkers[event->cpu];
    struct handler handler = walker->last_handler;
    uint64_t gap = event->time - walker->resumed_at;
    if (walker->depth || !handler.level || gap >= survey->delay_cycles || event->cpu == CPU_M68K)
        return;
    struct target *target =
        find(survey, TARGET_WINDOW, event->cpu, event->pc, handler.level, RANK_SHARED);
    note_gap(survey, pass(survey, target, handler.entered_at), gap);
}

static void take_write(struct survey *survey, const struct trace_event *event,
                       struct mars_place place)
{
    struct target *target = find_access(survey, event, place);
    struct touch touch = target ? pass_access(survey, target, event->time) : (struct touch){0};
    struct cell *cell = cell_at(survey, place);
    if (cell) {
        write_cell(survey, cell, touch, event);
        note_window(survey, event);
    }
    if (place.target == MARS_SDRAM)
        write_behind_caches(survey, event, place.offset);
    if (is_register(place, MARS_FILL_DATA))
        pass(survey, find(survey, TARGET_FILL, event->cpu, event->pc, 0, RANK_SHARED), event->time);
}

static void take_dma(struct survey *survey, const struct trace_event *event,
                     struct mars_place place)
{
    struct walker *walker = &survey->walkers[event->cpu];
    if (event->cpu == CPU_M68K)
        return;
    if (event->time - walker->dma_at > DMA_PAUSE_CYCLES)
        pass(survey, find(survey, TARGET_DMA, event->cpu, 0, 0, RANK_THIN), event->time);
    walker->dma_at = event->time;
    if (event->kind == TRACE_WRITE && place.target == MARS_SDRAM)
        write_behind_caches(survey, event, place.offset);
}

static void take_access(struct survey *survey, const struct trace_event *event)
{
    struct mars_place place = place_of(survey, event);
    if (event->flags & TRACE_DMA) {
        take_dma(survey, event, place);
    } else if (event->flags & TRACE_Z80 && event->kind == TRACE_WRITE && cell_at(survey, place)) {
        /* No fault holds the Z80, but its readers can be away. */
        write_cell(survey, cell_at(survey, place), (struct touch){0}, event);
    } else if (event->flags & UNAIMED_FLAGS) {
        return;
    } else if (event->kind == TRACE_WRITE) {
        take_write(survey, event, place);
        survey->walkers[event->cpu].epoch++;
    } else if (!(event->flags & TRACE_HIT) && place.target != MARS_CARTRIDGE) {
        take_read(survey, event, place);
    }
}

static void take_fill(struct survey *survey, const struct trace_event *event)
{
    struct mars_place place = place_of(survey, event);
    if (place.target != MARS_SDRAM)
        return;
    struct line *line = &survey->lines[event->cpu - CPU_MSH2][place.offset / SH2_LINE_BYTES];
    if (line->is_stale) {
        struct target *target =
            find(survey, TARGET_REFILLED, event->cpu, event->pc, event->address, RANK_SHARED);
        if (target && !target->passes)
            target->gap_cycles = (uint32_t)time_min(event->time - line->filled_at, INT32_MAX);
        if (target && target->where == event->address)
            pass(survey, target, line->filled_at);
    }
    *line = (struct line){.filled_at = event->time};
}

/* Any of the last accesses, if it is held, takes the interrupt just before it. */
static void enter_handler(struct survey *survey, const struct trace_event *event)
{
    struct walker *walker = &survey->walkers[event->cpu];
    uint8_t level = event->kind == TRACE_INTERRUPT ? event->size : 0;
    walker->epoch++;
    if (walker->depth < MAX_NESTING)
        walker->handlers[walker->depth++] = (struct handler){event->time, level};
    if (!level)
        return;
    for (unsigned i = 0; i < RECENT_ACCESSES; i++) {
        uint64_t gap = event->time - walker->recent[i].time;
        if (gap < survey->delay_cycles)
            note_gap(survey, walker->recent[i], gap);
    }
    enum target_sort sort = event->cpu == CPU_M68K ? TARGET_REQUEST : TARGET_INTERRUPT;
    pass(survey, find(survey, sort, event->cpu, 0, level, RANK_THIN), event->time);
}

static void leave_handler(struct survey *survey, const struct trace_event *event)
{
    struct walker *walker = &survey->walkers[event->cpu];
    if (walker->depth == 0)
        return;
    struct handler handler = walker->handlers[--walker->depth];
    if (!handler.level)
        return;
    walker->last_handler = handler;
    walker->resumed_at = event->time;
    pass(survey, find(survey, TARGET_HANDLER, event->cpu, 0, handler.level, RANK_SHARED),
         handler.entered_at + dice_below(&survey->dice, event->time - handler.entered_at + 1));
}

static void take_start(struct survey *survey, const struct trace_event *event)
{
    survey->walkers[event->cpu].depth = 0;
    pass(survey, find(survey, TARGET_BOOT, event->cpu, 0, 0, RANK_THIN), event->time);
    pass(survey, find(survey, TARGET_BOOT, CPU_M68K, 0, 0, RANK_THIN), event->time);
}

void survey_feed(void *context, const struct trace_event *events, size_t count)
{
    struct survey *survey = context;
    for (const struct trace_event *event = events; event < events + count; event++) {
        if (survey->from == TIME_NEVER && event->kind == TRACE_START && event->cpu != CPU_M68K)
            survey->from = event->time;
        if (event->time < survey->from)
            continue;
        if (event->kind == TRACE_READ || event->kind == TRACE_WRITE)
            take_access(survey, event);
        else if (event->kind == TRACE_FILL)
            take_fill(survey, event);
        else if (event->kind == TRACE_MASK || event->kind == TRACE_HALT)
            take_read(survey, event, (struct mars_place){0});
        else if (event->kind == TRACE_INTERRUPT || event->kind == TRACE_EXCEPTION)
            enter_handler(survey, event);
        else if (event->kind == TRACE_REQUEST && event->size)
            pass(survey,
                 find(survey, TARGET_REQUEST, event->cpu, 0, FAULT_ON_CHIP + event->value,
                      RANK_THIN),
                 event->time);
        else if (event->kind == TRACE_RESUME)
            leave_handler(survey, event);
        else if (event->kind == TRACE_START)
            take_start(survey, event);
        else if (event->kind == TRACE_POINT)
            pass(survey, find(survey, TARGET_POINT, event->cpu, event->pc, event->value, RANK_THIN),
                 event->time);
    }
}

static void add_suspect(struct survey *survey, enum target_sort sort, enum cpu cpu,
                        const struct finding_site *site, uint64_t gap)
{
    if (site->time < survey->from)
        return;
    struct target *target = find(survey, sort, cpu, site->pc, 0, RANK_RACE);
    promote(target, RANK_RACE);
    note_gap(survey, pass(survey, target, site->time), gap);
}

const struct targets *survey_finish(struct survey *survey, const struct report *report)
{
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct finding *race = &report->entries[i].finding;
        const struct finding_site *later = &race->sites[0], *earlier = &race->sites[1];
        if (race->type->kind == FINDING_RACE && race->site_count > 1)
            add_suspect(survey, TARGET_ACCESS, earlier->cpu, earlier, later->time - earlier->time);
    }
    for (size_t i = 0; i < report->handshake_count; i++) {
        const struct handshake *handshake = &report->handshakes[i];
        if (handshake->slack_cycles < survey->delay_cycles)
            add_suspect(survey, TARGET_READER, handshake->wait.cpu, &handshake->signal,
                        handshake->slack_cycles + handshake->max_latency_cycles);
    }
    return &survey->targets;
}
