/* Symbols from text: a GNU ld map, the output of `nm`, or a list of addresses and names. */
#include "cosim/base/text.h"
#include "cosim/input/word.h"
#include "cosim/symbols/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 4 };

struct fields {
    char *text[MAX_FIELDS];
    unsigned count; /* may exceed MAX_FIELDS */
};

static struct fields split(char *line, const char *separators)
{
    struct fields fields = {0};
    char *rest;
    for (char *field = strtok_r(line, separators, &rest); field;
         field = strtok_r(NULL, separators, &rest)) {
        if (fields.count < MAX_FIELDS)
            fields.text[fields.count] = field;
        fields.count++;
    }
    return fields;
}

/* 64-bit tools print addresses with 16 digits, and may extend their sign. */
static bool read_hex(const char *text, uint32_t *value)
{
    text += word_hex_prefix(text);
    if (!word_is_hex(text) || strlen(text) > 16)
        return false;
    *value = (uint32_t)strtoull(text, NULL, 16);
    return true;
}

static bool is_name(const char *text)
{
    return isalpha((unsigned char)*text) || (*text && strchr("_.@", *text) && text[1]) ||
           (unsigned char)*text >= 0x80;
}

/* In a map, a symbol is an address and a name or an assignment. A section's line has a size in
 * second place. */
static void read_map_line(struct symbols *symbols, char *line)
{
    struct fields fields = split(line, " \t");
    struct symbol symbol = {.reach = SYMBOL_GUESSED_REACH};
    if (fields.count < 2 || word_hex_prefix(fields.text[0]) != 2 ||
        !read_hex(fields.text[0], &symbol.value))
        return;

    bool provided = fields.count > 3 && strncmp(fields.text[1], "PROVIDE", 7) == 0;
    symbol.name = provided ? fields.text[2] + 1 : fields.text[1];
    if (provided || (fields.count > 2 && strcmp(fields.text[2], "=") == 0))
        symbol.reach = 0;
    else if (fields.count > 2)
        return;
    if (is_name(symbol.name))
        symbols_add(symbols, symbol);
}

static bool is_nm_type(const char *text)
{
    return (isalpha((unsigned char)*text) || *text == '?') && !text[1];
}

/* As nm lists a symbol that has no address. "v = $FF0000" is none. */
static bool is_undefined(const struct fields *fields)
{
    return fields->count == 2 && is_nm_type(fields->text[0]) && strchr("Uwv", *fields->text[0]) &&
           !word_hex_prefix(fields->text[1]) && !isdigit((unsigned char)*fields->text[1]);
}

/* "address [size] type name". */
static bool read_nm_fields(const struct fields *fields, struct symbol *symbol)
{
    uint32_t size = 0;
    unsigned type = fields->count >= 4 && !is_nm_type(fields->text[1]) ? 2 : 1;
    if (fields->count < 3 || !read_hex(fields->text[0], &symbol->value) ||
        !is_nm_type(fields->text[type]) || (type == 2 && !read_hex(fields->text[1], &size)))
        return false;

    char letter = *fields->text[type];
    symbol->name = fields->text[type + 1];
    symbol->local = islower((unsigned char)letter);
    symbol->sized = size > 0;
    symbol->reach = strchr("aAN", letter) ? 0 : size ? size : SYMBOL_GUESSED_REACH;
    return true;
}

/* "address name", "name address", "name = address" or "name equ address". */
static bool read_pair(const struct fields *fields, struct symbol *symbol)
{
    bool equate = fields->count == 3 && strcasecmp(fields->text[1], "equ") == 0;
    if (fields->count != 2 && !equate)
        return false;
    const char *first = fields->text[0], *last = fields->text[fields->count - 1];
    uint32_t first_value, last_value;
    bool address_first = read_hex(first, &first_value) && is_name(last);
    bool address_last = read_hex(last, &last_value) && is_name(first);
    /* In "add FF0000" either could be the address, but names of only a to f are short. */
    if (address_first && (!address_last || strlen(first) >= strlen(last)))
        *symbol = (struct symbol){.name = last, .value = first_value};
    else if (address_last)
        *symbol = (struct symbol){.name = first, .value = last_value};
    symbol->reach = SYMBOL_GUESSED_REACH;
    return address_first || address_last;
}

/* A spreadsheet's row may go on past the address and the name. A title seldom has a long number. */
static bool read_first_cells(struct fields fields, struct symbol *symbol)
{
    enum { LEAST_DIGITS = 6 };
    fields.count = 2;
    return read_pair(&fields, symbol) &&
           strlen(fields.text[symbol->name == fields.text[0]]) >= LEAST_DIGITS;
}

/* False if the line has something on it that is no symbol. */
static bool read_list_line(struct symbols *symbols, char *line)
{
    line[strcspn(line, "#")] = '\0';
    line = text_trim(line);
    if (!*line || strchr(";*", *line) || strncmp(line, "//", 2) == 0)
        return true;
    /* A semicolon after a space starts a comment; elsewhere it parts a spreadsheet's cells. */
    char *comment = strstr(line, " ;");
    if (comment)
        *comment = '\0';

    bool has_cells = strpbrk(line, ",;\t");
    struct fields fields = split(line, " \t,;:=\"");
    struct symbol symbol = {0};
    if (fields.count == 0 || is_undefined(&fields))
        return true;
    if (!read_nm_fields(&fields, &symbol) && !read_pair(&fields, &symbol) &&
        !(has_cells && fields.count > 2 && read_first_cells(fields, &symbol)))
        return false;
    symbols_add(symbols, symbol);
    return true;
}

bool symbols_read_text(struct symbols *symbols, const char *path, struct symbol_file *file,
                       struct error *err)
{
    char *rest = file_text(path, &file->contents, err);
    if (!rest)
        return false;
    char *map = strstr(rest, "Linker script and memory map");
    if (map)
        rest = map;

    size_t before = symbols->count;
    unsigned number = 1;
    for (char *line; (line = file_next_line(&rest)); number++) {
        /* Titles may stand above a list, but a line that is skipped inside it loses a symbol. */
        if (map)
            read_map_line(symbols, line);
        else if (!read_list_line(symbols, line) && symbols->count > before)
            return error_set(err, "%s:%u: expected a hexadecimal address and a name", path, number);
    }
    if (symbols->count == before)
        return error_set(err,
                         "%s: no symbols found; give an ELF file, a GNU ld map, the output of nm, "
                         "or lines of \"address name\"",
                         path);
    return true;
}
