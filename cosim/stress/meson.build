stress_needs = [record]
stress = declare_dependency(
  dependencies: stress_needs,
  link_with: static_library('stress',
    'aim.c', 'campaign.c', 'failures.c', 'ledger.c', 'points.c', 'pool.c', 'shape.c', 'slurm.c',
    'summary.c', 'survey.c', 'symptom.c', 'target.c', 'trial.c', 'turns.c', 'volley.c',
    c_args: '-DCOSIM_VERSION="@0@"'.format(meson.project_version()),
    dependencies: stress_needs))
