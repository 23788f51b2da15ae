#include "cosim/stress/campaign.h"

#include "cosim/base/path.h"
#include "cosim/base/text.h"
#include "cosim/record/recording.h"
#include "cosim/stress/dice.h"
#include "cosim/stress/points.h"
#include "cosim/stress/pool.h"
#include "cosim/stress/turns.h"
#include "shm/alloc.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum {
    /* Small generations learn sooner, and large ones keep more jobs busy. */
    LEAST_GENERATION_RUNS = 32,
    GROWTH_DIVISOR = 8, /* a generation is this part of the runs before it */
    SAVE_PERIOD_SECONDS = 5,
};

static void watch_plain_run(void *context, const struct trace_event *events, size_t count)
{
    struct campaign *campaign = context;
    for (size_t i = 0; i < count; i++)
        campaign->plain.races_beam |= symptom_races_beam(&events[i]);
    survey_feed(campaign->bench.survey, events, count);
}

static uint64_t mix_input(uint64_t hash, const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->step_count; i++) {
        const struct step *step = &scenario->steps[i];
        hash = dice_mix(hash, (uint64_t)step->frame << 32 | step->length);
        hash = dice_mix(hash, (uint64_t)step->action << 32 | step->port << 16 | step->buttons);
    }
    for (size_t i = 0; i < scenario->expectation_count; i++)
        hash = dice_mix(hash, scenario->expectations[i].picture_hash);
    const char *settings = scenario->carried[CARRIED_SETTINGS];
    return settings ? XXH3_64bits_withSeed(settings, strlen(settings), hash) : hash;
}

/* The plain run's end state tells builds of one version apart. */
static uint64_t identity_of(const struct campaign *campaign)
{
    const struct scenario *scenario = campaign->plain.scenario;
    const struct stress_search *search = &campaign->options->search;
    uint64_t end_state = campaign_is_free(campaign) ? 0 : campaign->plain.report.state_hash;
    char *json = scenario->json.root ? cJSON_PrintUnformatted(scenario->json.root) : NULL;
    char *text =
        text_format("%s %zu %" PRIx64 " %u %d %d %d %d %d %s", COSIM_VERSION, sizeof(struct ledger),
                    end_state, scenario->frames, scenario->checks, scenario->fail_on, scenario->pal,
                    scenario->pads[0], scenario->pads[1], json ? json : "");
    uint64_t identity = mix_input(recording_rom_hash(scenario), scenario);
    identity = XXH3_64bits_withSeed(text, strlen(text), identity);
    free(text);
    free(json);
    return XXH3_64bits_withSeed(search, sizeof *search, identity);
}

static void name_files(struct campaign *campaign)
{
    enum { MAX_NAME_BYTES = 100 };
    const char *name = basename(campaign->plain.scenario->path);
    int length = (int)time_min(path_stem_length(name), MAX_NAME_BYTES);
    campaign->stem = text_format("%s/%.*s-%08x", campaign->options->folder, length, name,
                                 (uint32_t)campaign->ledger->identity);
    campaign->bench.stem = campaign->stem;
    campaign->ledger_path = text_format("%s.campaign", campaign->stem);
}

static void set_range(struct campaign *campaign)
{
    const struct stress_search *search = &campaign->options->search;
    const struct scenario *scenario = campaign->plain.scenario;
    uint64_t start = survey_start(campaign->bench.survey);
    uint64_t frame =
        start == TIME_NEVER ? 0 : system_frame_at(scenario->system, start, scenario->pal);
    campaign->bench.from_frame = (uint32_t)time_min(frame, scenario->frames - 1);
    campaign->range = (struct aim_range){
        .search = search,
        .system = scenario->system,
        .from = scenario_frame_start(scenario, campaign->bench.from_frame),
        .until = scenario_frame_start(scenario, scenario->frames),
        .load_cycles = (uint32_t)(scenario_frame_start(scenario, 1) * search->load_percent / 100),
    };
}

