/* From a debugger's bytes to requests. */
#include "cosim/base/bytes.h"
#include "cosim/gdb/packet.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { CONTROL_C = 0x03, ESCAPE = '}', ESCAPED_BIT = 0x20 };

#define MALFORMED "E01"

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

/* What is left of a packet's body. Once a part is missing, `is_bad` stays set. */
struct cursor {
    const char *at, *end;
    bool is_bad;
};

static int hex_digit(char c)
{
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
                                  : -1;
}

static int hex_byte(const char digits[2])
{
    int high = hex_digit(digits[0]), low = hex_digit(digits[1]);
    return high < 0 || low < 0 ? -1 : high << 4 | low;
}

static bool take(struct cursor *cursor, const char *word)
{
    size_t length = strlen(word);
    bool is_there =
        (size_t)(cursor->end - cursor->at) >= length && !memcmp(cursor->at, word, length);
    cursor->at += is_there ? length : 0;
    return is_there;
}

static void expect(struct cursor *cursor, const char *word)
{
    cursor->is_bad |= !take(cursor, word);
}

/* GDB may extend the sign of an address to 64 bits. */
static uint32_t take_number(struct cursor *cursor)
{
    enum { MOST_DIGITS = 16 };
    const char *start = cursor->at;
    uint64_t number = 0;
    while (cursor->at < cursor->end && hex_digit(*cursor->at) >= 0)
        number = number << 4 | (unsigned)hex_digit(*cursor->at++);
    cursor->is_bad |= cursor->at == start || cursor->at - start > MOST_DIGITS ||
                      (number > UINT32_MAX && number < (uint64_t)INT32_MIN);
    return (uint32_t)number;
}

static void take_range(struct cursor *cursor, struct gdb_request *request)
{
    request->address = take_number(cursor);
    expect(cursor, ",");
    request->length = take_number(cursor);
}

/* Each of these two takes the rest of the packet, and returns how many bytes it held. */
static uint32_t take_hex(struct cursor *cursor, uint8_t data[GDB_DATA_BYTES])
{
    uint32_t count = 0;
    for (; cursor->end - cursor->at >= 2 && hex_byte(cursor->at) >= 0 && count < GDB_DATA_BYTES;
         cursor->at += 2)
        data[count++] = (uint8_t)hex_byte(cursor->at);
    return count;
}

static uint32_t take_binary(struct cursor *cursor, uint8_t data[GDB_DATA_BYTES])
{
    uint32_t count = 0;
    while (cursor->at < cursor->end && count < GDB_DATA_BYTES) {
        bool is_escaped = *cursor->at == ESCAPE && cursor->end - cursor->at >= 2;
        cursor->at += is_escaped;
        data[count++] = (uint8_t)(*cursor->at++ ^ (is_escaped ? ESCAPED_BIT : 0));
    }
    return count;
}

static void answer(struct gdb_request *request, const char *text)
{
    request->kind = GDB_ANSWER;
    snprintf((char *)request->data, sizeof request->data, "%s", text);
}

static void describe_target(struct cursor *cursor, enum cpu cpu, struct gdb_request *request)
{
    const char *text = cpu == CPU_M68K ? m68k_description : sh2_description;
    expect(cursor, "target.xml:");
    take_range(cursor, request);
    text += time_min(request->address, strlen(text));
    int length = (int)time_min(request->length, GDB_DATA_BYTES - 1);
    snprintf((char *)request->data, sizeof request->data, "%c%.*s",
             strlen(text) > (size_t)length ? 'm' : 'l', length, text);
}

/* There is one thread, so the first action is the one. */
static void parse_motion(struct cursor *cursor, struct gdb_request *request)
{
    if (take(cursor, "r")) {
        take_range(cursor, request);
        cursor->is_bad |= request->length < request->address;
        request->length -= request->address;
        request->kind = GDB_STEP;
    } else if (take(cursor, "s") || take(cursor, "S")) {
        request->kind = GDB_STEP;
    } else {
        cursor->is_bad |= !take(cursor, "c") && !take(cursor, "C");
        request->kind = GDB_CONTINUE;
    }
    cursor->at = cursor->end;
}

static void parse_registers(struct cursor *cursor, char letter, enum cpu cpu,
                            struct gdb_request *request)
{
    bool is_one = letter == 'p' || letter == 'P';
    request->address = is_one ? take_number(cursor) : 0;
    request->length = is_one ? 1 : gdb_register_count(cpu);
    request->kind = letter == 'p' || letter == 'g' ? GDB_READ_REGISTERS : GDB_WRITE_REGISTERS;
    if (letter == 'P')
        expect(cursor, "=");
    if (request->kind == GDB_WRITE_REGISTERS)
        cursor->is_bad |= take_hex(cursor, request->data) != request->length * GDB_REGISTER_BYTES;
    if (request->address >= gdb_register_count(cpu))
        answer(request, letter == 'p' ? "xxxxxxxx" : MALFORMED);
}

static void parse_memory(struct cursor *cursor, char letter, struct gdb_request *request)
{
    take_range(cursor, request);
    request->kind = letter == 'm' ? GDB_READ_MEMORY : GDB_WRITE_MEMORY;
    if (letter == 'm') {
        request->length = (uint32_t)time_min(request->length, GDB_DATA_BYTES);
        return;
    }
    expect(cursor, ":");
    cursor->is_bad |=
        (letter == 'M' ? take_hex : take_binary)(cursor, request->data) != request->length;
}

