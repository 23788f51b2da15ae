#include "cosim/play/session.h"

#include "cosim/base/bytes.h"
#include "cosim/run/state.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>
#include <uv.h>

#define NS_PER_SECOND UINT64_C(1000000000)

/* A host that falls further behind does not hurry to catch up. */
enum { MOST_LATE_FRAMES = 12 };
enum { MOST_UNSHOWN_FRAMES = 3 };

/* A look for races and hangs can take as long as a frame. */
enum { LOOK_FRAMES = 30 };

struct sitting {
    struct session *session;
    struct run *run;
    struct scenario ended; /* the run's, with the frames that were played; it owns nothing */
    struct report news;    /* the findings told so far */
    size_t told_entries, told_lines; /* of the run's own report */
    uint64_t due_ns, shown_ns;
};

const struct window *session_load_window(struct error *err)
{
    /* Once installed, and in the build tree. */
    static const char *const paths[] = {"$ORIGIN/../" COSIM_PROCESS_DIR "/window.so",
                                        "$ORIGIN/../play/window.so"};
    error_format(err, "this cosim was built without SDL2, which `cosim play` needs for its window");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        void *module = dlopen(paths[i], RTLD_NOW);
        if (module)
            return dlsym(module, WINDOW_SYMBOL);
        const char *cause = dlerror();
        if (!strstr(cause, "window.so: cannot open"))
            error_format(err, "cannot load the window: %s", cause);
    }
    return NULL;
}

static void tell(struct sitting *sitting, const struct finding *finding, bool by_guest)
{
    const struct scenario *scenario = sitting->run->now.scenario;
    struct report *news = &sitting->news;
    report_add(news, finding);
    report_assign_ids(news);
    struct report_entry *entry = &news->entries[news->entry_count - 1];
    entry->by_guest = by_guest;
    for (size_t i = 0; i < scenario->suppression_count; i++)
        if (pattern_matches(&scenario->suppressions[i].pattern, news, entry))
            return;
    sitting->session->found(sitting->session->context, news, entry);
}

static void tell_checks(struct sitting *sitting)
{
    const struct run *run = sitting->run;
    struct check_probe probe = run_probe(run);
    struct findings found = {0};
    if (run->checker)
        checker_news(run->checker, frame_start_time(run->now.frame, sitting->news.pal),
                     run->now.frame % LOOK_FRAMES == 0 ? &probe : NULL, &found);
    for (size_t i = 0; i < found.count; i++)
        tell(sitting, &found.items[i], false);
    findings_free(&found);
}

static void tell_news(struct sitting *sitting)
{
    const struct session *session = sitting->session;
    const struct report *report = sitting->run->now.report;
    while (sitting->told_lines < report->line_count)
        session->printed(session->context, report, &report->lines[sitting->told_lines++]);
    for (; sitting->told_entries < report->entry_count; sitting->told_entries++) {
        const struct report_entry *entry = &report->entries[sitting->told_entries];
        if (entry->finding.type->kind == FINDING_EXPECTATION)
            tell(sitting, &entry->finding, entry->by_guest);
    }
    tell_checks(sitting);
}

/* Waits until the frame that has been played is due, and shows it. A host that is behind, or
 * hurries, shows only some frames, since that can take as long as to play them. */
static void present(struct sitting *sitting, bool hurries)
{
    bool pal = sitting->news.pal;
    uint64_t frame_ns = NS_PER_SECOND * console_lines(pal) * LINE_MCK / console_mck_hz(pal);
    uint64_t now = uv_hrtime(), due = sitting->due_ns + frame_ns;
    sitting->due_ns = hurries || now > due + MOST_LATE_FRAMES * frame_ns ? now : due;
    if (sitting->due_ns > now)
        nanosleep(&(struct timespec){.tv_nsec = (long)(sitting->due_ns - now)}, NULL);
    else if (now < sitting->shown_ns + MOST_UNSHOWN_FRAMES * frame_ns)
        return;
    sitting->session->window->show(machine_picture(sitting->run->now.machine));
    sitting->shown_ns = uv_hrtime();
}

/* What a real pad of this kind could report: it cannot rock both ways at once. */
static uint16_t possible_on(enum pad_kind kind, uint16_t buttons)
{
    static const uint16_t opposites[] = {PAD_UP | PAD_DOWN, PAD_LEFT | PAD_RIGHT};
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        buttons &= (buttons & opposites[i]) == opposites[i] ? ~opposites[i] : UINT16_MAX;
    return kind == PAD_NONE         ? 0
           : kind == PAD_SIX_BUTTON ? buttons
                                    : buttons & ~(PAD_X | PAD_Y | PAD_Z | PAD_MODE);
}

static bool play_frame(struct sitting *sitting, struct controls controls, struct error *err)
{
    struct run *run = sitting->run;
    const struct scenario *scenario = run->now.scenario;
    for (unsigned port = 0; port < PAD_PORTS; port++)
        run->player.held[port] = possible_on(scenario->pads[port], controls.buttons[port]);
    player_play(&run->player, &run->now);
    if (controls.resets)
        player_reset(&run->player, &run->now);
    presses_note(&sitting->session->presses, run->player.buttons, run->player.resets);
    if (!run_until(run, run->now.frame + 1, err))
        return false;

    size_t bytes;
    const uint8_t *samples =
        wav_take(&run->sound, frame_start_time(run->now.frame, scenario->pal), &bytes);
    sitting->session->window->play(samples, bytes);
    tell_news(sitting);
    return true;
}

static bool drive(void *context, struct run *run, struct error *err)
{
    struct sitting *sitting = context;
    const struct window *window = sitting->session->window;
    const struct report *report = run->now.report;
    sitting->run = run;
    sitting->news =
        (struct report){.name = report->name, .symbols = report->symbols, .pal = report->pal};

    while (run->now.frame < run->now.scenario->frames) {
        struct controls controls = window->poll();
        if ((!controls.is_paused || run->now.frame == 0) && !play_frame(sitting, controls, err))
            return false;
        if (controls.quits)
            break;
        present(sitting, controls.hurries && !controls.is_paused);
    }
    sitting->ended = *run->now.scenario;
    sitting->ended.frames = run->now.frame;
    sitting->ended.cut_short = true;
    run->now.scenario = &sitting->ended;
    if (!run_finish(run, err))
        return false;
    tell_news(sitting);
    return true;
}

bool session_run(struct session *session, const struct scenario *scenario,
                 struct run_options options, struct report *report, struct error *err)
{
    struct sitting sitting = {.session = session};
    options.driver = &(struct run_driver){.context = &sitting, .finish = drive};
    options.draws_each_stop = options.keeps_sound = true;
    bool ok = run_scenario(scenario, &options, report, err);
    report_free(&sitting.news);
    return ok;
}
