foreach system : ['nnsched', 'raybox', 'xband']
  foreach script : ['cases', 'campaigns']
    test(system + '-' + script, find_program(script), args: [cosim_exe, meson.project_source_root(), system],
      suite: 'systems', depends: processes, timeout: 600)
  endforeach
endforeach
