# Each folder may use only those above it.
subdir('base')

# CPU cores
subdir('m68k')
subdir('sh2')
subdir('z80')

# Devices
subdir('mars')
subdir('md')
subdir('fault')

# Processes
processes = []
process_dir = 'libexec/cosim'
subdir('busd')
subdir('adapter')
subdir('gdb')
subdir('tap')
subdir('m68k_proc')
subdir('sh2_proc')
subdir('msh2_proc')
subdir('ssh2_proc')
subdir('model')
subdir('systems')
subdir('machine')

# Users' files
subdir('input')
subdir('symbols')
subdir('output')
subdir('parameter')

# Findings and checks
subdir('report')
subdir('check')
subdir('profile')

# Scenarios and the command line
subdir('scenario')
subdir('run')
subdir('page')
subdir('play')
subdir('record')
subdir('debugger')
subdir('stress')
subdir('cli')
