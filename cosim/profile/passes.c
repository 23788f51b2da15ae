/* Finds the passes of loops among a strand's legs, and marks those that only waited.
 *
 * A jump back into a leg on the trail closes a pass, which then leaves the trail. So the pass of
 * an outer loop is seen without its inner loops. */
#include "cosim/profile/passes.h"

enum { MOST_SPANS = 48, REVIEW_ITEMS = 64, WORKING = 1 << SHAPE_WORK | 1 << SHAPE_DELAY };

/* The trail from `first` on, which began at `head`. */
struct pass {
    size_t first;
    uint32_t head;
    uint64_t signature, changes;
    unsigned inner;
};

static struct item *trail_at(const struct strand *strand, size_t index)
{
    return &strand->items[strand->trail[index]];
}

static uint32_t end_of(const struct item *item)
{
    const struct block *block = item->leg.block;
    return item->cut ? item->cut : block->end + (block->kind == BLOCK_JUMPS ? 2 : 0);
}

ALWAYS_INLINE bool find_pass(const struct strand *strand, const struct block *closer,
                             struct pass *pass)
{
    for (size_t at = strand->trail_count; at-- && strand->trail_count - at <= MOST_SPANS;) {
        const struct item *item = trail_at(strand, at);
        const struct block *block = item->leg.block;
        if (strand->age - item->end_age > strand->longest_pass)
            return false;
        pass->signature = table_mix(pass->signature, block->signature + item->cut);
        pass->changes |= item->leg.changes;
        if (block->context == closer->context &&
            pass->head - block->start < end_of(item) - block->start) {
            pass->first = at;
            return true;
        }
        if (item->leg.exit == LEG_CALLS && block->callee == closer->context)
            return false;
        pass->inner |= item->inner;
    }
    return false;
}

NEVER_INLINE void study(struct profiler *profiler, const struct strand *strand,
                        const struct pass *pass, struct known_shape *known)
{
    struct code_span spans[MOST_SPANS];
    size_t count = 0;
    for (size_t at = pass->first; at < strand->trail_count; at++) {
        const struct item *item = trail_at(strand, at);
        spans[count++] = (struct code_span){item->leg.block->start, end_of(item)};
    }
    spans[0].start = pass->head;
    *known = (struct known_shape){
        .signature = pass->signature,
        .shape = shape_of(&profiler->walk, &profiler->world, strand->cpu, spans, count)};
}

static bool is_wait(enum shape_kind kind, unsigned inner)
{
    return kind == SHAPE_POLL || (kind == SHAPE_TIMEOUT && !(inner & 1 << SHAPE_WORK)) ||
           (kind == SHAPE_SPIN && !(inner & WORKING));
}

/* Of a leg that ran into the loop, as much counts as the loop's first leg last took. */
static void mark_wait(struct profiler *profiler, struct strand *strand, const struct pass *pass,
                      struct block *closer, uint64_t loads)
{
    if (!closer->head || closer->head->start != pass->head)
        closer->head = block_find(profiler, closer->context, pass->head, pass->head, BLOCK_SPOT);
    struct block *head = closer->head;
    struct item *first = trail_at(strand, pass->first);
    const struct leg *leg = &first->leg;
    bool is_whole = leg->block->start == pass->head;
    head->loads |= loads;
    if (is_whole && leg->block->kind == BLOCK_JUMPS) {
        head->lead_busy = leg->busy;
        head->lead_stalls = (uint32_t)time_min(leg->cycles - leg->busy, strand->longest_pass);
    }
    uint64_t lead = is_whole ? leg->cycles : head->lead_busy + head->lead_stalls;
    uint64_t period = time_min(strand->age - first->end_age + lead, strand->longest_pass);
    for (struct item *item = first; item < strand->items + strand->item_count; item++) {
        item->head = head;
        item->period = (uint32_t)period;
        item->polled_busy = item->polled_stalls = UINT32_MAX;
    }
    if (!is_whole) {
        first->polled_busy = head->lead_busy;
        first->polled_stalls = head->lead_stalls;
    }
}

void passes_close(struct profiler *profiler, struct strand *strand)
{
    const struct leg *leg = &strand->items[strand->item_count - 1].leg;
    struct pass pass = {.head = leg->target, .signature = leg->target};
    if (!find_pass(strand, leg->block, &pass))
        return;
    struct item *first = trail_at(strand, pass.first);
    bool is_whole = first->leg.block->start == pass.head;
    if (is_whole && first->leg.seen & SEEN_EFFECT) {
        passes_bar(strand);
        return;
    }
    struct known_shape *known = &profiler->shapes[pass.signature % KNOWN_SHAPES];
    if (UNLIKELY(known->signature != pass.signature))
        study(profiler, strand, &pass, known);

    /* A leg that ran into the loop may have made its changes before it got there. */
    if (pass.changes & ~known->shape.idle_stores & (is_whole ? UINT64_MAX : known->shape.stores)) {
        passes_bar(strand);
        return;
    }
    if (is_wait(known->shape.kind, pass.inner))
        mark_wait(profiler, strand, &pass, leg->block, known->shape.loads);
    else
        pass.inner |= 1 << (known->shape.kind == SHAPE_DELAY ? SHAPE_DELAY : SHAPE_WORK);
    strand->inner = pass.inner | (is_whole ? first->inner : 0);
    if (!is_whole)
        first->cut = pass.head;
    strand->trail_count = pass.first + !is_whole;
}

void passes_age(struct strand *strand, uint64_t since, uint64_t cycles)
{
    for (size_t at = strand->item_count; at-- && strand->items[at].start >= since;)
        strand->items[at].end_age += cycles;
    strand->age += cycles;
}

void passes_review(struct profiler *profiler, struct strand *strand)
{
    size_t booked = strand->barred, left = 0;
    while (booked < strand->item_count &&
           strand->age - strand->items[booked].end_age > strand->longest_pass)
        booked++;
    ledger_book(profiler, strand, booked);
    strand->item_count -= booked;
    strand->barred = 0;
    if (booked)
        memmove(strand->items, strand->items + booked, strand->item_count * sizeof *strand->items);
    for (size_t at = 0; at < strand->trail_count; at++)
        if (strand->trail[at] >= booked)
            strand->trail[left++] = strand->trail[at] - (uint32_t)booked;
    strand->trail_count = left;

    size_t capacity = strand->capacity;
    strand->review_at = 2 * strand->item_count + REVIEW_ITEMS;
    strand->items =
        alloc_room(strand->items, &strand->capacity, strand->review_at, sizeof *strand->items);
    strand->trail = alloc_room(strand->trail, &capacity, strand->review_at, sizeof *strand->trail);
}

void passes_flush(struct profiler *profiler, struct strand *strand)
{
    passes_bar(strand);
    passes_review(profiler, strand);
}
