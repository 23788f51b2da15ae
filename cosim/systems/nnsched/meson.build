processes += executable('nnsched',
  'clients.c', 'cpu.c', 'main.c', 'os.c', 'rcp.c', 'scheduler.c',
  kwargs: system_settings)
