run_needs = [scenario, profile, libuv]
run = declare_dependency(
  dependencies: run_needs,
  link_with: static_library('run', 'blame.c', 'breaches.c', 'capture.c', 'judge.c', 'measure.c', 'observe.c', 'player.c', 'run.c',
    'debug_port.c', 'profiling.c', 'runner.c',
    dependencies: run_needs))
