gdb = declare_dependency(
  dependencies: [base, libuv],
  link_with: static_library('gdb', 'read.c', 'server.c', 'target.c', 'write.c',
    dependencies: [base, libuv]))
