foreach system : ['nnsched', 'raybox', 'xband']
  foreach script : ['cases', 'campaigns']
    test(system + '-' + script, find_program(script), args: [cosim_exe, meson.project_source_root(), system],
      suite: 'systems', depends: processes, timeout: 600)
  endforeach
endforeach

test('shared',
  executable('systems_test', 'shared_test.c', '../machine/same.c', dependencies: [test_cosim, model, output]),
  suite: 'systems', depends: [cosim_exe, processes], timeout: 600)

# Also built here, so that the compiler's warnings and the linter see it.
executable('jukebox', meson.project_source_root() / 'docs/jukebox/jukebox.c', dependencies: model)

# A library that is built with a sanitiser needs its run-time.
sanitiser = get_option('b_sanitize')
test('example', find_program('example'), suite: 'systems', timeout: 600,
  args: [meson.project_build_root(), meson.project_source_root(), sanitiser == 'none' ? [] : '-fsanitize=' + sanitiser],
  depends: [cosim_exe, processes, scenario_roms, man_page, model_library])
