md_uses = [base, m68k, z80, xxhash]
md = declare_dependency(
  dependencies: md_uses,
  link_with: static_library('md',
    'arbiter.c', 'beam.c', 'bus.c', 'io.c', 'loops.c', 'md.c', 'render.c', 'spy.c',
    'state.c', 'vdp.c', 'ym2612.c',
    dependencies: md_uses))
