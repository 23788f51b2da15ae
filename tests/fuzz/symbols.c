/* The input as a symbol file of each kind of CPU, which is then asked what a report would ask. */
#include "cosim/symbols/table.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_QUESTIONS = 8 };

static void ask_about(const struct symbols *symbols, const struct symbol *symbol)
{
    struct source_place places[SYMBOLS_MAX_INLINED];
    struct error err;
    uint32_t value;
    symbols_find(symbols, symbol->value + 2);
    symbols_evaluate(symbols, symbol->name, &value, &err);
    symbols_know_code(symbols, "absent", &err);
    symbols_cover(symbols, "absent", symbol->value);
    for (size_t i = symbols_source(symbols, symbol->value, places); i-- > 0;)
        fuzz_require(places[i].file, "a source line has no file");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    for (enum cpu cpu = CPU_M68K; cpu <= CPU_MSH2; cpu++) {
        struct symbols *symbols = symbols_create(cpu);
        struct error err;
        if (symbols_read(symbols, "symbols", fuzz_blob(data, bytes), &err))
            for (size_t i = 0; i < symbols->count; i += symbols->count / MOST_QUESTIONS + 1)
                ask_about(symbols, &symbols->items[i]);
        symbols_free(symbols);
    }
    return 0;
}
