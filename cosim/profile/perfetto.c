#include "cosim/profile/perfetto.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/profile/list.h"
#include "cosim/profile/measures.h"

#include <inttypes.h>

enum { MOST_BARS = 500000, MOST_ARROWS = 50000, GAME_FRAME_TRACK = CPU_COUNT + 1 };

/* Those of a strand that have begun and not ended: a chain of calls, and perhaps a wait in it. */
enum { MOST_OPEN = PLACE_MAX_DEPTH + 2 };

struct bar {
    uint64_t start, end;
    const struct place *place;
    bool is_wait;
};

struct open_bars {
    unsigned count;
    uint64_t end;
    struct bar bars[MOST_OPEN];
};

struct arrow {
    struct signal write;
    struct trace_event read;
};

struct perfetto {
    struct open_bars strands[CPU_COUNT][2];
    LIST_OF(struct bar) bars;
    uint64_t least_cycles; /* of a bar that is kept */
    LIST_OF(struct arrow) arrows;
    uint64_t lost_from; /* the time of the first arrow that there was no room for, or 0 */
};

struct perfetto *perfetto_new(void)
{
    return alloc_zeroed(1, sizeof(struct perfetto));
}

void perfetto_free(struct perfetto *perfetto)
{
    if (!perfetto)
        return;
    free(perfetto->bars.items);
    free(perfetto->arrows.items);
    free(perfetto);
}

/* The shortest go first, and so no bar outlives the one around it. */
static void thin_out(struct perfetto *perfetto)
{
    perfetto->least_cycles = 2 * perfetto->least_cycles + !perfetto->least_cycles;
    size_t kept = 0;
    for (size_t i = 0; i < perfetto->bars.count; i++) {
        const struct bar *bar = &perfetto->bars.items[i];
        if (bar->end - bar->start >= perfetto->least_cycles)
            perfetto->bars.items[kept++] = *bar;
    }
    perfetto->bars.count = kept;
}

static void close_bars(struct perfetto *perfetto, struct open_bars *open, unsigned kept)
{
    while (open->count > kept) {
        struct bar bar = open->bars[--open->count];
        bar.end = open->end;
        if (bar.end - bar.start >= perfetto->least_cycles)
            *LIST_GROW(perfetto->bars) = bar;
        while (perfetto->bars.count > MOST_BARS)
            thin_out(perfetto);
    }
}

/* A gap in the rest of the code is a handler, whose bars then lie inside. */
static void on_slice(void *context, const struct slice *slice)
{
    struct perfetto *perfetto = context;
    const struct place *place = slice->place;
    struct open_bars *open = &perfetto->strands[place->function->cpu][place->in_handler];
    struct bar wanted[MOST_OPEN];
    unsigned count = place->depth + 1, kept = 0;
    for (const struct place *outer = place; outer; outer = outer->parent)
        wanted[outer->depth] = (struct bar){slice->start, 0, outer, false};
    if (slice->is_wait)
        wanted[count++] = (struct bar){slice->start, 0, place, true};

    bool goes_on = !place->in_handler || open->end == slice->start;
    while (goes_on && kept < time_min(count, open->count) &&
           open->bars[kept].place == wanted[kept].place &&
           open->bars[kept].is_wait == wanted[kept].is_wait)
        kept++;
    close_bars(perfetto, open, kept);
    for (; open->count < count; open->count++)
        open->bars[open->count] = wanted[open->count];
    open->end = slice->end;
}

static void on_message(void *context, struct signal write, const struct trace_event *read)
{
    struct perfetto *perfetto = context;
    if (perfetto->arrows.count < MOST_ARROWS)
        *LIST_GROW(perfetto->arrows) = (struct arrow){write, *read};
    else if (!perfetto->lost_from)
        perfetto->lost_from = read->time;
}

struct profile_listener perfetto_listener(struct perfetto *perfetto)
{
    return (struct profile_listener){perfetto, on_slice, on_message, NULL};
}

struct writer {
    FILE *stream;
    bool pal;
};

static uint64_t nanoseconds(const struct writer *writer, uint64_t time)
{
    return (uint64_t)((double)time * MCK_PER_M68K / SCLK_PER_M68K * 1e9 /
                      console_mck_hz(writer->pal));
}

static void print_microseconds(const struct writer *writer, const char *key, uint64_t ns)
{
    fprintf(writer->stream, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, ns / 1000, ns % 1000);
}

/* Leaves the event's object open. A name holds no control character. */
static void begin_event(const struct writer *writer, char phase, unsigned track, uint64_t time,
                        const char *name)
{
    fprintf(writer->stream, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"name\":\"", phase, track);
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            fputc('\\', writer->stream);
        fputc(*name, writer->stream);
    }
    fputc('"', writer->stream);
    print_microseconds(writer, "ts", nanoseconds(writer, time));
}

static void begin_bar(const struct writer *writer, unsigned track, uint64_t start, uint64_t end,
                      const char *name)
{
    begin_event(writer, 'X', track, start, name);
    print_microseconds(writer, "dur", nanoseconds(writer, end) - nanoseconds(writer, start));
}

