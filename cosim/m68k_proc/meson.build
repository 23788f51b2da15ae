processes += executable('m68k_proc', 'faults.c', 'main.c', 'port.c', 'screen.c', 'tap.c',
  dependencies: [adapter, md, tap], install: true, install_dir: process_dir)
