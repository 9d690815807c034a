# bash-completion reads this at the first Tab after `harken`.
eval "$(_HARKEN_COMPLETE=bash_source harken)"
