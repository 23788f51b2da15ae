#include "cosim/stress/ledger.h"

#include "cosim/base/bytes.h"
#include "cosim/stress/dice.h"

#include <stdlib.h>
#include <unistd.h>

bool ledger_note(struct ledger *ledger, struct symptom symptom, const struct fault_plan *plan,
                 bool can_shrink)
{
    bool fails = symptom.grade == SYMPTOM_FAILURE;
    ledger->failed_runs += fails;
    unsigned alike = 0;
    for (size_t i = 0; i < ledger->sighting_count; i++) {
        struct sighting *known = &ledger->sightings[i];
        alike += fails == (known->first.grade == SYMPTOM_FAILURE);
        if (known->first.key == symptom.key && known->first.cause == symptom.cause &&
            known->first.grade == symptom.grade) {
            known->count++;
            if (can_shrink && plan->count < known->fewest_faults)
                *known =
                    (struct sighting){symptom, {0}, *plan, plan->count, known->run, known->count};
            return false;
        }
    }
    if (alike >= (fails ? LEDGER_MAX_FAILURES : LEDGER_MAX_WARNINGS)) {
        ledger->unlisted_runs++;
        return false;
    }
    ledger->sightings[ledger->sighting_count++] =
        (struct sighting){symptom, {0}, *plan, plan->count, ledger->runs, 1};
    return true;
}

static uint64_t checksum_of(const struct ledger *ledger)
{
    return XXH3_64bits(ledger, offsetof(struct ledger, checksum));
}

bool ledger_save(struct ledger *ledger, const char *path, struct error *err)
{
    ledger->checksum = checksum_of(ledger);
    return output_write(path, ledger, sizeof *ledger, err);
}

static bool is_sound_aim(const struct aim *aim)
{
    size_t used = 0;
    bool ok = aim->targets.count <= TARGETS_LIMIT;
    for (size_t i = 0; ok && i < TARGETS_SLOTS; i++) {
        ok = aim->targets.slots[i] <= aim->targets.count;
        used += aim->targets.slots[i] != 0;
    }
    for (size_t i = 0; ok && i < aim->targets.count; i++) {
        const struct target *target = &aim->targets.items[i];
        ok = target->sort < TARGET_SORT_COUNT && target->rank < RANK_COUNT &&
             !system_fault_problem(&aim->records[i].lead_in);
    }
    return ok && used == aim->targets.count;
}

/* Whatever serves as an index or a count. */
static bool is_sound(const struct ledger *ledger)
{
    bool ok = ledger->checksum == checksum_of(ledger) && is_sound_aim(&ledger->aim) &&
              ledger->sighting_count <= COUNT_OF(ledger->sightings) &&
              ledger->generation_start <= ledger->runs && ledger->runs <= ledger->generation_end &&
              ledger->generation_end - ledger->generation_start <= LEDGER_MAX_SHOTS;
    unsigned failures = 0;
    for (size_t i = 0; ok && i < ledger->sighting_count; i++) {
        ok = plan_is_sound(&ledger->sightings[i].plan);
        failures += ledger->sightings[i].first.grade == SYMPTOM_FAILURE;
    }
    for (size_t i = 0; ok && i < LEDGER_MAX_SHOTS; i++) {
        ok = plan_is_sound(&ledger->shots[i].plan);
        for (size_t j = 0; j < PLAN_MAX_FAULTS; j++)
            ok &= ledger->shots[i].targets[j] <= ledger->aim.targets.count;
    }
    return ok && failures <= LEDGER_MAX_FAILURES &&
           ledger->sighting_count - failures <= LEDGER_MAX_WARNINGS;
}

bool ledger_load(struct ledger *ledger, const char *path, struct error *err)
{
    if (access(path, F_OK) != 0)
        return true;
    struct blob blob = {0};
    if (!file_read(path, "saved campaign", sizeof *ledger / MIB + 1, &blob, err))
        return false;
    const struct ledger *saved = (const void *)blob.data;
    bool ok =
        blob.bytes == sizeof *ledger && saved->identity == ledger->identity && is_sound(saved);
    if (ok)
        *ledger = *saved;
    free(blob.data);
    return ok ||
           error_set(err, "%s: this saved campaign is damaged; delete it to start again", path);
}