/* Of two that begin together, viewers want the outer first. */
static int compare_bars(const void *left, const void *right)
{
    const struct bar *a = left, *b = right;
    const uint64_t keys[][2] = {{a->start, b->start},
                                {b->end, a->end},
                                {a->place->function->cpu, b->place->function->cpu},
                                {a->place->in_handler, b->place->in_handler},
                                {a->place->depth + a->is_wait, b->place->depth + b->is_wait}};
    return order_by(keys, COUNT_OF(keys));
}

/* Each end of an arrow is bound to a bar of one cycle, which puts it at the very moment. */
static void print_arrow(const struct writer *writer, const struct arrow *arrow, size_t id)
{
    const struct trace_event *read = &arrow->read;
    bool is_interrupt = read->kind == TRACE_INTERRUPT;
    char name[sizeof "0x12345678"] = "CMD";
    if (!is_interrupt)
        snprintf(name, sizeof name, "0x%08X", read->address);
    begin_bar(writer, arrow->write.cpu + 1, arrow->write.time, arrow->write.time + 1, "write");
    fprintf(writer->stream, ",\"args\":{\"pc\":\"0x%08X\"}}", arrow->write.pc);
    begin_event(writer, 's', arrow->write.cpu + 1, arrow->write.time, name);
    fprintf(writer->stream, ",\"cat\":\"message\",\"id\":%zu}", id);

    begin_bar(writer, read->cpu + 1, read->time, read->time + 1,
              is_interrupt ? "interrupt" : "read");
    fprintf(writer->stream, ",\"args\":{\"pc\":\"0x%08X\",\"address\":\"%s\",\"value\":\"0x%X\"}}",
            read->pc, name, read->value);
    begin_event(writer, 'f', read->cpu + 1, read->time, name);
    fprintf(writer->stream, ",\"cat\":\"message\",\"id\":%zu,\"bp\":\"e\"}", id);
}

static void print_frames(const struct writer *writer, const struct profile *profile)
{
    struct pace pace = pace_of(profile, profile->range);
    for (size_t i = pace.first; i < pace.first + pace.count; i++) {
        const struct game_frame *frame = &profile->game_frames[i];
        begin_bar(writer, GAME_FRAME_TRACK, frame[-1].flip_time, frame->flip_time,
                  frame->is_late ? "late frame" : "frame");
        fprintf(writer->stream, ",\"args\":{\"shown in\":%u", frame->shown_in);
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
            fprintf(writer->stream, ",\"critical cycles of %s\":%" PRIu64, cpu_name(cpu),
                    frame->path_cycles[cpu]);
        fputs("}}", writer->stream);
    }
    for (size_t frame = profile->range.first; frame < profile->range.end; frame++) {
        begin_event(writer, 'C', GAME_FRAME_TRACK, frame_start_time(frame, profile->pal), "load");
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
            fprintf(writer->stream, "%s\"%s\":%.1f", cpu ? "," : ",\"args\":{", cpu_name(cpu),
                    load_in_frame(profile, cpu, frame));
        fputs("}}", writer->stream);
    }
}

static char *describe_loss(const struct perfetto *perfetto, bool pal)
{
    char text[200] = "";
    if (perfetto->least_cycles)
        text_append(text, sizeof text, "calls of under %" PRIu64 " cycles", perfetto->least_cycles);
    if (perfetto->lost_from)
        text_append(text, sizeof text, "%sarrows from frame %" PRIu64 " on", *text ? " and " : "",
                    frame_at_time(perfetto->lost_from, pal));
    return *text ? text_format("%s are left out", text) : NULL;
}

char *perfetto_print(FILE *stream, struct perfetto *perfetto, const struct profile *profile)
{
    const struct writer writer = {stream, profile->pal};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"32X\"}}",
          stream);
    for (unsigned track = 1; track <= GAME_FRAME_TRACK; track++) {
        begin_event(&writer, 'M', track, 0, "thread_name");
        fprintf(stream, ",\"args\":{\"name\":\"%s\"}}",
                track == GAME_FRAME_TRACK ? "game frames" : cpu_name(track - 1));
    }
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        close_bars(perfetto, &perfetto->strands[cpu][0], 0);
        close_bars(perfetto, &perfetto->strands[cpu][1], 0);
    }
    if (perfetto->bars.count)
        qsort(perfetto->bars.items, perfetto->bars.count, sizeof(struct bar), compare_bars);
    for (size_t i = 0; i < perfetto->bars.count; i++) {
        const struct bar *bar = &perfetto->bars.items[i];
        const struct function *function = bar->place->function;
        begin_bar(&writer, function->cpu + 1, bar->start, bar->end,
                  bar->is_wait ? "(waiting)" : function->name);
        fputc('}', stream);
    }
    uint64_t first_time = frame_start_time(profile->range.first, profile->pal);
    for (size_t i = 0; i < perfetto->arrows.count; i++)
        if (perfetto->arrows.items[i].write.time >= first_time)
            print_arrow(&writer, &perfetto->arrows.items[i], i + 1);
    print_frames(&writer, profile);
    fputs("\n]}\n", stream);
    return describe_loss(perfetto, profile->pal);
}
