test('page', executable('page_test', 'page_test.c', dependencies: test_cosim),
  depends: [cosim_exe, probes, wired], timeout: 300)