bool campaign_begin(struct campaign *campaign, const struct scenario *scenario,
                    const struct campaign_options *options, struct error *err)
{
    const struct stress_search *search = &options->search;
    struct survey *survey = survey_new(search->delay_cycles, scenario->wiring);
    *campaign = (struct campaign){
        .options = options,
        .plain = {.scenario = scenario},
        .bench = {.plain = &campaign->plain,
                  .options = {.tuning = options->tuning, .context = survey, .trace = survey_feed},
                  .survey = survey},
        .ledger = alloc_zeroed(1, sizeof *campaign->ledger),
        .start_ns = uv_hrtime(),
    };
    survey_begin(survey,
                 search->from_frame || scenario->system
                     ? scenario_frame_start(scenario, search->from_frame)
                     : TIME_NEVER,
                 search->seed);
    struct run_options watching = {
        .tuning = options->tuning, .context = campaign, .trace = watch_plain_run};
    struct runner *runner = runner_start(scenario, &watching, 0, err);
    if (!runner)
        return false;
    bool ok = runner_run(runner, NULL, 0, &campaign->plain.report, err);
    runner_stop(runner);
    if (!ok)
        return false;

    struct ledger *ledger = campaign->ledger;
    const struct targets *seen = survey_finish(survey, &campaign->plain.report);
    aim_learn(&ledger->aim, &(struct shot){0}, 0, seen->items, seen->count);
    ledger->runs = ledger->generation_start = ledger->generation_end = 1;
    ledger->identity = identity_of(campaign);
    name_files(campaign);
    set_range(campaign);
    return true;
}

bool campaign_resume(struct campaign *campaign, struct error *err)
{
    if (!output_check(campaign->ledger_path, &campaign->plain.scenario->inputs, err) ||
        !ledger_load(campaign->ledger, campaign->ledger_path, err))
        return false;
    campaign->resumed_at = campaign->ledger->runs > 1 ? campaign->ledger->runs : 0;
    return true;
}

double campaign_seconds(const struct campaign *campaign)
{
    return (double)(uv_hrtime() - campaign->start_ns) / 1e9;
}

static bool wants_runs(const struct campaign *campaign)
{
    const struct campaign_options *options = campaign->options;
    return campaign->ledger->runs < options->runs && !*options->interrupted &&
           (!options->seconds || campaign_seconds(campaign) < options->seconds);
}

/* The first from `index` on that has yet to be shrunk, or their count. */
static size_t next_unshrunk(const struct campaign *campaign, size_t index)
{
    const struct ledger *ledger = campaign->ledger;
    while (index < ledger->sighting_count &&
           (ledger->sightings[index].shrunk.grade || campaign_is_free(campaign)))
        index++;
    return index;
}

bool campaign_is_finished(const struct campaign *campaign)
{
    const struct ledger *ledger = campaign->ledger;
    return ledger->runs >= campaign->options->runs &&
           next_unshrunk(campaign, 0) == ledger->sighting_count;
}

struct search {
    struct campaign *campaign;
    struct pool pool;
    struct trial_result result;
    double saved_at; /* in seconds */
    struct error *err;
};

static void plan_generation(struct campaign *campaign)
{
    struct ledger *ledger = campaign->ledger;
    uint32_t size = (uint32_t)time_min(
        time_max(ledger->runs / GROWTH_DIVISOR, LEAST_GENERATION_RUNS), LEDGER_MAX_SHOTS);
    ledger->generation_start = ledger->runs;
    ledger->generation_end = ledger->runs + size;
    for (uint32_t i = 0; i < size; i++)
        ledger->shots[i] = (campaign->range.system ? points_shot : aim_shot)(
            &ledger->aim, &campaign->range, ledger->runs + i);
}

static void absorb(struct campaign *campaign, const struct trial_result *result)
{
    struct ledger *ledger = campaign->ledger;
    const struct shot *shot = &ledger->shots[ledger->runs - ledger->generation_start];
    aim_learn(&ledger->aim, shot, result->struck, result->targets, result->target_count);
    for (size_t i = 0; i < shot->plan.count; i++)
        ledger->strikes[shot->plan.faults[i].kind] += result->struck >> i & 1;
    ledger->changed_runs += result->state_hash != campaign->plain.report.state_hash;
    bool is_free = campaign_is_free(campaign);
    if (result->symptom.grade && !ledger_note(ledger, result->symptom, &shot->plan, !is_free) &&
        is_free)
        run_turns_remove(campaign->stem, ledger->runs);
    ledger->runs++;
}

