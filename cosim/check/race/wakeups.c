#include "cosim/check/race/wakeups.h"

#include "cosim/check/rules/table.h"

#include <inttypes.h>

void wakeups_read(struct race *race, const struct access *read)
{
    if (read->actor != ACTOR_MSH2 && read->actor != ACTOR_SSH2)
        return;
    unsigned index = read->actor - ACTOR_MSH2;
    struct wakeup *wakeup = &race->devices.wakeups[index];
    const struct call_frame *handler = calls_handler(&race->context->stacks[read->actor]);
    if ((handler->level & ~1U) != MARS_CMD_LEVEL ||
        !sites_usage(&race->sites, read->site)->branches)
        return;
    uint64_t cleared = race->devices.clears[index].time;
    bool has_cleared = cleared > wakeup->entry_time;
    if (has_cleared && read->site->spot == read->spot && read->site->last_time > cleared)
        race->context->drains[read->actor] = true;
    if (has_cleared)
        wakeup->has_looked_since = true;
    else if (wakeup->look.time < wakeup->entry_time)
        wakeup->look = read->at;
}

void wakeups_request(struct race *race, struct moment now, unsigned index)
{
    const struct wakeup *wakeup = &race->devices.wakeups[index];
    struct moment clear = race->devices.clears[index];
    if (wakeup->has_looked_since || wakeup->look.time <= wakeup->entry_time ||
        clear.time < wakeup->look.time || order_holds(&race->order, ACTOR_M68K, &clear))
        return;
    struct finding *finding = check_report(
        race->context,
        &(struct check_claim){.type = &rule_table[RULE_REQUESTS_MERGE].type,
                              .severity = SEVERITY_NOTE,
                              .role = "cleared",
                              .at = clear,
                              .address = MARS_SH2_THROUGH + MARS_SH2_REGISTERS + MARS_CLEAR_CMD});
    if (!finding)
        return;
    check_say(finding,
              "%s clears CMD %" PRIu64 " cycles after it looked for work, and the 68000 does not "
              "wait for the clear before it asks again; a request in between would be lost",
              actor_name(clear.actor), clear.time - wakeup->look.time);
    check_add_site(race->context, finding, "looked", wakeup->look);
    check_add_site(race->context, finding, "next request", now);
}
