#include "cosim/profile/print.h"

#include "cosim/base/text.h"
#include "cosim/profile/look.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_FUNCTIONS = 10, MOST_SPOTS = 5, MOST_WAITS = 8, MOST_CALLERS = 3, MOST_LENGTHS = 6 };

/* A row that is less than this share of a CPU's time is left out of a short list. */
#define LEAST_PERCENT 0.05

struct page {
    FILE *stream;
    const cJSON *profile;
    bool is_whole;
};

static bool is_shown(const struct page *page, unsigned row, unsigned most, double percent)
{
    return page->is_whole || (row < most && percent >= LEAST_PERCENT);
}

static double per_frame(const struct page *page, double count)
{
    return count / fmax(look_number(page->profile, "frames"), 1);
}

static void print_rate(const struct page *page)
{
    FILE *stream = page->stream;
    const cJSON *rate = look(page->profile, "frame_rate"), *entry;
    double first = look_number(page->profile, "first_frame"),
           count = look_number(rate, "game_frames");
    fprintf(stream, "\nVideo frames %.0f to %.0f: %.0f game frame%s", first,
            first + look_number(page->profile, "frames"), count, text_plural((size_t)count));
    if (count == 0) {
        fputs(".\n", stream);
        return;
    }
    fprintf(stream, ", at %.2f a second (from %.2f to %.2f, deviation %.2f).\n",
            look_number(rate, "mean"), look_number(rate, "least"), look_number(rate, "most"),
            look_number(rate, "deviation"));
    unsigned row = 0;
    double rest = count;
    cJSON_ArrayForEach(entry, look(rate, "spread"))
    {
        if (!is_shown(page, row++, MOST_LENGTHS, LEAST_PERCENT))
            break;
        double length = look_number(entry, "video_frames");
        fprintf(stream, row == 1 ? "%.0f took %.0f" : ", %.0f took %.0f",
                look_number(entry, "count"), length);
        if (row == 1)
            fprintf(stream, " video frame%s", text_plural((size_t)length));
        rest -= look_number(entry, "count");
    }
    if (rest > 0)
        fprintf(stream, ", %.0f took more", rest);

    const cJSON *path = look(page->profile, "critical_path");
    double frame = per_frame(page, look_number(page->profile, "cycles"));
    fputs(".\nCritical path of a mean game frame, in video frames:", stream);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        fprintf(stream, " %s %.2f,", cpu_name(cpu),
                look_number(path, cpu_name(cpu)) / count / frame);
    fprintf(stream, " waiting for V blank %.2f.\n", look_number(path, "waiting") / count / frame);
}

static void print_split(const struct page *page)
{
    fputs("\nCPU     load    peak", page->stream);
    for (enum use use = 0; use < USE_COUNT; use++)
        fprintf(page->stream, "  %7s", use_title(use));
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const cJSON *own = look_cpu(page->profile, cpu);
        fprintf(page->stream, "\n%s  %5.1f%%  %5.1f%%", cpu_name(cpu), look_number(own, "load"),
                look_number(own, "peak_load"));
        for (enum use use = 0; use < USE_COUNT; use++)
            fprintf(page->stream, "  %*.1f%%", (int)time_max(strlen(use_title(use)), 7) - 1,
                    look_share(page->profile, look(own, "cycles"), use_names[use]));
    }
    fputc('\n', page->stream);
}

static void print_callers(const struct page *page, const cJSON *function)
{
    const cJSON *callers = look(function, "callers"), *caller;
    double whole = look_number(look(function, "with_callees"), "busy");
    unsigned row = 0;
    cJSON_ArrayForEach(caller, callers)
    {
        if (!is_shown(page, row, MOST_CALLERS, LEAST_PERCENT)) {
            fputs(", ...", page->stream);
            break;
        }
        text_print(page->stream, "%s%s", row++ ? ", " : " <- ", look_text(caller, "name"));
        if (callers->child->next && whole > 0)
            fprintf(page->stream, " %.0f%%", 100 * look_number(caller, "busy_cycles") / whole);
    }
}

