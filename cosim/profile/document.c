#include "cosim/profile/document.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/mars/regs.h"
#include "cosim/profile/list.h"
#include "cosim/profile/measures.h"
#include "cosim/profile/table.h"
#include "cosim/report/site.h"

#include <math.h>
#include <stdlib.h>

enum { HOT_SPOTS = 20 };

static void add_figure(cJSON *object, const char *key, double number)
{
    cJSON_AddNumberToObject(object, key, measure_rounded(number));
}

static void add_split(cJSON *object, const char *key, const struct split *split)
{
    cJSON *cycles = cJSON_AddObjectToObject(object, key);
    document_add_count(cycles, "total", split_total(split));
    document_add_count(cycles, "busy", split_busy(split));
    for (enum use use = 0; use < USE_COUNT; use++)
        document_add_count(cycles, use_names[use], split->cycles[use]);
}

static void fill_code(cJSON *object, const struct report *report, enum cpu cpu, uint32_t pc)
{
    struct site_call calls[SITE_MAX_CALLS];
    size_t count = site_stack(report, &(struct finding_site){.cpu = cpu, .pc = pc}, calls);
    document_add_address(object, "pc", pc);
    document_add_text(object, "symbol", *calls[count - 1].symbol ? calls[count - 1].symbol : NULL);
    document_add_text(object, "file", calls[0].file);
    if (calls[0].file)
        document_add_count(object, "line", calls[0].line);
}

static void add_site(cJSON *object, const char *key, const struct report *report, enum cpu cpu,
                     uint32_t pc)
{
    cJSON *site = cJSON_AddObjectToObject(object, key);
    document_add_text(site, "cpu", cpu_name(cpu));
    fill_code(site, report, cpu, pc);
}

static void fill_function(cJSON *object, const struct function *function)
{
    document_add_text(object, "name", function->name);
    if (function->address != NO_ADDRESS)
        document_add_address(object, "address", function->address);
    document_add_count(object, "calls", function->calls);
    add_split(object, "self", &function->self);
    add_split(object, "with_callees", &function->total);
    document_add_count(object, "critical_cycles", function->critical_cycles);
    cJSON *callers = cJSON_AddArrayToObject(object, "callers");
    for (size_t i = 0; i < function->caller_count; i++) {
        cJSON *caller = document_append_object(callers);
        document_add_text(caller, "name", function->callers[i].function->name);
        document_add_count(caller, "calls", function->callers[i].calls);
        document_add_count(caller, "busy_cycles", function->callers[i].busy_cycles);
    }
}

static int compare_stretches(const void *left, const void *right)
{
    const struct stretch *a = *(struct stretch *const *)left, *b = *(struct stretch *const *)right;
    const uint64_t keys[][2] = {
        {split_busy(&b->split), split_busy(&a->split)}, {a->start, b->start}, {a->end, b->end}};
    return order_by(keys, COUNT_OF(keys));
}

/* The dearest stretches of code, whoever called them. */
static void add_hot_spots(cJSON *object, const struct profile *profile, const struct report *report,
                          enum cpu cpu)
{
    struct table merged = {0};
    for (size_t i = 0; i < profile->stretch_count; i++) {
        const struct stretch *stretch = &profile->stretches[i];
        if (stretch->place->function->cpu != cpu || !split_busy(&stretch->split))
            continue;
        struct table_key key = {stretch->start, stretch->end};
        struct stretch *sum = table_find(&merged, key);
        if (!sum) {
            sum = table_add(&merged, key, sizeof *sum);
            *sum = (struct stretch){.start = stretch->start, .end = stretch->end};
        }
        sum->count += stretch->count;
        split_add(&sum->split, &stretch->split);
    }
    if (merged.count)
        qsort(merged.items, merged.count, sizeof *merged.items, compare_stretches);

    cJSON *list = cJSON_AddArrayToObject(object, "hot_spots");
    for (size_t i = 0; i < time_min(merged.count, HOT_SPOTS); i++) {
        const struct stretch *stretch = merged.items[i];
        cJSON *spot = document_append_object(list);
        fill_code(spot, report, cpu, stretch->start);
        document_add_address(spot, "last_pc", stretch->end);
        document_add_count(spot, "runs", stretch->count);
        add_split(spot, "cycles", &stretch->split);
    }
    table_free(&merged);
}

