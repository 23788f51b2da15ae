/* Turns the PWM's steps of level into a WAV file. */
#ifndef COSIM_OUTPUT_WAV_H
#define COSIM_OUTPUT_WAV_H

#include "cosim/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { WAV_RATE_HZ = 44100, WAV_CHANNELS = 2 };

/* Set `pal` and leave the rest zero. */
struct wav {
    bool pal;
    int16_t level[WAV_CHANNELS];
    int64_t area[WAV_CHANNELS]; /* level by ticks, in the sample being made */
    uint64_t tick, samples;     /* a tick is a master clock over WAV_RATE_HZ */
    uint64_t taken;             /* samples that are no longer in `file` */
    uint8_t *file;
    size_t capacity;
};

/* From `time` on, the two sides stand at these levels. Times do not go back. */
void wav_set_level(struct wav *wav, uint64_t time, int16_t left, int16_t right);

/* Hands over the samples up to `time`, which the file then lacks. They last until the next call. */
const uint8_t *wav_take(struct wav *wav, uint64_t time, size_t *bytes);

bool wav_write(struct wav *wav, uint64_t end_time, const char *path, struct error *err);
void wav_free(struct wav *wav);

#endif
