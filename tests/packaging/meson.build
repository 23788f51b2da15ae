schema = meson.project_source_root() / 'packaging/scenario.schema.json'

test('schema-keys',
  executable('schema_test', 'schema_test.c',
    dependencies: [test_cosim, record],
    link_args: ['-Wl,--wrap=json_object', '-Wl,--wrap=json_word']),
  suite: 'packaging', depends: scenario_roms, timeout: 120)

test('schema-verdicts', find_program('schema-verdicts'), args: [cosim_exe, meson.project_source_root()],
  suite: 'packaging', depends: scenario_roms, timeout: 120)

test('help', find_program('help'), args: [cosim_exe, man_page, meson.project_source_root()],
  suite: 'packaging', timeout: 120)

test('deb', find_program('deb'), args: [meson.project_build_root(), meson.project_source_root()],
  suite: 'packaging', depends: [cosim_exe, processes, scenario_roms, man_page], timeout: 300)
