# shellcheck shell=bash
# Completion for puzzler's programs. Flags come from --help, and names from `puzzler list`.

# Prints the puzzles or the engines, with those of any plugin that is already on the line.
_puzzler_names() {
  local i list=puzzler plugins=()
  [[ ${COMP_WORDS[0]} == */* ]] && list=${COMP_WORDS[0]%/*}/puzzler
  for ((i = 1; i + 1 < ${#COMP_WORDS[@]}; i++)); do
    [[ ${COMP_WORDS[i]} == --plugin ]] && plugins+=(--plugin "${COMP_WORDS[i + 1]}")
  done
  "$list" list "${plugins[@]}" 2>/dev/null |
    awk -v wanted="$1" '/^ / ? wanted == "engines" : wanted == "puzzles" { print $1 }'
}

_puzzler() {
  local command=("$1") word=$2 choices=
  [[ ${1##*/} == puzzler ]] && ((COMP_CWORD > 1)) && command+=("${COMP_WORDS[1]}")
  local help name=${command[-1]##*/}
  help=$("${command[@]}" --help 2>/dev/null)

  case $3 in
    --verify) choices="auto reference engine sample none" ;;
    --device) choices="auto cpu gpu gpus" ;;
    --format) choices="table json csv" ;;
    --puzzles) choices=$(_puzzler_names puzzles) ;;
    *)
      if [[ $word == -* ]]; then
        choices=$(grep -oE -e '^  (-[a-z],)?--[a-z-]+' <<<"$help" | grep -oE -e '--.*')
      elif [[ $3 == -* && $help == *" $3 "[[:upper:]]* ]]; then
        choices= # The word is a flag's value.
      elif [[ $name == puzzler ]]; then
        choices=$(grep -oE '^  [a-z]+$' <<<"$help")
      elif [[ $name == @(new|create_puzzle_input) && ${3##*/} == "$name" ]]; then
        choices=$(_puzzler_names puzzles)
      elif [[ $name == @(run_puzzle|execute_puzzle|check|bench|tune) ]]; then
        choices=$(_puzzler_names engines)
      fi
      ;;
  esac
  # Not compgen, which would expand a plugin's names. With no match, bash offers file names.
  COMPREPLY=()
  local choice all
  read -r -d '' -a all <<<"$choices"
  for choice in "${all[@]}"; do
    [[ $choice == "$word"* ]] && COMPREPLY+=("$choice")
  done
  return 0
}

complete -o default -F _puzzler puzzler run_puzzle create_puzzle_input execute_puzzle \
  compare_puzzle_output
