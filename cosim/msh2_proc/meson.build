processes += executable('msh2_proc', 'main.c',
  c_args: hot_args, link_args: hot_link_args,
  dependencies: sh2_proc, install: true, install_dir: process_dir)
