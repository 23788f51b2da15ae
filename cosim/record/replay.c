#include "cosim/record/replay.h"

#include "cosim/base/text.h"
#include "cosim/record/retarget.h"
#include "shm/alloc.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Where the scenario is taken to lie, and the ROM if it is not where that says. */
struct place {
    const char *scenario, *rom;
};

static bool load_from(struct replay *replay, struct place place, struct error *err)
{
    scenario_free(&replay->scenario);
    replay->overrides.rom = place.rom;
    return scenario_load(&replay->scenario, place.scenario, &replay->overrides, ".", err);
}

static bool has_recorded_rom(const struct replay *replay)
{
    return recording_rom_hash(&replay->scenario) == replay->recording.rom_hash;
}

static const char *from_recording(struct replay *replay, const char *way)
{
    const char *path = replay->recording.path;
    return paths_add(&replay->places,
                     text_format("%.*s%s", (int)(basename(path) - path), path, way));
}

static bool is_same_file(const char *a, const char *b)
{
    char *real_a = realpath(a, NULL), *real_b = realpath(b, NULL);
    bool same = real_a && real_b && strcmp(real_a, real_b) == 0;
    free(real_a);
    free(real_b);
    return same;
}

enum { SCENARIO_PLACES = 3 };

/* Where it was, where it is if it has moved along with the recording, and beside that. */
static const char *scenario_place(struct replay *replay, unsigned index)
{
    const struct recording *recording = &replay->recording;
    if (index == 0)
        return recording->scenario_path;
    bool has_way = index == 1 && recording->scenario_way;
    return from_recording(replay,
                          has_way ? recording->scenario_way : basename(recording->scenario_path));
}

/* Loads it with the recorded ROM if that can be found, and else with the first that can. */
static bool load_recorded(struct replay *replay, const char *rom, struct error *err)
{
    const struct recording *recording = &replay->recording;
    struct place other = {0};
    struct error cause, later;
    for (unsigned i = 0; i <= SCENARIO_PLACES; i++) {
        struct place place = {scenario_place(replay, i % SCENARIO_PLACES), rom};
        if (i == SCENARIO_PLACES && !rom)
            place.rom = from_recording(replay, basename(recording->rom_path));
        if (!load_from(replay, place, i == 0 ? &cause : &later))
            continue;
        if (has_recorded_rom(replay))
            return true;
        other = other.scenario ? other : place;
    }
    if (other.scenario)
        return load_from(replay, other, err);
    return error_set(err, "%.200s: %.700s%s", recording->path, cause.message,
                     rom || access(recording->rom_path, F_OK) == 0
                         ? ""
                         : "; name the ROM with --rom, or put it beside the recording");
}

/* Whether the scenario itself names this ROM, which with its present patch is a rebuilt one. */
static bool load_rebuilt_in_place(struct replay *replay, const char *rom)
{
    struct error ignored;
    replay->overrides.is_rebuilt = true;
    for (unsigned i = 0; i < SCENARIO_PLACES; i++)
        if (load_from(replay, (struct place){scenario_place(replay, i), NULL}, &ignored) &&
            replay->scenario.rom_path && is_same_file(replay->scenario.rom_path, rom) &&
            !has_recorded_rom(replay))
            return true;
    replay->overrides.is_rebuilt = false;
    return false;
}

/* Call with the scenario loaded. */
static bool load_rebuilt_elsewhere(struct replay *replay, const char *rom, struct error *err)
{
    bool needs_symbols =
        replay->overrides.symbol_file_count || json_get(replay->scenario.json.root, "symbols");
    if (needs_symbols && !replay->overrides.only_these_symbols)
        return error_set(err,
                         "%s: the recorded symbols are those of %s; name this ROM's with --symbols",
                         rom, replay->recording.rom_path);
    replay->overrides.is_rebuilt = true;
    return load_recorded(replay, rom, err);
}

static bool load_scenario(struct replay *replay, const struct overrides *given, struct error *err)
{
    const struct recording *recording = &replay->recording;
    if (given->rom && load_rebuilt_in_place(replay, given->rom))
        return true;
    if (!load_recorded(replay, given->rom, err))
        return false;
    if (given->rom && !has_recorded_rom(replay))
        return load_rebuilt_elsewhere(replay, given->rom, err);
    if (has_recorded_rom(replay) || given->settings.count)
        return true;
    return error_set(err,
                     "%s: this is not the ROM that %s was recorded with: its hash is %016" PRIx64
                     ", not %016" PRIx64 ". To try the same faults on it, name it with --rom",
                     replay->scenario.rom_path, recording->path,
                     recording_rom_hash(&replay->scenario), recording->rom_hash);
}

static bool take_fault(struct replay *replay, size_t index, struct error *err)
{
    const struct recorded_fault *recorded = &replay->recording.faults[index];
    const struct system *system = replay->scenario.system;
    struct fault *fault = &replay->scenario.faults[index];
    struct error cause = {"it is for another system"};
    *fault = recorded->fault;
    return (!system && !recorded->point) ||
           (system && recorded->point &&
            scenario_place_fault(system, recorded->actor, recorded->point, fault, &cause)) ||
           error_set(err, "%.200s: fault %zu: %.600s", replay->recording.path, index + 1,
                     cause.message);
}

