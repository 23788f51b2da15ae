/* A bare client of the GDB remote protocol, for tests and the benchmark. A failure ends the
 * program. */
#ifndef TESTS_DEBUGGER_REMOTE_H
#define TESTS_DEBUGGER_REMOTE_H

#include "cosim/gdb/packet.h"

#include <stdio.h>

/* The first of three ports in a row that are free. */
unsigned remote_free_ports(void);

/* Returns a socket that listens on a loopback port, or -1 if the port is taken. */
int remote_occupy(unsigned port);

struct remote {
    int socket;
    FILE *in;
    char reply[GDB_PACKET_BYTES];
    char console[4 * GDB_DATA_BYTES]; /* the text that came before the last reply, or its start */
};

/* Waits until the port is open. */
void remote_open(struct remote *remote, unsigned port);
void remote_close(struct remote *remote);

void remote_send(const struct remote *remote, const char *body);
const char *remote_receive(struct remote *remote);

/* Sends a packet, and returns the reply's body. */
const char *remote_ask(struct remote *remote, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns what it printed. */
const char *remote_monitor(struct remote *remote, const char *command);

#endif
