#include "cosim/profile/target.h"

#include "cosim/base/address.h"
#include "cosim/base/text.h"
#include "cosim/input/cpus.h"
#include "cosim/input/word.h"
#include "cosim/profile/look.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PERCENT = 30, ALL_CPUS = (1 << CPU_COUNT) - 1, M68K_LAST = 0xffffff };

/* The 68000 has 24 address lines, and its short addresses of work RAM are sign-extended. */
static bool is_m68k_address(uint32_t address)
{
    return address <= M68K_LAST || (address >= 0xffff0000U && address < 0xfffffe00U);
}

static bool read_one(const struct symbols *symbols, enum cpu cpu, const char *text,
                     struct extent *extent, struct error *err)
{
    uint32_t address;
    int64_t number;
    if (!symbols_evaluate(symbols, text, &address, err))
        return false;
    bool is_number = word_number(text, &number);
    if (is_number && is_m68k_address(address) != (cpu == CPU_M68K))
        return error_set(err, "%s has nothing at %s", cpu_name(cpu), text);

    uint32_t bytes = 1;
    struct symbol_place place = symbols_find(symbols, address);
    while (place.name && place.offset == 0 && !is_number) {
        struct symbol_place next = symbols_find(symbols, address + bytes);
        if (next.name != place.name || next.offset != bytes)
            break;
        bytes++;
    }
    extent->first = address_canonical(cpu, address);
    extent->last = extent->first + bytes - 1;
    return true;
}

bool extent_read(struct symbols *const *symbols, enum cpu cpu, const char *text,
                 struct extent *extent, struct error *err)
{
    const char *dots = strstr(text, "..");
    if (!dots)
        return read_one(symbols[cpu], cpu, text, extent, err);
    char *first = text_format("%.*s", (int)(dots - text), text);
    struct extent end = {0};
    bool ok = read_one(symbols[cpu], cpu, first, extent, err) &&
              read_one(symbols[cpu], cpu, dots + 2, &end, err);
    free(first);
    extent->last = end.last;
    return ok && (extent->first <= end.last || error_set(err, "%s ends before it begins", text));
}

static bool read_hastes(struct symbols *const *symbols, char *text, struct what_if *what_if,
                        struct error *err)
{
    char *colon = strchr(text, ':');
    if (colon)
        *colon = '\0';
    unsigned cpus = cpus_named(text);
    if (colon && !cpus)
        *colon = ':';
    const char *code = !cpus ? text : colon ? colon + 1 : NULL;

    bool any = false;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct extent extent = {0, UINT32_MAX};
        struct error cause;
        if (!((cpus ? cpus : ALL_CPUS) >> cpu & 1))
            continue;
        if (code && !extent_read(symbols, cpu, code, &extent, &cause)) {
            /* The SH-2s' symbols are the likelier to hold a near miss. */
            if (cpu != CPU_SSH2 || cpus == 1U << cpu)
                *err = cause;
            continue;
        }
        what_if->hastes[cpu] = (struct haste){what_if->percent, extent.first, extent.last};
        any = true;
    }
    return any;
}

bool what_if_read(struct symbols *const *symbols, const char *text, struct what_if *what_if,
                  struct error *err)
{
    char *copy = text_format("%s", text), *equals = strrchr(copy, '=');
    int64_t percent = DEFAULT_PERCENT;
    if (equals) {
        *equals = '\0';
        equals[1 + strcspn(equals + 1, "%")] = '\0';
    }
    bool ok = !equals || word_number_in(equals + 1, 1, HASTE_MAX_PERCENT, &percent, err);
    *what_if = (struct what_if){.percent = (uint32_t)percent};
    text_append(what_if->target, sizeof what_if->target, "%s", copy);
    ok = ok && read_hastes(symbols, copy, what_if, err);
    free(copy);
    return ok;
}

static bool has_run(const struct what_if *what_if, const struct profile *profile)
{
    for (const struct stretch *stretch = profile->stretches;
         stretch < profile->stretches + profile->stretch_count; stretch++) {
        enum cpu cpu = stretch->place->function->cpu;
        const struct haste *haste = &what_if->hastes[cpu];
        if (haste->percent && address_canonical(cpu, stretch->start) <= haste->last &&
            address_canonical(cpu, stretch->end) >= haste->first)
            return true;
    }
    return false;
}

char *what_if_sum_up(const struct what_if *what_if, const struct profile *profile,
                     const cJSON *before, const cJSON *after)
{
    char text[2 * sizeof what_if->target] = "";
    double old_rate = look_number(look(before, "frame_rate"), "mean");
    double new_rate = look_number(look(after, "frame_rate"), "mean");
    text_append(text, sizeof text, "With %s %u%% faster, ", what_if->target, what_if->percent);
    if (old_rate + new_rate == 0)
        text_append(text, sizeof text, "there would still be no frame rate");
    else if (new_rate == old_rate)
        text_append(text, sizeof text, "the frame rate would stay at %.2f fps", new_rate);
    else
        text_append(text, sizeof text, "the frame rate would be %.2f fps, not %.2f", new_rate,
                    old_rate);
    if (!has_run(what_if, profile))
        return text_format("%s: it does not run in these frames.", text);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        double old_load = look_number(look_cpu(before, cpu), "load");
        double new_load = look_number(look_cpu(after, cpu), "load");
        if (what_if->hastes[cpu].percent && new_load != old_load)
            text_append(text, sizeof text, "; %s's load would go from %.1f%% to %.1f%%",
                        cpu_name(cpu), old_load, new_load);
    }
    return text_format("%s.", text);
}
