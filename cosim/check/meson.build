check_sources = files(
  'calls.c', 'check.c', 'claims.c', 'comm.c', 'context.c', 'feed.c', 'merge.c', 'news.c',
  'routine.c', 'stale.c', 'types.c',
  'flow/memory.c', 'flow/step_m68k.c', 'flow/step_sh2.c', 'flow/value.c', 'flow/walk.c',
  'hang/future.c', 'hang/hang.c', 'hang/history.c', 'hang/keys.c', 'hang/present.c',
  'hang/suspect.c', 'hang/wait.c',
  'race/channels.c', 'race/comm_loops.c', 'race/conflicts.c', 'race/devices.c', 'race/habits.c',
  'race/order.c', 'race/race.c', 'race/reads.c', 'race/sites.c', 'race/torn.c', 'race/usage.c',
  'race/wakeups.c', 'race/writes.c',
  'rules/boot.c', 'rules/cache.c', 'rules/clobber.c', 'rules/dma.c', 'rules/dreq.c',
  'rules/exceptions.c', 'rules/interrupts.c', 'rules/map.c', 'rules/mega_drive.c',
  'rules/on_chip.c', 'rules/pwm.c', 'rules/requests.c', 'rules/rules.c', 'rules/scene.c',
  'rules/stack.c', 'rules/table.c', 'rules/video.c')
check_uses = [base, fault, m68k, mars, md, sh2]

checks = declare_dependency(
  dependencies: check_uses,
  link_with: static_library('checks', check_sources, dependencies: check_uses))
