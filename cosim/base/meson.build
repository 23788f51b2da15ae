base = declare_dependency(
  dependencies: shm,
  link_with: static_library('base',
    'block.c', 'error.c', 'finding.c', 'loop_finder.c', 'profiling.c', 'text.c', 'trace.c',
    c_args: hot_args, dependencies: shm))
