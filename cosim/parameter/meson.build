parameter_needs = [input, meson.get_compiler('c').find_library('m')]
parameter = declare_dependency(
  dependencies: parameter_needs,
  link_with: static_library('parameter', 'expression.c', 'figure.c', 'parameter.c', 'sweep.c',
    dependencies: parameter_needs))
