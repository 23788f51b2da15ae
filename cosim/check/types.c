#include "cosim/check/types.h"

#define ORDERING                                                                                   \
    "Two accesses are ordered when a chain of signals leads from one to the other: a flag that a " \
    "loop waits for or a branch depends on, a TAS lock, the CMD interrupt, FM, RV, FS, the FIFO, " \
    "or the start or end of a DMA. A delay orders nothing, so a race is reported even when this "  \
    "run's timing got away with it."

#define NO_SNOOPING                                                                             \
    "An SH-2's cache is told of no write but that CPU's own cached stores. The finding is an "  \
    "error when a handshake ordered the write before the read, so that the program counted on " \
    "the new value, and a note when the two were concurrent."

const struct finding_type sharing_types[TYPE_COUNT] = {
    [TYPE_COMM_WRITE_RACE] = {"comm-write-race", FINDING_RACE, 1,
                              "two CPUs write a COMM word and nothing orders them",
                              "Either value may be the one that stays, and if the writes coincide "
                              "the word is undefined.",
                              "Give the word one writer, or make each writer wait for its turn.",
                              ORDERING},
    [TYPE_COMM_READ_RACE] =
        {"comm-read-race", FINDING_RACE, 2, "data in COMM is read with no signal that it is there",
         "With the console's timing the read may come first and get the old or a torn value.",
         "Write the data before raising the flag, and read it only after seeing the flag.",
         ORDERING},
    [TYPE_PARAMETER_REWRITTEN] =
        {"parameter-rewritten", FINDING_RACE, 3,
         "data in COMM is replaced with no signal that it has been read",
         "If the reader is a little later on the console, it gets the next command's data.",
         "Have the reader acknowledge after its last read, and wait for that before writing.",
         ORDERING},
    [TYPE_LOST_MESSAGE] =
        {"lost-message", FINDING_RACE, 3, "a flag is overwritten before its waiter has seen it",
         "COMM and SDRAM keep only the last value. The waiter misses a command or waits for ever.",
         "Wait for an acknowledgement before the next write, and give each waiter its own word.",
         "Counters and latest-value broadcasts are overwritten unread by design, and are left "
         "alone."},
    [TYPE_LOST_UPDATE] =
        {"lost-update", FINDING_RACE, 4, "two CPUs change one variable with no hand-over",
         "A write that falls between the other CPU's read and its write is undone.",
         "Guard the variable with a lock or a turn, or give each CPU a byte of its own.", ORDERING},
    [TYPE_WRITE_RACE] = {"write-race", FINDING_RACE, 0,
                         "two CPUs write the same bytes and nothing orders them",
                         "Which value stays depends on timing, which differs on the console.",
                         "Split the memory between them, or hand it over with a flag.", ORDERING},
    [TYPE_READ_RACE] =
        {"read-race", FINDING_RACE, 0, "shared memory is read with no signal that it is ready",
         "With the console's timing the read may come first and get old or half-written data.",
         "Write the data before publishing it, and wait for the writer on every path to the read.",
         ORDERING},
    [TYPE_BUFFER_REUSED] =
        {"buffer-reused", FINDING_RACE, 0,
         "shared memory is overwritten with no signal that it has been read",
         "If the reader is a little later on the console, it gets the new data or a mixture.",
         "Have the reader acknowledge after its last read, or alternate between two buffers.",
         ORDERING},
    [TYPE_EARLY_FLAG] =
        {"early-flag", FINDING_RACE, 0,
         "an interrupt handler takes data whose flag was set before the data was complete",
         "The handler uses half of the new data and clears the flag, so the rest is never taken.",
         "Set the flag after the last store, or mask the interrupt until then.", NULL},
    [TYPE_CACHED_REGISTER] =
        {"cached-register", FINDING_STALE_CACHE, 5,
         "an SH-2 reads a 32X register through its cache",
         "Later reads return the cached copy, and the fill also reads the neighbouring registers.",
         "Use the cache-through address: add 0x20000000.", NULL},
    [TYPE_STALE_READ] =
        {"stale-read", FINDING_STALE_CACHE, 6,
         "a cached read misses a write by the other SH-2 or by DMA",
         "The console returns the old value until the line is purged or evicted; an emulator with "
         "no cache returns the new one.",
         "Read it cache-through (add 0x20000000), or purge every line of it (write to 0x40000000 + "
         "address) after the handshake.",
         NO_SNOOPING},
    [TYPE_STALE_OWN_WRITE] =
        {"stale-own-write", FINDING_STALE_CACHE, 7,
         "a cached read misses this CPU's own cache-through write",
         "A cache-through store leaves even the writer's cached copy as it was.",
         "Use one of the two addresses throughout, or purge the line after the store.", NULL},
    [TYPE_STALE_CODE] = {"stale-code", FINDING_STALE_CACHE, 8,
                         "an SH-2 runs cached code that has been replaced in memory",
                         "The console runs the old instructions, or a mixture of old and new.",
                         "Purge the cache after loading code and before calling it.", NO_SNOOPING},
    [TYPE_STALE_MAPPING] =
        {"stale-mapping", FINDING_STALE_CACHE, 9,
         "cached ROM or frame buffer lines outlive a bank switch, flip, fill or dropped write",
         "The cache goes by address, so it returns what used to be there.",
         "Purge after the switch, or read it cache-through (add 0x20000000).", NO_SNOOPING},
    [TYPE_CACHE_ONLY_DATA] =
        {"cache-only-data", FINDING_STALE_CACHE, 6,
         "a read returns this CPU's own store, which only its cache still holds",
         "It works until the line is evicted; then the value in memory comes back.",
         "Keep the variable in SDRAM that no one else writes. If it is shared, read it "
         "cache-through.",
         NULL},
    [TYPE_DEADLOCK] =
        {"deadlock", FINDING_HANG, 0, "a CPU waits for something that can no longer happen",
         "The program has stopped, even if interrupts keep the music and the picture going.",
         "Find who was to write the awaited value, and why it did not or the waiter missed it.",
         "At the end of the run, the code that each CPU and its interrupt handlers can still reach "
         "is followed. None of it writes the awaited value. A CPU that idles in its command loop "
         "is not reported."},
    [TYPE_LONG_WAIT] =
        {"long-wait", FINDING_HANG, 0, "a CPU has waited 120 frames or more for an answer",
         "Other CPUs still run, but the work that this one asked for is not done.",
         "Check that the request reached the other CPU and that every path answers.",
         "Also sooner, for a handler that is entered again and again while it waits."},
};
