test('starter', executable('starter_test', 'starter_test.c', dependencies: test_cosim),
  depends: [cosim_exe, lib_link, starter_link], timeout: 120)
