/* What goes back to the debuggers. */
#include "cosim/debugger/session.h"
#include "cosim/report/site.h"

#include <inttypes.h>
#include <sys/socket.h>

/* A server that has died is noticed by the machine. */
void seat_reply(const struct seat *seat, const struct gdb_reply *reply)
{
    send(seat->link, reply, sizeof *reply, MSG_NOSIGNAL);
}

void seat_answer(const struct seat *seat, bool is_done)
{
    seat_reply(seat, &(struct gdb_reply){.kind = is_done ? GDB_DONE : GDB_FAILED});
}

void session_flush(struct session *session, unsigned seats)
{
    fputc('\0', session->out);
    fflush(session->out);
    struct gdb_reply reply = {.kind = GDB_TEXT};
    for (const char *text = text_clean(session->text); *text; text += reply.length) {
        reply.length = (uint32_t)strnlen(text, sizeof reply.data);
        memcpy(reply.data, text, reply.length);
        FOR_EACH_SEAT (seat, session)
            if (seats & seat_alone(seat))
                seat_reply(seat, &reply);
    }
    rewind(session->out);
}

void session_say_address(struct session *session, enum cpu cpu, uint32_t address)
{
    char symbol[SITE_TEXT_BYTES];
    site_symbol(&session->news.report, cpu, address, symbol);
    fprintf(session->out, "0x%0*X", cpu == CPU_M68K ? 6 : 8, address);
    if (*symbol)
        fprintf(session->out, " <%s>", symbol);
}

void session_say_time(struct session *session, uint64_t time)
{
    bool pal = session->news.report.pal;
    uint64_t frame = frame_at_time(time, pal);
    fprintf(session->out, "frame %" PRIu64 ", cycle %" PRIu64, frame,
            time - frame_start_time(frame, pal));
}

void session_say_access(struct session *session, const struct tap_hit *hit)
{
    const struct spy_event *event = &hit->event;
    enum cpu cpu = stamp_actor(hit->stamp);
    FILE *out = session->out;
    session_say_time(session, stamp_time(hit->stamp));
    fprintf(out, ": %s%s%s ", event->flags & TRACE_Z80 ? "the Z80" : cpu_name(cpu),
            event->flags & TRACE_DMA ? "'s DMAC" : "", hit->is_fill ? "'s fill" : "");
    if (event->is_write)
        fprintf(out, "wrote 0x%0*X to ", 2 * event->size, event->value);
    else
        fputs("read ", out);
    session_say_address(session, cpu, event->address);
    if (event->flags & TRACE_Z80) {
        fprintf(out, " at 0x%04X", event->pc);
    } else if (cpu != CPU_M68K && !event->pc) {
        fputs(" in its boot ROM", out);
    } else if (!(event->flags & TRACE_DMA)) {
        struct source_place source[SYMBOLS_MAX_INLINED];
        fputs(" at ", out);
        session_say_address(session, cpu, event->pc);
        if (symbols_source(session->news.report.symbols[cpu], event->pc, source))
            fprintf(out, " (%s:%u)", basename(source->file), source->line);
    }
}
