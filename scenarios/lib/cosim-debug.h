/* cosim's debug port, for C on the 68000 and the SH-2s.
 *
 * Compile with -DCOSIM_DEBUG to use it. Without that, as for a console, every call compiles to
 * nothing and its argument is not evaluated.
 *
 *   cosim_print(text)          adds to this CPU's line; a '\n' ends it
 *   cosim_print_hex(value)     adds 0x0000600D
 *   cosim_print_decimal(value) adds a signed number
 *   cosim_assert(condition)    if it is false, fails the run, which goes on
 *   cosim_exit(status)         ends the run with this frame; any status but 0 fails it
 */
#ifndef COSIM_DEBUG_H
#define COSIM_DEBUG_H

#ifdef COSIM_DEBUG

#if defined(__m68k__)
#define COSIM_PORT 0xA15F00
#elif defined(__sh__)
#define COSIM_PORT 0x20005F00
#else
#error "cosim's debug port is for the 68000 and the SH-2"
#endif

#define COSIM_WORD(offset) (*(volatile unsigned short *)(COSIM_PORT + (offset)))
#define COSIM_LONG(offset) (*(volatile unsigned long *)(COSIM_PORT + (offset)))
#define COSIM_QUOTE(text) #text
#define COSIM_LINE(line) COSIM_QUOTE(line)

/* cosim wires the port if it finds this mark in the ROM. */
static __inline__ void cosim_mark(void)
{
    __asm__ volatile("" : : "r"("cosimDBG"));
}

static __inline__ void cosim_print(const char *text)
{
    cosim_mark();
    while (*text)
        COSIM_WORD(0) = (unsigned char)*text++;
}

#define cosim_print_hex(value) (cosim_mark(), (void)(COSIM_LONG(4) = (unsigned long)(value)))
#define cosim_print_decimal(value) (cosim_mark(), (void)(COSIM_LONG(8) = (unsigned long)(value)))
#define cosim_assert(condition)                                                     \
    ((condition) ? (void)0                                                          \
                 : (cosim_print(__FILE__ ":" COSIM_LINE(__LINE__) ": " #condition), \
                    (void)(COSIM_WORD(12) = 0)))
#define cosim_exit(status) (cosim_mark(), (void)(COSIM_WORD(14) = (unsigned short)(status)))

#else

#define cosim_print(text) ((void)sizeof(text))
#define cosim_print_hex(value) ((void)sizeof((unsigned long)(value)))
#define cosim_print_decimal(value) ((void)sizeof((unsigned long)(value)))
#define cosim_assert(condition) ((void)sizeof(!(condition)))
#define cosim_exit(status) ((void)sizeof((unsigned short)(status)))

#endif
#endif
