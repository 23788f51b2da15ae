#include "cosim/gdb/target.h"

#include <endian.h>

#define REGISTER(name, type) "<reg name='" name "' bitsize='32' type='" type "'/>"
#define DATA(name) REGISTER(name, "int32")
#define POINTER(name) REGISTER(name, "data_ptr")
#define DESCRIPTION(architecture, features)                \
    "<?xml version='1.0'?><!DOCTYPE target SYSTEM "        \
    "'gdb-target.dtd'><target><architecture>" architecture \
    "</architecture><osabi>none</osabi>" features "</target>"

/* clang-format off */
static const char m68k_description[] = DESCRIPTION("m68k:68000",
    "<feature name='org.gnu.gdb.m68k.core'>"
    DATA("d0") DATA("d1") DATA("d2") DATA("d3") DATA("d4") DATA("d5") DATA("d6") DATA("d7")
    POINTER("a0") POINTER("a1") POINTER("a2") POINTER("a3") POINTER("a4") POINTER("a5")
    POINTER("fp") POINTER("sp") DATA("ps") REGISTER("pc", "code_ptr")
    "</feature>");
/* clang-format on */

/* GDB takes no list of registers for an SH. */
static const char sh2_description[] = DESCRIPTION("sh2", "");

const char *gdb_target_description(enum cpu cpu)
{
    return cpu == CPU_M68K ? m68k_description : sh2_description;
}

/* It names no machine, so that one GDB can go on to another CPU's port. */
Elf32_Ehdr gdb_blank_program(void)
{
    return (Elf32_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2MSB, EV_CURRENT},
        .e_type = htobe16(ET_EXEC),
        .e_version = htobe32(EV_CURRENT),
        .e_ehsize = htobe16(sizeof(Elf32_Ehdr)),
    };
}
