debugged = []
foreach name : ['patient', 'reach']
  debugged += custom_target(input: name + '.s',
    output: [name + '.32x', name + '.m68k.elf', name + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / name], depfile: name + '.d')
endforeach

remote = declare_dependency(
  dependencies: gdb,
  link_with: static_library('remote', 'remote.c', dependencies: gdb))
debugger_rig = static_library('debugger_rig', 'rig.c', '../machine/same.c', dependencies: [test_cosim, remote])

foreach suite, sources : {
  'findings': [],
  'host': [],
  'monitor': [],
  'one': [],
  'outputs': [],
  'reach': [],
  'together': [],
  'walk': ['../machine/chatter.c'],
}
  test('gdb-' + suite,
    executable(suite + '_test', suite + '_test.c', sources,
      dependencies: [test_cosim, remote], link_with: debugger_rig),
    suite: 'debugger', depends: [cosim_exe, processes, debugged, scenario_roms, device_files, wired],
    timeout: 900)
endforeach

executable('gdb-bench', '../bench/child.c', 'bench.c',
  c_args: '-DCOSIM_PATH="@0@"'.format(cosim_exe.full_path()),
  dependencies: [input, remote])
