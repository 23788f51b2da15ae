/* The DREQ FIFO: rules 50-52 and 70. Hardware manual 3.2.1 and 5.3. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/text.h"
#include "cosim/sh2/units.h"

enum {
    M68K_LENGTH = MARS_M68K_REGISTERS + MARS_DREQ_LENGTH,
    M68K_FIFO = MARS_M68K_REGISTERS + MARS_FIFO,
    LONGEST_WORDS = 0x10000
};

/* The SH-2 whose DMA waits for words, or CPU_M68K for none. */
static enum cpu find_receiver(const struct scene *scene)
{
    for (enum cpu cpu = CPU_MSH2; cpu <= CPU_SSH2; cpu++)
        if (dmac_wanted(&sh2_of(scene, cpu)->units.dmac, 0))
            return cpu;
    return CPU_M68K;
}

/* A channel that has already moved words is serving several transfers, or several channels one. */
static void compare_lengths(const struct scene *scene, enum cpu cpu)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    const struct rules_sh2 *sh2 = sh2_of(scene, cpu);
    unsigned count = dmac_wanted(&sh2->units.dmac, 0);
    unsigned length = dreq->length ? dreq->length : LONGEST_WORDS;
    bool is_due = !dreq->compared && sh2->fifo_taken == sh2->fifo_taken_when_armed;
    dreq->compared = true;
    if (!is_due || count == length)
        return;
    struct finding *finding =
        report(scene, blame_moment(RULE_DREQ_LENGTH, "armed", sh2->armed[0], sh2->armed[0].pc),
               "%s arms its DMA for %u words, but the 68000's DREQ length is %u",
               actor_name((enum actor)cpu), count, length);
    also(scene, finding, "length set", dreq->length_set);
}

static void report_unarmed(const struct scene *scene, const char *role, const char *outcome)
{
    struct moment *pushed = &scene->rules->dreq.unarmed_push;
    if (!pushed->time)
        return;
    struct finding *finding = report(
        scene, blame_moment(RULE_FIFO_UNARMED, "written", *pushed, M68K_FIFO),
        "the 68000 writes the DREQ FIFO before either SH-2 has armed DMA channel 0%s", outcome);
    also(scene, finding, role, now(scene));
    *pushed = (struct moment){0};
}

void dreq_channel_changed(const struct scene *scene, bool started)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    struct rules_sh2 *sh2 = scene->sh2;
    enum cpu cpu = scene->event->cpu;
    sh2->fifo_taken_when_armed = sh2->fifo_taken;
    if (started && mars_fifo_level(&dreq->fifo)) {
        report_unarmed(scene, "armed", "");
        compare_lengths(scene, cpu);
    }
    mars_fifo_arm(&dreq->fifo, cpu,
                  (sh2->fifo_taken + dmac_wanted(&sh2->units.dmac, 0)) & MARS_TRAY_COUNT_MASK);
}

static void check_first_word(const struct scene *scene)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    bool is_spent = dreq->fifo.length == 0 || !dreq->length_set.time;
    dreq->compared = !dreq->length_is_new || dreq->length % MARS_FIFO_BLOCK_WORDS;
    if (!dreq->length_is_new && is_spent)
        REPORT(scene, RULE_DREQ_LENGTH,
               "the 68000 begins a DREQ transfer without setting its length");
    else if (dreq->length_is_new && dreq->length % MARS_FIFO_BLOCK_WORDS)
        report(scene, blame_moment(RULE_DREQ_LENGTH, "written", dreq->length_set, M68K_LENGTH),
               "the 68000 sets a DREQ length of %u words, of which the register keeps %u",
               dreq->length, dreq->fifo.length);
    dreq->length_is_new = false;

    enum cpu receiver = find_receiver(scene);
    if (receiver == CPU_M68K)
        dreq->unarmed_push = now(scene);
    else
        compare_lengths(scene, receiver);
}

static void check_push(const struct scene *scene)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    if (!(dreq->fifo.control & MARS_68S)) {
        REPORT(scene, RULE_FIFO_MISUSED, "%s writes the DREQ FIFO while 68S is 0, and is ignored",
               who(scene));
        return;
    }
    if (!dreq->pushed++)
        check_first_word(scene);
    dreq->untested++;
    if (mars_fifo_level(&dreq->fifo) == MARS_FIFO_WORDS) {
        report_unarmed(scene, "word lost", ", and it overflows");
        report(scene, blame_routine(scene, RULE_FIFO_UNTESTED),
               "%s writes word %u to a full DREQ FIFO, and it is lost", who(scene), dreq->pushed);
    } else if (dreq->untested > MARS_FIFO_BLOCK_WORDS && dreq->pushed > MARS_FIFO_WORDS &&
               !dreq->warned) {
        REPORT(scene, RULE_FIFO_UNTESTED,
               "%s writes more than four words to the DREQ FIFO without testing FULL", who(scene));
        /* One finding stands for an unrolled loop. */
        dreq->warned = true;
    }
}

static void check_control(const struct scene *scene, unsigned control)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    unsigned waiting = mars_fifo_level(&dreq->fifo);
    if (control & MARS_68S && control & MARS_DREQ_DMA)
        REPORT(scene, RULE_CAPTURE_DMA, "%s starts DREQ with its DMA bit set", who(scene));
    if (!(control & MARS_68S) && waiting)
        REPORT(scene, RULE_FIFO_MISUSED, "%s clears 68S, which discards the FIFO's %u word%s",
               who(scene), waiting, text_plural(waiting));
    if (!(control & dreq->fifo.control & MARS_68S)) {
        dreq->pushed = dreq->untested = 0;
        dreq->warned = false;
        dreq->unarmed_push = (struct moment){0};
    }
}

static void check_pop(const struct scene *scene)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    uint32_t *taken = &scene->sh2->fifo_taken;
    if (*taken != dreq->fifo.trays[scene->event->cpu - CPU_MSH2].given) {
        *taken = (*taken + 1) & MARS_TRAY_COUNT_MASK;
        return;
    }
    if (!mars_fifo_level(&dreq->fifo))
        REPORT(scene, RULE_FIFO_MISUSED, "%s reads the DREQ FIFO while it is empty", who(scene));
    /* A program that empties the FIFO by hand needs no DMA. */
    dreq->unarmed_push = (struct moment){0};
    dreq->compared = true;
    mars_fifo_pop(&dreq->fifo);
}

void dreq_register(const struct scene *scene, struct register_access access)
{
    struct rules_dreq *dreq = &scene->rules->dreq;
    if (scene->sh2) {
        if (access.offset == MARS_FIFO && !is_write(scene))
            check_pop(scene);
        return;
    }
    if (!is_write(scene)) {
        if (access.offset == MARS_DREQ_CONTROL)
            dreq->untested = 0;
        return;
    }
    if (!access.bits.mask)
        return;
    if (access.offset == MARS_FIFO) {
        check_push(scene);
    } else if (access.offset == MARS_DREQ_CONTROL) {
        check_control(scene, access.bits.value);
    } else if (access.offset == MARS_DREQ_LENGTH) {
        dreq->length = scene->event->value;
        dreq->length_set = now(scene);
        dreq->length_is_new = true;
    }
    mars_fifo_write(&dreq->fifo, access.offset, access.bits);
}
