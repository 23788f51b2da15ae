adapter = declare_dependency(
  dependencies: [fault, mars],
  link_with: static_library('adapter', 'adapter.c', 'debug_port.c', 'events.c', 'faults.c', 'm68k_map.c',
    dependencies: [fault, mars]))