static void add_cache_side(cJSON *cache, const char *key, uint64_t cached, uint64_t misses,
                           uint64_t uncached)
{
    cJSON *side = cJSON_AddObjectToObject(cache, key);
    uint64_t hits = cached - time_min(misses, cached);
    document_add_count(side, "hits", hits);
    document_add_count(side, "misses", misses);
    document_add_count(side, "uncached", uncached);
    add_figure(side, "hit_percent", hits + misses ? percent_of(hits, hits + misses) : NAN);
}

static void add_interrupts(cJSON *object, const struct cpu_profile *own)
{
    cJSON *list = cJSON_AddArrayToObject(object, "interrupts");
    for (const struct interrupt_source *source = own->interrupts;
         source < own->interrupts + INTERRUPT_SOURCES; source++) {
        if (!source->count)
            continue;
        cJSON *entry = document_append_object(list);
        document_add_text(entry, "source", source->name);
        document_add_count(entry, "count", source->count);
        if (!source->timed)
            continue;
        cJSON *latency = cJSON_AddObjectToObject(entry, "latency_cycles");
        document_add_count(latency, "least", source->least_latency);
        add_figure(latency, "mean", (double)source->total_latency / (double)source->timed);
        document_add_count(latency, "most", source->most_latency);
    }
}

static void fill_cpu(cJSON *object, const struct profile *profile, const struct report *report,
                     enum cpu cpu)
{
    const struct cpu_profile *own = &profile->cpus[cpu];
    struct load load = load_of(profile, cpu, profile->range);
    add_figure(object, "load", load.mean);
    add_figure(object, "peak_load", load.peak);
    add_split(object, "cycles", &own->split);
    if (cpu != CPU_M68K) {
        const struct cache_use *use = &own->cache;
        cJSON *cache = cJSON_AddObjectToObject(object, "cache");
        add_cache_side(cache, "code", use->fetches, use->fetch_misses, use->uncached_fetches);
        add_cache_side(cache, "data", use->reads, use->read_misses, use->uncached_reads);
    }
    add_interrupts(object, own);
    cJSON *functions = cJSON_AddArrayToObject(object, "functions");
    for (size_t i = 0; i < own->function_count; i++)
        fill_function(document_append_object(functions), own->functions[i]);
    add_hot_spots(object, profile, report, cpu);
}

static void add_waits(cJSON *root, const struct profile *profile, const struct report *report)
{
    cJSON *handshakes = cJSON_AddArrayToObject(root, "handshakes");
    cJSON *others = cJSON_AddArrayToObject(root, "waits");
    for (size_t i = 0; i < profile->wait_count; i++) {
        const struct wait *wait = &profile->waits[i];
        cJSON *object = document_append_object(wait->cause == CAUSE_CPU ? handshakes : others);
        add_site(object, "wait", report, wait->cpu, wait->pc);
        if (wait->cause == CAUSE_CPU) {
            uint64_t messages = time_max(wait->messages, wait->count);
            add_site(object, "signal", report, wait->signal.cpu, wait->signal.pc);
            if (wait->address)
                document_add_address(object, "address", wait->address);
            document_add_count(object, "messages", messages);
            document_add_count(object, "mean_slack_cycles", wait->early_cycles / messages);
        } else {
            document_add_text(object, "for", cause_names[wait->cause]);
        }
        document_add_count(object, "waits", wait->count);
        document_add_count(object, "cost_cycles", wait->cycles);
        document_add_count(object, "longest_cycles", wait->longest_cycles);
    }
}

static void add_traffic(cJSON *root, const struct profile *profile)
{
    cJSON *list = cJSON_AddArrayToObject(root, "comm");
    for (unsigned word = 0; word < COMM_WORDS; word++) {
        cJSON *object = document_append_object(list);
        document_add_text(object, "name", mars_reg(CPU_M68K, MARS_COMM + 2 * word)->name);
        cJSON *writes = cJSON_AddObjectToObject(object, "writes");
        cJSON *takes = cJSON_AddObjectToObject(object, "messages_read");
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
            document_add_count(writes, cpu_name(cpu), profile->cpus[cpu].comm_writes[word]);
            document_add_count(takes, cpu_name(cpu), profile->cpus[cpu].comm_takes[word]);
        }
    }
    cJSON *fifo = cJSON_AddObjectToObject(root, "fifo");
    document_add_count(fifo, "transfers", profile->fifo_transfers);
    document_add_count(fifo, "words", profile->fifo_words);
}

