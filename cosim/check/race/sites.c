#include "cosim/check/race/sites.h"

#include "cosim/base/bytes.h"

/* A polled counter has a new value each time; a command word has few. */
enum { VERDICT_BUDGET = 64 };

struct site *sites_add(struct sites *sites, unsigned slot, struct moment access, uint32_t caller,
                       bool is_write, uint32_t spot)
{
    if (sites->count == SITE_LIMIT)
        return NULL;
    struct site *site = &sites->items[sites->count++];
    sites->slots[slot] = sites->count;
    *site = (struct site){.place = {actor_cpu(access.actor), access.pc, 0, caller},
                          .is_write = is_write,
                          .actor = access.actor,
                          .spot = spot,
                          .first_time = access.time};
    return site;
}

void sites_study(struct sites *sites, struct site *site)
{
    site->is_studied = true;
    if (site->actor < CPU_COUNT)
        site->usage = usage_of(&sites->code, site->place);
    else
        site->usage.branches = site->actor == ACTOR_M68K_AIDE;
}

enum verdict sites_verdict(struct sites *sites, struct site *site, uint32_t value)
{
    if (!sites_usage(sites, site)->has_loop)
        return VERDICT_UNKNOWN;
    for (unsigned i = 0; i < site->verdict_count && i < SITE_VERDICTS; i++) {
        if (site->verdict_values[i] == value)
            return site->verdicts[i];
    }
    if (site->verdict_count == VERDICT_BUDGET)
        return VERDICT_UNKNOWN;
    /* The first answers are kept, since the idle value is among them. */
    unsigned slot = site->verdict_count < SITE_VERDICTS ? site->verdict_count : SITE_VERDICTS - 1;
    site->verdict_count++;
    site->verdict_values[slot] = value;
    site->verdicts[slot] = usage_verdict(&sites->code, site->place, &site->usage, value);
    return site->verdicts[slot];
}

void sites_restudy(struct sites *sites, struct code_source code)
{
    sites->code = code;
    for (struct site *site = sites->items; site < sites->items + sites->count; site++) {
        if (!site->is_write && site->actor < CPU_COUNT && site->is_studied && !site->usage.size) {
            site->usage = usage_of(&code, site->place);
            site->usage.has_loop &= site->usage.size == site->size;
        }
    }
}
