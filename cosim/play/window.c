#include "cosim/play/window.h"

#include "cosim/base/bytes.h"
#include "cosim/output/wav.h"

#include <SDL.h>

enum {
    FIRST_SCALE = 3,
    SAMPLE_BYTES = 2 * WAV_CHANNELS,
    DEVICE_SAMPLES = 512,
    /* The sound starts this far ahead, and is dropped past the second. */
    LEAD_BYTES = WAV_RATE_HZ / 20 * SAMPLE_BYTES,
    MOST_QUEUED_BYTES = 4 * LEAD_BYTES,
    STICK_THRESHOLD = SDL_JOYSTICK_AXIS_MAX / 2,
};

/* Keys go by their place on the keyboard, so that they lie as on a pad in any layout. */
static const struct {
    enum pad_button button;
    SDL_Scancode key;
    SDL_GameControllerButton on_gamepad;
} bindings[] = {
    {PAD_UP, SDL_SCANCODE_UP, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {PAD_DOWN, SDL_SCANCODE_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {PAD_LEFT, SDL_SCANCODE_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {PAD_RIGHT, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {PAD_A, SDL_SCANCODE_Z, SDL_CONTROLLER_BUTTON_X},
    {PAD_B, SDL_SCANCODE_X, SDL_CONTROLLER_BUTTON_A},
    {PAD_C, SDL_SCANCODE_C, SDL_CONTROLLER_BUTTON_B},
    {PAD_X, SDL_SCANCODE_A, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {PAD_Y, SDL_SCANCODE_S, SDL_CONTROLLER_BUTTON_Y},
    {PAD_Z, SDL_SCANCODE_D, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {PAD_START, SDL_SCANCODE_RETURN, SDL_CONTROLLER_BUTTON_START},
    {PAD_MODE, SDL_SCANCODE_RSHIFT, SDL_CONTROLLER_BUTTON_BACK},
};

static struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_AudioDeviceID speaker;
    SDL_GameController *gamepads[PAD_PORTS];
    bool is_paused;
} sdl;

static const char *open_window(const char *title)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return SDL_GetError();
    /* SDL falls back on drivers that show nothing. */
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!SDL_getenv("SDL_VIDEODRIVER") &&
        (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy")))
        return "there is no display";
    if (SDL_CreateWindowAndRenderer(FIRST_SCALE * SCREEN_WIDTH, FIRST_SCALE * SCREEN_MAX_HEIGHT,
                                    SDL_WINDOW_RESIZABLE, &sdl.window, &sdl.renderer) != 0)
        return SDL_GetError();
    SDL_SetWindowTitle(sdl.window, title);
    SDL_RenderSetLogicalSize(sdl.renderer, SCREEN_WIDTH, SCREEN_MAX_HEIGHT);
    sdl.texture = SDL_CreateTexture(sdl.renderer, SDL_PIXELFORMAT_RGB24,
                                    SDL_TEXTUREACCESS_STREAMING, SCREEN_WIDTH, SCREEN_MAX_HEIGHT);
    if (!sdl.texture)
        return SDL_GetError();

    /* One can play without either. */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_AudioSpec wanted = {WAV_RATE_HZ, AUDIO_S16LSB, WAV_CHANNELS, .samples = DEVICE_SAMPLES};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        sdl.speaker = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    SDL_PauseAudioDevice(sdl.speaker, false);
    return NULL;
}

static bool has_sound(void)
{
    return sdl.speaker != 0;
}

static void show(const struct picture *picture)
{
    SDL_Rect lines = {0, 0, SCREEN_WIDTH, (int)picture->height}, place = lines;
    place.y = (SCREEN_MAX_HEIGHT - lines.h) / 2;
    SDL_UpdateTexture(sdl.texture, &lines, picture->rgb, sizeof picture->rgb[0]);
    SDL_RenderClear(sdl.renderer);
    SDL_RenderCopy(sdl.renderer, sdl.texture, &lines, &place);
    SDL_RenderPresent(sdl.renderer);
}

static void play(const uint8_t *samples, size_t bytes)
{
    static const uint8_t silence[LEAD_BYTES];
    uint32_t queued = SDL_GetQueuedAudioSize(sdl.speaker);
    if (queued == 0)
        SDL_QueueAudio(sdl.speaker, silence, sizeof silence);
    if (queued < MOST_QUEUED_BYTES)
        SDL_QueueAudio(sdl.speaker, samples, (uint32_t)bytes);
}

/* Gives a gamepad the first port that has none. */
static void plug_in(int device)
{
    bool is_open = SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
    for (unsigned port = 0; !is_open && port < PAD_PORTS; port++) {
        if (!SDL_GameControllerGetAttached(sdl.gamepads[port])) {
            SDL_GameControllerClose(sdl.gamepads[port]);
            sdl.gamepads[port] = SDL_GameControllerOpen(device);
            return;
        }
    }
}

static void take_key(SDL_Scancode key, struct controls *controls)
{
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        controls->buttons[0] |= bindings[i].key == key ? bindings[i].button : 0;
    controls->quits |= key == SDL_SCANCODE_ESCAPE;
    controls->resets |= key == SDL_SCANCODE_F5;
    sdl.is_paused ^= key == SDL_SCANCODE_SPACE;
}

static void take_button(const SDL_ControllerButtonEvent *event, struct controls *controls)
{
    for (unsigned port = 0; port < PAD_PORTS; port++)
        for (size_t i = 0; i < COUNT_OF(bindings); i++)
            if (sdl.gamepads[port] == SDL_GameControllerFromInstanceID(event->which) &&
                bindings[i].on_gamepad == event->button)
                controls->buttons[port] |= bindings[i].button;
}

static uint16_t held_on(SDL_GameController *gamepad)
{
    int x = SDL_GameControllerGetAxis(gamepad, SDL_CONTROLLER_AXIS_LEFTX);
    int y = SDL_GameControllerGetAxis(gamepad, SDL_CONTROLLER_AXIS_LEFTY);
    uint16_t buttons = (x < -STICK_THRESHOLD ? PAD_LEFT : 0) |
                       (x > STICK_THRESHOLD ? PAD_RIGHT : 0) | (y < -STICK_THRESHOLD ? PAD_UP : 0) |
                       (y > STICK_THRESHOLD ? PAD_DOWN : 0);
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        buttons |=
            SDL_GameControllerGetButton(gamepad, bindings[i].on_gamepad) ? bindings[i].button : 0;
    return buttons;
}

static struct controls poll_controls(void)
{
    struct controls controls = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        controls.quits |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && !event.key.repeat)
            take_key(event.key.keysym.scancode, &controls);
        else if (event.type == SDL_CONTROLLERBUTTONDOWN)
            take_button(&event.cbutton, &controls);
        else if (event.type == SDL_CONTROLLERDEVICEADDED)
            plug_in(event.cdevice.which);
    }
    const uint8_t *keys = SDL_GetKeyboardState(NULL);
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        controls.buttons[0] |= keys[bindings[i].key] ? bindings[i].button : 0;
    for (unsigned port = 0; port < PAD_PORTS; port++)
        controls.buttons[port] |= sdl.gamepads[port] ? held_on(sdl.gamepads[port]) : 0;
    controls.hurries = keys[SDL_SCANCODE_TAB];
    controls.is_paused = sdl.is_paused;
    return controls;
}

const struct window cosim_window = {open_window, has_sound, show, play, poll_controls, SDL_Quit};
