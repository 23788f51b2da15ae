/* Two profiles side by side. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/profile/look.h"
#include "cosim/profile/print.h"
#include "cosim/profile/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_CHANGES = 8 };

struct sides {
    FILE *stream;
    const cJSON *const *profiles;
};

/* A function's busy cycles in each run. */
struct change {
    const char *name;
    double cycles[2];
};

static void print_row(const struct sides *sides, const char *group, const char *title, int digits,
                      double a, double b)
{
    double scale = pow(10, digits);
    text_print(sides->stream, "%12.*f %12.*f %+12.*f  %s%s%s\n", digits, a, digits, b, digits,
               round((b - a) * scale) / scale + 0.0, group, *group ? " " : "", title);
}

static void print_rates(const struct sides *sides)
{
    static const char *const rows[][2] = {{"mean", "game frames a second"},
                                          {"least", "at the slowest"},
                                          {"most", "at the fastest"},
                                          {"deviation", "deviation"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        print_row(sides, "", rows[i][1], 2,
                  look_number(look(sides->profiles[0], "frame_rate"), rows[i][0]),
                  look_number(look(sides->profiles[1], "frame_rate"), rows[i][0]));
}

/* For each game frame; or, unless both runs have those, for each video frame. */
static bool has_game_frames(const struct sides *sides)
{
    return look_number(look(sides->profiles[0], "frame_rate"), "mean") > 0 &&
           look_number(look(sides->profiles[1], "frame_rate"), "mean") > 0;
}

static double frames_of(const struct sides *sides, unsigned side)
{
    const cJSON *profile = sides->profiles[side];
    return fmax(has_game_frames(sides) ? look_number(look(profile, "frame_rate"), "game_frames")
                                       : look_number(profile, "frames"),
                1);
}

static void print_cpu(const struct sides *sides, enum cpu cpu)
{
    const cJSON *const *profiles = sides->profiles;
    const cJSON *a = look_cpu(profiles[0], cpu), *b = look_cpu(profiles[1], cpu);
    fputc('\n', sides->stream);
    print_row(sides, cpu_name(cpu), "load, %", 1, look_number(a, "load"), look_number(b, "load"));
    for (enum use use = 0; use < USE_COUNT; use++) {
        double x = look_share(profiles[0], look(a, "cycles"), use_names[use]);
        double y = look_share(profiles[1], look(b, "cycles"), use_names[use]);
        if (x + y > 0)
            print_row(sides, " ", use_title(use), 1, x, y);
    }
    if (has_game_frames(sides))
        print_row(
            sides, " ", "cycles on the critical path of a game frame", 0,
            look_number(look(profiles[0], "critical_path"), cpu_name(cpu)) / frames_of(sides, 0),
            look_number(look(profiles[1], "critical_path"), cpu_name(cpu)) / frames_of(sides, 1));
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = *(struct change *const *)left, *b = *(struct change *const *)right;
    double x = fabs(a->cycles[1] - a->cycles[0]), y = fabs(b->cycles[1] - b->cycles[0]);
    return x != y ? (x < y) - (x > y) : strcmp(a->name, b->name);
}

static void print_changes(const struct sides *sides, enum cpu cpu, bool is_whole)
{
    struct table changes = {0};
    for (unsigned side = 0; side < 2; side++) {
        const cJSON *function;
        cJSON_ArrayForEach(function, look(look_cpu(sides->profiles[side], cpu), "functions"))
        {
            const char *name = look_text(function, "name");
            XXH128_hash_t hash = XXH3_128bits(name, strlen(name));
            struct table_key key = {hash.low64, hash.high64};
            struct change *change = table_find(&changes, key);
            change = change ? change : table_add(&changes, key, sizeof *change);
            change->name = name;
            change->cycles[side] +=
                look_number(look(function, "self"), "busy") / frames_of(sides, side);
        }
    }
    if (changes.count)
        qsort(changes.items, changes.count, sizeof *changes.items, compare_changes);
    for (size_t i = 0; i < changes.count && (is_whole || i < MOST_CHANGES); i++) {
        const struct change *change = changes.items[i];
        if (fabs(change->cycles[1] - change->cycles[0]) >= 1)
            print_row(sides, cpu_name(cpu), change->name, 0, change->cycles[0], change->cycles[1]);
    }
    table_free(&changes);
}

void profile_print_both(FILE *stream, const cJSON *const profiles[2], const char *const names[2],
                        bool is_whole)
{
    const struct sides sides = {stream, profiles};
    for (unsigned side = 0; side < 2; side++)
        text_print(stream, "%c, %s: %s\n", 'A' + side, names[side],
                   look_text(profiles[side], "summary"));
    fprintf(stream, "\n%12s %12s %12s\n", "A", "B", "change");
    print_rates(&sides);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        print_cpu(&sides, cpu);
    fprintf(stream, "\nThe functions that changed most, in busy cycles a %s frame:\n",
            has_game_frames(&sides) ? "game" : "video");
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        print_changes(&sides, cpu, is_whole);
}
