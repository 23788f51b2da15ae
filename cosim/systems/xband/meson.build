processes += executable('xband',
  'console.c', 'line.c', 'main.c', 'monitor.c', 'play.c', 'sync.c',
  kwargs: system_settings)
