machine = declare_dependency(
  dependencies: [adapter, md, sh2, libuv, xxhash],
  link_with: static_library('machine',
    'children.c', 'self.c', 'gate.c', 'inspect.c', 'listener.c', 'look.c', 'machine.c', 'models.c',
    'snapshot.c', 'turns.c',
    c_args: '-DCOSIM_PROCESS_DIR="@0@"'.format(process_dir),
    dependencies: [adapter, md, sh2, libuv, xxhash]))
