# Each program has one scenario of its own name, unless it is listed here.
device_scenarios = {'video': ['video-ntsc', 'video-pal']}

device_files = []
foreach program : [
  'addresses', 'bandwidth', 'bitmap', 'boot', 'cartridge', 'contention', 'dreq', 'frame-buffer',
  'interrupts', 'pads', 'pwm', 'registers', 'reset', 'save-ram', 'sci', 'video', 'waits-m68k',
  'waits-sh2', 'watchdog',
]
  rom = custom_target(input: program + '.s',
    output: [program + '.32x', program + '.m68k.elf', program + '.sh2.elf'],
    command: [build_rom, '@OUTDIR@' / program], depfile: program + '.d', build_by_default: true)
  foreach name : device_scenarios.get(program, [program])
    # A scenario finds its files beside itself.
    copy = import('fs').copyfile(name + '.json')
    device_files += [rom, copy]
    foreach schedule : ['exact', 'lockstep']
      test(name + ' ' + schedule, cosim_exe, args: ['run', copy, '--schedule', schedule],
        depends: [rom, copy, processes], suite: 'devices')
    endforeach
  endforeach
endforeach