/* Saving now and then keeps most of a campaign that is killed outright. */
static bool report_progress(struct search *search, bool has_news)
{
    struct campaign *campaign = search->campaign;
    if (campaign->options->progress)
        campaign->options->progress(campaign->options->context, campaign->ledger);
    if (!has_news && campaign_seconds(campaign) - search->saved_at < SAVE_PERIOD_SECONDS)
        return true;
    search->saved_at = campaign_seconds(campaign);
    return ledger_save(campaign->ledger, campaign->ledger_path, search->err);
}

static bool run_generation(struct search *search)
{
    struct campaign *campaign = search->campaign;
    struct ledger *ledger = campaign->ledger;
    if (ledger->runs == ledger->generation_end)
        plan_generation(campaign);
    uint64_t end = time_min(ledger->generation_end, campaign->options->runs);
    for (uint32_t next = ledger->runs; !*campaign->options->interrupted;) {
        for (; next < end && wants_runs(campaign) && pool_has_room(&search->pool); next++) {
            struct trial trial = {.plan = ledger->shots[next - ledger->generation_start].plan,
                                  .seed = dice_mix(~campaign->options->search.seed, next),
                                  .run = next};
            if (!pool_give(&search->pool, &trial, search->err))
                return false;
        }
        if (next == ledger->runs)
            break;
        if (!pool_take(&search->pool, &search->result, search->err))
            return false;
        absorb(campaign, &search->result);
        if (!report_progress(search, false))
            return false;
    }
    return true;
}

static bool shrink_sightings(struct search *search)
{
    const struct campaign *campaign = search->campaign;
    struct ledger *ledger = campaign->ledger;
    size_t given = next_unshrunk(campaign, 0);
    for (size_t taken = given; taken < ledger->sighting_count && !*campaign->options->interrupted;
         taken = next_unshrunk(campaign, taken)) {
        for (; given < ledger->sighting_count && pool_has_room(&search->pool);
             given = next_unshrunk(campaign, given + 1)) {
            const struct sighting *sighting = &ledger->sightings[given];
            struct trial trial = {.plan = sighting->plan, .wanted = sighting->first};
            if (!pool_give(&search->pool, &trial, search->err))
                return false;
        }
        if (!pool_take(&search->pool, &search->result, search->err))
            return false;
        ledger->sightings[taken].plan = search->result.plan;
        ledger->sightings[taken].shrunk = search->result.symptom;
        ledger->shrink_runs += search->result.runs;
        if (!report_progress(search, true))
            return false;
    }
    return true;
}

bool campaign_search(struct campaign *campaign, struct error *err)
{
    const struct campaign_options *options = campaign->options;
    struct search *search = alloc_zeroed(1, sizeof *search);
    search->campaign = campaign;
    search->pool.bench = &campaign->bench;
    search->pool.limit = options->jobs;
    search->err = err;
    struct slurm slurm = {options->words, campaign->stem, campaign->ledger->identity, options->jobs,
                          .interrupted = options->interrupted};
    search->pool.slurm = options->uses_slurm ? &slurm : NULL;
    bool ok = shrink_sightings(search);
    while (ok && wants_runs(campaign))
        ok = run_generation(search) && shrink_sightings(search);
    pool_stop(&search->pool);
    free(search);
    campaign->repeated_tasks = slurm.repeated_tasks;

    ok |= *options->interrupted != 0;
    if (ok && campaign_is_finished(campaign)) {
        unlink(campaign->ledger_path);
        return true;
    }
    struct error later;
    return ledger_save(campaign->ledger, campaign->ledger_path, ok ? err : &later) && ok;
}

void campaign_free(struct campaign *campaign)
{
    bench_stop(&campaign->bench);
    report_free(&campaign->plain.report);
    free(campaign->bench.survey);
    free(campaign->ledger);
    free(campaign->stem);
    free(campaign->ledger_path);
}
