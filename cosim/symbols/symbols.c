#include "cosim/base/address.h"
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/symbols/table.h"
#include "shm/alloc.h"

#include <string.h>

/* Below this, a constant that equals an address most likely does so by chance. */
enum { LEAST_NAMED_CONSTANT = 0xA00000 };

enum { MAX_SYMBOLS = 1000000 };

/* How far either way in the alphabet to look for what a misspelt name was meant to be. */
enum { GUESS_REACH = 2000 };

struct symbols *symbols_create(enum cpu cpu)
{
    struct symbols *symbols = alloc_zeroed(1, sizeof *symbols);
    symbols->cpu = cpu;
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->file_count; i++) {
        dwarf_end(symbols->files[i].dwarf);
        elf_end(symbols->files[i].elf);
        free(symbols->files[i].contents.data);
    }
    free(symbols->items);
    free(symbols->by_name);
    free(symbols);
}

void symbols_add(struct symbols *symbols, struct symbol symbol)
{
    if (symbols->count > MAX_SYMBOLS)
        return;
    symbol.canonical = address_canonical(symbols->cpu, symbol.value);
    symbols->items =
        alloc_room(symbols->items, &symbols->capacity, symbols->count + 1, sizeof symbol);
    symbols->items[symbols->count++] = symbol;
}

/* Which of two names for one address a reader would rather see. Linker scripts and start-up code
 * mark section boundaries with names that begin with two underscores. */
static int merit(const struct symbol *symbol)
{
    return 8 * (symbol->reach > 0) + 4 * symbol->sized + 2 * (strncmp(symbol->name, "__", 2) != 0) +
           !symbol->local;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->canonical != b->canonical)
        return a->canonical < b->canonical ? -1 : 1;
    return merit(a) != merit(b) ? merit(a) - merit(b) : strcmp(b->name, a->name);
}

static int compare_stems(const char *a, const char *b)
{
    return strcmp(a + strspn(a, "_"), b + strspn(b, "_"));
}

