/* From replies to packets. */
#include "cosim/gdb/packet.h"

#include <stdio.h>

size_t gdb_write_text(const char *body, char packet[GDB_PACKET_BYTES])
{
    uint8_t sum = 0;
    for (const char *c = body; *c; c++)
        sum += (uint8_t)*c;
    return (size_t)snprintf(packet, GDB_PACKET_BYTES, "$%s#%02x", body, sum);
}

static void write_hex(char *text, const struct gdb_reply *reply)
{
    static const char digits[] = "0123456789abcdef";
    for (uint32_t i = 0; i < reply->length; i++) {
        *text++ = digits[reply->data[i] >> 4];
        *text++ = digits[reply->data[i] & 0xf];
    }
    *text = '\0';
}

static void write_stop(char body[GDB_BODY_BYTES], struct gdb_stop stop)
{
    static const char *const points[] = {"swbreak", "hwbreak", "watch", "rwatch", "awatch"};
    if (stop.reason != GDB_AT_POINT)
        snprintf(body, GDB_BODY_BYTES, "T%02x%s", stop.signal,
                 stop.reason == GDB_AT_BEGINNING ? "replaylog:begin;" : "");
    else if (stop.type < GDB_WATCH)
        snprintf(body, GDB_BODY_BYTES, "T%02x%s:;", stop.signal, points[stop.type]);
    else
        snprintf(body, GDB_BODY_BYTES, "T%02x%s:%x;", stop.signal, points[stop.type], stop.address);
}

size_t gdb_write_reply(const struct gdb_reply *reply, char packet[GDB_PACKET_BYTES])
{
    char body[GDB_BODY_BYTES] = "O";
    if (reply->kind == GDB_DONE || reply->kind == GDB_FAILED)
        return gdb_write_text(reply->kind == GDB_DONE ? "OK" : "E02", packet);
    if (reply->kind == GDB_STOPPED)
        write_stop(body, reply->stop);
    else if (reply->kind == GDB_ENDED)
        snprintf(body, sizeof body, "W%02x", reply->exit_status);
    else
        write_hex(body + (reply->kind == GDB_TEXT), reply);
    return gdb_write_text(body, packet);
}
