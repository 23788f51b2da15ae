processes += executable('raybox',
  'chip.c', 'host.c', 'main.c', 'monitor.c', 'receiver.c', 'tracer.c', 'view.c',
  kwargs: system_settings)
