# The command of a custom_target with one input and the outputs STEM.32x, STEM.m68k.elf and
# STEM.sh2.elf; STEM's path follows it, then any NAME=VALUE.
foreach tool : ['m68k-linux-gnu-as', 'sh-elf-as']
  find_program(tool)
endforeach
build_rom = [find_program('lib/build-rom'), '@INPUT@']

examples_dir = get_option('datadir') / 'cosim' / 'scenarios'
install_subdir('lib', install_dir: examples_dir)
install_headers('lib/cosim-debug.h', 'lib/cosim-debug-m68k.s', 'lib/cosim-debug-sh2.s')
install_subdir('trial', install_dir: examples_dir)
install_data('README.md', install_dir: examples_dir)

# For `cosim new`, which copies it, in the build tree.
lib_link = custom_target(output: 'lib', build_by_default: true,
  command: ['ln', '-sfn', meson.current_source_dir() / 'lib', '@OUTPUT@'])

# Each folder adds its scenarios, as FOLDER/NAME, and their ROMs to these lists.
scenarios = []
scenario_roms = []
foreach folder : ['frame-flow', 'hazards', 'idioms', 'nnsched', 'queue', 'raybox', 'xband']
  subdir(folder)
  install_subdir(folder, install_dir: examples_dir, exclude_files: 'meson.build')
endforeach
