#include "cosim/output/wav.h"

#include "cosim/base/console.h"
#include "cosim/output/output.h"
#include "shm/alloc.h"

#include <string.h>

enum { HEADER_BYTES = 44, SAMPLE_BYTES = 2 * WAV_CHANNELS, FORMAT_BYTES = 16, FORMAT_PCM = 1 };

static uint8_t *put_number(uint8_t *p, unsigned bytes, uint32_t value)
{
    for (unsigned i = 0; i < bytes; i++)
        *p++ = (uint8_t)(value >> 8 * i);
    return p;
}

static size_t file_bytes(const struct wav *wav)
{
    return HEADER_BYTES + (wav->samples - wav->taken) * SAMPLE_BYTES;
}

/* Each sample is the mean level over its period. */
static void advance(struct wav *wav, uint64_t time)
{
    int64_t sample_ticks = console_mck_hz(wav->pal);
    uint64_t end = time_to_mck(time) * WAV_RATE_HZ;
    while (wav->tick < end) {
        uint64_t sample_end = (wav->samples + 1) * sample_ticks;
        uint64_t until = time_min(end, sample_end);
        for (unsigned side = 0; side < WAV_CHANNELS; side++)
            wav->area[side] += wav->level[side] * (int64_t)(until - wav->tick);
        wav->tick = until;
        if (until < sample_end)
            break;

        wav->file = alloc_room(wav->file, &wav->capacity, file_bytes(wav) + SAMPLE_BYTES, 1);
        uint8_t *p = wav->file + file_bytes(wav);
        for (unsigned side = 0; side < WAV_CHANNELS; side++) {
            p = put_number(p, 2, (uint32_t)(wav->area[side] / sample_ticks));
            wav->area[side] = 0;
        }
        wav->samples++;
    }
}

void wav_set_level(struct wav *wav, uint64_t time, int16_t left, int16_t right)
{
    advance(wav, time);
    wav->level[0] = left;
    wav->level[1] = right;
}

const uint8_t *wav_take(struct wav *wav, uint64_t time, size_t *bytes)
{
    advance(wav, time);
    wav->file = alloc_room(wav->file, &wav->capacity, file_bytes(wav), 1);
    *bytes = file_bytes(wav) - HEADER_BYTES;
    wav->taken = wav->samples;
    return wav->file + HEADER_BYTES;
}

bool wav_write(struct wav *wav, uint64_t end_time, const char *path, struct error *err)
{
    advance(wav, end_time);
    size_t bytes = file_bytes(wav);
    wav->file = alloc_room(wav->file, &wav->capacity, bytes, 1);

    uint8_t *p = mempcpy(wav->file, "RIFF", 4);
    p = put_number(p, 4, bytes - 8);
    p = mempcpy(p, "WAVEfmt ", 8);
    p = put_number(p, 4, FORMAT_BYTES);
    p = put_number(p, 2, FORMAT_PCM);
    p = put_number(p, 2, WAV_CHANNELS);
    p = put_number(p, 4, WAV_RATE_HZ);
    p = put_number(p, 4, WAV_RATE_HZ * SAMPLE_BYTES);
    p = put_number(p, 2, SAMPLE_BYTES);
    p = put_number(p, 2, 16);
    p = mempcpy(p, "data", 4);
    put_number(p, 4, bytes - HEADER_BYTES);
    return output_write(path, wav->file, bytes, err);
}

void wav_free(struct wav *wav)
{
    free(wav->file);
}
