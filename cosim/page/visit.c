#include "cosim/page/visit.h"

#include "cosim/output/picture.h"
#include "cosim/page/follower.h"
#include "cosim/page/load.h"
#include "cosim/report/document.h"
#include "cosim/run/profiling.h"
#include "cosim/run/state.h"
#include "shm/alloc.h"

#include <string.h>

enum {
    /* Of the bytes, in percent; and what one item or point takes of them. */
    TIMELINE_SHARE = 50,
    PICTURE_SHARE = 35,
    PLOT_SHARE = 15,
    ITEM_BYTES = 80,
    POINT_BYTES = 6,

    LEAST_ITEMS = 250,
    MOST_ITEMS = 4000,
    EVEN_SHOTS = 6,
    MAX_SHOTS = 40,
};

struct visit {
    const struct report *report;
    const struct run_options *caller;
    const struct follower *follower;
    void *followed;
    struct profiler *profiler; /* or NULL */
    struct timelines timelines;

    uint32_t shots[MAX_SHOTS]; /* frames, in order */
    size_t shot_count, picture_bytes;
    uint64_t shown_hash;
};

static void on_trace(void *context, const struct trace_event *events, size_t count)
{
    struct visit *visit = context;
    for (size_t i = 0; i < count; i++)
        visit->follower->take(visit->followed, &events[i]);
}

static void on_progress(void *context, uint64_t frames)
{
    const struct run_options *caller = ((struct visit *)context)->caller;
    if (caller->progress)
        caller->progress(caller->context, frames);
}

static void add_shot(struct visit *visit, uint64_t frame)
{
    frame = time_min(time_max(frame, 1), visit->report->frames);
    size_t at = 0;
    while (at < visit->shot_count && visit->shots[at] < frame)
        at++;
    if (visit->shot_count == MAX_SHOTS || (at < visit->shot_count && visit->shots[at] == frame))
        return;
    memmove(visit->shots + at + 1, visit->shots + at,
            (visit->shot_count++ - at) * sizeof *visit->shots);
    visit->shots[at] = (uint32_t)frame;
}

static void add_finding(struct visit *visit, const struct report_entry *entry)
{
    const struct finding *finding = &entry->finding;
    uint64_t anchors[FINDING_MAX_SITES] = {0};
    for (unsigned i = 0; i < finding->site_count; i++)
        anchors[i] = finding->sites[i].time;
    timelines_add_window(&visit->timelines, entry->id, anchors, finding->site_count);
    if (finding->severity > SEVERITY_NOTE)
        add_shot(visit, report_frame_at(visit->report, anchors[0] - (anchors[0] > 0)) + 1);
}

/* The gravest findings come first, as far as there is room. */
static void choose_moments(struct visit *visit, const struct scenario *scenario, size_t bytes)
{
    size_t items = bytes / ITEM_BYTES;
    const struct report *report = visit->report;
    for (unsigned i = EVEN_SHOTS; i > 0; i--)
        add_shot(visit, report->frames * i / EVEN_SHOTS);
    for (size_t i = 0; i < scenario->output_count; i++)
        if (scenario->outputs[i].kind == OUTPUT_SCREENSHOT)
            add_shot(visit, scenario->outputs[i].frame);

    uint64_t end = system_frame_start(report->system, report->frames, report->pal);
    timelines_add_window(&visit->timelines, "end", &end, 1);
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        for (size_t i = 0; i < report->entry_count; i++)
            if ((int)report->entries[i].finding.severity == severity &&
                report->entries[i].standing == STANDING_ACTIVE &&
                visit->timelines.count * LEAST_ITEMS < items)
                add_finding(visit, &report->entries[i]);
    visit->timelines.items_each = time_min(items / visit->timelines.count + 1, MOST_ITEMS);
    visit->timelines.bytes_each = bytes / visit->timelines.count;
}

/* Returns a new string. */
static char *base64(const struct blob *blob)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = alloc_zeroed(blob->bytes / 3 * 4 + 5, 1), *next = text;
    for (size_t at = 0; at < blob->bytes; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < blob->bytes ? blob->data[i] : 0);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(at + i <= blob->bytes ? digits[bits >> 6 * (3 - i) & 63] : '=');
    }
    return text;
}

