/* The GDB remote protocol, as pure functions of bytes. See appendix E of GDB's manual. */
#ifndef COSIM_GDB_PACKET_H
#define COSIM_GDB_PACKET_H

#include "cosim/base/console.h"
#include "cosim/gdb/message.h"

#include <stddef.h>

enum {
    /* What GDB is told that it may send. No packet of this length has more than GDB_DATA_BYTES. */
    GDB_OFFERED_BYTES = GDB_DATA_BYTES,
    GDB_BODY_BYTES = 2 * GDB_DATA_BYTES + 64,
    GDB_PACKET_BYTES = GDB_BODY_BYTES + sizeof "$#00",
};

/* All zeroes is the state between packets. */
struct gdb_reader {
    enum { GDB_OUTSIDE, GDB_IN_BODY, GDB_AT_SUM, GDB_IN_SUM } phase;
    size_t length; /* may pass GDB_BODY_BYTES, and the rest is dropped */
    uint8_t sum;
    char given_sum[2];
    char body[GDB_BODY_BYTES];
};

enum gdb_event {
    GDB_NOTHING_YET,
    GDB_GOT_PACKET,
    GDB_GOT_BAD_PACKET,
    GDB_GOT_INTERRUPT,
    GDB_GOT_NAK,
};

/* Takes one byte from the debugger. With GDB_GOT_PACKET, `request` is set; what is malformed or
 * unknown becomes a GDB_ANSWER that says so. */
enum gdb_event gdb_read(struct gdb_reader *reader, enum cpu cpu, uint8_t byte,
                        struct gdb_request *request);

/* Each writes a whole packet as a string, and returns its length. */
size_t gdb_write_text(const char *body, char packet[GDB_PACKET_BYTES]);
size_t gdb_write_reply(const struct gdb_reply *reply, char packet[GDB_PACKET_BYTES]);

static inline unsigned gdb_register_count(enum cpu cpu)
{
    enum { M68K_REGISTER_COUNT = 18 };
    return cpu == CPU_M68K ? M68K_REGISTER_COUNT : GDB_MAX_REGISTERS;
}

#endif
