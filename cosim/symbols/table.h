/* The table behind symbols.h, as the readers of each format fill it. */
#ifndef COSIM_SYMBOLS_TABLE_H
#define COSIM_SYMBOLS_TABLE_H

#include "cosim/input/file.h"
#include "cosim/symbols/symbols.h"

#include <elfutils/libdw.h>

/* How far a label is taken to reach when its file tells neither its size nor its section's. */
enum { SYMBOL_GUESSED_REACH = 0x4000 };

struct symbol {
    const char *name; /* in its file's contents */
    uint32_t value;
    uint32_t reach; /* the bytes that it may name; 0 for a constant, which may be no address */
    bool sized, local;
    uint32_t canonical; /* set by symbols_add() */
};

struct symbol_file {
    const char *path;
    struct blob contents;
    Elf *elf;     /* or NULL */
    Dwarf *dwarf; /* or NULL */
};

struct symbols {
    enum cpu cpu;
    struct symbol *items; /* by canonical address; of equals, the best name last */
    size_t count, capacity;
    const struct symbol **by_name; /* with leading underscores left aside */
    struct symbol_file files[SYMBOLS_MAX_FILES];
    size_t file_count, file_bytes;
};

/* Keeps one more than the limit, which symbols_read() then refuses. */
void symbols_add(struct symbols *symbols, struct symbol symbol);

bool symbols_read_elf(struct symbols *symbols, const char *path, struct symbol_file *file,
                      struct error *err);
bool symbols_read_text(struct symbols *symbols, const char *path, struct symbol_file *file,
                       struct error *err);

/* As symbols_source(), for one file and the address at which the code was linked. */
size_t symbols_read_source(Dwarf *dwarf, uint32_t address,
                           struct source_place places[SYMBOLS_MAX_INLINED]);

/* A function that was always inlined is in no symbol table. */
bool symbols_dwarf_has_function(Dwarf *dwarf, const char *name);

#endif
