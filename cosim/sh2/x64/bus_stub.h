/* What the stubs share that reach the bus with no call to C. Each takes what a helper's stub does,
 * and runs on into that stub unless it can do all that the helper and the bus would. A block never
 * runs while the DMAC is active, since that makes `deadline` 0. */
#ifndef COSIM_SH2_X64_BUS_STUB_H
#define COSIM_SH2_X64_BUS_STUB_H

#include "cosim/sh2/x64/recompiler.h"

/* Borrowed from the guest. */
#define TIME WIDE(RDI) /* of the access */
#define ESI x64_reg(RSI, 4)
#define EDI x64_reg(RDI, 4)

#define SITE_FIELD(field) \
    x64_mem(RDX, offsetof(struct site, field), sizeof((struct site *)0)->field)
#define SITE_POINTER(field) x64_mem(RDX, offsetof(struct site, field), sizeof(void *))
#define SLOT_FIELD(slot, field, size) \
    x64_indexed(HOST_STATE, slot, size, offsetof(struct sh2_state, cache.field), size)

struct bus_stub {
    struct recompiler *r;
    struct assembler *a;
    enum stub stub;
    unsigned size;
    enum x64_register offset; /* takes the address less the start of its route */
    struct routes routes;
    uint32_t bodies[MOST_ROUTES], misses[MOST_ROUTES];
    unsigned borrowed; /* of RSI, RDI, R8, R9 and R10, the first so many */
    uint32_t give_up;  /* EAX, RDX, HOST_NOW and a store's ECX must be as they came */
    bool is_out_of_reach;
};

struct bus_stub bus_stub_begin(struct recompiler *r, enum stub stub, unsigned size,
                               enum x64_register offset);

/* What follows runs, with three registers borrowed, if the address in EAX is aligned and in this
 * range. It ends in bus_stub_return(). */
void bus_stub_route(struct bus_stub *s, uint32_t start, uint32_t bytes);
void bus_stub_borrow(struct bus_stub *s, unsigned more);
void bus_stub_return(const struct bus_stub *s);

/* Puts it in the place of the helper's stub. */
void bus_stub_end(struct bus_stub *s);

/* Anything in the host's memory. If it is too far from the state, the stub is of no use. */
struct x64_operand host(struct bus_stub *s, const void *pointer, unsigned size);
struct x64_operand host_array(struct bus_stub *s, const void *pointer, enum x64_register index,
                              unsigned size);

/* As sh2_find_slot(), to ESI. Leaves in EDI how its tag differs from the line, and the flags. */
void find_slot(struct bus_stub *s);

/* These give up unless there is room for an item after `spare` bytes, or for events. They use RDI.
 */
void require_room(struct bus_stub *s, const void *next, const void *end, size_t spare);
void require_trace_room(struct bus_stub *s, unsigned events);

/* As sh2_await_bus(), to TIME. Gives up unless the block may go on after that, and if it
 * `stalls` after the access too. Uses R8. */
void await_bus(struct bus_stub *s, bool stalls, unsigned cycles);

/* Gives up unless it holds at TIME. */
void use_lease(struct bus_stub *s, struct lease *lease);

/* The stamp of TIME. */
void stamp_to(const struct bus_stub *s, enum x64_register stamp);

/* An event at TIME. But for a fill, the site's flags are added. Uses the two scratch registers. */
struct stub_event {
    enum trace_kind kind;
    unsigned size, flags;
    struct x64_operand address, value;
};
void trace_event(struct bus_stub *s, struct stub_event event, enum x64_register next,
                 enum x64_register scratch);

/* As sh2_occupy_bus(). Adds the extra cycles to the access's `end`, and uses up TIME. */
void occupy_bus(struct bus_stub *s, enum x64_register end);

#endif
