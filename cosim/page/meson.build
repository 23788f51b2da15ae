page_parts = custom_target(output: 'parts.c', capture: true,
  input: ['web/page.css', 'web/dom.js', 'web/zoom.js', 'web/timeline.js', 'web/chart.js', 'web/run.js',
    'web/page.js'],
  command: [find_program('embed'), '@INPUT@'])

page = declare_dependency(
  dependencies: run,
  link_with: static_library('page', 'console.c', 'load.c', 'model.c', 'page.c', 'plot.c', 'room.c', 'timeline.c', 'visit.c',
    page_parts,
    c_args: '-DCOSIM_VERSION="@0@"'.format(meson.project_version()),
    dependencies: run))
