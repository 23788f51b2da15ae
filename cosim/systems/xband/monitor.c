#include "cosim/systems/xband/monitor.h"

#include <stdlib.h>

enum { PPM_IN_ONE = 1000000 };

static double in_counts(int64_t ns)
{
    return (double)ns / COUNT_NS;
}

static bool both_have(const struct monitor *monitor, enum report_kind kind)
{
    return monitor->has[MASTER] & monitor->has[SLAVE] & 1u << kind;
}

/* Half of any difference between the two delays is an offset that the consoles cannot see. */
static int64_t unseen_offset_ns(const struct model *model)
{
    return (int64_t)model_parameter(model, IMBALANCE_US) * NS_PER_US / 2;
}

static int64_t allowed_ns(const struct model *model, const struct monitor *monitor, uint32_t counts)
{
    return (int64_t)counts * COUNT_NS + unseen_offset_ns(model) + (int64_t)monitor->disturbance_ns;
}

/* The later VBL of a pair gives the phase. */
static void take_vbl(struct model *model, struct monitor *monitor)
{
    int64_t phase_ns =
        (int64_t)(monitor->last[SLAVE][VBL].vbl_time - monitor->last[MASTER][VBL].vbl_time);
    if (llabs(phase_ns) > FRAME_NS / 2 + COUNT_NS)
        return;
    monitor->phase_ns = phase_ns;
    model_set_value(model, PHASE_ERROR_US, (int32_t)(phase_ns / NS_PER_US));
    if (!both_have(monitor, STARTING))
        return;
    /* The note promises 6 counts at its margin of 3; the code's 8 give 10. */
    uint32_t margin = steering_margin(model);
    uint32_t limit = margin + (margin > SYNC_JITTER ? 2 : SYNC_JITTER);
    model_check(model, X4, llabs(phase_ns) <= allowed_ns(model, monitor, limit),
                "the VBLs are %.1f counts apart, past the limit of %u", in_counts(llabs(phase_ns)),
                limit);
    if (llabs(phase_ns) / NS_PER_US > model_value(model, PEAK_ERROR_US))
        model_set_value(model, PEAK_ERROR_US, (int32_t)(llabs(phase_ns) / NS_PER_US));
}

/* What the crystals have added since the probe. */
static int64_t drift_ns(const struct model *model, const struct monitor *monitor)
{
    int64_t ppm = abs(model_parameter(model, MASTER_PPM) - model_parameter(model, SLAVE_PPM));
    return (int64_t)(model_now(model) - monitor->last[MASTER][PROBING].vbl_time) * ppm / PPM_IN_ONE;
}

static void take_slew(struct model *model, const struct monitor *monitor)
{
    bool by_master = monitor->last[MASTER][SLEWING].interlaces;
    bool by_slave = monitor->last[SLAVE][SLEWING].interlaces;
    int64_t slave_lead_ns = unseen_offset_ns(model) - monitor->phase_ns;
    int64_t doubt_ns =
        SYNC_JITTER * COUNT_NS + (int64_t)monitor->disturbance_ns + drift_ns(model, monitor);
    bool is_clear =
        llabs(slave_lead_ns) > doubt_ns && llabs(slave_lead_ns) < FRAME_NS / 2 - doubt_ns;
    bool is_wrong = is_clear && (slave_lead_ns > 0 ? by_master : by_slave);
    model_check(model, X5, !(by_master && by_slave) && !is_wrong,
                "%s, with the slave %.1f counts %s",
                by_master && by_slave ? "both slew"
                : by_master           ? "the master slews"
                                      : "the slave slews",
                in_counts(llabs(slave_lead_ns)), slave_lead_ns > 0 ? "ahead" : "behind");
}

static void take_lock(struct model *model, const struct monitor *monitor)
{
    const struct report *master = &monitor->last[MASTER][LOCKING];
    const struct report *slave = &monitor->last[SLAVE][LOCKING];
    int64_t error_ns = llabs(monitor->phase_ns);
    model_check(model, X2_LOCK,
                master->latency == slave->latency && master->reference == slave->reference,
                "the master has L = %u and r = %u, and the slave L = %u and r = %u",
                master->latency, master->reference, slave->latency, slave->reference);
    model_set_value(model, LOCK_ERROR_US, (int32_t)(error_ns / NS_PER_US));
    model_check(model, X3,
                error_ns <= allowed_ns(model, monitor, SYNC_JITTER) + drift_ns(model, monitor),
                "the VBLs are %.1f counts apart at lock", in_counts(error_ns));
}

static void take_start(struct model *model, const struct monitor *monitor)
{
    int64_t gap_ns = (int64_t)(monitor->last[SLAVE][STARTING].vbl_time -
                               monitor->last[MASTER][STARTING].vbl_time);
    model_check(model, X2_START, llabs(gap_ns - monitor->phase_ns) < FRAME_NS / 2,
                "the slave enters run mode %.1f ms %s the master",
                (double)llabs(gap_ns) / NS_PER_MS, gap_ns > 0 ? "after" : "before");
}

static void take_frame(struct model *model, struct monitor *monitor, enum actor console,
                       const struct report *report)
{
    unsigned slot = report->frames % MONITOR_FRAMES;
    monitor->games[console][slot].frames = monitor->frames[console] = report->frames;
    monitor->games[console][slot].hash = report->game_hash;
    model_check(model, X1,
                monitor->games[!console][slot].frames != report->frames ||
                    monitor->games[!console][slot].hash == report->game_hash,
                "the two games differ after frame %u", report->frames);
    if (report->latency > monitor->greatest_latency)
        monitor->greatest_latency = report->latency;
    int32_t lead = (int32_t)(report->frames - monitor->frames[!console]);
    model_check(model, X6_DISTANCE, lead <= (int32_t)monitor->greatest_latency,
                "one game is %d frames ahead, and L is %u", lead, monitor->greatest_latency);
}

void monitor_take(struct model *model, struct monitor *monitor, enum actor console,
                  const struct report *report)
{
    if (report->kind == RECOVERING) {
        monitor->has[console] &= 1u << VBL;
        return;
    }
    monitor->last[console][report->kind] = *report;
    monitor->has[console] |= 1u << report->kind;
    if (report->kind == PLAYING)
        take_frame(model, monitor, console, report);
    else if (!both_have(monitor, report->kind))
        return;
    else if (report->kind == VBL)
        take_vbl(model, monitor);
    else if (report->kind == SLEWING)
        take_slew(model, monitor);
    else if (report->kind == LOCKING)
        take_lock(model, monitor);
    else
        take_start(model, monitor);
}