static void parse_point(struct cursor *cursor, char letter, struct gdb_request *request)
{
    request->kind = letter == 'Z' ? GDB_INSERT_POINT : GDB_REMOVE_POINT;
    request->type = take_number(cursor);
    expect(cursor, ",");
    take_range(cursor, request);
    if (request->type > GDB_ACCESS_WATCH)
        answer(request, "");
}

/* Packets whose first word is all that counts. */
static bool parse_word(struct cursor *cursor, struct gdb_request *request)
{
    static const struct {
        const char *word;
        enum gdb_request_kind kind;
        const char *answer;
    } words[] = {
        {"qSupported", GDB_ANSWER,
         "PacketSize=800;QStartNoAckMode+;qXfer:features:read+;swbreak+;hwbreak+;vContSupported+;"
         "ReverseStep+;ReverseContinue+"},
        {"QStartNoAckMode", GDB_STOP_ACKS, "OK"},
        {"qAttached", GDB_ANSWER, "1"},
        {"qSymbol", GDB_ANSWER, "OK"},
        {"vCont?", GDB_ANSWER, "vCont;c;C;s;S;r"},
        {"vKill", GDB_KILL, ""},
        {"bc", GDB_CONTINUE_BACK, ""},
        {"bs", GDB_STEP_BACK, ""},
        {"?", GDB_ANSWER, "T05"},
        {"H", GDB_ANSWER, "OK"},
        {"T", GDB_ANSWER, "OK"},
        {"D", GDB_DETACH, ""},
        {"k", GDB_KILL, ""},
        {"C", GDB_CONTINUE, ""},
        {"S", GDB_STEP, ""},
    };
    static_assert(GDB_OFFERED_BYTES == 0x800, "as PacketSize says");
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (take(cursor, words[i].word)) {
            answer(request, words[i].answer);
            request->kind = words[i].kind;
            return true;
        }
    }
    return false;
}

/* False if the letter is unknown. */
static bool parse_letter(struct cursor *cursor, enum cpu cpu, struct gdb_request *request)
{
    if (cursor->at == cursor->end || !*cursor->at)
        return false;
    char letter = *cursor->at++;
    if (strchr("cs", letter))
        request->kind = letter == 'c' ? GDB_CONTINUE : GDB_STEP;
    else if (strchr("gGpP", letter))
        parse_registers(cursor, letter, cpu, request);
    else if (strchr("mMX", letter))
        parse_memory(cursor, letter, request);
    else if (strchr("zZ", letter))
        parse_point(cursor, letter, request);
    else
        return false;
    return true;
}

/* False if the packet is unknown. */
static bool parse_arguments(struct cursor *cursor, enum cpu cpu, struct gdb_request *request)
{
    if (take(cursor, "qXfer:features:read:")) {
        describe_target(cursor, cpu, request);
    } else if (take(cursor, "qRcmd,")) {
        request->kind = GDB_MONITOR;
        request->length = take_hex(cursor, request->data);
    } else if (take(cursor, "vCont;")) {
        parse_motion(cursor, request);
    } else {
        return parse_letter(cursor, cpu, request);
    }
    return true;
}

static void parse(const struct gdb_reader *reader, enum cpu cpu, struct gdb_request *request)
{
    memset(request, 0, sizeof *request);
    if (reader->length > GDB_BODY_BYTES) {
        answer(request, MALFORMED);
        return;
    }
    struct cursor cursor = {reader->body, reader->body + reader->length, false};
    if (!parse_word(&cursor, request) && parse_arguments(&cursor, cpu, request) &&
        (cursor.is_bad || cursor.at != cursor.end))
        answer(request, MALFORMED);
}

enum gdb_event gdb_read(struct gdb_reader *reader, enum cpu cpu, uint8_t byte,
                        struct gdb_request *request)
{
    /* No packet holds a plain '$', so one that was cut short is left behind here. */
    if (byte == '$') {
        reader->phase = GDB_IN_BODY;
        reader->length = reader->sum = 0;
    } else if (reader->phase == GDB_OUTSIDE) {
        return byte == CONTROL_C ? GDB_GOT_INTERRUPT : byte == '-' ? GDB_GOT_NAK : GDB_NOTHING_YET;
    } else if (reader->phase == GDB_IN_BODY && byte == '#') {
        reader->phase = GDB_AT_SUM;
    } else if (reader->phase == GDB_IN_BODY) {
        if (reader->length < GDB_BODY_BYTES)
            reader->body[reader->length] = (char)byte;
        reader->length++;
        reader->sum += byte;
    } else if (reader->phase == GDB_AT_SUM) {
        reader->given_sum[0] = (char)byte;
        reader->phase = GDB_IN_SUM;
    } else {
        reader->given_sum[1] = (char)byte;
        reader->phase = GDB_OUTSIDE;
        if (hex_byte(reader->given_sum) != reader->sum)
            return GDB_GOT_BAD_PACKET;
        parse(reader, cpu, request);
        return GDB_GOT_PACKET;
    }
    return GDB_NOTHING_YET;
}
