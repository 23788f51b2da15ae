foreach name : ['calls', 'flow', 'programs', 'short_cuts', 'trace']
  test('check-' + name,
    executable(name + '_test', name + '_test.c', dependencies: [test_cosim, checks],
      link_with: sh2_rig),
    depends: cosim_exe, suite: 'check', timeout: 600)
endforeach
