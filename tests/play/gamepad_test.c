/* Drives the window with SDL's virtual gamepads. */
#include "cosim/play/window.h"
#include "tests/support/scratch.h"

#include <SDL.h>

extern const struct window cosim_window;

static SDL_Joystick *attach(void)
{
    SDL_Joystick *joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    ck_assert_msg(joystick, "%s", SDL_GetError());
    cosim_window.poll();
    return joystick;
}

START_TEST(two_gamepads_are_the_two_pads)
{
    ck_assert_ptr_null(cosim_window.open("test"));
    SDL_Joystick *first = attach(), *second = attach();
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, true);
    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_START, true);
    struct controls controls = cosim_window.poll();
    ck_assert_uint_eq(controls.buttons[0], PAD_B | PAD_LEFT);
    ck_assert_uint_eq(controls.buttons[1], PAD_START);

    /* A tap between two polls. */
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_START, false);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_B, true);
    SDL_JoystickUpdate();
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_B, false);
    ck_assert_uint_eq(cosim_window.poll().buttons[1], PAD_C);
    ck_assert_uint_eq(cosim_window.poll().buttons[1], 0);
    cosim_window.close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gamepad");
    tcase_add_test(scratch_case(suite, "all"), two_gamepads_are_the_two_pads);
    return suite;
}
