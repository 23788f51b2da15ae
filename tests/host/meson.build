private_shm = find_program('private-shm')
host_needs = [cosim_exe, processes, scenario_roms]

foreach name : ['limits', 'outputs']
  test(name, find_program(name), args: meson.project_build_root(),
    suite: 'host', depends: host_needs, timeout: 600)
endforeach
test('resources', private_shm, args: ['64m', files('resources'), meson.project_build_root()],
  suite: 'host', depends: host_needs, timeout: 600)
test('signals', private_shm,
  args: ['64m', executable('signals_test', 'signals_test.c', dependencies: [test_cosim, libuv])],
  suite: 'host', depends: host_needs, timeout: 0)
