foreach name, recipe : {
  'corrected': ['corrected.s', []],
  'full-ring': ['corrected.s', ['COATS=4', 'FIRST_PICTURE=295']],
  'corrected-game': ['corrected-game.s', []],
  'design': ['design.s', []],
}
  scenario_roms += custom_target(input: recipe[0], output: [name + '.32x', name + '.m68k.elf', name + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / name, recipe[1]], depfile: name + '.d',
    install: true, install_dir: examples_dir / 'queue')
endforeach

foreach name : [
  'corrected', 'full-ring', 'corrected-phase-1', 'corrected-phase-2', 'corrected-phase-3',
  'as-written', 'as-intended', 'vint-deadlock', 'fallback', 'mended-phase-1', 'mended-phase-2',
  'mended-phase-3', 'no-barrier', 'reused-data', 'pending-request',
]
  scenarios += 'queue' / name
endforeach
