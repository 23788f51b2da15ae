scenario_needs = [report, checks, machine]
scenario = declare_dependency(
  dependencies: scenario_needs,
  link_with: static_library('scenario',
    'attachments.c', 'catalog.c', 'condition.c', 'csv.c', 'expect.c', 'faults.c', 'figures.c',
    'files.c', 'measures.c', 'model_file.c', 'outputs.c', 'scenario.c', 'source.c', 'steps.c',
    'system.c', 'values.c', 'wiring.c',
    c_args: '-DDATA_FROM_BINDIR="../@0@/cosim"'.format(get_option('datadir')),
    dependencies: scenario_needs))
