#!/usr/bin/env bash
# Sets up .venv beside this script, builds imsurreal into it, and then:
#
#   ./run_all.sh                             realizes the examples with the shipped models
#   ./run_all.sh FOLDER [OPTION...]          trains on each *-train.conllu under FOLDER, predicts and scores;
#                                            the options go to `imsurreal train`
#   ./run_all.sh replicate DATA [OPTION...]  reruns the published experiments
#   ./run_all.sh test [OPTION...]            runs the tests
#
# Models and outputs go to ./runs. PYTHON names the interpreter, and VENV another place for the environment.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=${VENV:-$root/.venv}

fail() {
  echo "run_all.sh: $*" >&2
  exit 1
}

# Installs again only when the build's sources have changed. The argument is an extra, such as "[test]".
set_up() {
  local stamp="$venv/built$1"
  if [[ -e $stamp && -z $(find "$root/csrc" "$root/setup.py" "$root/pyproject.toml" -newer "$stamp") ]]; then
    return
  fi
  echo "Installing into $venv" >&2
  [[ -x $venv/bin/pip ]] || "${PYTHON:-python3}" -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root$1" >&2
  touch "$stamp" "$venv/built"
}

imsurreal() { "$venv/bin/imsurreal" "$@"; }

examples() {
  echo "Shallow track: every word is given, unordered and uninflected"
  imsurreal realize "$root/examples/shallow.conllu"
  echo
  echo "Deep track: only the content words are given"
  imsurreal realize "$root/examples/deep.conllu" -m en-deep
}

# The file of another split that lies beside a train file, if there is one.
beside() {
  local candidate="${1%-train.conllu*}-$2.conllu${1##*-train.conllu}"
  [[ ! -f $candidate ]] || printf '%s' "$candidate"
}

treebanks() {
  local folder=$1 found=0 train name dev scored out track=shallow previous=
  shift
  for option in "$@"; do
    [[ $previous=$option != --track=deep && $option != --track=deep ]] || track=deep
    previous=$option
  done
  while IFS= read -r -d '' train <&3; do
    # An official shallow input has the name of its UD file. `prepare` takes only the latter.
    if ! why=$(imsurreal prepare "$train" --blind 2>&1 >/dev/null); then
      echo "Passing over ${why#Error: }" >&2
      continue
    fi
    found=1
    name=$(basename "${train%-train.conllu*}")
    out="runs/${name%-ud}-$track"
    dev=$(beside "$train" dev)
    scored=$(beside "$train" test)
    scored=${scored:-$dev}
    mkdir -p "$out"
    imsurreal train -t "$train" ${dev:+-d "$dev"} -m "$out/model.safetensors" "$@"
    if [[ -z $scored ]]; then
      echo "$name has no dev or test file to score" >&2
      continue
    fi
    imsurreal prepare "$scored" --track "$track" --blind -o "$out/input.conllu"
    imsurreal realize "$out/input.conllu" -m "$out/model.safetensors" --to conllu -o "$out/predicted.conllu"
    bleu=$(imsurreal evaluate "$scored" "$out/predicted.conllu")
    printf '%s\tBLEU %s\n' "$(basename "$scored")" "$bleu"
  done 3< <(find -L "$folder" \( -name '*-train.conllu' -o -name '*-train.conllu.[gx]z' \) -print0 | sort -z)
  ((found)) || fail "$folder has no UD file named like en_ewt-ud-train.conllu"
}

case ${1-} in
"")
  set_up ""
  examples
  ;;
-h | --help)
  sed -n '2,/^set /s/^# \{0,1\}//p' "${BASH_SOURCE[0]}"
  ;;
test)
  set_up "[test]"
  cd "$root"
  "$venv/bin/python" -m pytest "${@:2}"
  ;;
replicate)
  [[ -d ${2-} ]] || fail "replicate needs the folder of the data"
  set_up ""
  imsurreal replicate --data "$2" --out runs/replication "${@:3}"
  ;;
*)
  [[ -d $1 ]] || fail "$1 is not a folder; see --help"
  set_up ""
  treebanks "$@"
  ;;
esac
