project('cosim', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'debug=true', 'warning_level=2'])

add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wvla', language: 'c')

cc = meson.get_compiler('c')
root = include_directories('.')

# A paired load of two fields that were just stored one by one stalls the host.
add_project_arguments(cc.get_supported_arguments('-fno-tree-slp-vectorize'), language: 'c')

# An access by a CPU passes through several folders, which its process is linked to inline. The
# objects hold plain code too, so that everything else links quickly.
hot_args = []
hot_link_args = []
if cc.get_id() == 'gcc' and get_option('optimization') in ['2', '3']
  hot_args = ['-flto', '-ffat-lto-objects']
  hot_link_args = ['-flto', '-flto=auto', '-fno-tree-slp-vectorize']
  add_project_link_arguments('-fno-lto', language: 'c')
endif

cjson = dependency('libcjson')
libuv = dependency('libuv')
xxhash = dependency('libxxhash')

subdir('shm')
subdir('cosim')
subdir('scenarios')

# The project that `cosim new` copies. The link lets it do so from the build tree too.
install_subdir('starter', install_dir: get_option('datadir') / 'cosim')
starter_link = custom_target(output: 'starter', build_by_default: true,
  command: ['ln', '-sfn', meson.current_source_dir() / 'starter', '@OUTPUT@'])

subdir('packaging')
subdir('tests')
