#!/usr/bin/env bash
# Sets up .venv beside this script, builds imsurreal into it, and then:
#
#   ./run_all.sh                             realizes the examples with the shipped models
#   ./run_all.sh FOLDER [OPTION...]          trains on each *-train.conllu under FOLDER, predicts and scores;
#                                            the options go to `imsurreal train`
#   ./run_all.sh UD_German-GSD [OPTION...]   downloads this UD repository, trains, and prints BLEU and the share of
#                                            blemished sentences; RELEASE and MIRROR choose the release and the server
#   ./run_all.sh replicate DATA [OPTION...]  reruns the published experiments
#   ./run_all.sh models DATA [NAME...]       builds the shipped models and their cards in models/, or in --out FOLDER,
#                                            from the sources of models/recipes.toml that lie under DATA; it resumes
#   ./run_all.sh test [OPTION...]            runs the tests
#
# Models and outputs go to ./runs. PYTHON names the interpreter, and VENV another place for the environment.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=${VENV:-$root/.venv}
release=${RELEASE:-2.17}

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

# Scores a file as the shared task would: from a blind input, which in the shallow track has `lin=` marks.
score_as_in_the_task() {
  local scored=$1 out=$2 track=$3 bleu
  imsurreal prepare "$scored" --track "$track" --blind -o "$out/input.conllu"
  imsurreal realize "$out/input.conllu" -m "$out/model.safetensors" --to conllu -o "$out/predicted.conllu"
  bleu=$(imsurreal evaluate "$scored" "$out/predicted.conllu")
  printf '%s\tBLEU %s\n' "$(basename "$scored")" "$bleu"
}

# Scores a file as people have it: plain UD, read blind, so that neither its order nor its forms reach the model.
score_as_plain_ud() {
  local scored=$1 out=$2 track=$3
  if [[ $track == deep ]]; then # blemishes are counted in the shallow track alone
    score_as_in_the_task "$@"
    return
  fi
  imsurreal realize "$scored" --keep nothing -m "$out/model.safetensors" --to conllu -o "$out/predicted.conllu"
  imsurreal evaluate "$scored" "$out/predicted.conllu" --json >"$out/scores.json"
  "$venv/bin/python" - "$(basename "$scored")" "$out/scores.json" <<'END'
import json, pathlib, sys
scores = json.loads(pathlib.Path(sys.argv[2]).read_text())
print(f"{sys.argv[1]}\tBLEU {scores['bleu']:.2f}\tblemished {scores['blemishes']['share']:.1f}%")
END
}

# The arguments are the function that scores, the folder, and options for `imsurreal train`.
treebanks() {
  local score=$1 folder=$2 found=0 train name dev scored out track=shallow previous=
  shift 2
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
    "$score" "$scored" "$out" "$track"
  done 3< <(find -L "$folder" \( -name '*-train.conllu' -o -name '*-train.conllu.[gx]z' \) -print0 | sort -z)
  ((found)) || fail "$folder has no UD file named like en_ewt-ud-train.conllu"
}

# A download appears whole or not at all, so one that is there is used again.
repository() {
  local name=$1 folder="runs/data/$1-$release"
  shift
  if ! compgen -G "$folder/*.conllu" >/dev/null; then
    imsurreal download "$name" --release "$release" ${MIRROR:+--mirror "$MIRROR"} -o "$folder" >&2
  fi
  compgen -G "$folder/*-train.conllu" >/dev/null || fail "$name has no train file in release $release"
  treebanks score_as_plain_ud "$folder" "$@"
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
models)
  [[ -d ${2-} ]] || fail "models needs the folder of the data"
  set_up "[models]"
  imsurreal build "$root/models/recipes.toml" "${@:2}"
  ;;
*)
  if [[ -d $1 ]]; then
    set_up ""
    treebanks score_as_in_the_task "$@"
  else
    [[ $1 =~ ^UD_[A-Za-z_]+-[A-Za-z0-9]+$ ]] || fail "$1 is not a folder, nor a name such as UD_German-GSD; see --help"
    set_up ""
    repository "$@"
  fi
  ;;
esac
