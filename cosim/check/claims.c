#include "cosim/check/claims.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* As for the findings themselves, errors have room of their own. */
enum { LESSER_GROUPS = CHECK_GROUP_SLOTS / 2, ERROR_GROUPS = CHECK_GROUP_SLOTS / 8 * 7 };

const char *actor_name(enum actor actor)
{
    static const char *const names[ACTOR_COUNT] = {
        [ACTOR_M68K] = "the 68000",
        [ACTOR_MSH2] = "the master",
        [ACTOR_SSH2] = "the slave",
        [ACTOR_M68K_AIDE] = "the Z80 or the Mega Drive's DMA",
        [ACTOR_MSH2_DMA0] = "the master's DMA channel 0",
        [ACTOR_MSH2_DMA1] = "the master's DMA channel 1",
        [ACTOR_SSH2_DMA0] = "the slave's DMA channel 0",
        [ACTOR_SSH2_DMA1] = "the slave's DMA channel 1",
    };
    return names[actor];
}

const char *size_name(unsigned size)
{
    return size == 1 ? "byte" : size == 2 ? "word" : "longword";
}

struct finding_site check_site(const struct check_context *context, const char *role,
                               struct moment moment)
{
    struct finding_site site = {
        .role = role, .cpu = actor_cpu(moment.actor), .time = moment.time, .pc = moment.pc};
    if (moment.actor != ACTOR_M68K_AIDE)
        site.code_bytes = check_code(context, site.cpu, site.pc, site.code, sizeof site.code);
    calls_list(&context->tree, moment.stack, &site);
    return site;
}

static uint64_t key_of(const struct check_claim *claim)
{
    return (uint64_t)claim->variant << 32 | (claim->at_any_pc ? 0 : claim->at.pc);
}

static struct finding_group *find_group(struct check_context *context,
                                        const struct check_claim *claim)
{
    uint64_t key = key_of(claim);
    size_t slot = key * 0x9e3779b97f4a7c15U >> 40;
    for (;; slot++) {
        struct finding_group *group = &context->ledger->groups[slot % CHECK_GROUP_SLOTS];
        if (!group->type ||
            (group->type == claim->type && group->key == key && group->actor == claim->at.actor))
            return group;
    }
}

static struct finding first_finding(const struct check_context *context,
                                    const struct check_claim *claim, uint64_t count)
{
    return (struct finding){.type = claim->type,
                            .severity = claim->severity,
                            .address = claim->address,
                            .count = count,
                            .site_count = 1,
                            .sites = {check_site(context, claim->role, claim->at)}};
}

static struct finding *report_repeat(struct check_context *context, struct finding_group *group,
                                     const struct check_claim *claim)
{
    struct finding *finding = &context->ledger->findings.items[group->index];
    check_count(context, group);
    if (claim->severity <= finding->severity)
        return NULL;
    free(finding->detail);
    *finding = first_finding(context, claim, finding->count);
    return finding;
}

struct finding *check_report(struct check_context *context, const struct check_claim *claim)
{
    uint64_t crash_time = context->crash_times[claim->at.actor];
    if (crash_time && claim->at.time >= crash_time)
        return NULL;
    struct finding_group *group = find_group(context, claim);
    bool is_error = claim->severity == SEVERITY_ERROR;
    if (group->type && group->index >= 0)
        return report_repeat(context, group, claim);
    if (group->type ? !is_error
                    : context->ledger->group_count >= (is_error ? ERROR_GROUPS : LESSER_GROUPS))
        return NULL;

    struct finding finding = first_finding(context, claim, 1);
    uint64_t dropped = context->ledger->findings.dropped;
    ptrdiff_t index = findings_add(&context->ledger->findings, &finding);
    if (group->type)
        context->ledger->findings.dropped = dropped;
    else
        context->ledger->group_count++;
    *group = (struct finding_group){claim->type, key_of(claim), context->progress[claim->at.actor],
                                    index, claim->at.actor};
    return index < 0 ? NULL : &context->ledger->findings.items[index];
}

struct finding_group *check_group(struct check_context *context, const struct check_claim *claim)
{
    struct finding_group *group = find_group(context, claim);
    return group->type && group->index >= 0 ? group : NULL;
}

struct finding *check_find(struct check_context *context, const struct check_claim *claim)
{
    const struct finding_group *group = check_group(context, claim);
    return group ? &context->ledger->findings.items[group->index] : NULL;
}

void check_add_site(const struct check_context *context, struct finding *finding, const char *role,
                    struct moment moment)
{
    if (finding->site_count < FINDING_MAX_SITES)
        finding->sites[finding->site_count++] = check_site(context, role, moment);
}

void check_say(struct finding *finding, const char *format, ...)
{
    size_t used = strlen(finding->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message + used, sizeof finding->message - used, format, arguments);
    va_end(arguments);
}

void check_say_spot(struct finding *finding, uint32_t spot, unsigned size)
{
    unsigned word = (spot - SPOT_COMM) / 2;
    if (spot < SPOT_FRAMES)
        check_say(finding, "SDRAM at 0x%08X", MARS_SH2_SDRAM + spot - SPOT_SDRAM);
    else if (spot < SPOT_COMM)
        check_say(finding, "frame buffer %u at offset 0x%05X",
                  (spot - SPOT_FRAMES) / MARS_BUFFER_BYTES, spot % MARS_BUFFER_BYTES);
    else if (size == 4)
        check_say(finding, "COMM%u-%u", word, word + 1);
    else
        check_say(finding, "%sCOMM%u",
                  size == 2  ? ""
                  : spot & 1 ? "the low byte of "
                             : "the high byte of ",
                  word);
}
