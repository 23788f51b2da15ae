#include "cosim/base/block.h"
#include "cosim/check/checker.h"
#include "cosim/check/hang/hang.h"
#include "cosim/check/race/conflicts.h"
#include "cosim/check/types.h"

struct checker *checker_new(const uint8_t *rom, size_t rom_bytes, bool pal)
{
    struct checker *checker = block_new(sizeof *checker);
    checker->context.rom = (struct mars_rom){rom, rom_bytes};
    checker->context.pal = pal;
    checker->context.ledger = &checker->ledger;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++)
        checker->context.stacks[cpu].cpu = cpu;
    mars_init(&checker->context.mars, pal);
    race_init(&checker->race, &checker->context);
    checker->stale.race = &checker->race;
    rules_init(&checker->rules, &checker->context);
    return checker;
}

void checker_set_wiring(struct checker *checker, struct wiring wiring)
{
    checker->context.mars.cart.sdram_window = wiring.sdram_window;
    checker->context.has_debug_port = wiring.has_debug_port;
}

void checker_free(struct checker *checker)
{
    findings_free(&checker->ledger.findings);
    block_free(checker, sizeof *checker);
}

bool checker_mark(struct checker *checker, struct findings *findings, struct error *err)
{
    findings_copy(findings, &checker->ledger.findings);
    return block_mark(checker, sizeof *checker, err);
}

void checker_rewind(struct checker *checker, const struct findings *findings)
{
    findings_free(&checker->ledger.findings);
    block_rewind(checker, sizeof *checker);
    findings_copy(&checker->ledger.findings, findings);
}

static void add_code(struct finding_site *site, const struct check_probe *probe)
{
    if (site->code_bytes || !site->pc || (site->cpu == CPU_M68K && site->pc <= UINT16_MAX))
        return;
    for (uint32_t byte;
         site->code_bytes < sizeof site->code &&
         probe->peek(probe->context, site->cpu, site->pc + site->code_bytes, 1, &byte);)
        site->code[site->code_bytes++] = byte;
}

void checker_add_code(struct finding *finding, const struct check_probe *probe)
{
    for (unsigned i = 0; i < finding->site_count; i++)
        add_code(&finding->sites[i], probe);
}

void checker_judge(struct checker *checker, uint64_t time, const struct check_probe *probe,
                   bool with_hangs)
{
    struct race *race = &checker->race;
    /* The trace does not carry the code in the 68000's work RAM, but the stopped machine has it. */
    sites_restudy(&race->sites, (struct code_source){probe->context, probe->peek, &race->walk});
    if (with_hangs)
        hang_search(&checker->stale, &checker->history, time, probe);
    conflicts_report(race);
}

void checker_finish(struct checker *checker, uint64_t time, const struct check_probe *probe)
{
    struct findings *findings = &checker->ledger.findings;
    struct race *race = &checker->race;
    checker->news.first_judged = findings->count;
    checker->news.has_ended = true;
    checker_judge(checker, time, probe, true);
    rules_finish(&checker->rules, &checker->context, time);
    for (size_t i = 0; i < findings->count; i++)
        checker_add_code(&findings->items[i], probe);
    for (unsigned i = 0; i < race->handshake_count; i++) {
        add_code(&race->handshakes[i].signal, probe);
        add_code(&race->handshakes[i].wait, probe);
    }
}

struct findings *checker_findings(struct checker *checker)
{
    return &checker->ledger.findings;
}

const struct handshake *checker_handshakes(const struct checker *checker, size_t *count)
{
    *count = checker->race.handshake_count;
    return checker->race.handshakes;
}

const struct finding_type *checker_type(size_t index)
{
    return index < TYPE_COUNT ? &sharing_types[index] : rules_type(index - TYPE_COUNT);
}