static void add_path(cJSON *object, const uint64_t path[CPU_COUNT], uint64_t cycles)
{
    cJSON *parts = cJSON_AddObjectToObject(object, "critical_path");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        document_add_count(parts, cpu_name(cpu), path[cpu]);
        cycles -= path[cpu];
    }
    document_add_count(parts, "waiting", cycles);
}

static void add_rate(cJSON *root, const struct profile *profile, const struct pace *pace,
                     size_t late_frames)
{
    cJSON *rate = cJSON_AddObjectToObject(root, "frame_rate");
    add_figure(rate, "mean", pace->mean);
    add_figure(rate, "least", pace->least);
    add_figure(rate, "most", pace->most);
    add_figure(rate, "deviation", pace->deviation);
    document_add_count(rate, "game_frames", pace->count);
    document_add_count(rate, "late_frames", late_frames);
    document_add_count(rate, "stalled_video_frames", pace->stall_frames);

    const struct game_frame *frames = profile->game_frames;
    cJSON *spread = cJSON_AddArrayToObject(rate, "spread");
    for (uint32_t length = 1, next; pace->count && length != UINT32_MAX; length = next) {
        size_t count = 0;
        next = UINT32_MAX;
        for (size_t i = pace->first; i < pace->first + pace->count; i++) {
            count += frames[i].video_frames == length;
            if (frames[i].video_frames > length && frames[i].video_frames < next)
                next = frames[i].video_frames;
        }
        if (!count)
            continue;
        cJSON *entry = document_append_object(spread);
        document_add_count(entry, "video_frames", length);
        document_add_count(entry, "count", count);
    }

    uint64_t path[CPU_COUNT] = {0}, cycles = 0;
    for (size_t i = pace->first; i < pace->first + pace->count; i++) {
        cycles += frames[i].flip_time - frames[i - 1].flip_time;
        for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
            path[cpu] += frames[i].path_cycles[cpu];
    }
    add_path(root, path, cycles);
}

static void add_frames(cJSON *root, const struct profile *profile, const struct pace *pace)
{
    cJSON *loads = cJSON_AddObjectToObject(root, "load_per_frame");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        cJSON *list = cJSON_AddArrayToObject(loads, cpu_name(cpu));
        for (size_t frame = profile->range.first; frame < profile->range.end; frame++)
            cJSON_AddItemToArray(
                list, cJSON_CreateNumber(measure_rounded(load_in_frame(profile, cpu, frame))));
    }
    cJSON *list = cJSON_AddArrayToObject(root, "game_frames");
    for (size_t i = pace->first; i < pace->first + pace->count; i++) {
        const struct game_frame *frame = &profile->game_frames[i];
        cJSON *object = document_append_object(list);
        document_add_count(object, "shown_in", frame->shown_in);
        document_add_count(object, "video_frames", frame->video_frames);
        cJSON_AddBoolToObject(object, "late", frame->is_late);
        add_path(object, frame->path_cycles, frame->flip_time - frame[-1].flip_time);
        document_add_text(object, "cpu", frame->function ? cpu_name(frame->function->cpu) : NULL);
        document_add_text(object, "function", frame->function ? frame->function->name : NULL);
    }
}

cJSON *profile_document(const struct profile *profile, const struct report *report)
{
    static const char *const limit_names[] = {"no-flips", "display", "pacing", "cpu"};
    cJSON *root = cJSON_CreateObject();
    struct pace pace = pace_of(profile, profile->range);
    struct limit limit = limit_of(profile);
    document_add_text(root, "summary", limit.summary);
    free(limit.summary);
    cJSON *object = cJSON_AddObjectToObject(root, "limit");
    document_add_text(object, "kind", limit_names[limit.kind]);
    document_add_text(object, "cpu", cpu_name(limit.cpu));
    document_add_text(object, "function", limit.function ? limit.function->name : NULL);

    document_add_count(root, "first_frame", profile->range.first);
    document_add_count(root, "frames", profile->range.end - profile->range.first);
    document_add_count(root, "cycles",
                       frame_start_time(profile->range.end, profile->pal) -
                           frame_start_time(profile->range.first, profile->pal));
    add_rate(root, profile, &pace, limit.late_frames);
    cJSON *cpus = cJSON_AddObjectToObject(root, "cpus");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        fill_cpu(cJSON_AddObjectToObject(cpus, cpu_name(cpu)), profile, report, cpu);
    add_waits(root, profile, report);
    add_traffic(root, profile);
    add_frames(root, profile, &pace);
    return root;
}