bool replay_load(struct replay *replay, const char *path, const struct overrides *given,
                 struct error *err)
{
    *replay = (struct replay){0};
    struct recording *recording = &replay->recording;
    struct scenario *scenario = &replay->scenario;
    if (!recording_read(recording, path, err))
        return false;
    replay->overrides = recording->overrides;
    replay->overrides.attached = &recording->attachments;
    replay->overrides.model = given->model;
    replay->overrides.settings = given->settings;
    if (given->symbol_file_count) {
        replay->overrides.only_these_symbols = true;
        replay->overrides.symbol_file_count = given->symbol_file_count;
        memcpy(replay->overrides.symbol_files, given->symbol_files, sizeof given->symbol_files);
    }
    if (!load_scenario(replay, given, err))
        return false;

    scenario->output_count = 0;
    free(scenario->faults);
    scenario->fault_count = scenario->fault_capacity = recording->fault_count;
    scenario->faults = alloc_zeroed(recording->fault_count, sizeof *scenario->faults);
    for (size_t i = 0; i < recording->fault_count; i++)
        if (!take_fault(replay, i, err))
            return false;
    replay->is_rebuilt = !has_recorded_rom(replay) || given->settings.count;
    return !replay->overrides.is_rebuilt || retarget_places(recording, scenario, err);
}

static bool compare_states(const struct recording *recording, const struct report *report,
                           struct error *how)
{
    size_t same = 0;
    while (same < recording->waypoint_count &&
           recording->waypoints[same] == report->waypoints[same])
        same++;
    if (same == recording->waypoint_count && recording->state_hash == report->state_hash)
        return true;
    uint64_t interval = report_waypoint_frames((uint32_t)report->frames);
    uint64_t first = same * interval;
    uint64_t end = same < recording->waypoint_count ? first + interval : report->frames;
    if (end <= first + 1)
        return error_set(how, "the state first differs in frame %" PRIu64, end - 1);
    return error_set(how, "the state first differs in frames %" PRIu64 " to %" PRIu64, first,
                     end - 1);
}

/* An id's hash depends on the symbols, so with others only the severity and the type can agree. */
static bool is_same_finding(const struct replay *replay, const char *recorded, const char *found)
{
    size_t bytes = 1 + strcspn(found, replay->overrides.only_these_symbols ? ":" : "");
    return strncmp(recorded, found, bytes) == 0;
}

static bool compare_findings(const struct replay *replay, const struct report *report,
                             struct error *how)
{
    const cJSON *wanted = replay->recording.findings;
    bool same = true;
    for (size_t i = 0; same && (wanted || i < report->entry_count); i++) {
        char *found = i < report->entry_count ? recording_finding(&report->entries[i]) : NULL;
        same = (wanted && found && is_same_finding(replay, wanted->valuestring, found)) ||
               error_set(how, "the state is the same, but finding %zu was %.100s and is now %s",
                         i + 1, wanted ? wanted->valuestring : "absent", found ? found : "absent");
        wanted = wanted ? wanted->next : NULL;
        free(found);
    }
    return same;
}

/* A run that passes because a fault has missed proves nothing. */
static void remark_on_misses(const struct recording *recording, struct report *report)
{
    bool *struck = alloc_zeroed(report->fault_count, sizeof *struck);
    size_t before = 0, now = 0;
    for (size_t i = 0; i < recording->fault_count; i++)
        before += recording->faults[i].struck;
    for (size_t i = 0; i < report->strike_count; i++) {
        now += !struck[report->strikes[i].index];
        struck[report->strikes[i].index] = true;
    }
    if (now < before)
        paths_add(&report->remarks,
                  text_format("%zu fault%s struck in the recording, but only %zu in the rebuilt "
                              "ROM; `cosim stress` can search it anew",
                              before, text_plural(before), now));
    free(struck);
}

bool replay_run(struct replay *replay, const struct run_options *options, struct report *report,
                struct error *err)
{
    const struct recording *recording = &replay->recording;
    struct run_options own = *options;
    own.waypoints = true;
    own.skips_measures = recording->lacks_measures;
    own.turns = replay->is_rebuilt ? NULL : recording->turns;
    if ((replay->is_rebuilt && !retarget_times(recording, &replay->scenario, err)) ||
        !run_scenario(&replay->scenario, &own, report, err))
        return false;
    if (replay->is_rebuilt)
        remark_on_misses(recording, report);
    else if (compare_states(recording, report, &replay->divergence))
        compare_findings(replay, report, &replay->divergence);
    return true;
}

void replay_free(struct replay *replay)
{
    scenario_free(&replay->scenario);
    recording_free(&replay->recording);
    paths_free(&replay->places);
}
