/* What a debugger asks and is told, free of the protocol's spelling. A CPU's process passes these
 * over a socket of whole messages to the command line, which moves the machine. */
#ifndef COSIM_GDB_MESSAGE_H
#define COSIM_GDB_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

enum { GDB_DATA_BYTES = 2048, GDB_REGISTER_BYTES = 4, GDB_MAX_REGISTERS = 23 };

/* As the Z packets number them. */
enum gdb_point_type { GDB_BREAK, GDB_HARDWARE_BREAK, GDB_WATCH, GDB_READ_WATCH, GDB_ACCESS_WATCH };

enum gdb_request_kind {
    /* The server deals with these itself. */
    GDB_ANSWER, /* with the text in `data` */
    GDB_STOP_ACKS,

    /* Each gets GDB_TEXT any number of times, and then GDB_DONE, GDB_FAILED or GDB_BYTES. */
    GDB_ATTACH,
    GDB_DETACH,
    GDB_VANISH,
    GDB_KILL,
    GDB_READ_REGISTERS, /* `length` of them, from number `address` */
    GDB_WRITE_REGISTERS,
    GDB_READ_MEMORY,
    GDB_WRITE_MEMORY,
    GDB_INSERT_POINT, /* of `type` */
    GDB_REMOVE_POINT,
    GDB_MONITOR, /* `data` is a string */

    /* These end in GDB_STOPPED or GDB_ENDED. A step with a `length` goes on while the PC is within
     * that of `address`. */
    GDB_CONTINUE,
    GDB_STEP,
    GDB_CONTINUE_BACK,
    GDB_STEP_BACK,

    /* These get no reply. */
    GDB_INTERRUPT,
    GDB_LISTENING, /* a server's first message; `address` is 0 or the errno of its failure */
    GDB_FAREWELL,  /* its last, after GDB_ENDED */
};

struct gdb_request {
    uint32_t kind, type;
    uint32_t address, length;
    uint8_t data[GDB_DATA_BYTES + 1];
};

static inline bool gdb_is_motion(enum gdb_request_kind kind)
{
    return kind >= GDB_CONTINUE && kind <= GDB_STEP_BACK;
}

/* GDB's own numbers. */
enum gdb_signal { GDB_NO_SIGNAL = 0, GDB_SIGINT = 2, GDB_SIGTRAP = 5 };

enum gdb_reason { GDB_NO_REASON, GDB_AT_POINT, GDB_AT_BEGINNING };

struct gdb_stop {
    uint32_t signal, reason;
    uint32_t type, address; /* of the point */
};

enum gdb_reply_kind { GDB_DONE, GDB_FAILED, GDB_BYTES, GDB_TEXT, GDB_STOPPED, GDB_ENDED };

struct gdb_reply {
    uint32_t kind;
    struct gdb_stop stop;
    uint32_t exit_status;
    uint32_t length;
    uint8_t data[GDB_DATA_BYTES];
};

#endif
