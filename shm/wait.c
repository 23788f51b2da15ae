#include "shm/wait.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A yield hands over in about a microsecond; a sleeper takes up to forty to wake. */
    YIELD_ROUNDS = 80,
    /* But a yield to an unrelated busy process loses its whole time slice, where a sleeper that is
     * woken would have gone first. So slow yields that come close together send ever more waits
     * straight to sleep. A lone one is only a peer with much to do. */
    SLOW_YIELD_NS = 1500000,
    CLOSE_YIELDS = 16,
    MOST_SLEEPY_WAITS = 4096,
    /* Time for other waiters to look and yield back, but not for any to work. */
    IDLE_YIELD_NS = 6000,
    IDLE_YIELDS = 2,
    BRIEF_MS = 2,
    NS_PER_MS = 1000000,
    NS_PER_S = 1000000000,
};

static uint64_t host_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* Takes two calls: one says that we shall sleep, and the caller looks once more before the other.
 * The fence pairs with that in bus_wake(): either it sees our bit, or we see what it published.
 * Returns false if it slept for all of `ms`, which is 0 for no limit. */
static bool sleep_step(struct bus *bus, unsigned ms)
{
    bool has_expired = false;
    _Atomic uint32_t *sleepers = &bus->segment->sleepers;
    uint32_t self = 1u << bus->self;
    uint32_t seen = atomic_load_explicit(sleepers, memory_order_acquire);
    if (seen & self) {
        uint64_t until = ms ? host_ns() + (uint64_t)ms * NS_PER_MS : 0;
        struct timespec deadline = {(time_t)(until / NS_PER_S), (long)(until % NS_PER_S)};
        has_expired = syscall(SYS_futex, sleepers, FUTEX_WAIT_BITSET, seen, ms ? &deadline : NULL,
                              NULL, self) < 0 &&
                      errno == ETIMEDOUT;
    } else if (!bus->wait.armed) {
        atomic_fetch_or_explicit(sleepers, self, memory_order_relaxed);
        atomic_thread_fence(memory_order_seq_cst);
        bus->wait.armed = true;
        return true;
    }
    bus->wait.armed = atomic_load_explicit(sleepers, memory_order_acquire) & self;
    return !has_expired;
}

static void yield_step(struct bus *bus)
{
    uint64_t before = host_ns();
    sched_yield();
    uint64_t away = host_ns() - before;
    bus->wait.idle_yields = away < IDLE_YIELD_NS ? bus->wait.idle_yields + 1 : 0;
    if (away < SLOW_YIELD_NS) {
        if (++bus->wait.quick_yields >= CLOSE_YIELDS)
            bus->wait.backoff = 0;
        return;
    }
    bus->wait.quick_yields = 0;
    bus->wait.sleepy_waits = bus->wait.backoff;
    if (bus->wait.backoff < MOST_SLEEPY_WAITS)
        bus->wait.backoff = 4 * bus->wait.backoff + 4;
}

static bool wait_step(struct bus *bus, unsigned ms)
{
    if (bus->wait.rounds++ >= YIELD_ROUNDS || bus->wait.sleepy_waits)
        return sleep_step(bus, ms);
    yield_step(bus);
    return true;
}

void bus_wait(struct bus *bus)
{
    wait_step(bus, 0);
}

bool bus_wait_briefly(struct bus *bus)
{
    return wait_step(bus, BRIEF_MS);
}

bool bus_core_is_idle(const struct bus *bus)
{
    return bus->wait.idle_yields >= IDLE_YIELDS;
}

void bus_doze(struct bus *bus, unsigned ms)
{
    sleep_step(bus, ms);
}

void bus_wait_over(struct bus *bus)
{
    if (bus->wait.armed)
        atomic_fetch_and_explicit(&bus->segment->sleepers, ~(1u << bus->self),
                                  memory_order_relaxed);
    if (bus->wait.rounds && bus->wait.sleepy_waits)
        bus->wait.sleepy_waits--;
    bus->wait.armed = false;
    bus->wait.rounds = bus->wait.idle_yields = 0;
}

void bus_wake(struct bus *bus, uint32_t parties)
{
    _Atomic uint32_t *sleepers = &bus->segment->sleepers;
    atomic_thread_fence(memory_order_seq_cst);
    parties &= atomic_load_explicit(sleepers, memory_order_relaxed) & ~(1u << bus->self);
    if (!parties)
        return;
    atomic_fetch_and_explicit(sleepers, ~parties, memory_order_release);
    syscall(SYS_futex, sleepers, FUTEX_WAKE_BITSET, INT_MAX, NULL, NULL, parties);
}
