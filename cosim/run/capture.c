#include "cosim/run/capture.h"

#include "cosim/output/picture.h"
#include "shm/alloc.h"

bool capture_is_due(const struct scenario *scenario, enum output_kind kind, uint32_t frame)
{
    for (size_t i = 0; i < scenario->output_count; i++)
        if (scenario->outputs[i].kind == kind &&
            scenario_frame(scenario, scenario->outputs[i].frame) == frame)
            return true;
    return false;
}

uint32_t capture_next_frame(const struct scenario *scenario, uint32_t frame)
{
    uint64_t next = FRAME_END;
    for (size_t i = 0; i < scenario->output_count; i++)
        if (scenario->outputs[i].frame > frame)
            next = time_min(next, scenario->outputs[i].frame);
    return (uint32_t)next;
}

static bool write_dump(const struct moment *now, const struct output *output, struct error *err)
{
    uint8_t *bytes = alloc_zeroed(output->bytes, 1);
    uint32_t missing = 0;
    for (uint32_t i = 0; i < output->bytes; i++) {
        uint32_t value;
        if (machine_peek(now->machine, output->cpu, output->address + i, 1, &value))
            bytes[i] = (uint8_t)value;
        else
            missing++;
    }
    if (missing > 0)
        paths_add(&now->report->remarks,
                  text_format("%s has 0 for %u byte%s where %s has nothing", output->path, missing,
                              text_plural(missing), cpu_name(output->cpu)));
    bool ok = output_write(output->path, bytes, output->bytes, err);
    free(bytes);
    return ok;
}

static bool write_output(const struct moment *now, const struct output *output, struct wav *sound,
                         struct error *err)
{
    switch (output->kind) {
    case OUTPUT_SCREENSHOT:
        return picture_write(output->path, machine_picture(now->machine), err);
    case OUTPUT_DUMP:
        return write_dump(now, output, err);
    default:
        return wav_write(sound, frame_start_time(now->frame, now->scenario->pal), output->path,
                         err);
    }
}

bool capture_write(const struct moment *now, struct wav *sound, struct error *err)
{
    const struct scenario *scenario = now->scenario;
    for (size_t i = 0; i < scenario->output_count; i++) {
        const struct output *output = &scenario->outputs[i];
        uint32_t frame = scenario_frame(scenario, output->frame);
        if (now->frame == scenario->frames && frame > now->frame)
            paths_add(&now->report->remarks,
                      text_format("the run ended before %s was due", output->path));
        if (frame != now->frame)
            continue;
        if (!write_output(now, output, sound, err))
            return false;
        paths_add_copy(&now->report->written, output->path);
    }
    return true;
}
