test('parameter-expression',
  executable('expression_test', 'expression_test.c', dependencies: [test_cosim, parameter]))
test('parameter-scenario',
  executable('parameter_scenario_test', 'scenario_test.c', dependencies: test_cosim),
  depends: [cosim_exe, probes], timeout: 120)
