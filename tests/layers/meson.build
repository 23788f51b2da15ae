test('layers', find_program('includes'), args: meson.project_source_root(), suite: 'layers', timeout: 120)
