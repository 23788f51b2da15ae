adapter = declare_dependency(
  dependencies: [fault, mars],
  link_with: static_library('adapter',
    'adapter.c', 'debug_port.c', 'events.c', 'faults.c', 'm68k_map.c',
    c_args: hot_args, dependencies: [fault, mars]))
