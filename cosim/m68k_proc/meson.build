processes += executable('m68k_proc', 'faults.c', 'main.c', 'port.c', 'screen.c', 'tap.c',
  c_args: hot_args, link_args: hot_link_args,
  dependencies: [adapter, md, tap], install: true, install_dir: process_dir)
