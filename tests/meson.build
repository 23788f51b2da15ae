check = dependency('check', required: false, disabler: true)

subdir('support')

# Suites, in alphabetical order.
subdir('bench')
subdir('cli')
subdir('devices')
subdir('faults')
subdir('host')
subdir('input')
subdir('layers')
subdir('m68k')
subdir('machine')
subdir('md')
subdir('packaging')
subdir('parameter')
subdir('play')
subdir('profile')
subdir('report')
subdir('rules')
subdir('scenarios')
subdir('sh2')
subdir('check') # uses the rig of sh2
subdir('shm')
subdir('starter')
subdir('stress')
subdir('symbols')
subdir('wiring')
subdir('page') # uses the ROMs of wiring
subdir('systems')
subdir('z80')

# These use the rigs and programs of the suites above.
subdir('debugger')
subdir('fuzz')
