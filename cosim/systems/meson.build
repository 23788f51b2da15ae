# Each is one program for all of its actors. Padding would leak into the hash of their state.
system_settings = {
  'c_args': '-Wpadded',
  'dependencies': model,
  'install': true,
  'install_dir': process_dir / 'systems',
}
subdir('nnsched')
subdir('raybox')
subdir('xband')