/* As it is for a model that draws nothing. */
static bool is_black(const struct picture *picture)
{
    static const uint8_t black[sizeof picture->rgb[0]];
    for (unsigned y = 0; y < picture->height; y++)
        if (memcmp(picture->rgb[y], black, sizeof black) != 0)
            return false;
    return true;
}

/* A picture with no "png" is the same as the one before. Each leaves room for the last. */
static bool take_shot(struct visit *visit, const struct moment *now, cJSON *list, struct error *err)
{
    const struct picture *picture = machine_picture(now->machine);
    if (now->scenario->system && is_black(picture))
        return true;
    bool is_new = picture_hash(picture) != visit->shown_hash;
    struct blob png = {0};
    bool ok = !is_new || picture_encode(picture, &png, err);
    char *text = base64(&png);
    size_t bytes = strlen(text);
    if (ok && bytes * (now->frame < visit->report->frames ? 2 : 1) <= visit->picture_bytes) {
        cJSON *object = document_append_object(list);
        cJSON_AddNumberToObject(object, "frame", now->frame);
        if (is_new)
            cJSON_AddStringToObject(object, "png", text);
        visit->picture_bytes -= bytes;
        visit->shown_hash = picture_hash(picture);
    }
    free(text);
    free(png.data);
    return ok;
}

static bool play(struct visit *visit, const struct scenario *scenario, cJSON *pictures,
                 struct error *err)
{
    struct run_options options = {.tuning = visit->caller->tuning,
                                  .turns = visit->report->turns,
                                  .profiler = visit->profiler,
                                  .draws_each_stop = true,
                                  .context = visit,
                                  .trace = on_trace,
                                  .progress = on_progress};
    struct report again = {0};
    struct run run = {&options, .has_outputs = true,
                      .now = {.scenario = scenario, .report = &again}};
    bool ok = run_begin(&run, err) &&
              run_set_faults(&run, visit->report->faults, visit->report->fault_count, err);
    for (size_t i = 0; ok && i < visit->shot_count; i++)
        ok = run_until(&run, visit->shots[i], err) && take_shot(visit, &run.now, pictures, err);
    ok = ok && (machine_hash(run.now.machine) == visit->report->state_hash ||
                error_set(err, "%s: played again for the report, it came to another state",
                          scenario->path));
    run_end(&run);
    report_free(&again);
    return ok;
}

bool visit_run(const struct scenario *scenario, const struct report *report,
               const struct run_options *options, struct frame_range range, size_t bytes,
               cJSON *object, struct error *err)
{
    struct visit visit = {report, options, scenario->system ? &model_follower : &console_follower,
                          .picture_bytes = bytes / 100 * PICTURE_SHARE};
    visit.timelines = (struct timelines){.report = report, .describe = visit.follower->describe};
    choose_moments(&visit, scenario, bytes / 100 * TIMELINE_SHARE);

    /* It owns nothing. Only the input is left to stop the machine. */
    struct scenario bare = *scenario;
    bare.frames = (uint32_t)report->frames;
    bare.checks = false;
    bare.expectation_count = bare.output_count = bare.value_count = bare.fault_count = 0;

    struct profile_config config = profiling_config(&bare);
    config.range.end = (uint32_t)time_min(range.end, bare.frames);
    config.range.first = range.first < config.range.end ? range.first : 0;
    visit.profiler = scenario->system ? NULL : profiler_new(&config);
    size_t points = bytes / 100 * PLOT_SHARE / POINT_BYTES;

    visit.followed = visit.follower->begin(&bare, &visit.timelines, points);
    bool ok = play(&visit, &bare, cJSON_AddArrayToObject(object, "pictures"), err);
    uint64_t end = system_frame_start(report->system, report->frames, report->pal);
    timelines_want(&visit.timelines, end);
    visit.follower->finish(visit.followed, end, cJSON_AddArrayToObject(object, "plots"));
    cJSON_AddItemToObject(object, "timelines", timelines_finish(&visit.timelines));
    if (visit.profiler) {
        if (ok)
            load_add(object, profiler_result(visit.profiler), points);
        profiler_free(visit.profiler);
    }
    return ok;
}
