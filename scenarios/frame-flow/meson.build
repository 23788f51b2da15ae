foreach name, recipe : {
  'three-phase': ['three-phase.s', []],
  'doorbell': ['doorbell.s', []],
  'single-shot': ['single-shot.s', []],
  'fire-and-forget': ['single-shot.s', ['FORGETFUL=1']],
  'repaired': ['single-shot.s', ['REPAIRED=1']],
  'parallel': ['parallel.s', []],
  'collision': ['parallel.s', ['COLLIDES=1']],
}
  scenario_roms += custom_target(input: recipe[0], output: [name + '.32x', name + '.m68k.elf', name + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / name, recipe[1]], depfile: name + '.d',
    install: true, install_dir: examples_dir / 'frame-flow')
endforeach

foreach name : [
  'three-phase', 'burst', 'doorbell', 'single-shot', 'parallel', 'repaired',
  'load', 'fire-and-forget', 'collision', 'mixed-commands', 'no-polls', 'wide-pixels', 'late-trigger',
  'shared-flags', 'stale-source', 'invalid-state',
]
  scenarios += 'frame-flow' / name
endforeach
