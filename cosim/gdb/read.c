/* From a debugger's bytes to requests. */
#include "cosim/base/bytes.h"
#include "cosim/gdb/packet.h"
#include "cosim/gdb/target.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { CONTROL_C = 0x03, ESCAPE = '}', ESCAPED_BIT = 0x20 };

#define MALFORMED "E01"
#define NO_SUCH_FILE "F-1,2"
#define FILE_DESCRIPTOR "1"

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

/* With the part of the text that the packet asks for. */
static void answer_part(struct cursor *cursor, const char *text, struct gdb_request *request)
{
    take_range(cursor, request);
    text += time_min(request->address, strlen(text));
    int length = (int)time_min(request->length, GDB_DATA_BYTES - 1);
    snprintf((char *)request->data, sizeof request->data, "%c%.*s",
             strlen(text) > (size_t)length ? 'm' : 'l', length, text);
}

/* The blank program is the only file; none of the host's is served. */
static void open_file(struct cursor *cursor, struct gdb_request *request)
{
    take_hex(cursor, request->data);
    bool is_there = strcmp((const char *)request->data, GDB_BLANK_PROGRAM_PATH) == 0;
    answer(request, is_there ? "F" FILE_DESCRIPTOR : NO_SUCH_FILE);
    cursor->at = cursor->end;
}

static void read_file(struct cursor *cursor, struct gdb_request *request)
{
    const Elf32_Ehdr program = gdb_blank_program();
    uint32_t wanted = take_number(cursor);
    expect(cursor, ",");
    size_t start = time_min(take_number(cursor), sizeof program);
    size_t count = time_min(wanted, sizeof program - start);
    uint8_t *out = request->data;
    out += snprintf((char *)out, sizeof request->data, "F%zx;", count);
    for (size_t i = start; i < start + count; i++) {
        /* This finds 0 too, which an answer cannot hold. */
        uint8_t byte = ((const uint8_t *)&program)[i];
        bool is_escaped = strchr("#$}*", byte) != NULL;
        if (is_escaped)
            *out++ = ESCAPE;
        *out++ = byte ^ (is_escaped ? ESCAPED_BIT : 0);
    }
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
         "ReverseStep+;ReverseContinue+;qXfer:exec-file:read+"},
        {"QStartNoAckMode", GDB_STOP_ACKS, "OK"},
        {"qAttached", GDB_ANSWER, "1"},
        {"qSymbol", GDB_ANSWER, "OK"},
        {"vCont?", GDB_ANSWER, "vCont;c;C;s;S;r"},
        {"vFile:close:", GDB_ANSWER, "F0"},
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
        expect(cursor, "target.xml:");
        answer_part(cursor, gdb_target_description(cpu), request);
    } else if (take(cursor, "qXfer:exec-file:read::")) {
        answer_part(cursor, GDB_BLANK_PROGRAM_PATH, request);
    } else if (take(cursor, "vFile:open:")) {
        open_file(cursor, request);
    } else if (take(cursor, "vFile:pread:" FILE_DESCRIPTOR ",")) {
        read_file(cursor, request);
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
