/* The files from which GDB learns what kind of CPU it has attached to. */
#ifndef COSIM_GDB_TARGET_H
#define COSIM_GDB_TARGET_H

#include "cosim/base/console.h"

#include <elf.h>

/* target.xml: the architecture and its registers. */
const char *gdb_target_description(enum cpu cpu);

/* A description cannot give the byte order, and GDB's default is wrong for these CPUs. So a GDB
 * that has no ELF is offered this program, which is big-endian and says nothing else. */
#define GDB_BLANK_PROGRAM_PATH "/32x"
Elf32_Ehdr gdb_blank_program(void);

#endif
