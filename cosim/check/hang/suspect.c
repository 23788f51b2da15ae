#include "cosim/check/hang/suspect.h"

#include "shm/alloc.h"

#include <inttypes.h>
#include <stdio.h>

static void say_place(struct finding *finding, const struct search *search,
                      const struct suspect *suspect)
{
    const struct future_read *read = &suspect->awaited->read;
    struct mars_place place =
        check_place(search->future.race->context, suspect->wait->cpu, read->address);
    if (read->key >= SPOT_COMM && read->key < SPOT_END)
        check_say_spot(finding, read->key, read->size);
    else if (place.target == MARS_REGISTERS && mars_reg(suspect->wait->cpu, place.offset)->name)
        check_say(finding, "the %s register", mars_reg(suspect->wait->cpu, place.offset)->name);
    else
        check_say(finding, "the %s at 0x%08X%s", size_name(read->size), read->address,
                  read->key == KEY_CONSTANT ? ", in ROM," : "");
}

static void say_need(struct finding *finding, const struct suspect *suspect, enum need need)
{
    if (need == NEED_STALE)
        check_say(finding, "; it reads a cached copy, and memory holds something else");
    else if (need == NEED_MISSED)
        check_say(finding, "; %s had written 0x%04X there, which was overwritten unseen",
                  actor_name(suspect->miss->lost.at.actor), suspect->miss->lost.after);
    else if (need == NEED_HANDLER)
        check_say(
            finding,
            "; it waits inside an interrupt handler, so the code that it interrupted cannot run");
    else if (need == NEED_LOCK)
        check_say(finding, "; it is a lock that was never released");
    else if (need == NEED_MUTUAL)
        check_say(finding, "; %s would write it, but is itself waiting for this CPU",
                  actor_name((enum actor)suspect->partner));
}

static void say_blocker(struct finding *finding, struct search *search,
                        const struct suspect *suspect)
{
    for (const struct wait *other = search->waits; other < search->waits + CPU_COUNT; other++) {
        if (other == suspect->wait)
            continue;
        if (search->future.history->cpus[other->cpu].is_held)
            check_say(finding, "; %s is stalled on the cartridge until RV is cleared",
                      actor_name((enum actor)other->cpu));
        else if (other->count && wait_holds_up(&search->future, other, &suspect->awaited->read))
            check_say(finding, "; %s could write it, but is waiting at 0x%08X",
                      actor_name((enum actor)other->cpu), other->awaited[0].read.pc);
    }
}

static char *describe_traffic(const struct race *race)
{
    char *text = NULL;
    size_t size;
    FILE *stream = alloc_checked(open_memstream(&text, &size));
    fprintf(stream, "Recent COMM traffic, oldest first:");
    for (unsigned i = 0; i < race->traffic_count; i++) {
        const struct traffic *write = &race->traffic[i];
        struct finding place = {0};
        check_say_spot(&place, write->spot, write->size);
        fprintf(stream, "\n  frame %" PRIu64 ", cycle %" PRIu64 ": %s ",
                frame_at_time(write->at.time, race->context->pal), write->at.time,
                cpu_name(actor_cpu(write->at.actor)));
        if (write->at.mark & MARK_BOOT)
            fprintf(stream, "in its boot ROM");
        else
            fprintf(stream, "at 0x%08X", write->at.pc);
        fprintf(stream, " writes 0x%0*X to %s", 2 * write->size, write->value, place.message);
        if (write->count > 1)
            fprintf(stream, " (%" PRIu64 " times)", write->count);
    }
    fclose(stream);
    return text;
}

void suspect_describe(struct finding *finding, struct search *search, const struct suspect *suspect,
                      enum need need)
{
    struct race *race = search->future.race;
    const struct awaited *awaited = suspect->awaited;
    check_say(finding, "%s has waited %" PRIu64 "%s frames for ", actor_name(suspect->at.actor),
              awaited->frames, awaited->frames == HISTORY_FRAMES ? " or more" : "");
    say_place(finding, search, suspect);
    check_say(finding, " %s; it reads 0x%0*X", awaited->goal, 2 * (int)awaited->read.size,
              awaited->value);
    if (suspect->change) {
        check_say(finding, ", and %s wrote it last, in frame %" PRIu64,
                  actor_name(suspect->change->actor),
                  frame_at_time(suspect->change->time, race->context->pal));
        check_add_site(race->context, finding, "last written", *suspect->change);
    }
    const struct mars *mars = &race->context->mars;
    if (awaited->read.key == KEY_FLIP && !mars_owns_vdp(mars, suspect->wait->cpu))
        check_say(finding, "; FM is with the other side, so its writes to the VDP are lost");
    say_need(finding, suspect, need);
    if (search->future.cpus[suspect->wait->cpu].is_reentered)
        check_say(finding, "; the handler has been entered again each time, and is now %u deep",
                  search->future.cpus[suspect->wait->cpu].handlers);
    if (need > NEED_MUTUAL)
        say_blocker(finding, search, suspect);
    if (finding->severity == SEVERITY_ERROR && need != NEED_STALE)
        check_say(finding, "; no code that can still run changes it");
    if (need == NEED_MISSED)
        check_add_site(race->context, finding, "sent", suspect->miss->lost.at);
    else if (need == NEED_ANSWER)
        check_add_site(race->context, finding, "requested", suspect->request->at);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        const struct future_cpu *other = &search->future.cpus[cpu];
        if (cpu != suspect->wait->cpu && future_is_running(&search->future, cpu))
            check_add_site(
                race->context, finding, search->waits[cpu].count ? "also waiting" : "meanwhile",
                (struct moment){search->future.time - 1,
                                search->waits[cpu].count ? search->waits[cpu].awaited[0].read.pc
                                                         : other->start.pc,
                                race->context->stacks[cpu].frames[other->depth].node, cpu, 0});
    }
    if (race->traffic_count)
        finding->detail = describe_traffic(race);
}
