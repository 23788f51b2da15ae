profile_needs = [checks, report, xxhash, cc.find_library('m')]
profile = declare_dependency(
  dependencies: profile_needs,
  link_with: static_library('profile',
    'accesses.c', 'compare.c', 'document.c', 'flips.c', 'follow.c', 'interrupts.c', 'ledger.c',
    'listing.c', 'measures.c', 'passes.c', 'path.c', 'perfetto.c', 'places.c', 'print.c',
    'profiler.c', 'shape.c', 'skips.c', 'stacks.c', 'table.c', 'target.c', 'totals.c', 'waits.c', 'world.c',
    # Packing a leg's fields into vectors costs more than the stores that it saves.
    c_args: '-fno-tree-slp-vectorize',
    dependencies: profile_needs))
