#include "shm/segment.h"

#include "shm/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LAYOUT_VERSION = 1, PAGE_BYTES = 4096, SMALL_LOG_BYTES = 1 << 18 };
enum { SPARED_BYTES = 48 << 20, LEAST_FITTED_LOG_BYTES = 1 << 15 };

static const uint64_t LAYOUT = (uint64_t)LAYOUT_VERSION << 32 | sizeof(struct bus_segment);

static uint64_t claim(struct bus_segment *segment, uint64_t bytes)
{
    uint64_t offset = segment->bytes;
    segment->bytes += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    return offset;
}

static void plan_log(struct bus_segment *segment, unsigned log, unsigned writer, uint32_t readers,
                     bool is_bulk)
{
    uint32_t bytes = segment->plan.log_bytes;
    segment->logs[log].bytes = is_bulk || bytes < SMALL_LOG_BYTES ? bytes : SMALL_LOG_BYTES;
    segment->logs[log].writer = writer;
    segment->logs[log].readers = readers;
    segment->logs[log].data_offset = claim(segment, segment->logs[log].bytes);
}

static void lay_out(struct bus_segment *segment)
{
    const struct bus_plan *plan = &segment->plan;
    claim(segment, sizeof *segment);
    for (unsigned channel = 0; channel < BUS_CHANNELS; channel++) {
        uint32_t users = bus_channel_users(plan, channel);
        uint32_t peers = plan->schedule == BUS_FREE ? 0 : users;
        uint32_t readers = channel == BUS_NOTES ? 1u << BUS_OBSERVER : peers | 1u << BUS_DAEMON;
        for (unsigned actor = 0; actor < plan->actor_count; actor++)
            if (users >> actor & 1)
                plan_log(segment, bus_log(actor, channel), actor, readers & ~(1u << actor),
                         channel != BUS_CONTROL);
    }
    if (plan->schedule == BUS_FREE) {
        plan_log(segment, BUS_RELAY_LOG, BUS_DAEMON, (1u << plan->actor_count) - 1, true);
        segment->turn_board_offset = claim(segment, sizeof(struct turn_board));
    }
    if (plan->wants_history)
        plan_log(segment, BUS_HISTORY_LOG, BUS_DAEMON, 1u << BUS_OBSERVER, false);
    for (unsigned memory = 0; memory < BUS_MEMORIES; memory++)
        segment->memory_offsets[memory] = claim(segment, plan->memory_bytes[memory]);
    segment->system_offset = claim(segment, plan->system_bytes);
}

/* The name lives only between two calls, with signals held, so that nothing is left behind. */
static int open_nameless(void)
{
    uint64_t random;
    if (getrandom(&random, sizeof random, 0) < 0)
        return -1;
    char name[32];
    snprintf(name, sizeof name, "/cosim-%016" PRIx64, random);

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (fd >= 0)
        shm_unlink(name);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return fd;
}

static bool map(struct bus *bus, int fd, size_t bytes, unsigned self)
{
    void *segment = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    *bus = (struct bus){.segment = segment == MAP_FAILED ? NULL : segment, .self = self};
    return bus->segment;
}

/* Small logs cost some speed and change no result. So in a container, whose /dev/shm has 64 MiB,
 * the first run has large ones and the others beside it do not. */
static void fit(struct bus_segment *segment, struct bus_plan plan, int fd)
{
    struct statvfs disk = {0};
    fstatvfs(fd, &disk);
    do {
        *segment = (struct bus_segment){.layout = LAYOUT, .plan = plan, .observer_pid = getpid()};
        lay_out(segment);
    } while (segment->bytes + SPARED_BYTES > disk.f_bavail * disk.f_frsize &&
             (plan.log_bytes /= 2) >= LEAST_FITTED_LOG_BYTES);
}

int bus_create(struct bus *bus, const struct bus_plan *plan)
{
    int fd = open_nameless();
    if (fd < 0)
        return -1;
    struct bus_segment header;
    fit(&header, *plan, fd);
    /* Pages are claimed now: a full /dev/shm is then an error here, not a SIGBUS later. */
    int failure = posix_fallocate(fd, 0, (off_t)header.bytes);
    if (!failure && !map(bus, fd, header.bytes, BUS_OBSERVER))
        failure = errno;
    if (failure) {
        close(fd);
        errno = failure;
        return -1;
    }
    memcpy(bus->segment, &header, sizeof header);
    return fd;
}

bool bus_attach(struct bus *bus, int fd, unsigned self)
{
    struct stat file;
    uint64_t layout = 0;
    if (fstat(fd, &file) < 0 || pread(fd, &layout, sizeof layout, 0) < 0)
        return false;
    if (layout != LAYOUT) {
        errno = EPROTO;
        return false;
    }
    return map(bus, fd, (size_t)file.st_size, self);
}

void bus_detach(struct bus *bus)
{
    if (bus->segment)
        munmap(bus->segment, bus->segment->bytes);
    bus->segment = NULL;
}
