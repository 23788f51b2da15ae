cosim_exe = executable('cosim',
  'command_explain.c', 'command_replay.c', 'command_run.c', 'command_stress.c', 'explain_system.c', 'main.c', 'options.c',
  'plan.c', 'terminal.c',
  'command_profile.c', 'exports.c',
  'complete.c', 'gdb.c', 'host.c',
  'command_new.c', 'command_play.c', 'page.c', 'sweep.c',
  c_args: '-DCOSIM_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [debugger, page, play, stress],
  install: true)
