debugger = declare_dependency(
  dependencies: [run, tap],
  link_with: static_library('debugger',
    'access.c', 'acts.c', 'debugger.c', 'looks.c', 'monitor.c', 'motion.c', 'news.c',
    'replies.c', 'search.c', 'seats.c', 'snapshots.c', 'timeline.c',
    dependencies: [run, tap]))
