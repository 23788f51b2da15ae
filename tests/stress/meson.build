stress_cases = []
foreach number : [1, 2, 3, 4, 5, 6, 7, 8, 9]
  stem = 'case-@0@'.format(number)
  stress_cases += custom_target(input: 'cases.s',
    output: [stem + '.32x', stem + '.m68k.elf', stem + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / stem, 'CASE=@0@'.format(number)],
    depfile: stem + '.d')
endforeach

foreach name : ['aim', 'campaign']
  test('stress-' + name,
    executable(name + '_test', name + '_test.c', dependencies: test_cosim),
    depends: [cosim_exe, scenario_roms, stress_cases], timeout: 300)
endforeach

test('stress-slurm', find_program('slurm'), depends: scenario_roms, timeout: 300,
  args: [cosim_exe, meson.project_source_root() / 'scenarios/hazards/26-doorbell-pulse.json'])