/* Returns whether the busiest has no symbol. */
static bool print_functions(const struct page *page, enum cpu cpu)
{
    const cJSON *profile = page->profile, *functions = look(look_cpu(profile, cpu), "functions");
    const cJSON *function;
    unsigned row = 0;
    cJSON_ArrayForEach(function, functions)
    {
        const cJSON *self = look(function, "self");
        if (!is_shown(page, row, MOST_FUNCTIONS, look_share(profile, self, "busy")))
            break;
        if (row++ == 0)
            fprintf(page->stream,
                    "\n%s   busy  +callees  misses     bus  polling  critical  "
                    "calls/frame  function <- callers\n",
                    cpu_name(cpu));
        text_print(page->stream,
                   "%10.1f%%  %7.1f%%  %5.1f%%  %5.1f%%  %6.1f%%  %7.1f%%  %11.1f  %s",
                   look_share(profile, self, "busy"),
                   look_share(profile, look(function, "with_callees"), "busy"),
                   look_share(profile, self, use_names[USE_MISSES]),
                   look_share(profile, self, use_names[USE_BUS]),
                   look_share(profile, self, use_names[USE_POLLING]),
                   look_share(profile, function, "critical_cycles"),
                   per_frame(page, look_number(function, "calls")), look_text(function, "name"));
        print_callers(page, function);
        fputc('\n', page->stream);
    }
    return row && isdigit((unsigned char)*look_text(functions->child, "name"));
}

static const char *code_name(const cJSON *site)
{
    return look_text(site, look(site, "symbol") ? "symbol" : "pc");
}

static void print_hot_spots(const struct page *page, enum cpu cpu)
{
    const cJSON *spot;
    unsigned row = 0;
    cJSON_ArrayForEach(spot, look(look_cpu(page->profile, cpu), "hot_spots"))
    {
        double share = look_share(page->profile, look(spot, "cycles"), "busy");
        if (!is_shown(page, row, MOST_SPOTS, share))
            break;
        fputs(row++ ? "" : "       busy  runs/frame  address\n", page->stream);
        text_print(page->stream, "%10.1f%%  %10.1f  %s-%s%s%s\n", share,
                   per_frame(page, look_number(spot, "runs")), look_text(spot, "pc"),
                   look_text(spot, "last_pc"), look(spot, "symbol") ? "  " : "",
                   look_text(spot, "symbol"));
    }
}

static void print_cost(const struct page *page, const cJSON *wait)
{
    double count = look_number(wait, "waits");
    fprintf(page->stream, "%6.1f%%  %11.2f  %9.0f  %9.0f",
            look_share(page->profile, wait, "cost_cycles"), per_frame(page, count),
            count > 0 ? look_number(wait, "cost_cycles") / count : 0,
            look_number(wait, "longest_cycles"));
}

static void print_handshakes(const struct page *page)
{
    const cJSON *handshake;
    unsigned row = 0;
    cJSON_ArrayForEach(handshake, look(page->profile, "handshakes"))
    {
        const cJSON *wait = look(handshake, "wait"), *signal = look(handshake, "signal");
        if (!is_shown(page, row, MOST_WAITS, LEAST_PERCENT))
            break;
        fputs(row++ ? ""
                    : "\n   cost  waits/frame       mean    longest  messages/frame  mean slack  "
                      "handshake\n",
              page->stream);
        print_cost(page, handshake);
        fprintf(page->stream, "  %14.2f  %10.0f",
                per_frame(page, look_number(handshake, "messages")),
                look_number(handshake, "mean_slack_cycles"));
        text_print(page->stream, "  %s at %s waits for %s at %s, by %s\n", look_text(wait, "cpu"),
                   code_name(wait), look_text(signal, "cpu"), code_name(signal),
                   look(handshake, "address") ? look_text(handshake, "address") : "CMD");
    }
}

