mars = declare_dependency(
  dependencies: base,
  link_with: static_library('mars',
    'boot.c', 'cart.c', 'fifo.c', 'irq.c', 'map.c', 'mars.c', 'picture.c', 'pwm.c', 'regs.c',
    'vdp.c',
    c_args: hot_args, dependencies: base))
