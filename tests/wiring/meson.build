wired = []
foreach stem, words : {
  'caller': ['caller.s'],
  'talker': ['talker.s', 'COSIM_DEBUG=1'],
  'talker-off': ['talker.s'],
  'window': ['window.s'],
}
  wired += custom_target(input: words[0],
    output: [stem + '.32x', stem + '.m68k.elf', stem + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / stem, words.get(1, [])],
    depfile: stem + '.d')
endforeach

foreach name : ['debug_port', 'window']
  test('wiring-' + name.replace('_', '-'),
    executable(name + '_test', name + '_test.c', dependencies: test_cosim),
    depends: [cosim_exe, wired], timeout: 120)
endforeach