static void print_waits(const struct page *page)
{
    const cJSON *entry;
    unsigned row = 0;
    cJSON_ArrayForEach(entry, look(page->profile, "waits"))
    {
        const cJSON *wait = look(entry, "wait");
        if (!is_shown(page, row, MOST_WAITS, look_share(page->profile, entry, "cost_cycles")))
            break;
        fputs(row++ ? "" : "\n   cost  waits/frame       mean    longest  other wait\n",
              page->stream);
        print_cost(page, entry);
        text_print(page->stream, "  %s at %s waits for: %s\n", look_text(wait, "cpu"),
                   code_name(wait), look_text(entry, "for"));
    }
}

static void print_cache_side(const struct page *page, const cJSON *cache, const char *key)
{
    const cJSON *side = look(cache, key);
    if (look_number(side, "hits") + look_number(side, "misses") > 0)
        fprintf(page->stream, "  %8.2f%%", look_number(side, "hit_percent"));
    else
        fprintf(page->stream, "  %9s", "-");
    fprintf(page->stream, "  %12.1f  %14.1f", per_frame(page, look_number(side, "misses")),
            per_frame(page, look_number(side, "uncached")));
}

static void print_caches(const struct page *page)
{
    fputs("\ncache  code hits  misses/frame  uncached/frame  data hits  misses/frame  "
          "uncached/frame\n",
          page->stream);
    for (enum cpu cpu = CPU_MSH2; cpu < CPU_COUNT; cpu++) {
        fprintf(page->stream, "%s ", cpu_name(cpu));
        print_cache_side(page, look(look_cpu(page->profile, cpu), "cache"), "code");
        print_cache_side(page, look(look_cpu(page->profile, cpu), "cache"), "data");
        fputc('\n', page->stream);
    }
}

static void print_interrupts(const struct page *page)
{
    unsigned row = 0;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const cJSON *source;
        cJSON_ArrayForEach(source, look(look_cpu(page->profile, cpu), "interrupts"))
        {
            const cJSON *latency = look(source, "latency_cycles");
            fputs(row++ ? ""
                        : "\ninterrupt            a frame  least latency       mean       most\n",
                  page->stream);
            text_print(page->stream, "%s %-14s %8.2f", cpu_name(cpu), look_text(source, "source"),
                       per_frame(page, look_number(source, "count")));
            if (latency)
                fprintf(page->stream, "  %13.0f  %9.0f  %9.0f", look_number(latency, "least"),
                        look_number(latency, "mean"), look_number(latency, "most"));
            fputc('\n', page->stream);
        }
    }
}

static void print_traffic(const struct page *page)
{
    static const char *const sides[] = {"writes", "messages_read"};
    const cJSON *word, *fifo = look(page->profile, "fifo");
    unsigned row = 0;
    cJSON_ArrayForEach(word, look(page->profile, "comm"))
    {
        double counts[2 * CPU_COUNT], sum = 0;
        for (unsigned i = 0; i < 2 * CPU_COUNT; i++)
            sum += counts[i] =
                look_number(look(word, sides[i / CPU_COUNT]), cpu_name(i % CPU_COUNT));
        if (sum == 0)
            continue;
        fputs(row++ ? ""
                    : "\nCOMM     writes: m68k       msh2       ssh2   messages read: m68k       "
                      "msh2       ssh2\n",
              page->stream);
        text_print(page->stream, "%-10s", look_text(word, "name"));
        for (unsigned i = 0; i < 2 * CPU_COUNT; i++)
            fprintf(page->stream, "%*.0f", i == CPU_COUNT ? 22 : 11, counts[i]);
        fputc('\n', page->stream);
    }
    if (look_number(fifo, "words") > 0)
        fprintf(page->stream, "FIFO: %.0f words in %.0f transfers, %.1f words a frame.\n",
                look_number(fifo, "words"), look_number(fifo, "transfers"),
                per_frame(page, look_number(fifo, "words")));
}

void profile_print(FILE *stream, const cJSON *profile, bool is_whole)
{
    const struct page page = {stream, profile, is_whole};
    text_print(stream, "%s\n", look_text(profile, "summary"));
    print_rate(&page);
    print_split(&page);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        if (print_functions(&page, cpu) || is_whole)
            print_hot_spots(&page, cpu);
    print_handshakes(&page);
    print_waits(&page);
    print_caches(&page);
    print_interrupts(&page);
    print_traffic(&page);
}
