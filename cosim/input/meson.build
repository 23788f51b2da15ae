input_needs = [base, cjson, dependency('libarchive')]
input = declare_dependency(
  dependencies: input_needs,
  link_with: static_library('input',
    'cartridge.c', 'cpus.c', 'file.c', 'ips.c', 'json.c', 'json_syntax.c', 'rom.c', 'unpack.c', 'word.c',
    dependencies: input_needs))
