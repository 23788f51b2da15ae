#include "cosim/output/output.h"
#include "cosim/output/picture.h"
#include "cosim/output/wav.h"
#include "tests/support/scratch.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static struct error err;

START_TEST(an_output_replaces_only_an_ordinary_file_that_is_no_input)
{
    struct paths inputs = {0};
    scratch_text("game.32x", "rom");
    scratch_text("old.png", "old");
    ck_assert(symlink("game.32x", "link") == 0 && mkfifo("pipe", 0600) == 0);
    paths_add_copy(&inputs, "link");

    ck_assert(output_check("old.png", &inputs, &err) && output_check("new.png", &inputs, &err));
    ck_assert(!output_check("./game.32x", &inputs, &err));
    ck_assert_contains(err.message, "is an input");
    ck_assert(!output_check("link", &inputs, &err) && !output_check("pipe", &inputs, &err));
    ck_assert(!output_check("nowhere/new.png", &inputs, &err));
    paths_free(&inputs);
}
END_TEST

START_TEST(a_write_that_fails_leaves_the_old_file_and_nothing_else)
{
    enum { ALLOWED_BYTES = 1 << 20 };
    static const char data[2 * ALLOWED_BYTES];
    scratch_text("out.bin", "old");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ALLOWED_BYTES, RLIM_INFINITY}), 0);
    ck_assert(!output_write("out.bin", data, sizeof data, &err));

    struct blob file = scratch_read("out.bin");
    ck_assert_str_eq((char *)file.data, "old");
    free(file.data);
    glob_t found;
    ck_assert_int_eq(glob(".cosim*", 0, NULL, &found), GLOB_NOMATCH);
}
END_TEST

START_TEST(a_picture_comes_back_from_its_file)
{
    static struct picture picture = {.height = 224}, again;
    picture.rgb[223][319][2] = 0x42;
    ck_assert(picture_write("a.png", &picture, &err));
    struct blob file = scratch_read("a.png");
    ck_assert(picture_decode("a.png", &file, &again, &err));
    free(file.data);
    ck_assert_uint_eq(picture_pixel(&again, 319, 223), 0x000042);
    ck_assert_uint_eq(picture_hash(&again), picture_hash(&picture));
    again.rgb[223][319][2]++;
    ck_assert_uint_ne(picture_hash(&again), picture_hash(&picture));
}
END_TEST

START_TEST(sound_is_the_mean_level_of_each_sample)
{
    enum { HEADER_BYTES = 44 };
    uint64_t second = time_from_mck(console_mck_hz(false));
    struct wav wav = {0};
    wav_set_level(&wav, 0, 1000, -1000);
    wav_set_level(&wav, second * 3 / 2 / WAV_RATE_HZ, 0, -1000);
    ck_assert(wav_write(&wav, second, "a.wav", &err));
    wav_free(&wav);

    struct blob file = scratch_read("a.wav");
    int16_t samples[3][WAV_CHANNELS];
    ck_assert_uint_eq(file.bytes, HEADER_BYTES + WAV_RATE_HZ * sizeof samples[0]);
    ck_assert_mem_eq(file.data,
                     "RIFF\x34\xB1\2\0WAVEfmt \x10\0\0\0\1\0\2\0\x44\xAC\0\0\x10\xB1\2\0\4\0\x10\0"
                     "data\x10\xB1\2\0",
                     HEADER_BYTES);
    memcpy(samples, file.data + HEADER_BYTES, sizeof samples);
    ck_assert(samples[0][0] == 1000 && abs(samples[1][0] - 500) < 5 && samples[2][0] == 0);
    ck_assert_int_eq(samples[1][1], -1000);
    free(file.data);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("output");
    TCase *tcase = scratch_case(suite, "output");
    tcase_add_test(tcase, an_output_replaces_only_an_ordinary_file_that_is_no_input);
    tcase_add_test(tcase, a_write_that_fails_leaves_the_old_file_and_nothing_else);
    tcase_add_test(tcase, a_picture_comes_back_from_its_file);
    tcase_add_test(tcase, sound_is_the_mean_level_of_each_sample);
    return suite;
}
