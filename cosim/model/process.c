/* A model's process: one actor on the bus, which goes from each timer or message to the next. */
#include "shm/process.h"
#include "cosim/model/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

static_assert((int)MODEL_MAX_ACTORS <= (int)BUS_MAX_ACTORS &&
                  (int)MODEL_MAX_CHANNELS <= (int)BUS_PARTS,
              "the bus has room for any system");
static_assert(sizeof(struct model_picture) == sizeof((struct picture *)0)->rgb, "one is the other");

enum { EXIT_BAD_USAGE = 2 };

uint64_t model_now(const struct model *model)
{
    return model->board->now;
}

unsigned model_self(const struct model *model)
{
    return model->actor.bus.self;
}

int32_t model_parameter(const struct model *model, unsigned parameter)
{
    assert(parameter < MODEL_MAX_PARAMETERS);
    return model->segment->parameters[parameter];
}

void model_set_timer(struct model *model, unsigned timer, uint64_t time)
{
    assert(timer < MODEL_MAX_TIMERS);
    model->board->timers[timer] = time_max(time, model->board->now);
}

static unsigned first_timer(const struct model_board *board)
{
    unsigned first = 0;
    for (unsigned timer = 1; timer < MODEL_MAX_TIMERS; timer++)
        if (board->timers[timer] < board->timers[first])
            first = timer;
    return first;
}

static void power_on(struct model *model)
{
    struct model_board *board = model->board;
    board->has_started = true;
    board->state_bytes = (uint32_t)model->code->state_bytes;
    for (unsigned timer = 0; timer < MODEL_MAX_TIMERS; timer++)
        board->timers[timer] = TIME_NEVER;
    for (unsigned rule = 0; rule < MODEL_MAX_RULES; rule++)
        board->deadlines[rule] = TIME_NEVER;
    board->first_deadline = TIME_NEVER;
    if (model->code->start)
        model->code->start(model, board->rest);
}

/* Does all that is due now, and returns when a timer or a deadline next is. */
static uint64_t attend(struct model *model)
{
    struct model_board *board = model->board;
    if (!board->has_started)
        power_on(model);
    channels_deliver(model);
    for (;;) {
        unsigned timer = first_timer(board);
        uint64_t due = time_max(board->timers[timer], board->frozen_until);
        if (due > board->now) {
            watch_deadlines(model);
            return time_min(due, board->first_deadline);
        }
        board->timers[timer] = TIME_NEVER;
        if (model->code->wake)
            model->code->wake(model, board->rest, timer);
    }
}

/* In `exact` it may come to this time more than once, and the last picture stands. */
static void draw_if_due(const struct model *model)
{
    struct model_segment *segment = model->segment;
    if (!model->code->draw || model->board->now != segment->draw_frame * model->info->frame_ns)
        return;
    memset(segment->picture.rgb, 0, sizeof segment->picture.rgb);
    model->code->draw(model->board->rest, (struct model_picture *)segment->picture.rgb);
}

static void run(void *context, uint64_t until, uint64_t skip_limit)
{
    struct model *model = context;
    struct model_board *board = model->board;
    while (board->now < until)
        board->now = channels_await(model, time_min(attend(model), skip_limit));
    draw_if_due(model);
}

static uint64_t now(void *context)
{
    return model_now(context);
}

static void resume(void *context)
{
    fault_cursor_review(&((struct model *)context)->board->faults);
}

/* The process keeps nothing outside the board. */
static void restored(void *context)
{
    (void)context;
}

static void rewound(void *context, uint64_t time)
{
    (void)context;
    (void)time;
}

static _Noreturn void join(const struct model_info *info, const struct model_actor *code,
                           unsigned self)
{
    static struct model model;
    struct bus bus;
    process_join(&bus, self);
    prctl(PR_SET_NAME, info->actors[self]);

    assert(code->state_bytes <= MODEL_MAX_STATE_BYTES);
    model = (struct model){.info = info, .code = code, .segment = bus_system(&bus)};
    model.board = &model.segment->boards[self];
    uint8_t *mailboxes = model.board->rest + (code->state_bytes + HOST_LINE_BYTES - 1) /
                                                 HOST_LINE_BYTES * HOST_LINE_BYTES;
    size_t mailbox_bytes = channels_open(&model, self, mailboxes);
    actor_init(&model.actor, &bus,
               &(struct actor_model){
                   .context = &model,
                   .state = model.board,
                   .state_bytes = (size_t)(mailboxes - (uint8_t *)model.board) + mailbox_bytes,
                   .shared = mailboxes,
                   .shared_bytes = mailbox_bytes,
                   .now = now,
                   .run = run,
                   .apply = channels_fold,
                   .restored = restored,
                   .rewound = rewound,
                   .resume = resume,
               });
    actor_main(&model.actor);
}

static int describe(const struct model_info *info)
{
    static struct model_description description = {.version = MODEL_LAYOUT_VERSION,
                                                   .segment_bytes = sizeof(struct model_segment)};
    description.info = *info;
    return fwrite(&description, sizeof description, 1, stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int model_main(int argc, char **argv, const struct model_info *info,
               const struct model_actor actors[])
{
    const char *word = argc == 2 && argv[1][0] ? argv[1] : "?";
    if (strcmp(word, MODEL_DESCRIBE) == 0)
        return describe(info);
    for (unsigned self = 0; self < MODEL_MAX_ACTORS; self++)
        if (strncmp(word, info->actors[self], MODEL_NAME_BYTES) == 0)
            join(info, &actors[self], self);
    fprintf(stderr, "This is a model for cosim. Run a scenario that has \"system\": \"%.*s\".\n",
            MODEL_NAME_BYTES, info->name);
    return EXIT_BAD_USAGE;
}
