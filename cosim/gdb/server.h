/* One CPU's GDB server, on a thread of its own in that CPU's process. */
#ifndef COSIM_GDB_SERVER_H
#define COSIM_GDB_SERVER_H

#include "cosim/base/console.h"

/* Listens on the loopback address for as long as the process lives. `link` is the socket to the
 * command line, which is told whether the port could be had. */
void gdb_server_start(enum cpu cpu, unsigned port, int link);

#endif
