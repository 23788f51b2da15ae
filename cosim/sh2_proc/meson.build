sh2_proc = declare_dependency(
  dependencies: [adapter, sh2, tap],
  link_with: static_library('sh2_proc',
    'boot.c', 'bus.c', 'contention.c', 'faults.c', 'inputs.c', 'loops.c', 'process.c', 'reads.c',
    'tap.c', 'watch.c', 'writes.c',
    c_args: hot_args, dependencies: [adapter, sh2, tap]))
