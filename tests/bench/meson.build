executable('stress-bench', 'child.c', 'stress_bench.c',
  c_args: [
    '-DCOSIM_PATH="@0@"'.format(cosim_exe.full_path()),
    '-DHAZARDS_PATH="@0@"'.format(meson.project_source_root() / 'scenarios/hazards'),
  ],
  dependencies: [input, libuv])

executable('profile-bench', 'child.c', 'corpus.c', 'profile_bench.c',
  c_args: [
    '-DCOSIM_PATH="@0@"'.format(cosim_exe.full_path()),
    '-DLIST_PATH="@0@"'.format(meson.current_source_dir() / 'corpus.tsv'),
  ],
  dependencies: [input, libuv, cc.find_library('m')])

# Debian has libretro.h in retroarch-dev. Without it the benchmark is left out.
if not cc.has_header('libretro-common/libretro.h')
  subdir_done()
endif

libretro_run = executable('libretro-run', 'core.c', 'libretro_run.c',
  dependencies: [scenario, dependency('dl'), dependency('libpng')])

bench = executable('bench', 'bench.c', 'child.c', 'corpus.c', 'tables.c', 'trial.c',
  c_args: [
    '-DCOSIM_PATH="@0@"'.format(cosim_exe.full_path()),
    '-DLIBRETRO_RUN_PATH="@0@"'.format(libretro_run.full_path()),
    '-DLIST_PATH="@0@"'.format(meson.current_source_dir() / 'corpus.tsv'),
  ],
  dependencies: [input, libuv, cc.find_library('m')])
