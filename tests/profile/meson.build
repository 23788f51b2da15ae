profile_programs = {
  'split': ['split.s'],
  'light': ['frames.s'],
  'm68k-bound': ['frames.s', 'THINK=250', 'DRAW=80'],
  'msh2-bound': ['frames.s', 'DRAW=130'],
  'ssh2-bound': ['frames.s', 'DRAW=90', 'HELP=230'],
  'relayed': ['frames.s', 'RELAY=1', 'THINK=60', 'DRAW=130'],
  'paced': ['frames.s', 'PAUSE=1'],
  'blank': ['frames.s', 'BLANK=1', 'HELP=300'],
  'stops': ['frames.s', 'FLIPS=10'],
}
profile_roms = []
foreach stem, recipe : profile_programs
  settings = []
  foreach item : recipe
    settings += item.contains('=') ? [item] : []
  endforeach
  profile_roms += custom_target(input: recipe[0],
    output: [stem + '.32x', stem + '.m68k.elf', stem + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / stem, settings], depfile: stem + '.d')
endforeach

profiled = static_library('profiled', 'profiled.c', dependencies: test_cosim)
foreach name, sources : {'exports': [], 'frames': [], 'same': ['../machine/chatter.c'], 'split': []}
  test('profile-' + name,
    executable('profile_' + name + '_test', name + '_test.c', sources,
      link_with: profiled, dependencies: test_cosim),
    suite: 'profile', depends: [cosim_exe, scenario_roms, profile_roms], timeout: 300)
endforeach
