tap = declare_dependency(
  dependencies: [adapter, gdb],
  link_with: static_library('tap', 'hits.c', 'point.c', 'tap.c', dependencies: [adapter, gdb]))
