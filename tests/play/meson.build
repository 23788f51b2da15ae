test('play-session', executable('session_test', 'session_test.c', dependencies: test_cosim),
  depends: [cosim_exe, probes, play_window], timeout: 180)

test('play-gamepad',
  executable('gamepad_test', 'gamepad_test.c', objects: play_window.extract_all_objects(recursive: false),
    dependencies: [test_cosim, sdl]),
  env: ['SDL_VIDEODRIVER=dummy', 'SDL_AUDIODRIVER=dummy', 'SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS=1'])
