wild_rom = custom_target(input: 'wild.s', output: ['wild.32x', 'wild.m68k.elf', 'wild.sh2.elf'],
  command: [build_rom, '@OUTDIR@' / 'wild'], depfile: 'wild.d')

# tests/fuzz/run sets these flags.
has_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz = declare_dependency(
  dependencies: [input, xxhash],
  compile_args: '-DBUILD_DIR="@0@"'.format(meson.project_build_root()),
  link_args: has_libfuzzer ? ['-fsanitize=fuzzer'] : [],
  link_whole: static_library('fuzz', 'fuzz.c', has_libfuzzer ? [] : 'replay.c', dependencies: input))

fuzzers = []
foreach name, needs : {
  'csv': record,
  'ips': [],
  'm68k': declare_dependency(dependencies: [md, check], link_with: md_rig),
  'machine': record,
  'packets': gdb,
  'recording': record,
  'scenario': record,
  'sh2': declare_dependency(dependencies: [sh2, check], link_with: sh2_rig),
  'symbols': symbols,
}
  fuzzers += executable('fuzz-' + name, name + '.c', dependencies: [fuzz, needs])
  test(name, find_program('with-seeds'), args: [meson.project_build_root(), name, fuzzers[-1]],
    suite: 'fuzz', depends: [wild_rom, scenario_roms, processes], timeout: 120)
endforeach
alias_target('fuzzers', fuzzers, wild_rom, scenario_roms, processes)
