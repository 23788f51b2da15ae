/* One CPU's symbols and source lines, from several files. Lookups by address see through
 * aliases: a symbol linked at 0x06000400 also names 0x26000400. */
#ifndef COSIM_SYMBOLS_SYMBOLS_H
#define COSIM_SYMBOLS_SYMBOLS_H

#include "cosim/base/console.h"
#include "cosim/input/file.h"

#include <stddef.h>

enum { SYMBOLS_LIMIT_MIB = 64, SYMBOLS_MAX_FILES = 16, SYMBOLS_MAX_INLINED = 8 };

struct symbols;

struct symbols *symbols_create(enum cpu cpu);
void symbols_free(struct symbols *symbols);

/* Adds an ELF file, a GNU ld map, the output of `nm` or a list of addresses and names. Takes over
 * `contents`. */
bool symbols_read(struct symbols *symbols, const char *path, struct blob contents,
                  struct error *err);

/* The `path` that symbols_read() was given for the first ELF file, not a copy; or NULL. */
const char *symbols_elf_path(const struct symbols *symbols);

/* The value of a number, "symbol", "symbol+4" or "symbol-4". The underscore that some compilers
 * put before C names may be left out. The error names no place. */
bool symbols_evaluate(const struct symbols *symbols, const char *text, uint32_t *value,
                      struct error *err);

/* Strings in the results below live as long as the symbols. */
struct symbol_place {
    const char *name; /* NULL if nothing covers the address */
    uint32_t offset;
};

struct symbol_place symbols_find(const struct symbols *symbols, uint32_t address);

struct source_place {
    const char *function; /* may be NULL */
    const char *file;
    unsigned line;
};

/* The source line of an instruction, then that of each call through which it was inlined. Returns
 * how many; 0 without DWARF. */
size_t symbols_source(const struct symbols *symbols, uint32_t pc,
                      struct source_place places[SYMBOLS_MAX_INLINED]);

/* Whether the instruction at `pc` is in the function, inlined or not, or under the label, that
 * `text` names; or, if `text` has an offset or is a number, whether it is that very instruction. */
bool symbols_cover(const struct symbols *symbols, const char *text, uint32_t pc);

/* Whether `text` is something that symbols_cover() could find. The error names no place. */
bool symbols_know_code(const struct symbols *symbols, const char *text, struct error *err);

#endif
