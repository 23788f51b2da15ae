scenarios_source = meson.project_source_root() / 'scenarios'

# A faulty program's scenario expects its error, so only expectations decide.
foreach scenario : scenarios
  test(scenario, cosim_exe, suite: 'scenarios', depends: scenario_roms, timeout: 120,
    args: ['run', '--fail-on', 'expectation', scenarios_source / scenario + '.json'])
endforeach

test('lib/reset', cosim_exe, suite: 'scenarios', depends: scenario_roms, args: ['run', files('reset.json')])

test('queue/dropped-command', find_program('dropped-command'), suite: 'scenarios', timeout: 120,
  args: [cosim_exe, scenarios_source])

foreach variant : import('fs').read(scenarios_source / 'trial/sound-variants').split()
  test(variant + '-tour', cosim_exe, suite: 'scenarios', depends: scenario_roms, timeout: 300,
    args: ['run', scenarios_source / variant + '.json', '--set', 'tour=1'])
endforeach

queue_source = scenarios_source / 'queue'

test('queue/mends', cosim_exe, suite: 'scenarios', depends: scenario_roms, timeout: 300,
  args: ['run', '--fail-on', 'expectation', queue_source / 'as-written.json', '--sweep', 'mends=1..13'])

test('queue/late-barrier', cosim_exe, suite: 'scenarios', depends: scenario_roms, timeout: 300,
  args: ['run', queue_source / 'mended-phase-3.json', queue_source / 'corrected-phase-3.json',
    '--set', 'late_barrier=1'])

# This also has stress find the lost wake-up, the V-INT deadlock and the fallback's reordering.
test('trial/figures', find_program(scenarios_source / 'trial/figures'), suite: 'scenarios',
  depends: scenario_roms, timeout: 1200, args: [cosim_exe, '/dev/null', '24'])

test('queue/free-as-intended', find_program('free-finds'), suite: 'scenarios', depends: scenario_roms,
  timeout: 600, args: [cosim_exe, queue_source / 'as-intended.json'])
