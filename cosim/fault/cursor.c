#include "cosim/fault/cursor.h"

#include "cosim/base/address.h"
#include "cosim/m68k/m68k.h"

struct fault_slot *fault_cursor_find(struct fault_cursor *cursor, enum fault_phase phase,
                                     uint32_t kinds, struct fault_slot *after)
{
    for (struct fault_slot *slot = after ? after + 1 : cursor->slots;
         slot < cursor->slots + cursor->used; slot++)
        if (slot->phase == phase && kinds >> slot->kind & 1)
            return slot;
    return NULL;
}

static uint64_t end_of_wait(const struct fault *fault)
{
    return fault->span ? fault->time + fault->span : TIME_NEVER;
}

void fault_slot_activate(struct fault_slot *slot, uint64_t until, uint32_t kept)
{
    slot->phase = FAULT_ACTIVE;
    slot->until = until;
    slot->kept = kept;
}

void fault_slot_end(struct fault_slot *slot, const struct fault *fault)
{
    if (!slot->repeats || !(fault->pc || fault_is(fault, FAULT_PATIENT_KINDS))) {
        *slot = (struct fault_slot){0};
        return;
    }
    slot->repeats--;
    slot->phase = fault->pc ? FAULT_WAITING : FAULT_ARMED;
}

/* A free slot; else that of the oldest fault that has yet to strike; else NULL. */
static struct fault_slot *find_room(struct fault_cursor *cursor)
{
    struct fault_slot *oldest = NULL;
    for (struct fault_slot *slot = cursor->slots; slot < cursor->slots + FAULT_SLOTS; slot++) {
        if (slot->phase == FAULT_FREE)
            return slot;
        if (slot->phase != FAULT_ACTIVE && (!oldest || slot->index < oldest->index))
            oldest = slot;
    }
    return oldest;
}

static void take_new(struct fault_cursor *cursor, const struct fault_list *list,
                     struct fault_boundary at, const struct fault_target *target)
{
    for (; cursor->next < list->count && list->items[cursor->next].time <= at.time;
         cursor->next++) {
        const struct fault *fault = &list->items[cursor->next];
        struct fault_slot *slot = fault->cpu == at.cpu ? find_room(cursor) : NULL;
        if (!slot)
            continue;
        *slot = (struct fault_slot){.index = cursor->next,
                                    .repeats = fault->repeats,
                                    .phase = fault->pc ? FAULT_WAITING : FAULT_ARMED,
                                    .kind = fault->kind};
        cursor->used = (uint32_t)time_max(cursor->used, (uint64_t)(slot - cursor->slots) + 1);
        if (!fault->pc)
            target->armed(target->context, slot, fault);
    }
    size_t next = cursor->next;
    while (next < list->count && list->items[next].cpu != at.cpu)
        next++;
    cursor->next_time = next < list->count ? list->items[next].time : TIME_NEVER;
}

/* The top bits choose only how the instruction is fetched, or are not wired. */
static bool is_same_code(enum cpu cpu, uint32_t a, uint32_t b)
{
    return ((a ^ b) & (cpu == CPU_M68K ? M68K_ADDRESS_MASK : ~(uint32_t)ADDRESS_SH2_THROUGH)) == 0;
}

static void look_at_pc(struct fault_cursor *cursor, const struct fault_list *list,
                       struct fault_boundary at, const struct fault_target *target)
{
    if (!at.is_running || at.is_asleep || at.time < cursor->look_from)
        return;
    FOR_EACH_FAULT (slot, cursor, FAULT_WAITING, UINT32_MAX) {
        const struct fault *fault = &list->items[slot->index];
        if (is_same_code(at.cpu, fault->pc, at.pc)) {
            slot->phase = FAULT_ARMED;
            target->armed(target->context, slot, fault);
        }
    }
    cursor->look_from = time_max(at.time, cursor->held_until) + 1;
}

static void plan(struct fault_cursor *cursor, const struct fault_list *list,
                 struct fault_boundary at)
{
    bool is_held = at.time < cursor->held_until;
    cursor->due = time_min(cursor->next_time, is_held ? cursor->held_until : TIME_NEVER);
    cursor->kinds = 0;
    while (cursor->used && cursor->slots[cursor->used - 1].phase == FAULT_FREE)
        cursor->used--;
    for (struct fault_slot *slot = cursor->slots; slot < cursor->slots + cursor->used; slot++) {
        if (slot->phase == FAULT_FREE)
            continue;
        uint64_t due =
            slot->phase == FAULT_ACTIVE ? slot->until : end_of_wait(&list->items[slot->index]);
        if (slot->phase == FAULT_WAITING && at.is_running && !is_held)
            due = 0;
        cursor->due = time_min(cursor->due, time_max(due, at.time + 1));
        cursor->kinds |= 1u << slot->kind;
    }
}

void fault_cursor_advance(struct fault_cursor *cursor, const struct fault_list *list,
                          struct fault_boundary at, const struct fault_target *target)
{
    for (struct fault_slot *slot = cursor->slots; slot < cursor->slots + cursor->used; slot++) {
        const struct fault *fault = &list->items[slot->index];
        if (slot->phase == FAULT_ACTIVE && at.time >= slot->until)
            target->expired(target->context, slot, fault);
        if (slot->phase != FAULT_ACTIVE && at.time >= end_of_wait(fault))
            *slot = (struct fault_slot){0};
    }
    if (at.time >= cursor->next_time)
        take_new(cursor, list, at, target);
    look_at_pc(cursor, list, at, target);
    plan(cursor, list, at);
}
