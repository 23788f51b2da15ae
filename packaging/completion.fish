function __cosim_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l begun (commandline --current-token --cut-at-cursor)
    $words[1] --complete $words[2..] "$begun" 2>/dev/null | string match --entire --regex .
end
complete --command cosim --no-files --condition '__cosim_offers >/dev/null' --arguments '(__cosim_offers)'
