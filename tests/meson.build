check = dependency('check', required: false, disabler: true)

subdir('support')

# Suites, in alphabetical order.
subdir('bench')
subdir('check')
subdir('cli')
subdir('devices')
subdir('faults')
subdir('host')
subdir('input')
subdir('m68k')
subdir('machine')
subdir('md')
subdir('packaging')
subdir('parameter')
subdir('report')
subdir('rules')
subdir('scenarios')
subdir('sh2')
subdir('shm')
subdir('stress')
subdir('symbols')
subdir('wiring')
subdir('z80')

# It uses the rigs of the suites above.
subdir('fuzz')
