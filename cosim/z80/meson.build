z80 = declare_dependency(
  dependencies: base,
  link_with: static_library('z80', 'bits.c', 'extended.c', 'loop.c', 'z80.c',
    dependencies: base))
