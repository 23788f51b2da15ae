report_needs = [base, symbols, output, parameter, fault, m68k, sh2]
report = declare_dependency(
  dependencies: report_needs,
  link_with: static_library('report',
    'baseline.c', 'document.c', 'id.c', 'junit.c', 'pattern.c', 'print.c', 'report.c', 'site.c',
    'strike.c',
    dependencies: report_needs))
