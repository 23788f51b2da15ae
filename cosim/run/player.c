#include "cosim/run/player.h"

#include "cosim/scenario/catalog.h"
#include "shm/alloc.h"

static int compare_cues(const void *left, const void *right)
{
    const struct cue *a = left, *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return a->step < b->step ? -1 : 1;
}

void player_init(struct player *player, const struct scenario *scenario)
{
    *player = (struct player){
        .starts = alloc_zeroed(scenario->step_count, sizeof(struct cue)),
        .active = alloc_zeroed(scenario->step_count, sizeof(struct cue)),
    };
    for (size_t i = 0; i < scenario->step_count; i++)
        if (!scenario->steps[i].follows)
            player->starts[player->start_count++] = (struct cue){i, scenario->steps[i].frame};
    qsort(player->starts, player->start_count, sizeof(struct cue), compare_cues);
}

void player_free(struct player *player)
{
    free(player->starts);
    free(player->active);
}

void player_copy(struct player *to, const struct player *from)
{
    struct player own = *to;
    *to = *from;
    to->starts = own.starts;
    to->active = own.active;
    for (size_t i = 0; i < from->active_count; i++)
        to->active[i] = from->active[i];
}

static void move_buttons(struct player *player, const struct step *step, uint32_t frame)
{
    for (unsigned button = 0; button < PLAYER_BUTTONS; button++) {
        uint32_t *released_at = &player->released_at[step->port][button];
        if (!(step->buttons >> button & 1))
            continue;
        if (step->action != STEP_PRESS)
            *released_at = step->action == STEP_DOWN ? FRAME_END : 0;
        else if (*released_at < frame + step->length)
            *released_at = frame + step->length;
    }
}

static void fail_wait(const struct moment *now, struct cue cue)
{
    const struct step *step = &now->scenario->steps[cue.step];
    struct finding finding =
        observe_failure(now, &failed_wait_type, &step->condition->subject, step->file, step->line);
    say(finding.message, "the input waited from frame %u to frame %u, and ", cue.frame, now->frame);
    observe_describe(now, step->condition, finding.message);
    report_add(now->report, &finding);
}

void player_reset(struct player *player, const struct moment *now)
{
    machine_press_reset(now->machine);
    player->resets++;
}

/* Plays a chain of steps as far as it goes now. False once it has ended. */
static bool advance(struct player *player, const struct moment *now, struct cue *cue)
{
    const struct scenario *scenario = now->scenario;
    while (cue->frame <= now->frame) {
        const struct step *step = &scenario->steps[cue->step];
        if (step->action == STEP_WAIT && !observe_holds(now, step->condition)) {
            if (step->length == 0 || now->frame - cue->frame < step->length)
                return true;
            fail_wait(now, *cue);
            return false;
        }
        if (step->action == STEP_RESET)
            player_reset(player, now);
        move_buttons(player, step, now->frame);

        if (++cue->step == scenario->step_count || !step[1].follows)
            return false;
        cue->frame = now->frame + step[1].frame;
    }
    return true;
}

/* Returns the frame of the next release. */
static uint64_t update_pad(struct player *player, const struct moment *now, unsigned port)
{
    uint64_t next = FRAME_END;
    uint16_t buttons = player->held[port];
    for (unsigned button = 0; button < PLAYER_BUTTONS; button++) {
        if (player->released_at[port][button] > now->frame) {
            buttons |= 1U << button;
            next = time_min(next, player->released_at[port][button]);
        }
    }
    if (buttons != player->buttons[port])
        machine_set_pad(now->machine, port, buttons);
    player->buttons[port] = buttons;
    return next;
}

uint32_t player_play(struct player *player, const struct moment *now)
{
    uint64_t next = FRAME_END;
    for (; player->next_start < player->start_count; player->next_start++) {
        struct cue start = player->starts[player->next_start];
        if (start.frame > now->frame) {
            next = start.frame;
            break;
        }
        player->active[player->active_count++] = start;
    }

    size_t kept = 0;
    for (size_t i = 0; i < player->active_count; i++) {
        struct cue cue = player->active[i];
        if (advance(player, now, &cue)) {
            player->active[kept++] = cue;
            next = time_min(next, time_max(cue.frame, now->frame + 1));
        }
    }
    player->active_count = kept;

    for (unsigned port = 0; port < PAD_PORTS; port++)
        next = time_min(next, update_pad(player, now, port));
    return (uint32_t)next;
}

void player_finish(struct player *player, const struct moment *now)
{
    bool unplayed = player->next_start < player->start_count;
    for (size_t i = 0; i < player->active_count; i++) {
        struct cue cue = player->active[i];
        if (cue.frame <= now->frame && !now->scenario->cut_short)
            fail_wait(now, cue);
        else
            unplayed = true;
    }
    if (unplayed)
        paths_add_copy(&now->report->remarks, "the run ended before its input did");
}