static int compare_names(const void *left, const void *right)
{
    const struct symbol *a = *(const struct symbol *const *)left;
    const struct symbol *b = *(const struct symbol *const *)right;
    int order = compare_stems(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static void sort(struct symbols *symbols)
{
    qsort(symbols->items, symbols->count, sizeof *symbols->items, compare_symbols);
    free(symbols->by_name);
    symbols->by_name = alloc_zeroed(symbols->count, sizeof(struct symbol *));
    for (size_t i = 0; i < symbols->count; i++)
        symbols->by_name[i] = &symbols->items[i];
    qsort(symbols->by_name, symbols->count, sizeof(struct symbol *), compare_names);
}

bool symbols_read(struct symbols *symbols, const char *path, struct blob contents,
                  struct error *err)
{
    if (symbols->file_count == SYMBOLS_MAX_FILES) {
        free(contents.data);
        return error_set(err, "%s: %s has more than the limit of %d symbol files", path,
                         cpu_name(symbols->cpu), SYMBOLS_MAX_FILES);
    }
    struct symbol_file *file = &symbols->files[symbols->file_count++];
    file->path = path;
    file->contents = contents;
    symbols->file_bytes += file->contents.bytes;
    if (symbols->file_bytes > (size_t)SYMBOLS_LIMIT_MIB * MIB)
        return error_set(err, "%s: the symbol files of %s exceed the limit of %d MiB in all", path,
                         cpu_name(symbols->cpu), SYMBOLS_LIMIT_MIB);

    bool is_elf = strncmp((const char *)file->contents.data, ELFMAG, SELFMAG) == 0;
    if (!(is_elf ? symbols_read_elf : symbols_read_text)(symbols, path, file, err))
        return false;
    if (symbols->count > MAX_SYMBOLS)
        return error_set(err, "%s: %s has more than the limit of %d symbols", path,
                         cpu_name(symbols->cpu), MAX_SYMBOLS);
    sort(symbols);
    return true;
}

/* A part of `by_name`. */
struct namesakes {
    size_t first, end;
};

/* The symbols that have this name, but for leading underscores. */
static struct namesakes namesakes_of(const struct symbols *symbols, const char *name)
{
    size_t low = 0, high = symbols->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_stems(symbols->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < symbols->count && compare_stems(symbols->by_name[high]->name, name) == 0)
        high++;
    return (struct namesakes){low, high};
}

/* 2 if the symbol has just this name, 1 if it has it after an underscore, else 0. */
static int name_match(const char *symbol, const char *name)
{
    return strcmp(symbol, name) == 0 ? 2 : *symbol == '_' && strcmp(symbol + 1, name) == 0;
}

static bool unknown_name(const struct symbols *symbols, const char *name, struct error *err)
{
    struct word_guess guess = {.text = name};
    size_t place = namesakes_of(symbols, name).first;
    for (size_t i = place > GUESS_REACH ? place - GUESS_REACH : 0;
         i < symbols->count && i < place + GUESS_REACH; i++)
        word_guess_offer(&guess, symbols->by_name[i]->name);

    const char *cpu = cpu_name(symbols->cpu);
    if (symbols->count == 0)
        error_format(err, "\"%.64s\" is not a number, and %s has no symbols", name, cpu);
    else
        error_format(err, "%s has no symbol \"%.64s\"", cpu, name);
    if (!word_guess_suggest(&guess, err) && word_is_hex(name))
        text_append(err->message, sizeof err->message, "; a hexadecimal number needs 0x or $");
    return false;
}

static bool look_up(const struct symbols *symbols, const char *name, uint32_t *value,
                    struct error *err)
{
    const struct symbol *best = NULL, *rival = NULL;
    int best_rank = 0;
    struct namesakes namesakes = namesakes_of(symbols, name);
    for (size_t i = namesakes.first; i < namesakes.end; i++) {
        const struct symbol *symbol = symbols->by_name[i];
        int match = name_match(symbol->name, name);
        int rank = match ? 2 * match + !symbol->local : 0;
        if (rank > best_rank) {
            best = symbol;
            best_rank = rank;
            rival = NULL;
        } else if (best && rank == best_rank && symbol->value != best->value) {
            rival = symbol;
        }
    }
    if (!best)
        return unknown_name(symbols, name, err);
    if (rival)
        return error_set(err, "the symbol \"%.64s\" is both at 0x%08X and at 0x%08X; give a number",
                         name, best->value, rival->value);
    *value = best->value;
    return true;
}

static bool evaluate_term(const struct symbols *symbols, char *text, int64_t *value,
                          struct error *err)
{
    text = text_trim(text);
    if (!*text || word_number(text, value))
        return word_number_in(text, 0, UINT32_MAX, value, err);
    uint32_t address = 0;
    bool found = look_up(symbols, text, &address, err);
    *value = address;
    return found;
}

bool symbols_evaluate(const struct symbols *symbols, const char *text, uint32_t *value,
                      struct error *err)
{
    uint32_t sum = 0;
    for (bool negative = false;; negative = *text++ == '-') {
        size_t length = strcspn(text, "+-");
        char *term = alloc_checked(strndup(text, length));
        int64_t term_value = 0;
        bool ok = evaluate_term(symbols, term, &term_value, err);
        free(term);
        if (!ok)
            return false;
        sum += (uint32_t)(negative ? -term_value : term_value);
        text += length;
        if (!*text)
            break;
    }
    *value = sum;
    return true;
}

/* How many symbols lie at or below a canonical address. */
static size_t count_up_to(const struct symbols *symbols, uint32_t canonical)
{
    size_t low = 0, high = symbols->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (symbols->items[middle].canonical <= canonical)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct symbol *nearest(const struct symbols *symbols, uint32_t canonical)
{
    const struct symbol *constant = NULL;
    for (size_t i = count_up_to(symbols, canonical); i-- > 0;) {
        const struct symbol *symbol = &symbols->items[i];
        uint32_t offset = canonical - symbol->canonical;
        if (symbol->reach > 0)
            return offset < symbol->reach ? symbol : constant;
        /* A constant that is an alias of 0 is one to add to addresses, as 0x20000000 is. */
        if (offset == 0 && !constant && symbol->value >= LEAST_NAMED_CONSTANT && canonical != 0)
            constant = symbol;
    }
    return constant;
}

/* Also gives the address's distance from the symbol. */
static const struct symbol *find(const struct symbols *symbols, uint32_t address, uint32_t *offset)
{
    uint32_t canonical = address_canonical(symbols->cpu, address);
    const struct symbol *symbol = nearest(symbols, canonical);
    if (!symbol && symbols->cpu == CPU_M68K && canonical - ADDRESS_M68K_BANK < ADDRESS_BANK_BYTES) {
        /* Nothing was linked for the window, so take it to show the first bank. */
        canonical -= ADDRESS_M68K_BANK;
        symbol = nearest(symbols, canonical);
    }
    *offset = symbol ? canonical - symbol->canonical : 0;
    return symbol;
}

struct symbol_place symbols_find(const struct symbols *symbols, uint32_t address)
{
    uint32_t offset;
    const struct symbol *symbol = find(symbols, address, &offset);
    return symbol ? (struct symbol_place){symbol->name, offset} : (struct symbol_place){0};
}

size_t symbols_source(const struct symbols *symbols, uint32_t pc,
                      struct source_place places[SYMBOLS_MAX_INLINED])
{
    uint32_t offset;
    const struct symbol *symbol = find(symbols, pc, &offset);
    uint32_t linked = symbol ? symbol->value + offset : pc;

    size_t count = 0;
    for (size_t i = 0; i < symbols->file_count && count == 0; i++)
        if (symbols->files[i].dwarf)
            count = symbols_read_source(symbols->files[i].dwarf, linked, places);
    return count;
}

static bool symbol_covers(const struct symbols *symbols, const char *name, uint32_t pc)
{
    uint32_t offset;
    const struct symbol *label = find(symbols, pc, &offset);
    if (!label)
        return false;

    uint32_t canonical = label->canonical + offset;
    struct namesakes namesakes = namesakes_of(symbols, name);
    for (size_t i = namesakes.first; i < namesakes.end; i++) {
        const struct symbol *symbol = symbols->by_name[i];
        bool inside = symbol->sized ? canonical - symbol->canonical < symbol->reach
                                    : symbol->canonical == label->canonical;
        if (inside && name_match(symbol->name, name))
            return true;
    }
    return false;
}

bool symbols_cover(const struct symbols *symbols, const char *text, uint32_t pc)
{
    int64_t number;
    if (strpbrk(text, "+-") || word_number(text, &number)) {
        struct error ignored;
        uint32_t address;
        return symbols_evaluate(symbols, text, &address, &ignored) &&
               address_canonical(symbols->cpu, address) == address_canonical(symbols->cpu, pc);
    }
    if (symbol_covers(symbols, text, pc))
        return true;

    struct source_place places[SYMBOLS_MAX_INLINED];
    size_t count = symbols_source(symbols, pc, places);
    for (size_t i = 0; i < count; i++)
        if (places[i].function && strcmp(places[i].function, text) == 0)
            return true;
    return false;
}

bool symbols_know_code(const struct symbols *symbols, const char *text, struct error *err)
{
    /* A name that several static functions share has no one value, but does name code. */
    struct namesakes namesakes = namesakes_of(symbols, text);
    for (size_t i = namesakes.first; i < namesakes.end; i++)
        if (name_match(symbols->by_name[i]->name, text))
            return true;
    for (size_t i = 0; i < symbols->file_count; i++)
        if (symbols->files[i].dwarf && symbols_dwarf_has_function(symbols->files[i].dwarf, text))
            return true;
    uint32_t address;
    return symbols_evaluate(symbols, text, &address, err);
}

const char *symbols_elf_path(const struct symbols *symbols)
{
    for (size_t i = 0; i < symbols->file_count; i++)
        if (symbols->files[i].elf)
            return symbols->files[i].path;
    return NULL;
}
