# Installed, with all that it needs of shm/, for models that are built elsewhere.
model_library = static_library('cosim-model',
  'channel.c', 'clock.c', 'point.c', 'process.c', 'watch.c',
  link_with: fault_cursor, dependencies: shm, install: true)
model = declare_dependency(include_directories: root, link_with: model_library)

install_headers('model.h', subdir: 'cosim/model')
import('pkgconfig').generate(
  name: 'cosim-model',
  description: 'Behavioural models of systems for cosim',
  libraries: ['-L${libdir}', '-lcosim-model'])
