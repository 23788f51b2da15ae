/* Keeping and replaying the order of a free run. */
#include "shm/turns.h"
#include "cosim/machine/state.h"
#include "shm/alloc.h"

void turns_give(struct machine *machine)
{
    struct turn_list *list = bus_turn_list(&machine->bus);
    const char *next = machine->given_turns;
    list->count = list->given = 0;
    for (; *next && *next != ' ' && list->given < TURN_LIST_LIMIT; next++)
        list->actors[list->given++] = (uint8_t)(*next - '0');
    machine->given_turns = next + (*next == ' ');
}

static char *make_room(struct machine *machine, size_t length)
{
    machine->turns = alloc_room(machine->turns, &machine->turns_capacity, length + 1, 1);
    char *end = machine->turns + machine->turns_length;
    machine->turns[length] = '\0';
    machine->turns_length = length;
    return end;
}

void turns_keep(struct machine *machine)
{
    const struct turn_list *list = bus_turn_list(&machine->bus);
    if (machine->turns_length > MACHINE_TURNS_BYTES)
        return;
    char *end = make_room(machine, machine->turns_length + list->count + 1);
    for (size_t i = 0; i < list->count; i++)
        *end++ = (char)('0' + list->actors[i]);
    *end = ' ';
}

void turns_cut(struct machine *machine, size_t length)
{
    if (length < machine->turns_length)
        make_room(machine, length);
}

void machine_follow_turns(struct machine *machine, const char *turns)
{
    const char *next = turns;
    for (uint64_t frame = 0; *next && frame < machine->frames; frame++) {
        next = strchrnul(next, ' ');
        next += *next == ' ';
    }
    machine->turns_length = 0;
    memcpy(make_room(machine, (size_t)(next - turns)), turns, (size_t)(next - turns));
    machine->given_turns = next;
}

const char *machine_turns(const struct machine *machine)
{
    return machine->turns ? machine->turns : "";
}
