/* The input as what a debugger sends, to each kind of CPU. */
#include "cosim/gdb/packet.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* All that the command line relies on. */
static void check_request(const struct gdb_request *request, enum cpu cpu)
{
    uint32_t kind = request->kind;
    fuzz_require(kind < GDB_INTERRUPT && kind != GDB_ATTACH && kind != GDB_VANISH,
                 "a packet became one of the server's own messages");
    fuzz_require(request->data[GDB_DATA_BYTES] == '\0', "the data has no end");
    if (kind == GDB_READ_REGISTERS || kind == GDB_WRITE_REGISTERS)
        fuzz_require((uint64_t)request->address + request->length <= gdb_register_count(cpu),
                     "there is no such register");
    if (kind == GDB_READ_MEMORY || kind == GDB_WRITE_MEMORY)
        fuzz_require(request->length <= GDB_DATA_BYTES, "the data does not fit");
    if (kind == GDB_INSERT_POINT || kind == GDB_REMOVE_POINT)
        fuzz_require(request->type <= GDB_ACCESS_WATCH, "there is no such point");
    char packet[GDB_PACKET_BYTES];
    if (kind <= GDB_STOP_ACKS)
        fuzz_require(gdb_write_text((const char *)request->data, packet) < sizeof packet &&
                         !strpbrk((const char *)request->data, "$#*"),
                     "the answer is no packet");
}

/* A fuzzer seldom hits on a sum, so a '!' in its place stands for a digit of the right one. */
static uint8_t mend(const struct gdb_reader *reader, uint8_t byte)
{
    if (byte != '!' || reader->phase < GDB_AT_SUM)
        return byte;
    return (uint8_t) "0123456789abcdef"[reader->phase == GDB_AT_SUM ? reader->sum >> 4
                                                                    : reader->sum & 0xf];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    for (enum cpu cpu = CPU_M68K; cpu <= CPU_MSH2; cpu++) {
        struct gdb_reader reader = {0};
        struct gdb_request request;
        for (size_t i = 0; i < bytes; i++)
            if (gdb_read(&reader, cpu, mend(&reader, data[i]), &request) == GDB_GOT_PACKET)
                check_request(&request, cpu);
    }
    return 0;
}
