shm = declare_dependency(
  include_directories: root,
  link_with: static_library('shm',
    'actor.c', 'ahead.c', 'fetch.c', 'free.c', 'relay.c', 'slices.c', 'turns.c',
    'image.c', 'inbox.c', 'journal.c', 'lockstep.c', 'log.c', 'loop.c',
    'outbox.c', 'pace.c', 'process.c', 'queue.c', 'replica.c', 'rewind.c', 'segment.c',
    'settle.c', 'status.c', 'stores.c', 'talk.c', 'wait.c',
    c_args: hot_args, include_directories: root))
