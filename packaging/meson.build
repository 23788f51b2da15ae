data_dir = get_option('datadir')

man_page = custom_target(output: 'cosim.1', command: [find_program('man-page'), cosim_exe],
  capture: true, install: true, install_dir: get_option('mandir') / 'man1')

install_data('completion.bash', rename: 'cosim', install_dir: data_dir / 'bash-completion/completions')
install_data('completion.zsh', rename: '_cosim', install_dir: data_dir / 'zsh/site-functions')
install_data('completion.fish', rename: 'cosim.fish', install_dir: data_dir / 'fish/vendor_completions.d')
install_data('scenario.schema.json', install_dir: data_dir / 'cosim')

doc_dir = data_dir / 'doc/cosim'
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: doc_dir)
install_subdir('../docs', install_dir: doc_dir)
install_symlink('scenarios', pointing_to: '../../cosim/scenarios', install_dir: doc_dir)
