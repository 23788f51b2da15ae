foreach suite : ['free', 'kinds', 'replay']
  test('fault-' + suite,
    executable(suite + '_test', suite + '_test.c', 'victim.c', dependencies: [test_cosim, record]),
    suite: 'faults', depends: [cosim_exe, scenario_roms], timeout: 600)
endforeach
