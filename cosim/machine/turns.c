/* Keeping and replaying the order of a free run. As text, a turn is a letter for its actor: a small
 * one, or for a timed turn a capital and the time since that actor's last. A space ends a frame. */
#include "shm/turns.h"
#include "cosim/machine/state.h"
#include "shm/alloc.h"

#include <ctype.h>
#include <stdio.h>

enum { TURN_TEXT_BYTES = sizeof "A536870912" };

/* A text that is damaged gives other turns, and no harm. */
void turns_give(struct machine *machine)
{
    struct turn_board *board = bus_turn_board(&machine->bus);
    const char *next = machine->given_turns;
    uint64_t times[BUS_MAX_ACTORS] = {0};
    board->count = 0;
    board->is_given = *next;
    while (*next && *next != ' ' && board->count < TURN_LIST_LIMIT) {
        bool is_timed = isupper((unsigned char)*next);
        unsigned actor = (unsigned)(*next++ - 'a') % BUS_MAX_ACTORS;
        char *end;
        if (isdigit((unsigned char)*next)) {
            times[actor] += strtoull(next, &end, 10);
            next = end;
        }
        board->turns[board->count++] =
            (struct turn_entry){actor, is_timed, times[actor] % TURN_TIME_LIMIT};
    }
    machine->given_turns = next + (*next == ' ');
}

/* Returns the end of the text as it was. */
static char *set_length(struct machine *machine, size_t length)
{
    machine->turns = alloc_room(machine->turns, &machine->turns_capacity, length + 1, 1);
    char *end = machine->turns + machine->turns_length;
    machine->turns[length] = '\0';
    machine->turns_length = length;
    return end;
}

void turns_keep(struct machine *machine)
{
    const struct turn_board *board = bus_turn_board(&machine->bus);
    /* A debugger runs frames again, and needs them all. */
    if (machine->turns_length > MACHINE_TURNS_BYTES && !machine->listener.gate)
        return;
    uint32_t times[BUS_MAX_ACTORS] = {0};
    char *end =
        set_length(machine, machine->turns_length + (size_t)board->count * TURN_TEXT_BYTES + 1);
    for (const struct turn_entry *turn = board->turns; turn < board->turns + board->count; turn++) {
        *end++ = (char)((turn->is_timed ? 'A' : 'a') + turn->actor);
        if (turn->is_timed) {
            end += snprintf(end, TURN_TEXT_BYTES, "%u", turn->time - times[turn->actor]);
            times[turn->actor] = turn->time;
        }
    }
    *end++ = ' ';
    set_length(machine, (size_t)(end - machine->turns));
}

void turns_cut(struct machine *machine, size_t length)
{
    if (length < machine->turns_length)
        set_length(machine, length);
}

void machine_follow_turns(struct machine *machine, const char *turns)
{
    const char *next = turns;
    for (uint64_t frame = 0; *next && frame < machine->frames; frame++) {
        next = strchrnul(next, ' ');
        next += *next == ' ';
    }
    machine->turns_length = 0;
    memcpy(set_length(machine, (size_t)(next - turns)), turns, (size_t)(next - turns));
    machine->given_turns = next;
}

const char *machine_turns(const struct machine *machine)
{
    return machine->turns ? machine->turns : "";
}
