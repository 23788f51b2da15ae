#include "cosim/profile/table.h"

#include "shm/alloc.h"

enum { FIRST_SLOTS = 256 };

struct table_slot {
    struct table_key key;
    void *item;
};

static struct table_slot *slot_for(const struct table *table, struct table_key key)
{
    for (uint64_t index = table_mix(table_mix(0, key.a), key.b);; index++) {
        struct table_slot *slot = &table->slots[index & (table->slot_count - 1)];
        if (!slot->item || (slot->key.a == key.a && slot->key.b == key.b))
            return slot;
    }
}

void *table_find(const struct table *table, struct table_key key)
{
    return table->slot_count ? slot_for(table, key)->item : NULL;
}

static void grow(struct table *table)
{
    struct table_slot *old = table->slots;
    size_t old_count = table->slot_count;
    table->slot_count = old_count ? 2 * old_count : FIRST_SLOTS;
    table->slots = alloc_zeroed(table->slot_count, sizeof *old);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].item)
            *slot_for(table, old[i].key) = old[i];
    free(old);
}

void *table_add(struct table *table, struct table_key key, size_t bytes)
{
    if (2 * table->count >= table->slot_count)
        grow(table);
    void *item = alloc_zeroed(1, bytes);
    *slot_for(table, key) = (struct table_slot){key, item};
    table->items = alloc_room(table->items, &table->capacity, table->count + 1, sizeof item);
    table->items[table->count++] = item;
    return item;
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->items[i]);
    free(table->items);
    free(table->slots);
    *table = (struct table){0};
}
