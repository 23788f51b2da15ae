base = declare_dependency(
  dependencies: shm,
  link_with: static_library('base', 'block.c', 'error.c', 'text.c', 'loop_finder.c', 'profiling.c', 'trace.c', dependencies: shm))
