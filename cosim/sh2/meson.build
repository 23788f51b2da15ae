sh2_sources = files(
  'cache.c', 'disassemble.c', 'divu.c', 'dmac.c', 'exceptions.c', 'frt.c', 'instructions.c',
  'intc.c', 'interpret.c', 'loop_stores.c', 'loops.c', 'memory.c', 'on_chip.c', 'polled_bits.c',
  'profiled.c', 'sci.c', 'sh2.c', 'spy.c', 'state.c', 'transfer.c', 'units.c', 'wdt.c')
sh2_dependencies = [base, xxhash]

sh2_arguments = hot_args

if host_machine.cpu_family() == 'x86_64'
  sh2_sources += files(
    'x64/accesses.c', 'x64/assembler.c', 'x64/blocks.c', 'x64/bus_stub.c', 'x64/helpers.c',
    'x64/operations.c', 'x64/posting.c', 'x64/reading.c', 'x64/stubs.c', 'x64/translate.c')
  sh2_dependencies += cc.find_library('Zydis', has_headers: 'Zydis/Encoder.h')
  sh2_arguments += '-DSH2_RECOMPILER'
endif

sh2 = declare_dependency(
  dependencies: sh2_dependencies,
  link_with: static_library('sh2', sh2_sources,
    c_args: sh2_arguments, dependencies: sh2_dependencies))
