play = declare_dependency(
  dependencies: run,
  link_with: static_library('play', 'presses.c', 'session.c',
    c_args: '-DCOSIM_PROCESS_DIR="@0@"'.format(process_dir),
    dependencies: run))

sdl = dependency('sdl2', required: get_option('play'), include_type: 'system', disabler: true)
play_window = shared_module('window', 'window.c', name_prefix: '',
  include_directories: root, dependencies: sdl, install: true, install_dir: process_dir)
